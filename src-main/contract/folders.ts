import { z } from 'zod'
import { call } from './call.ts'
import { id, line, text } from './fields.ts'
import type { SessionSummary } from './tasks.ts'
import { FOLDER_TYPES, type FolderType, type TaskState } from './vocabulary.ts'

/** A folder workspace with its task. Times are milliseconds since the epoch. */
export interface Folder {
  taskId: number
  /** The folder's own name, such as `2026-04-22_tax-return`. */
  name: string
  /** The shortest name that means this folder and no other. */
  uniqueName: string
  slug: string
  title: string
  category: string
  type: FolderType
  agent: string
  path: string
  root: string
  /** As task.yaml has it. Empty for the folder itself. */
  launchDir: string
  state: TaskState
  createdAt: number
  /** When a session last began or ended in it, or its task.yaml was last updated. */
  usedAt: number
  archivedAt: number | null
  trashedAt: number | null
  /** The last scan did not find it. */
  missing: boolean
  /** Why its task.yaml cannot be read. */
  problem: string | null
  /** An agent or a shell of Coppice's runs in it. */
  running: boolean
}

export interface OutputFile {
  /** Relative to `output/`. */
  name: string
  path: string
  bytes: number
  modifiedAt: number
}

/** What the person is told on entering. `notice` is the hand-over in words. */
interface Entry {
  notice: string | null
  warnings: string[]
}

export interface DirectLaunch {
  /** Null for the caller's own shell. */
  command: { file: string; args: string[] } | null
  cwd: string
  /** Added to the caller's own environment, as `bin` is to its PATH. */
  env: Record<string, string>
  bin: string
}

/** A task's id, or a name: the folder's, its slug, or a part of either. */
const folder = { folder: z.union([id, text.min(1, 'must not be empty')]) }

const entrant = {
  ...folder,
  shell: z.boolean().default(false),
  /** In place of its own. */
  agent: line.optional(),
  /** Answers `workspace_in_use` and `foreign_lease`. */
  force: z.boolean().default(false),
}

export const folderCalls = {
  /** Scans the roots first. The one used last comes first. */
  'folders.list': call('anyone', {
    includeArchived: z.boolean().default(false),
    category: line.optional(),
    type: z.enum(FOLDER_TYPES).optional(),
  })<Folder[]>(),
  /** The folders that these settings stand for while they are null. */
  'folders.defaults': call('person', {})<
    Record<'workspaceRoot' | 'workspaceTemplate' | 'workspaceProjectTemplate', string>
  >(),
  /** Finds archived ones too, and one in the trash if nothing else matches. */
  'folders.get': call('anyone', folder)<Folder>(),
  /** Null if there is no notes.md. */
  'folders.notes': call('anyone', folder)<string | null>(),
  /** `base` is the text as the editor loaded it. What others have written since is merged in. Returns the result. */
  'folders.saveNotes': call('person', { ...folder, text, base: text })<string>(),
  /** The newest first. */
  'folders.outputs': call('person', folder)<{ files: OutputFile[]; total: number }>(),
  /** The running agent or shell, or a new one. A person is waiting, so it passes the queue. */
  'folders.enter': call('person', entrant)<Entry & { session: SessionSummary; joined: boolean }>(),
  /**
   * Begins a session that the process `pid` runs itself. It lasts until `handOver.end`, or until that process and its
   * child have gone.
   */
  'folders.enterDirect': call('person', { ...entrant, pid: id })<
    Entry & { session: string; launch: DirectLaunch }
  >(),
  /** Differs after any change to the folder or its task. */
  'folders.fingerprint': call('person', folder)<string>(),
  /** Erases the folder and its task, if they still have this fingerprint. Returns whether it did. */
  'folders.discard': call('person', { ...folder, fingerprint: line })<boolean>(),
}
