import { sql, type InferResult } from 'kysely'
import type { Role } from '../contract/vocabulary.ts'
import { db } from '../store/queries.ts'

const otherOpenSteps = sql`from workflowSteps as other join tasks as its on its.id = other.taskId
  left join workspaces as place on place.id = its.workspaceId
  where other.runId = step.runId and other.taskId != step.taskId and its.outcome is null and its.trashedAt is null`

const earlierTasks = sql`with recursive earlier(id) as (select tasks.id
  union select blockerId from blockers join earlier on blockers.taskId = earlier.id) select id from earlier`

/** JSON: a `StepRow`. */
const stepRow = sql<
  string | null
>`iif(tasks.role = 'step', (select json_object('name', step.name, 'gate', step.gate,
    'verify', step.verify, 'judgedTurnAt', step.judgedTurnAt, 'judgedAsLast', step.judgedAsLast,
    'judgedAfterCheck', step.judgedAfterCheck, 'rounds', step.rounds, 'passedTurnAt', step.passedTurnAt,
    'missing', step.missing, 'isLast', not exists (select 1 ${otherOpenSteps}),
    'branchHolder', (select other.name ${otherOpenSteps} and place.branch = tasks.wantedBranch),
    'openEarlier', iif(intents.phase = 'queued' and tasks.workspaceId is null,
      (select other.name ${otherOpenSteps} and other.taskId in (${earlierTasks})), null))
  from workflowSteps as step where step.taskId = tasks.id), null)`

