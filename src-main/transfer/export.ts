import { readFile } from 'node:fs/promises'
import { sql } from 'kysely'
import { CoppiceError, hasCode } from '../base/errors.ts'
import type { Home } from '../base/home.ts'
import type { Project } from '../contract/projects.ts'
import { db, idList } from '../store/queries.ts'
import type { Store } from '../store/store.ts'
import { keptCopy } from '../tasks/attachments.ts'
import { EXPORT_VERSION, type ExportedProject, type ExportedTask, type ExportFile } from './export-format.ts'
import { runFieldsOf } from './export-runs.ts'

/** The export is one message on the socket, where base64 makes these a third bigger. */
const MAX_ATTACHMENT_BYTES = 150 * 1024 * 1024

const iso = (time: number) => new Date(time).toISOString()
const isoOrNull = (time: number | null) => (time === null ? null : iso(time))

export async function exportProjects(
  store: Store,
  home: Home,
  projects: Project[],
  signal?: AbortSignal,
): Promise<string> {
  refuseOversized(store, projects)
  const file = describeProjects(store, home, projects)
  // These are what takes long.
  for (const task of file.projects.flatMap(({ tasks }) => tasks)) {
    for (const attachment of task.attachments) {
      attachment.base64 = await readFile(keptCopy(home, task, attachment.name), 'base64').catch(nullIfMissing)
      signal?.throwIfAborted()
    }
  }
  return `${JSON.stringify(file, null, 2)}\n`
}

function nullIfMissing(error: unknown): null {
  if (hasCode(error, 'ENOENT', 'ENOTDIR')) return null
  throw error
}

/** All but the attachments' bytes. Synchronous, so that it shows the home at one moment. */
function describeProjects(store: Store, home: Home, projects: Project[]): ExportFile {
  const everyTask = store.all(db.selectFrom('tasks').select(['id', 'uid']))
  const uids = new Map<number | null, string>(everyTask.map(({ id, uid }) => [id, uid]))
  return {
    format: 'coppice',
    version: EXPORT_VERSION,
    exportedAt: iso(Date.now()),
    projects: projects.map((project) => ({
      name: project.name,
      path: project.path === home.personal ? null : project.path,
      kind: project.kind,
      baseBranch: project.baseBranch,
      agent: project.agent,
      mode: project.mode,
      model: project.model,
      effort: project.effort,
      landMethod: project.landMethod,
      maxRunning: project.maxRunning,
      statuses: [...project.statuses],
      ...store.one(
        db.selectFrom('projects').select(['instructions', 'context']).where('id', '=', project.id),
      ),
      tasks: exportTasks(store, project.id, uids),
      ...exportRecords(store, project.id, uids),
    })),
  }
}

function refuseOversized(store: Store, projects: Project[]): void {
  const { bytes } = store.one(
    db
      .selectFrom('attachments')
      .innerJoin('tasks', 'tasks.id', 'taskId')
      .select((row) => row.fn<number>('total', ['bytes']).as('bytes'))
      .where('projectId', 'in', idList(projects.map(({ id }) => id))),
  )
  if (bytes <= MAX_ATTACHMENT_BYTES) return
  const megabytes = (count: number) => `${Math.ceil(count / 1024 / 1024)} MB`
  throw new CoppiceError(
    'too_large',
    `The attachments come to ${megabytes(bytes)}, and an export holds at most ${megabytes(MAX_ATTACHMENT_BYTES)}.`,
    "Export one project at a time, or copy Coppice's home folder.",
  )
}

type Uids = Map<number | null, string>

