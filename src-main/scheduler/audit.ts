import { liveSession } from '../agents/sessions.ts'
import type { AuditFinding } from '../contract/worktrees.ts'
import { APP, record } from '../journal/journal.ts'
import { getProject } from '../projects/find.ts'
import { isOnDisk } from '../workspaces/records.ts'
import type { ArchiveParts } from './archive.ts'
import { intentOf } from './intents.ts'
import { inTurn } from './prune.ts'
import { describeWorktree, listPresentWorktrees } from './storage.ts'

/** Finds records that point at a main checkout or at nothing. Fixing one touches no file of the folder. */
export function auditWorktrees(
  parts: ArchiveParts,
  fix: boolean,
  signal?: AbortSignal,
): Promise<AuditFinding[]> {
  const { store, host, remover } = parts
  return inTurn<AuditFinding>(parts, listPresentWorktrees(store, undefined), async (workspace) => {
    signal?.throwIfAborted()
    const { path, projectId } = workspace
    if (workspace.host !== host.name) return []
    const isMain =
      (await host.files.realPath(path)) === getProject(store, projectId).path ||
      (await host.files.stat(`${path}/.git`))?.kind === 'folder'
    if (!isMain && (await isOnDisk(host, workspace))) return []

    const worktree = await describeWorktree(store, host, workspace)
    const reason = isMain
      ? `${path} is a main checkout, not a worktree of its own.`
      : `There is no worktree at ${path}.`
    const finding = { worktree, problem: isMain ? 'main_checkout' : 'missing', fixed: false, reason } as const
    if (!fix) return [finding]

    const taskId = worktree.task?.id
    if (taskId && (liveSession(store, taskId, 'agent') || intentOf(store, taskId)?.phase === 'starting'))
      return [{ ...finding, reason: `${reason} Its task is running: stop it first.` }]
    await remover.forget(workspace, reason)
    if (taskId) record(store, APP, taskId, 'workspace', `${reason} The next start makes it again.`)
    return [{ ...finding, fixed: true }]
  })
}
