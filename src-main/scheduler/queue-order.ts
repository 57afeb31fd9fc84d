import { CoppiceError } from '../base/errors.ts'
import { neighbourAt, type Spot } from '../contract/queue.ts'
import type { Actor } from '../journal/journal.ts'
import type { Store } from '../store/store.ts'
import { editTask } from '../tasks/edit.ts'
import { getTask, label } from '../tasks/find.ts'
import { groupIdOf, openMembersOf } from '../tasks/groups.ts'
import { orderIntents } from './intents.ts'
import { inQueueOrder, isAnswer } from './plan.ts'
import { readTaskFacts, scheduledTasks } from './task-facts.ts'

/** A card in the queue: a task, or a group at the place of its first member. */
interface Entry {
  id: number
  priority: number
  queuedIds: number[]
}

/** Answers are left out, since they go first whatever the order. */
export function readQueue(store: Store): Entry[] {
  const queued = inQueueOrder(readTaskFacts(store, scheduledTasks.where('intents.phase', '=', 'queued')))
  const byCard = Map.groupBy(
    queued.filter((task) => !isAnswer(task)),
    (task) => groupIdOf(task) ?? task.id,
  )
  return Array.from(byCard, ([id, tasks]) => ({
    id,
    priority: Math.min(...tasks.map(({ priority }) => priority)),
    queuedIds: tasks.map((task) => task.id),
  }))
}

export function placeInQueue(
  store: Store,
  actor: Actor,
  taskId: number,
  spot: Spot,
  wantedPriority: number | undefined,
): void {
  const queue = readQueue(store)
  function entryOf(id: number): Entry {
    const entry = queue.find((each) => each.id === id)
    if (entry) return entry
    throw new CoppiceError('not_queued', `Task ${label(getTask(store, id))} is not waiting to start.`)
  }
  const [moving, neighbour] = [entryOf(taskId), entryOf(neighbourAt(spot))]
  if (moving === neighbour) throw new CoppiceError('bad_input', 'A task cannot be placed next to itself.')

  const others = queue.filter((entry) => entry !== moving)
  const index = others.indexOf(neighbour) + ('before' in spot ? 0 : 1)
  const [ahead, behind] = [others[index - 1]?.priority ?? -Infinity, others[index]?.priority ?? Infinity]
  const priority = wantedPriority ?? Math.min(Math.max(moving.priority, ahead), behind)
  store.transaction(() => {
    if (priority !== moving.priority)
      for (const { id } of [moving, ...openMembersOf(store, taskId)]) editTask(store, actor, id, { priority })
    orderIntents(
      store,
      others.toSpliced(index, 0, moving).flatMap(({ queuedIds }) => queuedIds),
    )
  })
}
