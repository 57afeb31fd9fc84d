import type { ReasonCode, TaskState } from '../contract/vocabulary.ts'
import type { SessionFacts } from './observation.ts'
import type { RequestOutline } from './open-requests.ts'

export interface Derived {
  state: TaskState
  reasonCode: ReasonCode
  reason: string
  since: number
}

export interface AgentFacts {
  label: string
  running: boolean
  /** A session is recorded a moment before its process exists. */
  spawned: boolean
  startedAt: number
  facts: SessionFacts
  /** The oldest open one. */
  request: RequestOutline | undefined
  /** When the oldest prompt that is on its way to the agent set out. */
  promptPendingSince: number | null
}

const RATE_LIMITED = /\b429\b|rate.?limit|usage.?limit|quota|too many requests|hit your .{0,20}limit/i
const LOGGED_OUT = /\b401\b|unauthori[sz]ed|not logged in|\/login\b|api.?key/i

export const whyTurnFailed = (facts: SessionFacts) => facts.providerError?.message ?? facts.detail ?? 'Failed'

export const awaitsFirstPrompt = (facts: SessionFacts) => facts.unprompted === true && facts.turn === 'none'

/** The state of a task's agent. The order of the checks is the order in which evidence counts. */
export function deriveAgentState(agent: AgentFacts): Derived {
  const { label, facts, request, promptPendingSince } = agent
  const is = (state: TaskState, reasonCode: ReasonCode, reason: string, since = facts.turnAt) => ({
    state,
    reasonCode,
    reason,
    since,
  })

  if (agent.running) {
    if (request) return is('needs_input', request.kind, request.summary, request.openedAt)
    if (facts.silentSince !== null)
      return is('unknown', 'silent', `${label} ${silence(facts)}. Look at its terminal.`, facts.silentSince)
    if (facts.turn === 'running' && agent.spawned)
      return is('working', 'turn_running', facts.detail ?? 'Working')

    const isFirstTurn = facts.turn === 'none' || facts.turn === 'running'
    if (isFirstTurn && (!facts.ready || !agent.spawned || promptPendingSince !== null)) {
      return is('preparing', 'starting', `Starting ${label}`, agent.startedAt)
    }
    if (promptPendingSince !== null)
      return is('working', 'sending', 'Sending your message', promptPendingSince)
    if (awaitsFirstPrompt(facts))
      return is('idle', 'not_started', `${label} is waiting for your first message`)
  }

  switch (facts.turn) {
    case 'finished':
      return is('review', 'turn_finished', facts.lastMessage ?? 'Finished')
    case 'failed':
      return is('failed', kindOfFailure(facts), whyTurnFailed(facts))
    case 'interrupted':
      return is('interrupted', 'interrupted', facts.detail ?? 'Interrupted')
    case 'none':
    case 'running':
      return is('unknown', 'silent', `${label} has not begun a turn. Look at its terminal.`)
  }
}

function silence({ turn, ready }: SessionFacts): string {
  if (turn === 'running') return 'has gone quiet without saying why'
  return ready ? 'has not taken the message' : 'has reported nothing since it started'
}

function kindOfFailure(facts: SessionFacts): ReasonCode {
  if (facts.conversationGone) return 'conversation_gone'
  // Only an agent's own account is read this way: a script may print "429" for any reason.
  if (!facts.providerError && facts.reported !== 'error' && !facts.ready) return 'agent_failed'
  if (facts.providerError?.resetAt || RATE_LIMITED.test(whyTurnFailed(facts))) return 'rate_limited'
  return LOGGED_OUT.test(whyTurnFailed(facts)) ? 'logged_out' : 'agent_failed'
}

/** The agent may be changing files, or is about to. */
export const isMidTurn = (state: TaskState) =>
  ['preparing', 'working', 'needs_input', 'unknown'].includes(state)
