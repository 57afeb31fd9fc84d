import { allAdapters } from '../../agents/catalog.ts'
import { cleanClaudeConfig } from '../../agents/claude-config-cleanup.ts'
import { CoppiceError } from '../../base/errors.ts'
import type { ProjectRef } from '../../contract/fields.ts'
import type { WorktreeRef } from '../../contract/worktrees.ts'
import { listProjects } from '../../projects/find.ts'
import { adoptWorktree } from '../../scheduler/adopt.ts'
import type { ArchiveParts } from '../../scheduler/archive.ts'
import { auditWorktrees } from '../../scheduler/audit.ts'
import { readTask } from '../../scheduler/cards.ts'
import { finishWorktree, reapWorktrees } from '../../scheduler/finish-worktree.ts'
import { pruneWorktrees } from '../../scheduler/prune.ts'
import { createShellWorktree } from '../../scheduler/shell-worktrees.ts'
import {
  describeWorktree,
  listPresentWorktrees,
  measureAndInspect,
  pendingAllocations,
  requireWorktree,
  worktreeAround,
} from '../../scheduler/storage.ts'
import { readOutcomes, removedPaths } from '../../workspaces/outcomes.ts'
import type { Workspace } from '../../workspaces/records.ts'
import { chooseAgent, defaultsOf } from '../agent-choices.ts'
import type { Caller } from '../caller.ts'
import type { Cancellations } from '../cancellations.ts'
import type { Handlers } from '../router.ts'

export function worktreeHandlers(parts: ArchiveParts & { cancellations: Cancellations }) {
  const { store, host, cancellations } = parts
  const describe = (workspace: Workspace) => describeWorktree(store, host, workspace)
  const find = (ref: WorktreeRef) => requireWorktree(store, host, ref)

  async function inScope(project: ProjectRef | undefined, caller: Caller): Promise<Workspace[]> {
    const isConfined = project !== undefined || caller.confinedTo
    return listPresentWorktrees(store, isConfined ? (await caller.project(project))?.id : undefined)
  }

  return {
    'worktrees.list': async ({ project }, caller) => ({
      worktrees: await Promise.all((await inScope(project, caller)).map(describe)),
      pending: caller.confinedTo ? [] : pendingAllocations(store),
    }),

    async 'worktrees.around'({ path }, { confinedTo }) {
      const found = await worktreeAround(store, host, path)
      return found && (!confinedTo || confinedTo === found.projectId) ? describe(found) : null
    },

    async 'worktrees.inspect'({ worktree }, caller) {
      const workspace = await find(worktree)
      if (caller.confinedTo) await caller.project(workspace.projectId)
      return measureAndInspect(store, host, workspace)
    },

    'worktrees.create': async (input) => describe(await createShellWorktree(parts, input)),
    'worktrees.finish': async ({ worktree }) => finishWorktree(parts, await find(worktree)),
    'worktrees.reap': ({ ticket }) => cancellations.during(ticket, (signal) => reapWorktrees(parts, signal)),

    async 'worktrees.prune'({ project, worktrees, ...options }, caller) {
      if (options.force && !worktrees)
        throw new CoppiceError('bad_input', 'A forced prune must name its worktrees.')
      return pruneWorktrees(
        parts,
        await (worktrees ? Promise.all(worktrees.map(find)) : inScope(project, caller)),
        options,
      )
    },

    'worktrees.audit': ({ fix, ticket }) =>
      cancellations.during(ticket, (signal) => auditWorktrees(parts, fix, signal)),

    async 'worktrees.adopt'({ worktree, title }, caller) {
      const workspace = await requireWorktree(store, host, worktree, { evenRemoved: true })
      const taskId = await adoptWorktree(parts, workspace, title, (project, used) => {
        const agent = allAdapters(store).find(({ id }) => id === used)?.id
        return chooseAgent(store, { agent }, caller, defaultsOf(store, project))
      })
      return readTask(store, taskId)
    },

    'worktrees.outcomes': ({ limit }) => readOutcomes(store, limit),

    async 'worktrees.cleanClaudeConfig'({ apply }) {
      const gone: string[] = []
      for (const path of removedPaths(store)) if (!(await host.files.stat(path))) gone.push(path)
      const folders = listProjects(store).flatMap(({ claudeConfigDir }) => claudeConfigDir ?? [])
      return cleanClaudeConfig(host, folders, gone, apply)
    },
  } satisfies Partial<Handlers>
}
