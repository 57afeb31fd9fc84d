import { ArrowLeft } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import type { Checkpoint } from '../../src-main/contract/snapshots.ts'
import type { Task } from '../../src-main/contract/tasks.ts'
import { attachFiles } from '../attachments/attach.ts'
import { DropHint } from '../attachments/drop-hint.tsx'
import { useFileDrop } from '../attachments/use-file-drop.ts'
import { ChangesPane } from '../changes/changes-pane.tsx'
import { call } from '../data/call.ts'
import { lastList, navigate, showTask, type List, type TaskTab } from '../data/navigation.ts'
import { useAgent, useCall } from '../data/queries.ts'
import { useStore } from '../data/store.ts'
import { GroupButton } from '../groups/group-button.tsx'
import { GroupTabs } from '../groups/group-tabs.tsx'
import { LastSession } from '../hand-over/last-session.tsx'
import { PullRequestBar } from '../forge/pull-request-bar.tsx'
import { PlacementNote } from '../hosts/placement-note.tsx'
import { NextButton } from '../inbox/next-button.tsx'
import { EditTaskDialog } from '../task-form/edit-task-dialog.tsx'
import type { TerminalHandle } from '../terminal/terminal-view.tsx'
import { Timeline } from '../timeline/timeline.tsx'
import { IconButton } from '../ui/button.tsx'
import { SlugScope } from '../ui/markdown.tsx'
import { PageHeader } from '../ui/page-header.tsx'
import { Loaded } from '../ui/placeholders.tsx'
import { attempt } from '../ui/toasts.tsx'
import { useKeys } from '../ui/use-keys.ts'
import { StepPanel } from '../workflows/step-parts.tsx'
import { wakeTask } from './commands.ts'
import { LandDialog } from './land-dialog.tsx'
import { LastMessage } from './last-message.tsx'
import { canWake, isOpen } from './next-steps.ts'
import { OpenRequest } from './open-request.tsx'
import { Panes } from './panes.tsx'
import { ReplyBox } from './reply-box.tsx'
import { StatusBar } from './status-bar.tsx'
import { TaskActions } from './task-actions.tsx'
import { TaskNotices } from './task-notices.tsx'
import { leadingTab, TaskTabs, type Tab } from './task-tabs.tsx'

const LIST_NAMES: Record<List, string> = {
  board: 'the board',
  inbox: 'the inbox',
  summary: 'the summary',
  search: 'the search',
  memory: 'the project’s memory',
  workspaces: 'the workspaces',
  archive: 'the archive',
  storage: 'storage',
}

