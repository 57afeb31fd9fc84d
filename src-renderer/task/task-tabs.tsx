import { Tabs } from '@base-ui/react/tabs'
import { Moon, PanelTop, SquareTerminal } from 'lucide-react'
import type { ReactNode, Ref } from 'react'
import type { SessionSummary, Task } from '../../src-main/contract/tasks.ts'
import { useCall } from '../data/queries.ts'
import { DescriptionTab } from '../description/description-tab.tsx'
import { usePaletteActions } from '../palette/offers.ts'
import { TerminalView, type TerminalHandle } from '../terminal/terminal-view.tsx'
import { Button } from '../ui/button.tsx'
import { EmptyState } from '../ui/placeholders.tsx'
import { usageInBrief } from '../usage/usage-words.ts'
import { FolderTab } from '../workspaces/folder-tab.tsx'
import { ActivityTab } from './activity-tab.tsx'
import { wakeTask } from './commands.ts'
import { DecisionsTab } from './decisions-tab.tsx'
import { canWake } from './next-steps.ts'
import { ShellTab } from './shell-tab.tsx'
import { UsageTab } from './usage-tab.tsx'

const TAB_NAMES = {
  agent: 'Agent',
  shell: 'Shell',
  folder: 'Folder',
  timeline: 'Timeline',
  description: 'Description',
  decisions: 'Decisions',
  activity: 'Activity',
  usage: 'Usage',
  check: 'Check',
  landing: 'Landing',
  setup: 'Set-up',
  teardown: 'Teardown',
}
export type Tab = keyof typeof TAB_NAMES

/** What the page shows until the person picks a tab: the terminal that matters now, if there is one. */
export function leadingTab(task: Task): Tab {
  if (task.teardownSession?.running) return 'teardown'
  if (task.setupSession && (task.reasonCode === 'setting_up' || task.reasonCode === 'setup_failed'))
    return 'setup'
  const isLandingRed =
    task.reasonCode === 'landing_failed' &&
    ['check_failed', 'setup_failed', 'base_failing'].includes(task.landing?.failure?.code ?? '')
  if (task.landingSession?.running || isLandingRed) return 'landing'
  if (task.checkSession && task.reasonCode === 'check_failed') return 'check'
  return task.agentSession ? 'agent' : 'description'
}

interface TaskTabsProps {
  task: Task
  tab: Tab
  onTab: (tab: Tab) => void
  terminalRef: Ref<TerminalHandle>
  focusTerminal: boolean
  timeline: ReactNode
}

function SessionNote({ task }: { task: Task }) {
  const usage = useCall('usage.task', { task: task.id }).data
  if (canWake(task)) {
    return (
      <Button
        small
        variant="ghost"
        icon={Moon}
        title="Its idle agent was ended to free memory"
        onClick={() => wakeTask(task.id)}
      >
        Suspended: wake it
      </Button>
    )
  }
  const ended = task.agentSession?.running === false && 'Ended'
  const note = [ended, usage && usageInBrief(usage.total)].filter(Boolean).join(' · ')
  return (
    <span title={note} className="truncate px-2">
      {note}
    </span>
  )
}

export function TaskTabs({ task, tab, onTab, terminalRef, focusTerminal, timeline }: TaskTabsProps) {
  const session = task.agentSession
  // Each has a tab once it has run.
  const scripts: Record<string, SessionSummary | null> = {
    check: task.checkSession,
    landing: task.landingSession,
    setup: task.setupSession,
    teardown: task.teardownSession,
  }
  const script = scripts[tab]
  // A folder workspace has no checkpoints.
  const absent: Tab = task.workspace?.kind === 'folder' ? 'timeline' : 'folder'
  const tabs = Object.entries(TAB_NAMES).filter(([value]) => scripts[value] !== null && value !== absent)
  usePaletteActions(
    'Tabs',
    tabs.map(([value, name]) => ({ label: `${name} tab`, icon: PanelTop, run: () => onTab(value as Tab) })),
  )
  return (
    <Tabs.Root value={tab} onValueChange={onTab} className="flex min-h-0 flex-1 flex-col">
      <Tabs.List
        aria-label="Task views"
        className="flex h-9 shrink-0 items-center gap-0.5 overflow-x-auto border-b px-2 whitespace-nowrap [scrollbar-width:none]"
      >
        {tabs.map(([value, name]) => (
          <Tabs.Tab key={value} value={value} className="tab px-1.5!">
            {name}
          </Tabs.Tab>
        ))}
        {tab === 'agent' && (
          <div className="ml-auto flex min-w-0 text-sm text-faint">
            <SessionNote task={task} />
          </div>
        )}
      </Tabs.List>
      {/* Only the chosen panel is mounted, so a hidden terminal does not stream. */}
      <Tabs.Panel key={tab} value={tab} className="flex min-h-0 flex-1 flex-col -outline-offset-2">
        {tab === 'agent' &&
          (session ? (
            <TerminalView
              ref={terminalRef}
              label="Agent terminal"
              task={task}
              sessionId={session.id}
              takesFocus={focusTerminal}
            />
          ) : (
            <EmptyState
              icon={SquareTerminal}
              title="No agent has run yet"
              text="Its terminal shows up here when the task starts."
            />
          ))}
        {tab === 'shell' && <ShellTab task={task} />}
        {tab === 'folder' && <FolderTab task={task} />}
        {tab === 'timeline' && timeline}
        {tab === 'description' && <DescriptionTab task={task} />}
        {tab === 'decisions' && <DecisionsTab taskId={task.id} />}
        {tab === 'activity' && <ActivityTab taskId={task.id} />}
        {tab === 'usage' && <UsageTab task={task} />}
        {script && <TerminalView label={`${TAB_NAMES[tab]} terminal`} task={task} sessionId={script.id} />}
      </Tabs.Panel>
    </Tabs.Root>
  )
}
