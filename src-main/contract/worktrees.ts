import { z } from 'zod'
import { call } from './call.ts'
import { absolutePath, id, line, projectRef, taskRef, text, ticket } from './fields.ts'
import type { Task } from './tasks.ts'

export type ProtectionCode =
  | 'uncommitted'
  | 'ignored_files'
  | 'nested_repository'
  | 'unbranched_commits'
  | 'submodule_work'
  | 'index_flags'
  | 'git_operation'
  | 'locked'
  | 'process'
  | 'ownership'
  | 'special_files'
  | 'inspection_failed'

/** A reason to leave a worktree alone. */
export interface Protection {
  code: ProtectionCode
  /** One sentence that names the files, the process or the lock. */
  reason: string
  /** A snapshot can hold it, so it stops only what is automatic. */
  savable: boolean
}

/** A worktree that Coppice made and has not removed. */
export interface WorktreeInfo {
  id: number
  projectName: string
  repository: string
  host: string
  path: string
  branch: string | null
  port: number | null
  /**
   * `active`: an open task or its owner may still use it. `ended`: its task is closed or its owner has
   * exited, but it has not been finished. `finished`: unlocked, and left for a prune. `missing`: not on disk.
   */
  state: 'active' | 'ended' | 'finished' | 'missing'
  task: { id: number; slug: string; title: string } | null
  /** Set for one that was made for a shell: who asked for it, and for which agent. */
  owner: string | null
  agent: string | null
  createdAt: number
}

export interface WorktreeInspection {
  /** On disk. Null if it could not be measured. */
  bytes: number | null
  protections: Protection[]
}

/** An allocation that was cut short and could not yet be undone. Its owner gets no other until it is. */
export interface PendingAllocation {
  owner: string | null
  taskId: number | null
  path: string
  failure: string | null
}

export interface WorktreeOutcome {
  worktreeId: number | null
  path: string
  owner: string | null
  at: number
  /** `unconfirmed`: the step failed half-way, or its result could not be read. */
  outcome: 'finished' | 'retained' | 'unconfirmed' | 'removed'
  reason: string
}

export interface PruneRow {
  worktree: WorktreeInfo
  /** A preview has only `removable` and `retained`. */
  outcome: 'removable' | 'removed' | 'retained' | 'unconfirmed'
  reason: string
}

export interface AuditFinding {
  worktree: WorktreeInfo
  problem: 'main_checkout' | 'missing'
  fixed: boolean
  /** What is wrong and, if it was not fixed although that was asked for, why. */
  reason: string
}

/** Its id, or an absolute path inside it. */
const worktreeRef = z.union([id, absolutePath])
export type WorktreeRef = z.infer<typeof worktreeRef>

const printedPath = text.min(1, 'must not be empty')

const scope = { project: projectRef.optional() }

export const worktreeCalls = {
  /** Of every project unless one is named. It only reads the database and checks that each folder exists. */
  'worktrees.list': call('anyone', scope)<{ worktrees: WorktreeInfo[]; pending: PendingAllocation[] }>(),
  /** The managed worktree around a path, if there is one. */
  'worktrees.around': call('anyone', { path: absolutePath })<WorktreeInfo | null>(),
  /** Reads the whole folder, so it takes a moment. It changes nothing. */
  'worktrees.inspect': call('anyone', { worktree: worktreeRef })<WorktreeInspection>(),
  /**
   * A worktree with no task, in the repository around `path`, which need not be a project. Asking again
   * with the same owner and name gives the same worktree until it is finished. When the process `pid`
   * exits, the worktree is inspected and finished or retained.
   */
  'worktrees.create': call('person', {
    path: absolutePath,
    owner: line,
    name: line.optional(),
    agent: z
      .string()
      .regex(/^[a-z0-9][a-z0-9-]{0,47}$/, 'must be up to 48 lower-case letters, digits and dashes')
      .default('manual'),
    pid: id.optional(),
    /** The new branch's name. The default is `worktree/<agent>-<8 hex>`. */
    branch: line.optional(),
    /** The revision to start from. The default is the HEAD of the checkout around `path`. */
    base: line.optional(),
  })<WorktreeInfo>(),
  /** Unlocks a worktree with no task, unless something protects it. It deletes nothing. */
  'worktrees.finish': call('person', { worktree: worktreeRef })<WorktreeOutcome>(),
  /** Settles allocations that were cut short, and tries again to finish each worktree whose owner has exited. */
  'worktrees.reap': call('person', { ticket })<WorktreeOutcome[]>(),
  /** Snapshots and removes the worktrees that are finished or whose task is closed, and that nothing protects. */
  'worktrees.prune': call('person', {
    ...scope,
    /** Only these. */
    worktrees: z.array(worktreeRef).optional(),
    apply: z.boolean().default(false),
    /** With `worktrees`: also those that are not finished, or are protected only by what a snapshot can hold. */
    force: z.boolean().default(false),
  })<PruneRow[]>(),
  'worktrees.audit': call('person', { fix: z.boolean().default(false), ticket })<AuditFinding[]>(),
  /** Makes a task of a worktree that has none, a pruned one too. Its repository becomes a project. */
  'worktrees.adopt': call('person', { worktree: worktreeRef, title: line.optional() })<Task>(),
  /** Newest first. */
  'worktrees.outcomes': call('person', { limit: z.int().min(1).max(1000).default(50) })<WorktreeOutcome[]>(),
  /** The entries that Claude Code's config files have for worktrees which Coppice removed. */
  'worktrees.cleanClaudeConfig': call('person', { apply: z.boolean().default(false) })<
    { file: string; paths: string[] }[]
  >(),
  /** Opens a task's folder with the `editorCommand` setting, or else with an editor found on the PATH. */
  'tasks.openEditor': call('person', { task: taskRef })(),
  /** For each path as a terminal printed it, the file that it names from the task's folder, or null. */
  'tasks.findFiles': call('person', { task: taskRef, paths: z.array(printedPath).max(50) })<
    (string | null)[]
  >(),
  /** Opens such a file in the editor. */
  'tasks.openFile': call('person', {
    task: taskRef,
    path: printedPath,
    line: id.optional(),
    column: id.optional(),
  })(),
}