/** A step or an attempt has no card on the board, so the way back leads through its group. */
function BackButton({ task }: { task?: Task }) {
  const screen = useStore(lastList)
  const isListed = screen === 'archive' || (screen === 'inbox' && task?.role === 'step')
  const groupId = task?.role && !isListed ? task.parentId : null
  const goBack = () => (groupId ? showTask(groupId) : navigate({ screen }))
  useKeys({ back: goBack })
  return (
    <IconButton
      icon={ArrowLeft}
      label={`Back to ${groupId ? `the ${task?.role}s of #${groupId}` : LIST_NAMES[screen]}`}
      className="-ml-1.5"
      onClick={goBack}
    />
  )
}

interface Arrival {
  atTerminal: boolean
  firstTab: TaskTab | undefined
}

function TaskView({ task, atTerminal, firstTab }: Arrival & { task: Task }) {
  const [dialog, setDialog] = useState<'edit' | 'land' | null>(null)
  // A pick lasts until the next set-up begins, whose terminal then comes to the front.
  const setupId = task.setupSession?.id
  const [pick, setPick] = useState<{ tab: Tab; setupId: number | undefined } | undefined>(
    firstTab && { tab: firstTab, setupId },
  )
  const pickedTab = pick?.setupId === setupId ? pick?.tab : undefined
  const setPickedTab = (tab: Tab) => setPick({ tab, setupId })
  const tab = pickedTab ?? leadingTab(task)
  const [checkpoint, setCheckpoint] = useState<Checkpoint>()
  const shownCheckpoint = tab === 'timeline' ? checkpoint : undefined
  const terminal = useRef<TerminalHandle>(null)
  const reply = useRef<HTMLTextAreaElement>(null)
  const drop = useFileDrop((files) => attachFiles(task.id, files))
  const takesReplies = useAgent(task.agent)?.converses && task.agentSession && isOpen(task)

  // Only on opening, so a page that is left open keeps no agent awake. The task on screen may be an old read.
  useEffect(() => {
    attempt(call('tasks.get', { task: task.id }).then((fresh) => canWake(fresh) && wakeTask(fresh.id)))
  }, [task.id])

  const request = useRef<HTMLDivElement>(null)

  function focusTerminal() {
    flushSync(() => setPickedTab('agent'))
    terminal.current?.focus()
  }
  useKeys({ toTerminal: task.agentSession ? focusTerminal : undefined })

  function answer() {
    // A question may have no dialog in the terminal, and no agent behind it.
    const field = request.current?.querySelector<HTMLElement>('form input')
    if (field) field.focus()
    else focusTerminal()
  }

  return (
    <div className="relative flex min-h-0 flex-1 flex-col" {...drop.handlers}>
      <PageHeader
        title={task.title}
        before={<BackButton task={task} />}
        after={<span className="text-faint">#{task.id}</span>}
      >
        <GroupButton task={task} />
        <NextButton after={task.id} />
        <TaskActions
          task={task}
          onAnswer={answer}
          onReply={() => reply.current?.focus()}
          onLand={() => setDialog('land')}
          onEdit={() => setDialog('edit')}
        />
      </PageHeader>
      <StatusBar task={task} />
      <PullRequestBar task={task} />
      <TaskNotices task={task} className="border-b p-3" />
      {task.progress ? (
        <GroupTabs task={task} memberRole={task.progress.role} firstTab={firstTab} />
      ) : (
        <Panes
          left={
            <>
              <TaskTabs
                task={task}
                tab={tab}
                onTab={setPickedTab}
                terminalRef={terminal}
                focusTerminal={atTerminal && !pickedTab}
                timeline={<Timeline task={task} chosen={checkpoint} onChoose={setCheckpoint} />}
              />
              {takesReplies && (
                <div className="shrink-0 border-t p-2.5">
                  <ReplyBox task={task} ref={reply} />
                </div>
              )}
            </>
          }
          right={
            <>
              <PlacementNote task={task} />
              {task.state !== 'needs_input' && !shownCheckpoint && <LastSession task={task} />}
              {task.state === 'needs_input' ? (
                <OpenRequest task={task} ref={request} />
              ) : (
                !shownCheckpoint && <LastMessage task={task} />
              )}
              {task.role === 'step' && !shownCheckpoint && <StepPanel task={task} />}
              <ChangesPane
                task={task}
                checkpoint={shownCheckpoint}
                onLeaveCheckpoint={() => setCheckpoint(undefined)}
              />
            </>
          }
        />
      )}
      {drop.over && <DropHint />}
      {dialog === 'edit' && <EditTaskDialog task={task} onClose={() => setDialog(null)} />}
      {dialog === 'land' && <LandDialog task={task} onClose={() => setDialog(null)} />}
    </div>
  )
}

export function TaskPage({ taskId, ...arrival }: Arrival & { taskId: number }) {
  const query = useCall('tasks.get', { task: taskId })

  useEffect(() => {
    attempt(call('window.showingTask', { taskId }))
    return () => attempt(call('window.showingTask', { taskId: null }))
  }, [taskId])

  return (
    <>
      {query.error && <PageHeader title={`Task #${taskId}`} before={<BackButton />} />}
      <Loaded query={query} what="this task">
        {(task) => (
          <SlugScope value={task.projectId}>
            <TaskView task={task} {...arrival} />
          </SlugScope>
        )}
      </Loaded>
    </>
  )
}
