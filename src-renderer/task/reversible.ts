import type { Spot } from '../../src-main/contract/queue.ts'
import type { TaskCard } from '../../src-main/contract/tasks.ts'
import { statusHeading } from '../../src-main/contract/vocabulary.ts'
import { call, failureOf } from '../data/call.ts'
import { priorityName } from '../ui/words.ts'
import { canRetry } from './next-steps.ts'

// What can be done to a task and taken back, the same for one task as for many.

export type Undo = () => Promise<unknown>

export interface Reversible {
  /** As in "Could not archive". */
  verb: string
  /** As in "Archiving 3 tasks". */
  doing: string
  done: (what: string) => string
  appliesTo: (task: TaskCard) => boolean
  /** It is given the task as it is now. `note` is what the person may not have expected. */
  perform: (task: TaskCard) => Promise<{ undo?: Undo; note?: string }>
}

/** The Queued lane also holds the tasks that wait to land. */
export const waitsToStart = ({ lane, reasonCode }: TaskCard) =>
  lane === 'queued' && reasonCode !== 'landing_queued'

const isLanding = ({ reasonCode }: TaskCard) => reasonCode === 'landing' || reasonCode === 'landing_queued'

const stop = (task: number) => call('tasks.stop', { task })

/** Null if the task, or its neighbour, has left the queue meanwhile. */
const place = (task: number, spot: Spot, priority?: number) =>
  call('queue.place', { task, spot, priority }).catch((error: unknown) => {
    if (failureOf(error).code !== 'not_queued') throw error
    return null
  })

/** Notes a task's place in the queue, and returns the way back to it. */
async function notePlace({ id, priority }: TaskCard): Promise<Undo> {
  const queue = (await call('queue.list', {})).map((task) => task.id)
  const index = queue.indexOf(id)
  const [after, before] = [queue[index - 1], queue[index + 1]]
  return async () => {
    const placed =
      (before && (await place(id, { before }, priority))) || (after && (await place(id, { after }, priority)))
    if (!placed) await call('tasks.update', { task: id, priority })
  }
}

/** For what takes a task off the queue, if it is there. Its undo then queues it again, in its place. */
async function leavingQueue(task: TaskCard, act: () => Promise<TaskCard>, takeBack?: Undo): Promise<Undo> {
  const backToPlace = waitsToStart(task) ? await notePlace(task) : undefined
  const hasLeft = !waitsToStart(await act())
  return async () => {
    await takeBack?.()
    if (!backToPlace || !hasLeft) return
    await call('tasks.start', { task: task.id })
    await backToPlace()
  }
}

export const QUEUE: Reversible = {
  verb: 'queue',
  doing: 'Queueing',
  done: (what) => `Queued ${what}`,
  appliesTo: (task) => task.lane === 'backlog' || (!task.outcome && canRetry(task)),
  async perform({ id }) {
    await call('tasks.start', { task: id })
    return { undo: () => stop(id) }
  },
}

const priorityNote = (former: number, now: number) =>
  now === former ? undefined : `The priority there is ${priorityName(now)}.`

/** Puts tasks in the queue one after another, from `first` on. */
export function queueAt(first: Spot, { onlyMoves }: { onlyMoves: boolean }): Reversible {
  let spot = first
  return {
    ...QUEUE,
    ...(onlyMoves && { verb: 'move', doing: 'Moving', done: (what) => `Moved ${what} in the queue` }),
    appliesTo: (task) => waitsToStart(task) || QUEUE.appliesTo(task),
    async perform(task) {
      const { id, priority } = task
      const backToPlace = waitsToStart(task) ? await notePlace(task) : undefined
      if (!backToPlace) await QUEUE.perform(task)
      const placed = await place(id, spot)
      if (placed) spot = { after: id }
      return {
        note: priorityNote(priority, placed?.priority ?? priority),
        undo: backToPlace ?? (() => stop(id).then(() => call('tasks.update', { task: id, priority }))),
      }
    },
  }
}

export const isInBacklog = ({ lane }: TaskCard) => lane === 'backlog'

type Neighbour = Pick<TaskCard, 'id' | 'priority'> | undefined

