import { GitCommitHorizontal } from 'lucide-react'
import type { Task } from '../../src-main/contract/tasks.ts'
import { HostMark } from '../hosts/host-mark.tsx'
import { Button } from '../ui/button.tsx'
import { copyText } from '../ui/desktop.ts'
import { Elapsed } from '../ui/elapsed.tsx'
import { ProgressMark } from '../ui/progress-mark.tsx'
import { GuardMark, ShellMark, STATE_LOOKS, StateMark } from '../ui/task-marks.tsx'
import { shortCommit } from '../ui/words.ts'
import { AgentSwitcher } from './agent-switcher.tsx'
import { WorkspaceButtons } from './workspace-buttons.tsx'

/** One line of fixed height: a change of state must not resize the terminal below it. */
export function StatusBar({ task }: { task: Task }) {
  const { workspace, landedCommit } = task
  // After a turn the reason is the last message or the summary, which has its own place on the page.
  const repeatsMessage =
    (task.reasonCode === 'turn_finished' && task.lastMessage !== null) || task.reasonCode === 'ready'
  const repeatsState =
    task.reason === STATE_LOOKS[task.state].name ||
    (task.reasonCode === 'archived' && !task.outcome) ||
    task.reasonCode === 'trashed'
  return (
    <div className="flex h-9 shrink-0 items-center gap-2.5 border-b pr-2 pl-4 text-sm text-faint">
      <output aria-label="State" className="flex">
        <StateMark task={task} />
      </output>
      <Elapsed since={task.since} />
      <span title={task.reason} className="flex-1 truncate text-muted select-text">
        {task.reasonCode === 'ready' && 'Its agent says that it is ready'}
        {!repeatsMessage && !repeatsState && task.reason}
      </span>
      <ShellMark task={task} />
      <GuardMark task={task} />
      <span className="max-w-40 truncate pl-1">{task.projectName}</span>
      <HostMark task={task} />
      {task.progress ? (
        <span className="pr-2">
          <ProgressMark {...task.progress} />
        </span>
      ) : (
        <AgentSwitcher task={task} />
      )}
      {landedCommit && (
        <Button
          small
          variant="ghost"
          icon={GitCommitHorizontal}
          title="Copy the landed commit"
          onClick={() => copyText(landedCommit, 'commit id')}
        >
          <span className="font-mono text-xs font-normal">{shortCommit(landedCommit)}</span>
        </Button>
      )}
      {workspace && !workspace.removed && <WorkspaceButtons task={task} workspace={workspace} />}
    </div>
  )
}
