import { CoppiceError } from '../base/errors.ts'
import { db } from '../store/queries.ts'
import type { Store } from '../store/store.ts'
import { getTask, label, type TaskRow } from './find.ts'
import { makeRoom } from './positions.ts'

/** Nearest first. */
export function ancestorsOf(store: Store, task: Pick<TaskRow, 'parentId'>): TaskRow[] {
  const ancestors: TaskRow[] = []
  for (let id = task.parentId; id !== null; id = ancestors.at(-1)?.parentId ?? null)
    ancestors.push(getTask(store, id))
  return ancestors
}

export const childrenOf = (store: Store, taskId: number) =>
  store
    .all(
      db
        .selectFrom('tasks')
        .select(['id', 'slug', 'title', 'status', 'outcome'])
        .where('parentId', '=', taskId)
        .where('trashedAt', 'is', null)
        .orderBy('position')
        .orderBy('id'),
    )
    .map(({ outcome, ...child }) => ({ ...child, closed: outcome !== null }))

export function nextPosition(store: Store, projectId: number): number {
  const last = store.get(
    db
      .selectFrom('tasks')
      .select('position')
      .where('projectId', '=', projectId)
      .orderBy('position', 'desc')
      .limit(1),
  )
  return (last?.position ?? 0) + 1
}

/** Returns a position just ahead of a task, which must have this parent. */
export function makeRoomBefore(store: Store, before: TaskRow, parentId: number | null): number {
  if (before.parentId !== parentId)
    throw new CoppiceError('bad_input', `Task ${label(before)} is not under that parent.`)
  return makeRoom(store, 'before', before)
}
