import { isOpenPullRequest } from '../../src-main/contract/forge-words.ts'
import type { Task, TaskCard } from '../../src-main/contract/tasks.ts'
import type { ReasonCode } from '../../src-main/contract/vocabulary.ts'
import { shelfOf } from '../data/shelves.ts'

export type Step =
  | 'start'
  | 'plan'
  | 'retry'
  | 'rerun'
  | 'resume'
  | 'answer'
  | 'look'
  | 'member'
  | 'reply'
  | 'land'
  | 'unland'
  | 'check'
  | 'update'
  | 'close'
  | 'reopen'
  | 'stop'
  | 'unqueue'
  | 'recreate'
  | 'drop'
  | 'archive'
  | 'delete'
  | 'restore'

const hasWorktree = (task: Task) => task.workspace?.kind === 'worktree'

const OPERATIONS: ReasonCode[] = [
  'landing',
  'undoing_landing',
  'archiving',
  'restoring',
  'rolling_back',
  'moving',
  'awaiting_note',
]

const isInOperation = (task: Task) => OPERATIONS.includes(task.reasonCode) && task.state === 'working'

export const isOpen = (task: Task) => !task.outcome && !shelfOf(task)

export const canWake = (task: Task) => task.suspended && isOpen(task)

export const canRetry = (task: TaskCard) =>
  (task.state === 'failed' && !['check_failed', 'landing_failed'].includes(task.reasonCode)) ||
  task.state === 'interrupted'

export const isAtRest = (task: Task) => ['review', 'failed', 'interrupted', 'idle'].includes(task.state)

type Offer = { primary?: Step; secondary?: Step }

function nextStepsOfRunInReview({ pullRequest, changes }: Task): Offer {
  if (pullRequest && isOpenPullRequest(pullRequest)) return {}
  return { primary: changes?.files === 0 ? 'close' : 'land' }
}

/** Answers, replies and landings belong to a group's members, so it leads to the one that needs the person. */
function nextStepsOfGroup(task: Task): Offer {
  const { state, lane, progress, reasonCode } = task
  // A run lands as its last step does, and its page has the buttons for a step's gate or failure.
  if (progress?.role === 'step' && progress.focusId) {
    if (state === 'review' || reasonCode === 'landing_failed') return nextStepsOfRunInReview(task)
    if (reasonCode === 'gate' || state === 'failed') return {}
  }
  if (progress?.focusId && (lane === 'needs_you' || lane === 'review')) return { primary: 'member' }
  if (state === 'idle') return { primary: 'start' }
  if (state === 'failed') return { primary: 'retry' }
  if (state === 'interrupted') return { primary: 'resume' }
  if (state === 'review') return {}
  return { secondary: state === 'queued' ? 'unqueue' : 'stop' }
}

/** What the header offers: at most one primary step, which follows the state, and one beside it. */
export function nextSteps(task: Task, converses: boolean): Offer {
  if (task.progress && isOpen(task)) return nextStepsOfGroup(task)
  if (isInOperation(task)) return task.reasonCode === 'landing' ? { secondary: 'stop' } : {}
  if (task.reasonCode === 'undoing_landing') return { primary: 'unland' }
  if (shelfOf(task)) return { primary: 'restore' }
  if (task.outcome)
    return task.reasonCode === 'archiving'
      ? { primary: 'archive', secondary: 'reopen' }
      : { secondary: 'reopen' }
  // These stopped half-way, and are tried again: a rollback from the timeline.
  if (task.reasonCode === 'landing') return { primary: 'land' }
  if (task.reasonCode === 'landing_failed')
    return { primary: 'land', secondary: converses ? 'reply' : undefined }
  if (task.reasonCode === 'archiving') return { primary: 'archive' }
  if (task.reasonCode === 'rolling_back') return {}
  if (task.reasonCode === 'worktree_missing') return { primary: 'recreate' }
  if (task.reasonCode === 'check_failed') return { primary: converses ? 'reply' : 'rerun' }
  // Its result has the button that approves it.
  if (task.reasonCode === 'gate') return {}
  // A notice on the page holds the three answers to this one.
  if (task.reasonCode === 'blocker_undelivered') return { secondary: 'unqueue' }

  switch (task.state) {
    case 'idle':
      return { primary: 'start', secondary: converses ? 'plan' : undefined }
    case 'queued':
      return { secondary: 'unqueue' }
    case 'preparing':
    case 'working':
      return { secondary: 'stop' }
    case 'needs_input':
      return { primary: 'answer', secondary: task.agentSession?.running ? 'stop' : undefined }
    case 'unknown':
      return { primary: 'look', secondary: 'stop' }
    case 'failed':
      return { primary: 'retry' }
    case 'interrupted':
      return { primary: 'resume' }
    case 'review': {
      const reply = converses ? 'reply' : undefined
      // It will land on the forge. Landing it here stays in the menu.
      if (task.pullRequest && isOpenPullRequest(task.pullRequest)) return { secondary: reply }
      if (task.changes?.files === 0)
        return reply ? { primary: reply, secondary: 'close' } : { primary: 'close' }
      return { primary: hasWorktree(task) ? 'land' : 'close', secondary: reply }
    }
  }
}

/** The other steps that make sense now, for the menu. */
export function otherSteps(task: Task, converses: boolean, hasCheck: boolean): Step[] {
  if (isInOperation(task) || shelfOf(task) === 'trash') return []
  const undo = task.outcome === 'landed' && task.landing?.state === 'landed' ? (['unland'] as const) : []
  if (shelfOf(task)) return [...undo, 'delete']
  if (task.outcome) return [...undo, 'archive', 'delete']
  return [
    ...(isAtRest(task) && hasWorktree(task) ? (['land', 'update'] as const) : []),
    ...(isAtRest(task) && task.workspace && hasCheck ? (['check'] as const) : []),
    ...(task.state === 'review' && !converses && !task.progress ? (['rerun'] as const) : []),
    ...(task.agentSession?.running || (task.progress && !isAtRest(task)) ? (['stop'] as const) : []),
    ...(task.progress ? [] : (['plan'] as const)),
    'close',
    'drop',
    'archive',
    'delete',
  ]
}
