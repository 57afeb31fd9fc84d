import { CoppiceError } from '../base/errors.ts'
import { neighbourAt, type Spot } from '../contract/queue.ts'
import type { Actor } from '../journal/journal.ts'
import { db } from '../store/queries.ts'
import type { Store } from '../store/store.ts'
import { editTask } from './edit.ts'
import { getTask, type TaskRow } from './find.ts'
import { openMembersOf } from './groups.ts'
import { lies, makeRoom } from './positions.ts'

/** Beside its nearest task of any lane, so that going back there restores its place in the tree too. */
function spotOf(store: Store, task: TaskRow): Spot {
  const nearest = (side: '<' | '>', order: 'asc' | 'desc') =>
    db
      .selectFrom('tasks')
      .select('id')
      .where(lies(side, task))
      .orderBy('position', order)
      .orderBy('id', order)
      .limit(1)
  const next = store.get(nearest('>', 'asc'))
  return next ? { before: next.id } : { after: store.one(nearest('<', 'desc')).id }
}

/** Returns the spot that it has left. */
export function placeInBacklog(store: Store, actor: Actor, taskId: number, spot: Spot, wanted?: number) {
  const task = getTask(store, taskId)
  const neighbour = getTask(store, neighbourAt(spot))
  // Positions count only within a priority.
  const priority = wanted ?? neighbour.priority
  if (task.id === neighbour.id) throw new CoppiceError('bad_input', 'A task cannot be placed next to itself.')
  return store.transaction(() => {
    const left = spotOf(store, task)
    const position = makeRoom(store, 'before' in spot ? 'before' : 'after', neighbour)
    editTask(store, actor, taskId, { position, priority })
    if (priority !== task.priority)
      for (const { id } of openMembersOf(store, taskId)) editTask(store, actor, id, { priority })
    store.publish({ type: 'task.changed', taskId })
    return left
  })
}
