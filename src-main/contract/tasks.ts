import { z } from 'zod'
import type { Usage } from './agents.ts'
import type { Attachment } from './attachments.ts'
import { attachmentSource } from './attachments.ts'
import { newAttempts } from './attempt-fields.ts'
import { call } from './call.ts'
import { id, line, projectRef, prose, taskRef, text } from './fields.ts'
import type { PullRequest } from './forge.ts'
import { newFolder } from './folder-fields.ts'
import type { LandingProgress } from './landing.ts'
import { MAX_CARDS_PER_LANE } from './limits.ts'
import type { ChangeTotals, CheckResult, Conflict } from './review.ts'
import {
  PERMISSION_MODES,
  type Lane,
  type LinkKind,
  type Outcome,
  type PermissionMode,
  type ReasonCode,
  type Role,
  type StatusKind,
  type TaskState,
  type WorkspaceKind,
} from './vocabulary.ts'

export interface TaskWorkspace {
  id: number
  kind: WorkspaceKind
  path: string
  branch: string | null
  baseBranch: string | null
  /** The first of its ten ports. Null while it is archived. */
  port: number | null
  /** The worktree is in a snapshot and not on disk. Its changes and checkpoints can still be read. */
  removed: boolean
  /** Why the last attempt to archive it left it alone. */
  keptBecause: string | null
}

/** How far the steps or attempts of a task have come. */
export interface Progress {
  role: Role
  /** Steps that are finished, or attempts that have ended, well or badly. */
  done: number
  total: number
  /** The one whose state the task shows, if it is one's. */
  focusId: number | null
}

/** A task as lists show it. Times are milliseconds since the epoch. */
export interface TaskCard {
  id: number
  slug: string
  title: string
  projectId: number
  projectName: string
  status: string
  /** Null when the project no longer lists its status. */
  statusKind: StatusKind | null
  /** 1 is the most urgent, 5 the least. */
  priority: number
  /** Orders siblings in the tree, and tasks of one priority everywhere else. */
  position: number
  tags: string[]
  parentId: number | null
  /** Set on a step or an attempt. Its parent's card stands for it on the board. */
  role: Role | null
  /** A step's name in its workflow. */
  stepName: string | null
  /** Set on the parent of steps or attempts, which runs no agent. */
  progress: Progress | null
  /** All of its blockers, closed ones too. */
  blockedBy: number[]
  agent: string
  mode: PermissionMode
  /** Null leaves the choice to the agent. */
  model: string | null
  effort: string | null
  /** Null while the task is open. */
  outcome: Outcome | null
  state: TaskState
  lane: Lane
  reasonCode: ReasonCode
  /** Why it is in this state. While it works, its last action; after a turn, the agent's last message. */
  reason: string
  /** When it entered the state. */
  since: number
  createdAt: number
  workspace: TaskWorkspace | null
  /** The existing branch that it was told to work on. */
  wantedBranch: string | null
  /** The host that it was given, `local` or `auto`. Null follows the settings. */
  wantedHost: string | null
  /** Where it runs, which may be `local`. Null until that is decided. */
  host: string | null
  placementReason: string | null
  archivedAt: number | null
  trashedAt: number | null
  /** A git lock file that has been in its way for a while. Coppice waits, and never deletes one. */
  heldLock: string | null
  /** Null where git cannot tell: no workspace yet, or a plain folder. */
  changes: ChangeTotals | null
  /** The last run of the project's check. */
  check: CheckResult | null
  conflicts: Conflict[]
  /** The latest of its branch. */
  pullRequest: PullRequest | null
  /** Its last landing. */
  landing: LandingProgress | null
  attachmentCount: number
  /** The program that the person's shell in this task is running, if any. */
  shellProgram: string | null
  /** Its agent is running, and the write guard cannot see its tool calls. */
  unguarded: boolean
}

export interface Link {
  id: number
  kind: LinkKind
  url: string
  label: string
  createdAt: number
}

export interface SessionSummary {
  id: number
  running: boolean
  pid: number | null
}

export interface Task extends TaskCard {
  body: string
  /** The agent's whole last message, of which `reason` holds the start. */
  lastMessage: string | null
  /** What its agent said when it called the task ready. The tasks that wait for it are told. */
  summary: string | null
  links: Link[]
  children: { id: number; slug: string; title: string; status: string; closed: boolean }[]
  attachments: Attachment[]
  /** Replies that the agent has not taken yet, oldest first. */
  pendingMessages: { id: number; text: string }[]
  /** The newest of each. An ended one still shows its final screen. */
  agentSession: SessionSummary | null
  shellSession: SessionSummary | null
  setupSession: SessionSummary | null
  teardownSession: SessionSummary | null
  checkSession: SessionSummary | null
  landingSession: SessionSummary | null
  /** Its idle agent was ended to free memory. `tasks.wake` or a message resumes it. */
  suspended: boolean
  /** The commit that its last landing put on the base branch. */
  landedCommit: string | null
}

