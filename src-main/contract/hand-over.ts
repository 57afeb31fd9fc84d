import { z } from 'zod'
import { call } from './call.ts'
import { id, line, taskRef } from './fields.ts'

/** Paths from the workspace's root. */
export interface FileChanges {
  added: string[]
  changed: string[]
  deleted: string[]
}

export const END_REASONS = ['exited', 'stopped', 'suspended', 'lost'] as const

/** The terminal told, the program that ran it did, a later core found it over, its process had gone, or its lease had. */
export const DETECTIONS = ['terminal', 'parent', 'recovery', 'process_check', 'stale_lease'] as const

export interface ClosingSummary {
  /** The session's name on every computer. */
  session: string
  /** Null for the person's own shell. */
  agent: string | null
  hostname: string
  startedAt: number
  endedAt: number
  /** Null when the files could not be compared, which is not the same as no change. */
  files: FileChanges | null
  notesChanged: boolean
  endReason: (typeof END_REASONS)[number]
  exitCode: number | null
  detectedVia: (typeof DETECTIONS)[number]
  /** When it lost its owner and was taken over, or took over from a session that had died. */
  adoptedAt: number | null
}

/** Who is in a workspace. */
export interface Lease {
  /** `live` is on this computer, `foreign` is fresh from another, and an `orphaned` one stops no one. */
  state: 'live' | 'foreign' | 'orphaned'
  /** Set when it runs in a terminal of this core, which is joined and not doubled. */
  sessionId: number | null
  agent: string | null
  hostname: string
  pid: number | null
  startedAt: number
  /** Null where the session's own record is the lease. */
  heartbeatAt: number | null
  /** Its core quit and left it running, so another computer cannot tell whether it still does. */
  unattended?: boolean
  adoptedAt: number | null
}

/** What whoever comes next should know. */
export interface HandOver {
  lease: Lease | null
  last: ClosingSummary | null
  /** What changed after `last` ended: until now, or until the running session began. Null if nothing did. */
  drift: FileChanges | null
}

const task = { task: taskRef }

// Entering a workspace fails with `workspace_in_use` or `foreign_lease`, and `force` answers both.
export const handOverCalls = {
  'handOver.get': call('anyone', task)<HandOver>(),
  /** The lease alone, which reads none of the workspace's own files. */
  'handOver.lease': call('anyone', task)<Lease | null>(),
  /** Returns once a session that has just ended has its summary, or after a few seconds. */
  'handOver.settled': call('anyone', task)(),
  /** This computer's summaries, newest first. */
  'handOver.history': call('anyone', task)<ClosingSummary[]>(),
  /** Names the agent or shell that the process of `folders.enterDirect` went on to start, which may outlive it. */
  'handOver.spawned': call('person', { session: line, pid: id })(),
  'handOver.end': call('person', { session: line, exitCode: z.int().nullable() })<ClosingSummary>(),
}
