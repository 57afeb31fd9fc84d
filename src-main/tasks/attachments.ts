import { mkdirSync, renameSync } from 'node:fs'
import { basename, join } from 'node:path'
import { CoppiceError } from '../base/errors.ts'
import type { Home } from '../base/home.ts'
import { freeFileName } from '../base/names.ts'
import type { Attachment, AttachmentSource } from '../contract/attachments.ts'
import type { Files } from '../hosts/host.ts'
import { APP, record, type Actor } from '../journal/journal.ts'
import { db, idList } from '../store/queries.ts'
import type { Store } from '../store/store.ts'
import { getTask, label, type TaskRow } from './find.ts'
import { groupIdOf } from './groups.ts'

const MAX_ATTACHMENT_BYTES = 500 * 1024 * 1024

interface StagedFile {
  name: string
  bytes: number
  path: string
}

/** Coppice's own copy, from which a workspace's is made and remade. */
export const keptCopy = (home: Home, task: Pick<TaskRow, 'uid'>, name = '') =>
  join(home.attachments, task.uid, name)

/**
 * Copies the sources into the home before anything is saved, so that a missing file or a full disk
 * leaves no task with half its attachments. What `save` does not pass to `addAttachments` is dropped.
 */
export async function withStagedFiles<T>(
  files: Files,
  sources: AttachmentSource[],
  save: (staged: StagedFile[]) => T,
): Promise<T> {
  const staged: StagedFile[] = []
  try {
    for (const source of sources) staged.push(await stage(files, source))
    return save(staged)
  } finally {
    await Promise.all(staged.map((file) => files.remove(file.path)))
  }
}

async function stage(files: Files, source: AttachmentSource): Promise<StagedFile> {
  const path = files.scratchPath()
  if ('base64' in source) {
    const content = Buffer.from(source.base64, 'base64')
    await files.write(path, content)
    return { name: source.name, bytes: content.length, path }
  }
  const refuse = (cause: string) =>
    new CoppiceError('bad_attachment', `Cannot attach ${source.path}: ${cause}.`)
  const real = await files.realPath(source.path)
  const found = real && (await files.stat(real))
  if (!real || !found) throw refuse('there is no such file')
  if (found.kind !== 'file')
    throw refuse(found.kind === 'folder' ? 'it is a folder' : 'it is not a regular file')
  if (found.bytes > MAX_ATTACHMENT_BYTES) throw refuse(`it is over ${MAX_ATTACHMENT_BYTES / 1024 / 1024} MB`)
  await files.copy(real, path)
  return { name: basename(source.path), bytes: found.bytes, path }
}

export function addAttachments(store: Store, home: Home, actor: Actor, task: TaskRow, staged: StagedFile[]) {
  for (const file of staged) {
    // Removed ones count, since they can come back.
    const taken = store.all(db.selectFrom('attachments').select('name').where('taskId', '=', task.id))
    const name = freeFileName(file.name, new Set(taken.map((each) => each.name.toLowerCase())))
    store.run(db.insertInto('attachments').values({ taskId: task.id, name, bytes: file.bytes }))
    mkdirSync(keptCopy(home, task, ''), { recursive: true })
    renameSync(file.path, keptCopy(home, task, name))
    record(store, actor, task.id, 'attached', `Attached ${name}.`)
  }
}

/** Gives a step or an attempt its own copy of each file of its group's, once. */
export async function inheritAttachments(
  store: Store,
  files: Files,
  home: Home,
  task: TaskRow,
): Promise<void> {
  const groupId = groupIdOf(task)
  if (!groupId) return
  const own = store.all(db.selectFrom('attachments').select('name').where('taskId', '=', task.id))
  const sources = listAttachments(store, groupId)
    .filter(({ name }) => !own.some((one) => one.name.toLowerCase() === name.toLowerCase()))
    .map(({ name }) => ({ path: keptCopy(home, getTask(store, groupId), name) }))
  await withStagedFiles(files, sources, (staged) =>
    store.transaction(() => addAttachments(store, home, APP, task, staged)),
  )
}

export function listAttachments(store: Store, taskId: number): Attachment[] {
  return store
    .all(
      db
        .selectFrom('attachments')
        .selectAll()
        .where('taskId', '=', taskId)
        .where('removedAt', 'is', null)
        .orderBy('id'),
    )
    .map(({ id, name, bytes, sent }) => ({ id, name, bytes, sent: sent === 1 }))
}

/** Finds it by id or name, removed or not. */
export function findAttachment(store: Store, task: TaskRow, ref: number | string) {
  const ofTask = db.selectFrom('attachments').selectAll().where('taskId', '=', task.id)
  const found = store.get(
    typeof ref === 'number' ? ofTask.where('id', '=', ref) : ofTask.where('name', '=', ref),
  )
  if (!found) throw new CoppiceError('no_such_attachment', `Task ${label(task)} has no attachment "${ref}".`)
  return found
}

export function setAttachmentRemoved(
  store: Store,
  actor: Actor,
  task: TaskRow,
  id: number,
  removed: boolean,
) {
  store.transaction(() => {
    const { name } = findAttachment(store, task, id)
    const values = { removedAt: removed ? Date.now() : null, sent: 0 } as const
    store.run(db.updateTable('attachments').set(values).where('id', '=', id))
    if (removed) record(store, actor, task.id, 'detached', `Removed ${name}.`)
    else record(store, actor, task.id, 'attached', `Attached ${name} again.`)
  })
}

export function markAttachmentsSent(store: Store, attachments: Attachment[]): void {
  const ids = idList(attachments.map(({ id }) => id))
  store.run(db.updateTable('attachments').set({ sent: 1 }).where('id', 'in', ids))
}