export interface Attempt extends TaskCard {
  /** How long its agent's turns have taken, less the time that they waited for the person. */
  workedMs: number
  usage: Usage
  /** Its agent's summary, or else its last message. */
  account: string | null
}

export interface MessageOutcome {
  turn: 'finished' | 'failed' | 'interrupted'
  /** The agent's reply, or why there is none. */
  text: string
}

export interface WallTile extends TaskCard {
  /** Its agent's, or else that of the script that it is running. */
  sessionId: number
}

export interface Board {
  /** `total` exceeds the number of cards when a lane was cut at `perLane`. */
  lanes: Record<Lane, { total: number; cards: TaskCard[] }>
}

/** One for each status of the projects shown, in order, then one for each that only tasks still have. */
export interface StatusColumn {
  status: string
  kind: StatusKind | null
  total: number
  cards: TaskCard[]
}

/** Counted over all projects, as the limits are. */
export interface QueueLoad {
  /** On this machine. */
  running: number
  waiting: number
}

export interface JournalEntry {
  id: number
  /** Null for a note on the project. */
  taskId: number | null
  taskSlug: string | null
  sessionId: number | null
  /** The agent of that session. */
  agent: string | null
  /** Set on the line that mirrors a decision. The two are corrected and deleted together. */
  decisionId: number | null
  at: number
  actor: 'person' | 'agent' | 'app'
  kind: string
  text: string
}

const task = { task: taskRef }
const PRIORITY_RULE = 'must be a whole number from 1 to 5'

/** In one call, which holds the database while it saves them. */
const upTo = <Item extends z.ZodType>(count: number, item: Item) =>
  z.array(item).max(count, `must have at most ${count} entries`)

export const MAX_TAG_CHARS = 60
const tags = upTo(
  100,
  line.pipe(z.string().max(MAX_TAG_CHARS, `must be at most ${MAX_TAG_CHARS} characters`)),
)

/** A task must pass them all. */
const filters = {
  /** Its title holds this text, or this is its id. */
  matching: text.optional(),
  status: line.optional(),
  tag: line.optional(),
  agent: line.optional(),
  /** At least this urgent. */
  priority: z.int().min(1).max(5).optional(),
  parent: taskRef.optional(),
}
export type TaskFilters = z.infer<z.ZodObject<typeof filters>>

const board = {
  project: projectRef.optional(),
  perLane: z.int().min(1).max(MAX_CARDS_PER_LANE).default(50),
  ...filters,
}

const editable = {
  /** It is made into a slug. A new task's gets a number if it is taken. A rename is then refused, and else rewrites references. */
  slug: line.optional(),
  /** A closed one closes the task, and any other reopens it. */
  status: line.optional(),
  position: z.int().min(-1e9).max(1e9).optional(),
  addTags: tags.optional(),
  body: text.optional(),
  priority: z.int(PRIORITY_RULE).min(1, PRIORITY_RULE).max(5, PRIORITY_RULE).optional(),
  agent: line.optional(),
  mode: z.enum(PERMISSION_MODES).optional(),
  model: line.nullable().optional(),
  effort: line.nullable().optional(),
  parent: taskRef.nullable().optional(),
  addBlockers: upTo(1000, taskRef).optional(),
  attachments: upTo(1000, attachmentSource).optional(),
  /** Has these do its work, each in a worktree of its own, or adds them to those that do. Only before its own first start. */
  attempts: newAttempts.optional(),
  /** Queues it too. If it cannot start (`agent_not_found`, `no_commits`…), nothing is saved. */
  start: z.boolean().optional(),
  /** Run in the project's own folder instead of a worktree. */
  inPlace: z.boolean().optional(),
  /** Work on this existing branch instead of a new one. Only before the first start. */
  branch: line.nullable().optional(),
  /** A host's name, `local` or `auto`. Null follows the settings. Only before the first start. */
  host: line.nullable().optional(),
}

