import { sql } from 'kysely'
import { CoppiceError } from '../base/errors.ts'
import type { Spot } from '../contract/queue.ts'
import type { Actor } from '../journal/journal.ts'
import { db } from '../store/queries.ts'
import type { Store } from '../store/store.ts'
import { editTask } from './edit.ts'
import { getTask, type TaskRow } from './find.ts'
import { openMembersOf } from './groups.ts'

// One board can show every project, so positions are compared, and moved on, across them all.

const lies = (side: '<' | '>' | '>=', { position, id }: TaskRow) =>
  sql<boolean>`(position, id) ${sql.raw(side)} (${position}, ${id})`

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
export function placeInBacklog(store: Store, actor: Actor, taskId: number, spot: Spot, priority: number) {
  const task = getTask(store, taskId)
  const neighbour = getTask(store, 'before' in spot ? spot.before : spot.after)
  if (task.id === neighbour.id) throw new CoppiceError('bad_input', 'A task cannot be placed next to itself.')
  return store.transaction(() => {
    const left = spotOf(store, task)
    const following = db.updateTable('tasks').where(lies('before' in spot ? '>=' : '>', neighbour))
    // Two on, so that there is room even where tasks share a position.
    store.run(following.set({ position: sql`position + 2` }))
    editTask(store, actor, taskId, { position: neighbour.position + 1, priority })
    if (priority !== task.priority)
      for (const { id } of openMembersOf(store, taskId)) editTask(store, actor, id, { priority })
    store.publish({ type: 'task.changed', taskId })
    return left
  })
}