/** Puts tasks one after another between two cards. Each keeps its priority, if that fits there. */
export function moveInBacklog(first: Neighbour, below: Neighbour): Reversible {
  let above = first
  return {
    verb: 'move',
    doing: 'Moving',
    done: (what) => `Moved ${what} in the backlog`,
    appliesTo: isInBacklog,
    async perform({ id: task, priority: former }) {
      const priority = Math.min(Math.max(former, above?.priority ?? 1), below?.priority ?? Infinity)
      // Positions count only within a priority, so it goes beside a card that shares its own.
      const spot =
        below && (!above || above.priority < priority) ? { before: below.id } : above && { after: above.id }
      if (!spot) return {}
      const left = await call('backlog.place', { task, spot, priority })
      above = { id: task, priority }
      return {
        note: priorityNote(former, priority),
        undo: () => call('backlog.place', { task, spot: left, priority: former }),
      }
    },
  }
}

export const STOP: Reversible = {
  verb: 'stop',
  doing: 'Stopping',
  done: (what) => `Stopped ${what}`,
  appliesTo: ({ state }) => ['queued', 'preparing', 'working', 'needs_input', 'unknown'].includes(state),
  async perform(task) {
    if (waitsToStart(task)) return { undo: await leavingQueue(task, () => stop(task.id)) }
    const { state } = await stop(task.id)
    if (isLanding(task)) return { undo: () => call('landing.enqueue', { task: task.id }) }
    // A check that was stopped, or a question that still stands, has no turn to resume.
    const wasCutShort = STOP.appliesTo(task) && (state === 'interrupted' || state === 'idle')
    return wasCutShort ? { undo: () => call('tasks.start', { task: task.id }) } : {}
  },
}

export const UNQUEUE: Reversible = {
  ...STOP,
  done: (what) => `Took ${what} off the queue`,
  appliesTo: waitsToStart,
}

async function reopenAsItWas({ id: task, status, statusKind }: TaskCard) {
  const reopened = await call('tasks.reopen', { task })
  if (statusKind && reopened.status !== status) await call('tasks.update', { task, status })
}

const closing =
  (abandon: boolean): Reversible['perform'] =>
  async (task) => ({
    undo: await leavingQueue(
      task,
      () => call('tasks.close', { task: task.id, abandon }),
      () => reopenAsItWas(task),
    ),
    note: !abandon && task.changes?.files ? 'Closing lands no changes.' : undefined,
  })

export const CLOSE: Reversible = {
  verb: 'close',
  doing: 'Closing',
  done: (what) => `Closed ${what}`,
  appliesTo: ({ outcome }) => !outcome,
  perform: closing(false),
}

export const DROP: Reversible = {
  ...CLOSE,
  verb: 'drop',
  doing: 'Dropping',
  done: (what) => `Dropped ${what}`,
  perform: closing(true),
}

export const REOPEN: Reversible = {
  verb: 'reopen',
  doing: 'Reopening',
  done: (what) => `Reopened ${what}`,
  appliesTo: ({ outcome }) => outcome !== null,
  async perform({ id: task, outcome, status, statusKind }) {
    await call('tasks.reopen', { task })
    // Closing it again would not mark it as landed.
    if (outcome === 'landed') return {}
    const choices = { status: statusKind ? status : undefined, abandon: outcome === 'abandoned' }
    return { undo: () => call('tasks.close', { task, ...choices }) }
  },
}

export const setStatus = (status: string): Reversible => ({
  verb: 'move',
  doing: 'Moving',
  done: (what) => `Moved ${what} to ${statusHeading(status)}`,
  appliesTo: (task) => task.status !== status,
  async perform(task) {
    const set = (name: string) => call('tasks.update', { task: task.id, status: name })
    const undo = await leavingQueue(
      task,
      () => set(status),
      () => set(task.status),
    )
    // A status that is no longer listed cannot be set again.
    return task.statusKind ? { undo } : {}
  },
})

const shelving =
  (name: 'tasks.archive' | 'tasks.delete'): Reversible['perform'] =>
  async (task) => {
    async function takeBack() {
      await call('tasks.restore', { task: task.id })
      if (task.archivedAt) await call('tasks.archive', { task: task.id })
    }
    return { undo: await leavingQueue(task, () => call(name, { task: task.id }), takeBack) }
  }

export const ARCHIVE: Reversible = {
  verb: 'archive',
  doing: 'Archiving',
  done: (what) => `Archived ${what}`,
  appliesTo: ({ archivedAt }) => archivedAt === null,
  perform: shelving('tasks.archive'),
}

export const DELETE: Reversible = {
  verb: 'delete',
  doing: 'Deleting',
  done: (what) => `Moved ${what} to the trash`,
  appliesTo: ({ trashedAt }) => trashedAt === null,
  perform: shelving('tasks.delete'),
}