export const taskCalls = {
  'tasks.create': call('anyone', {
    title: line,
    project: projectRef.optional(),
    /** Makes it a personal task, and its folder at once rather than at its first start. */
    folder: newFolder.optional(),
    /** It is about to be started by another call, so what would stop `start` refuses it too. */
    mustBeStartable: z.boolean().optional(),
    /** Makes it a run of this workflow. Its title and body are the goal, and its agent serves the steps that name none. */
    workflow: line.optional(),
    /** Lifts the refusal `needs_remote`. */
    withoutRemote: z.boolean().optional(),
    ...editable,
  })<Task>(),
  /**
   * A running agent is relaunched for a new mode, model or effort, with its conversation; if that fails,
   * the change is taken back. For a new agent it is replaced, and hands over its screen and the journal.
   */
  'tasks.update': call('anyone', {
    ...task,
    title: line.optional(),
    /** The body as the editor loaded it. What others have changed since is merged in, and where both changed the same lines, both versions are kept. */
    baseBody: text.optional(),
    removeTags: tags.optional(),
    removeBlockers: upTo(1000, taskRef).optional(),
    ...editable,
  })<Task>(),
  /** `project` says which is meant when several projects use the slug. */
  'tasks.get': call('anyone', {
    ...task,
    project: projectRef.optional(),
    /** The calling agent is shown the body, so its next rewrite starts from this one. */
    readsBody: z.boolean().optional(),
  })<Task>(),
  /** In order of id, or for a shelf the last one put there first. Pass the last page's `next` as `after` to go on. */
  'tasks.list': call('anyone', {
    project: projectRef.optional(),
    /** Adds closed and archived tasks. */
    includeClosed: z.boolean().default(false),
    /** Only the archived tasks, or only those in the trash. */
    shelf: z.enum(['archive', 'trash']).optional(),
    ...filters,
    /** Adds steps and attempts, as naming their `parent` does. */
    withMembers: z.boolean().default(false),
    withBodies: z.boolean().default(false),
    after: id.optional(),
    limit: z.int().min(1).max(500).default(200),
  })<{ tasks: (TaskCard & { body?: string })[]; next: number | null }>(),
  /** In order, but for those in the trash. `task` is the group or any of its attempts. */
  'attempts.list': call('anyone', task)<Attempt[]>(),
  /** Newest first. */
  'tasks.journal': call('anyone', {
    ...task,
    before: id.optional(),
    limit: z.int().min(1).max(500).default(100),
  })<JournalEntry[]>(),
  /** Closes it without landing, and stops a turn that is under way. The workspace stays. */
  'tasks.close': call('anyone', {
    ...task,
    status: line.optional(),
    /** Drops it, under whichever closed status of the project fits. */
    abandon: z.boolean().optional(),
  })<Task>(),
  /** Says that the work is ready for review. An agent may leave out its own task. */
  'tasks.ready': call('anyone', { task: taskRef.optional(), summary: prose })<Task>(),
  /** Puts a question in the inbox, as one of `requests.list`. The answer is journalled, and sent to the task's agent. */
  'tasks.ask': call('anyone', {
    task: taskRef.optional(),
    question: prose,
    options: z.array(line).max(10).default([]),
  })<Task>(),
  'tasks.reopen': call('anyone', task)<Task>(),

  /** Starts a task under this one, in which the built-in agent splits it into more. Returns that task. */
  'tasks.plan': call('person', { ...task, model: z.string().trim().min(1).optional() })<Task>(),
  /** Queues it, resuming where it can. After a failed set-up, this is the retry. */
  'tasks.start': call('anyone', {
    ...task,
    inPlace: z.boolean().optional(),
    /** Answers `worktree_missing`: make it again, from its last checkpoint or else its branch. */
    recreate: z.boolean().optional(),
    /** Answers `workspace_in_use` and `foreign_lease`: run beside that session. */
    force: z.boolean().optional(),
    /** Answers `blocker_undelivered`: start without the blocker's work, or on top of it. `anyway` also lifts a usage limit. */
    undelivered: z.enum(['anyway', 'from-blocker']).optional(),
  })<Task>(),
  /** Takes it off the queue, interrupts it and ends its processes. */
  'tasks.stop': call('anyone', task)<Task>(),
  /**
   * Resumes the agent if it has exited, and names attachments it has not been told of; with such
   * attachments the text may be empty. While a dialog is open the message waits.
   */
  'tasks.send': call('person', {
    ...task,
    text,
    /** Holds it until the running turn is over, so that the next turn is its own. */
    ownTurn: z.boolean().default(false),
  })<Task & { messageId: number }>(),
  /** Null until the turn that took the message has ended. */
  'messages.outcome': call('person', { message: id })<MessageOutcome | null>(),
  /** Resumes a suspended agent, without a prompt. Does nothing to any other task. */
  'tasks.wake': call('person', task)<Task>(),
  /** A terminal as plain text. The default is the agent's, or the set-up's if that ran later. */
  'tasks.output': call('anyone', {
    ...task,
    of: z.enum(['agent', 'setup', 'teardown', 'check', 'landing']).optional(),
    lines: z.int().min(1).optional(),
  })<string>(),
  /** The task's running shell, started in its workspace if it has none. */
  'tasks.openShell': call('person', { ...task, force: z.boolean().optional() })<SessionSummary>(),

  'board.get': call('person', board)<Board>(),
  'board.byStatus': call('person', board)<StatusColumn[]>(),
  /** The tasks that have a running terminal. */
  'board.wall': call('person', { project: projectRef.optional() })<WallTile[]>(),
  'queue.load': call('anyone', {})<QueueLoad>(),
  /** The Needs you and Review lanes of every project, longest wait first. */
  'inbox.list': call('person', {})<TaskCard[]>(),
}
