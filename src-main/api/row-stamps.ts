import type { RowRef } from '../contract/app.ts'
import { db } from '../store/queries.ts'
import type { Store } from '../store/store.ts'

/** A column that never changes. A task's time would not do, since an import brings its own. */
const STAMPS = {
  task: (id: number) => db.selectFrom('tasks').select('uid as stamp').where('id', '=', id),
  project: (id: number) => db.selectFrom('projects').select('createdAt as stamp').where('id', '=', id),
  request: (id: number) => db.selectFrom('requests').select('openedAt as stamp').where('id', '=', id),
  comment: (id: number) => db.selectFrom('comments').select('at as stamp').where('id', '=', id),
  entry: (id: number) => db.selectFrom('journal').select('at as stamp').where('id', '=', id),
  decision: (id: number) => db.selectFrom('decisions').select('at as stamp').where('id', '=', id),
}

export const readStamp = (store: Store, { kind, id }: RowRef) =>
  store.get<{ stamp: string | number }>(STAMPS[kind](id))?.stamp ?? null
