import { adapterOfSession } from '../agents/catalog.ts'
import type { RequestOutline } from '../agents/open-requests.ts'
import { factsOf } from '../agents/sessions.ts'
import { deriveAgentState, type Derived } from '../agents/state.ts'
import { parseStatuses } from '../projects/find.ts'
import type { Store } from '../store/store.ts'
import type { Blocker } from '../tasks/relations.ts'
import { kindOf } from '../tasks/statuses.ts'
import type { FactRow } from './fact-rows.ts'
import type { Intent } from './intents.ts'
import { isSettling, standingOf, type StepRow } from './steps/standing.ts'

/** Adds what follows from a task's row: its agent's state, and whether it is owed a check or a landing. */
export function deriveFacts(store: Store, row: FactRow, blockers: Blocker[]) {
  const {
    phase,
    intentAt,
    failure,
    failureCode,
    sessionId,
    sessionAgent,
    facts,
    startedAt,
    endedAt,
    promptPendingSince,
  } = row
  const intent: Intent | null =
    phase && intentAt ? { phase, at: intentAt, place: row.place ?? 0, failure, failureCode } : null
  const agentState: Derived | null =
    sessionId && sessionAgent && facts && startedAt
      ? deriveAgentState({
          label: adapterOfSession(store, sessionAgent).label,
          running: endedAt === null,
          spawned: row.pid !== null,
          startedAt,
          facts: factsOf({ facts }),
          request: row.oldestRequest ? (JSON.parse(row.oldestRequest) as RequestOutline) : undefined,
          promptPendingSince,
        })
      : null
  const statuses = parseStatuses(row.statuses)
  // A turn that began later has gone on from there.
  const isReady = row.readyAt !== null && (!facts || row.readyAt >= factsOf({ facts }).beganAt)
  const isAtRest = !intent && !row.question && !row.outcome && !row.archivedAt && row.checkState !== 'running'
  const endedAtReview = agentState?.state === 'review' ? agentState.since : null
  const step = row.stepRow
    ? standingOf(JSON.parse(row.stepRow) as StepRow, {
        restsSince: isAtRest ? endedAtReview : null,
        check: { id: row.checkId, state: row.checkState },
        projectVerify: row.verify,
      })
    : null
  // An agent with the tools says when it is ready. Of any other, each turn's end must count, and so
  // must an attempt's, whose check is there to be compared.
  const claimsDone =
    isReady ||
    row.role === 'attempt' ||
    row.handedBack === 1 ||
    Boolean(step?.rounds) ||
    !(sessionAgent && row.hooked && adapterOfSession(store, sessionAgent).abilities.mcp)
  const isUnchecked =
    endedAtReview !== null && endedAtReview >= (row.verifySince ?? 0) && endedAtReview !== row.checkedTurnAt
  const owesCheck = step
    ? step.stage === 'owes_check'
    : row.verify !== null && isAtRest && isUnchecked && claimsDone
  const isMended =
    row.landingState === 'returned' &&
    isAtRest &&
    !owesCheck &&
    !isSettling(step) &&
    Number(endedAtReview) > Number(row.landingAt)
  return {
    ...row,
    step,
    verify: step ? step.verify : row.verify,
    claimsDone,
    owesCheck,
    /** The turn that a landing was returned for is over. */
    isMended,
    isLanding: isMended || row.landingState === 'queued' || row.landingState === 'running',
    isCheckStale: row.checkedTree !== null && !row.compared?.endsWith(row.checkedTree),
    intent,
    agentState,
    blockers,
    statusKind: kindOf(statuses, row.status),
    /** Its own status or its group's, if that keeps it from starting. */
    blockedAs: [row.status, row.groupStatus].find(
      (status) => status && kindOf(statuses, status) === 'blocked',
    ),
    readyAt: isReady ? row.readyAt : null,
    question: row.question ? (JSON.parse(row.question) as { summary: string; openedAt: number }) : null,
  }
}