function exportTasks(store: Store, projectId: number, uids: Uids): ExportedTask[] {
  const tasks = db.selectFrom('tasks').where('projectId', '=', projectId)
  const ids = tasks.select('id')
  const runFields = runFieldsOf(store, projectId, uids)
  const byTask = <Row extends { taskId: number }>(rows: Row[]) => Map.groupBy(rows, ({ taskId }) => taskId)
  const blockers = byTask(
    store.all(
      db
        .selectFrom('blockers')
        .selectAll()
        .where('taskId', 'in', ids)
        .orderBy(sql`rowid`),
    ),
  )
  const tags = byTask(store.all(db.selectFrom('tags').selectAll().where('taskId', 'in', ids).orderBy('name')))
  const links = byTask(store.all(db.selectFrom('links').selectAll().where('taskId', 'in', ids).orderBy('id')))
  const files = byTask(
    store.all(db.selectFrom('attachments').selectAll().where('taskId', 'in', ids).orderBy('id')),
  )

  return store.all(tasks.selectAll().orderBy('position').orderBy('id')).map((task) => ({
    uid: task.uid,
    // A task that came from an export needs no more than its uid.
    origin: task.origin === `coppice:${task.uid}` ? null : task.origin,
    slug: task.slug,
    title: task.title,
    body: task.body,
    status: task.status,
    outcome: task.outcome,
    unlanded: task.unlanded === 1,
    summary: task.summary,
    priority: task.priority,
    parent: uids.get(task.parentId) ?? null,
    role: task.role,
    ...runFields(task.id),
    blockedBy: (blockers.get(task.id) ?? []).map((row) => ({
      task: uids.get(row.blockerId) ?? '',
      waiver: row.waiver,
    })),
    tags: (tags.get(task.id) ?? []).map(({ name }) => name),
    links: (links.get(task.id) ?? []).map(({ url, kind, label, createdAt }) => ({
      url,
      kind,
      label,
      createdAt: iso(createdAt),
    })),
    attachments: (files.get(task.id) ?? []).map(({ name, removedAt }) => ({
      name,
      removedAt: isoOrNull(removedAt),
      base64: null,
    })),
    agent: task.agent,
    mode: task.mode,
    model: task.model,
    effort: task.effort,
    inPlace: task.inPlace === 1,
    branch: task.wantedBranch,
    host: task.wantedHost,
    createdAt: iso(task.createdAt),
    updatedAt: iso(task.updatedAt),
    statusAt: iso(task.statusAt),
    archivedAt: isoOrNull(task.archivedAt),
    trashedAt: isoOrNull(task.trashedAt),
    restoredAt: isoOrNull(task.restoredAt),
  }))
}

function exportRecords(
  store: Store,
  projectId: number,
  uids: Uids,
): Pick<ExportedProject, 'sessions' | 'decisions' | 'journal'> {
  const inProject = db.selectFrom('tasks').select('id').where('projectId', '=', projectId)
  const sessions = store.all(
    db
      .selectFrom('sessions')
      .select(['id', 'taskId', 'agent', 'startedAt', 'endedAt', 'summary'])
      .where('projectId', '=', projectId)
      .where('kind', 'in', ['agent', 'mcp'])
      .orderBy('id'),
  )
  const decisions = store.all(
    db.selectFrom('decisions').selectAll().where('taskId', 'in', inProject).orderBy('id'),
  )
  const journal = store.all(
    db.selectFrom('journal').selectAll().where('projectId', '=', projectId).orderBy('id'),
  )
  const numbering = (rows: { id: number }[]) =>
    new Map<number | null, number>(rows.map(({ id }, index) => [id, index + 1]))
  const [sessionNumbers, decisionNumbers] = [numbering(sessions), numbering(decisions)]

  return {
    sessions: sessions.map(({ taskId, agent, startedAt, endedAt, summary }, index) => ({
      id: index + 1,
      task: uids.get(taskId) ?? null,
      agent,
      startedAt: iso(startedAt),
      endedAt: isoOrNull(endedAt),
      summary,
    })),
    decisions: decisions.map(({ taskId, sessionId, at, decision, rationale }, index) => ({
      id: index + 1,
      task: uids.get(taskId) ?? '',
      session: sessionNumbers.get(sessionId) ?? null,
      at: iso(at),
      decision,
      rationale,
    })),
    journal: journal.map(({ taskId, sessionId, decisionId, at, actor, kind, text }) => ({
      task: uids.get(taskId) ?? null,
      session: sessionNumbers.get(sessionId) ?? null,
      decision: decisionNumbers.get(decisionId) ?? null,
      at: iso(at),
      actor,
      kind,
      text,
    })),
  }
}
