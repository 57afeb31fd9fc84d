import { sql } from 'kysely'
import { db } from '../store/queries.ts'
import type { Store } from '../store/store.ts'
import type { TaskRow } from './find.ts'

// One board can show every project, so positions are compared, and moved on, across them all.

export const lies = (side: '<' | '>' | '>=', { position, id }: TaskRow) =>
  sql<boolean>`(position, id) ${sql.raw(side)} (${position}, ${id})`

/** Frees a position beside a task by moving on all that follow there. Their order stays. */
export function makeRoom(store: Store, side: 'before' | 'after', task: TaskRow): number {
  const following = db.updateTable('tasks').where(lies(side === 'before' ? '>=' : '>', task))
  // Two on, so that there is room even where tasks share a position.
  store.run(following.set({ position: sql`position + 2` }))
  return task.position + 1
}
