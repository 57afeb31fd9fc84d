import type { RequestDetail, RequestKind } from '../contract/agents.ts'
import type { Asking, Report, WaitingHook } from './signals.ts'

// One dialog can be heard of twice, in either order: a hook says what is asked and can carry the
// answer, and a report says that it is on screen and when it has gone. These pure functions pair them.

export interface OpenRequest {
  /** Absent until it is stored. */
  id?: number
  kind: RequestKind
  summary: string
  openedAt: number
  /** The report that shows it. */
  shown?: { source: string; message: string | null }
  /** The hook that told of it. */
  told?: { id?: string; summary: string; detail?: RequestDetail; canRemember: boolean; rule?: string }
  /** Present while an answer can reach the agent. */
  hook?: WaitingHook
}

/** All of it that an agent's state depends on. */
export type RequestOutline = Pick<OpenRequest, 'kind' | 'summary' | 'openedAt'>

const GENERIC_SUMMARY: Record<RequestKind, string> = {
  permission: 'Asks for permission',
  question: 'Waits for your answer',
  auth: 'Needs you to sign in',
  startup: 'Waits at a start-up screen',
}

/** Each is a row in the inbox, and a program can report under any number of ids. */
const MAX_OPEN = 100

const add = (requests: OpenRequest[], next: OpenRequest) =>
  requests.length < MAX_OPEN ? [...requests, next] : requests

const replace = (requests: OpenRequest[], old: OpenRequest | undefined, next: OpenRequest) =>
  old ? requests.map((request) => (request === old ? next : request)) : add(requests, next)

const isAboutWork = ({ kind }: { kind: RequestKind }) => kind === 'permission' || kind === 'question'

export function addAsking(requests: OpenRequest[], asking: Asking, at: number): OpenRequest[] {
  const { id, kind, summary, detail, canRemember = false, rule, hook } = asking
  if (id !== undefined && requests.some((request) => request.told?.id === id)) return requests
  // A hook that waits in place of a dialog cannot belong to one that is already showing.
  const showing =
    hook?.beside === false ? undefined : requests.find((request) => !request.told && isAboutWork(request))
  const told = { id, summary, detail, canRemember, rule }
  return replace(requests, showing, { openedAt: at, ...showing, kind, summary, told, hook })
}

export function addBlocked(
  requests: OpenRequest[],
  { source, kind, message }: Report,
  at: number,
): OpenRequest[] {
  if (requests.some(({ shown }) => shown?.source === source && shown.message === message)) return requests
  const others = closeShown(requests, source)
  const shown = { source, message }
  const told = isAboutWork({ kind }) ? others.find((request) => !request.shown) : undefined
  if (!told) return add(others, { kind, summary: message ?? GENERIC_SUMMARY[kind], openedAt: at, shown })
  // If the dialog is up, a hook that waited in its place has given up.
  return replace(others, told, { ...told, shown, hook: told.hook?.beside ? told.hook : undefined })
}

export const closeShown = (requests: OpenRequest[], source: string) =>
  requests.filter((request) => request.shown?.source !== source)

export const closeAnswered = (requests: OpenRequest[], id: string) =>
  requests.filter((request) => request.told?.id !== id)

/** A tool that has run was allowed. With no summary to go by, it was the oldest one asked about. */
export function closeAllowed(requests: OpenRequest[], summary: string | undefined): OpenRequest[] {
  const allowed = requests.find(
    ({ shown, told }) => !shown && (summary === undefined || told?.summary === summary),
  )
  return requests.filter((request) => request !== allowed)
}

/** Only a sub-agent's dialog outlasts a turn. */
export const closeWithTurn = (requests: OpenRequest[]) => requests.filter((request) => request.shown?.source)
