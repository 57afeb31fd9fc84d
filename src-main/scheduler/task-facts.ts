import { sql, type SqlBool } from 'kysely'
import { db } from '../store/queries.ts'
import type { Store } from '../store/store.ts'
import { readBlockers } from '../tasks/relations.ts'
import { deriveFacts } from './derive-facts.ts'
import { factRows } from './fact-rows.ts'

// The sets of tasks whose facts can be read.

/** Every task of a project that has not been removed. */
export const taskFacts = factRows.where('projects.removedAt', 'is', null)

export type TaskQuery = typeof taskFacts

export const boardTasks = taskFacts.where('tasks.archivedAt', 'is', null)

export const openTasks = boardTasks.where('tasks.outcome', 'is', null)

export const queuedTasks = openTasks.where(
  'tasks.id',
  'in',
  db.selectFrom('intents').select('taskId').where('phase', '=', 'queued'),
)

/** Open tasks that the queue has to consider: those that want to run, and those that do. */
export const scheduledTasks = openTasks.where('tasks.id', 'in', (query) =>
  query
    .selectFrom('intents')
    .select('taskId')
    .union(
      db
        .selectFrom('sessions')
        .select('taskId')
        .where('endedAt', 'is', null)
        .where('taskId', 'is not', null)
        .$narrowType<{ taskId: number }>(),
    ),
)

const asking = sql`(select taskId from requests where state = 'open' and taskId is not null)`

/** It names no joined table, so SQLite drops the backlog's rows before it makes their joins. */
function hasBegunItself(task: 'tasks' | 'member') {
  const id = sql.ref(`${task}.id`)
  return sql`(${sql.ref(`${task}.readyAt`)} is not null or ${id} in ${asking} or ${id} in (select taskId from intents)
    or exists (select 1 from sessions as own where own.taskId = ${id} and own.kind = 'agent'))`
}

const hasBegun = sql<SqlBool>`(${hasBegunItself('tasks')}
  or exists (select 1 from tasks as member where member.parentId = tasks.id and member.role is not null
    and member.trashedAt is null
    and (member.outcome is not null or (member.archivedAt is null and ${hasBegunItself('member')}))))`

/** Open tasks that have left the backlog. There are few, however many tasks there are. */
export const begunTasks = openTasks.where(hasBegun)

export const backlogTasks = openTasks.where(sql<SqlBool>`not ${hasBegun}`)

export type TaskFacts = ReturnType<typeof deriveFacts>

export function readTaskFacts(store: Store, query: TaskQuery): TaskFacts[] {
  const rows = store.all(query)
  const blockers = readBlockers(
    store,
    rows.map((row) => row.id),
  )
  return rows.map((row) => deriveFacts(store, row, blockers.get(row.id) ?? []))
}

/** Undefined for a task that is closed or archived. */
export const factsOfOpenTask = (store: Store, taskId: number): TaskFacts | undefined =>
  readTaskFacts(store, openTasks.where('tasks.id', '=', taskId))[0]