/** Every task, with all that its card depends on, and no body. */
export const factRows = db
  .selectFrom('tasks')
  .innerJoin('projects', 'projects.id', 'tasks.projectId')
  .leftJoin('workspaces', 'workspaces.id', 'tasks.workspaceId')
  .leftJoin('changeTotals', 'changeTotals.workspaceId', 'tasks.workspaceId')
  .leftJoin('intents', 'intents.taskId', 'tasks.id')
  .leftJoin('heldLocks', 'heldLocks.taskId', 'tasks.id')
  .leftJoin('operations', 'operations.taskId', 'tasks.id')
  .leftJoin('sessions', (join) =>
    join.on('sessions.id', '=', (outer) =>
      outer
        .selectFrom('sessions as own')
        .select((own) => own.fn.max('own.id').as('id'))
        .whereRef('own.taskId', '=', 'tasks.id')
        .where('own.kind', '=', 'agent'),
    ),
  )
  .leftJoin('checks', (join) =>
    join.on(
      'checks.id',
      '=',
      sql<number>`(select max(own.id) from checks as own where own.taskId = tasks.id)`,
    ),
  )
  .leftJoin('landings', (join) =>
    join.on(
      'landings.id',
      '=',
      sql<number>`(select max(own.id) from landings as own where own.taskId = tasks.id)`,
    ),
  )
  .select([
    'tasks.id',
    'tasks.slug',
    'tasks.title',
    'tasks.projectId',
    'tasks.status',
    'tasks.priority',
    'tasks.position',
    'tasks.parentId',
    'tasks.role',
    'tasks.readyAt',
    'tasks.agent',
    'tasks.mode',
    'tasks.model',
    'tasks.effort',
    'tasks.inPlace',
    'tasks.wantedBranch',
    'tasks.wantedHost',
    'tasks.placedOn',
    'tasks.placedBecause',
    'tasks.archivedAt',
    'tasks.trashedAt',
    'tasks.workspaceId',
    'tasks.outcome',
    'tasks.createdAt',
    'tasks.statusAt',
    'projects.name as projectName',
    'projects.kind as projectKind',
    'projects.personal',
    'projects.statuses',
    'projects.verify',
    'projects.verifySince',
    'checks.id as checkId',
    'checks.state as checkState',
    'checks.turnAt as checkedTurnAt',
    'checks.tree as checkedTree',
    'checks.at as checkAt',
    'checks.handedBack',
    'checks.summary as checkSummary',
    'landings.state as landingState',
    'landings.rounds as landingRounds',
    'landings.at as landingAt',
    'landings.failure as landingFailure',
    'landings.failureCode as landingFailureCode',
    'landings.remedy as landingRemedy',
    'changeTotals.compared',
    'sessions.hooked',
    'projects.maxRunning as projectMaxRunning',
    'workspaces.kind as workspaceKind',
    'workspaces.host as workspaceHost',
    'workspaces.path',
    'workspaces.branch',
    'workspaces.baseBranch',
    'workspaces.port',
    'workspaces.archivedAt as workspaceArchivedAt',
    'workspaces.keptBecause',
    'heldLocks.path as heldLock',
    'changeTotals.files',
    'changeTotals.added',
    'changeTotals.deleted',
    'intents.phase',
    'intents.shortlist',
    'intents.at as intentAt',
    'intents.place',
    'intents.failure',
    'intents.failureCode',
    'operations.kind as operation',
    'operations.step as operationStep',
    'operations.startedAt as operationAt',
    'operations.failure as operationFailure',
    'sessions.id as sessionId',
    'sessions.agent as sessionAgent',
    'sessions.pid',
    'sessions.guarded',
    'sessions.hadTurn',
    'sessions.mailboxOffset',
    'sessions.startedAt',
    'sessions.endedAt',
    'sessions.facts',
  ])
  .select((task) => [
    task
      .exists(
        task
          .selectFrom('hostFolders')
          .select('host')
          .whereRef('hostFolders.projectId', '=', 'tasks.projectId'),
      )
      .as('isServed'),
    task
      .selectFrom('sessions as shell')
      .select('shell.facts')
      .whereRef('shell.taskId', '=', 'tasks.id')
      .where('shell.kind', '=', 'shell')
      .where('shell.endedAt', 'is', null)
      .as('shellFacts'),
    task
      .selectFrom('sessions as script')
      .select('script.kind')
      .whereRef('script.taskId', '=', 'tasks.id')
      .where('script.kind', 'in', ['setup', 'teardown'])
      .where('script.endedAt', 'is', null)
      .as('runningScript'),
    task
      .selectFrom('sessions as remote')
      .innerJoin('hosts', 'hosts.name', 'remote.host')
      .select('hosts.problem')
      .whereRef('remote.taskId', '=', 'tasks.id')
      .where('remote.kind', '!=', 'shell')
      .where('remote.endedAt', 'is', null)
      .where('hosts.problem', 'is not', null)
      .as('hostProblem'),
    sql<number>`iif(landings.state = 'queued', (select count(*) from landings as other
      where other.state in ('queued', 'running') and other.projectId = landings.projectId
      and other.baseBranch = landings.baseBranch and (other.at, other.id) < (landings.at, landings.id)), 0)`.as(
      'landingsAhead',
    ),
    sql<Role | null>`(select role from tasks as member where member.parentId = tasks.id and member.role is not null)`.as(
      'memberRole',
    ),
    sql<
      string | null
    >`iif(tasks.role is null, null, (select status from tasks as whole where whole.id = tasks.parentId))`.as(
      'groupStatus',
    ),
    stepRow.as('stepRow'),
    sql<string | null>`iif(operations.kind = 'move', operations.data ->> 'to', null)`.as('movingTo'),
    sql<string | null>`iif(tasks.readyAt is null, null, substr(tasks.summary, 1, 5000))`.as('summary'),
    sql<string | null>`(select json_object('summary', summary, 'openedAt', openedAt) from requests
      where requests.taskId = tasks.id and requests.state = 'open' order by requests.id limit 1)`.as(
      'question',
    ),
    sql<
      string | null
    >`iif(sessions.endedAt is null, (select json_object('kind', own.kind, 'summary', own.summary,
      'openedAt', own.openedAt) from requests as own where own.sessionId = sessions.id and own.state = 'open'
      order by own.id limit 1), null)`.as('oldestRequest'),
    task
      .selectFrom('messages')
      .select((message) => message.fn.min<number | null>('messages.at').as('at'))
      .whereRef('messages.taskId', '=', 'tasks.id')
      .where('messages.state', 'in', ['queued', 'sent'])
      .as('promptPendingSince'),
    task
      .selectFrom('attachments')
      .select((attachment) => attachment.fn.countAll<number>().as('count'))
      .whereRef('attachments.taskId', '=', 'tasks.id')
      .where('attachments.removedAt', 'is', null)
      .as('attachmentCount'),
  ])

export type FactRow = InferResult<typeof factRows>[number]
