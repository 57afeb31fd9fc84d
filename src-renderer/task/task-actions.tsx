import { Menu } from '@base-ui/react/menu'
import {
  Archive,
  ArchiveRestore,
  ArrowRight,
  Check,
  CircleSlash,
  CircleStop,
  Ellipsis,
  FolderPlus,
  GitMerge,
  GitPullRequestArrow,
  Link,
  ListChecks,
  ListTree,
  ListX,
  MessageSquareReply,
  Pencil,
  Play,
  RotateCcw,
  RotateCw,
  SquareTerminal,
  Trash2,
  Undo2,
} from 'lucide-react'
import { taskLink } from '../../src-main/contract/links.ts'
import type { Task } from '../../src-main/contract/tasks.ts'
import { showTask } from '../data/navigation.ts'
import { useAgent, useProjects } from '../data/queries.ts'
import { useKeyedStore } from '../data/store.ts'
import { forgeActions } from '../forge/actions.ts'
import { useMoveActions } from '../move/actions.ts'
import { THIS_TASK, usePaletteActions } from '../palette/offers.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { copyText } from '../ui/desktop.ts'
import { keyLabel } from '../ui/keys.ts'
import { MenuPopup, type Action } from '../ui/menu.tsx'
import { useKeys } from '../ui/use-keys.ts'
import {
  archiveTask,
  busyTasks,
  checkTask,
  closeTask,
  deleteTask,
  planTask,
  reopenTask,
  restoreTask,
  startTask,
  stopTask,
  unqueueTask,
  updateTaskFromBase,
} from './commands.ts'
import { undoLanding } from './landing-commands.ts'
import { nextSteps, otherSteps, type Step } from './next-steps.ts'

const ENDINGS: Step[] = ['close', 'drop', 'archive', 'delete']

interface TaskActionsProps {
  task: Task
  onAnswer: () => void
  onReply: () => void
  onLand: () => void
  onEdit: () => void
}

export function TaskActions({ task, onAnswer, onReply, onLand, onEdit }: TaskActionsProps) {
  const { id } = task
  const focusId = task.progress?.focusId ?? id
  const busy = useKeyedStore(busyTasks, id)
  const steps: Record<Step, Action> = {
    start: { label: 'Start', icon: Play, run: () => startTask(id) },
    plan: { label: 'Plan', meaning: 'Break it into sub-tasks', icon: ListTree, run: () => planTask(id) },
    retry: { label: 'Retry', icon: RotateCw, run: () => startTask(id) },
    rerun: { label: 'Run again', icon: RotateCw, run: () => startTask(id) },
    resume: { label: 'Resume', icon: Play, run: () => startTask(id) },
    answer: { label: 'Answer', icon: SquareTerminal, run: onAnswer },
    look: { label: 'Check the terminal', icon: SquareTerminal, run: onAnswer },
    member: { label: `Open #${focusId}`, icon: ArrowRight, run: () => showTask(focusId) },
    reply: { label: 'Reply', icon: MessageSquareReply, keys: keyLabel('message'), run: onReply },
    land: { label: 'Land', icon: GitMerge, keys: keyLabel('land'), run: onLand },
    unland: { label: 'Undo the landing', icon: Undo2, run: () => undoLanding(id) },
    check: { label: 'Run the check', icon: ListChecks, run: () => checkTask(id) },
    update: {
      label: `Update from ${task.workspace?.baseBranch}`,
      icon: GitPullRequestArrow,
      run: () => updateTaskFromBase(id),
    },
    close: { label: 'Close', meaning: 'Done, without landing', icon: Check, run: () => closeTask(id) },
    reopen: { label: 'Reopen', icon: RotateCcw, run: () => reopenTask(id) },
    stop: { label: 'Stop', icon: CircleStop, run: () => stopTask(id) },
    unqueue: { label: 'Remove from queue', icon: ListX, run: () => unqueueTask(id) },
    recreate: { label: 'Recreate', icon: FolderPlus, run: () => startTask(id, { recreate: true }) },
    drop: {
      label: 'Drop',
      meaning: 'Will not be done',
      icon: CircleSlash,
      run: () => closeTask(id, { abandon: true }),
    },
    archive: {
      label: 'Archive',
      meaning: 'Put away, with its files',
      icon: Archive,
      run: () => archiveTask(id),
    },
    delete: { label: 'Delete', meaning: 'Move to the trash', icon: Trash2, run: () => deleteTask(id) },
    restore: { label: 'Restore', icon: ArchiveRestore, run: () => restoreTask(id) },
  }
  // Most agents converse, so that is the guess until the list of them is here.
  const converses = useAgent(task.agent)?.converses ?? true
  const { primary, secondary } = nextSteps(task, converses)
  const hasCheck = useProjects().some((project) => project.id === task.projectId && project.verify !== null)
  const others = otherSteps(task, converses, hasCheck)
  const moveActions = useMoveActions(task)
  const inMenu = others.filter((step) => step !== primary && step !== secondary)
  const always: Action[] = [
    { label: 'Edit', icon: Pencil, keys: keyLabel('editTask'), run: onEdit },
    { label: 'Copy link', icon: Link, run: () => copyText(taskLink(id), 'link') },
  ]
  const groups = [
    [...forgeActions(task), ...moveActions],
    inMenu.filter((step) => !ENDINGS.includes(step)).map((step) => steps[step]),
    inMenu.filter((step) => ENDINGS.includes(step)).map((step) => steps[step]),
  ]
  const offered = [primary, secondary].flatMap((step) => (step && !busy ? steps[step] : []))
  const menu = [...always, ...groups.flat()]
  // Enter takes the first row unread, and with no main step the other button may be Stop.
  usePaletteActions(THIS_TASK, primary ? [...offered, ...menu] : [...menu, ...offered])
  const canLand = !busy && [primary, ...others].includes('land')
  useKeys({ editTask: onEdit, message: onReply, land: canLand ? onLand : undefined })

  // Keyed by step, so that the focus does not pass to the button that takes its place.
  const button = (step: Step, variant: 'primary' | 'secondary') => (
    <Button key={step} variant={variant} icon={steps[step].icon} disabled={busy} onClick={steps[step].run}>
      {steps[step].label}
    </Button>
  )

  return (
    <>
      <Menu.Root>
        <Menu.Trigger render={<IconButton icon={Ellipsis} label="More actions" />} />
        <MenuPopup align="end" actions={always} groups={groups} />
      </Menu.Root>
      {secondary && button(secondary, 'secondary')}
      {primary && button(primary, 'primary')}
    </>
  )
}
