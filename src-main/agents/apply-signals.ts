import { excerpt, opening } from '../base/text.ts'
import { record } from '../journal/journal.ts'
import { db } from '../store/queries.ts'
import type { Store } from '../store/store.ts'
import { clearReady } from '../tasks/statuses.ts'
import { countTurn, joinConversation } from './conversations.ts'
import { isCommand, messagesIn, messagesWithin, moveMessages, settleMessages } from './messages.ts'
import { observe, type Observation } from './observation.ts'
import { closeRequest, openRequests, saveRequest } from './requests.ts'
import { factsOf, type Session } from './sessions.ts'
import type { TimedSignal } from './signals.ts'
import { whyTurnFailed } from './state.ts'
import { recordUsage } from './usage.ts'

const MAX_JOURNAL_CHARS = 500

/** Stores what the signals say about a task's agent, and all that follows from it. Call it in a transaction. */
export function applySignals(store: Store, session: Session, taskId: number, signals: TimedSignal[]): void {
  const stored = store.one(db.selectFrom('sessions').select('facts').where('id', '=', session.id))
  const initial: Observation = { ...factsOf(stored), requests: openRequests(store, session.id) }
  let observed = initial

  for (const signal of signals) {
    const before = observed
    const after = observe(before, signal)
    const began = after.turn === 'running' && before.turn !== 'running'
    const note = (kind: string, text: string) =>
      record(
        store,
        { kind: 'agent', sessionId: session.id, at: signal.at },
        taskId,
        kind,
        // A turn's last message is Markdown.
        (kind === 'finished' ? opening : excerpt)(text, MAX_JOURNAL_CHARS),
      )

    if (signal.type === 'joined') joinConversation(store, session, signal.conversation)
    if (signal.type === 'usage') recordUsage(store, taskId, session, signal)
    if (signal.type === 'guarded') note('guarded', signal.note)
    if (began) {
      countTurn(store, session.id)
      clearReady(store, taskId, signal.at)
    }
    if (began || signal.type === 'turn_started' || signal.type === 'ready') {
      const taken = takenBy(signal, before, after, messagesIn(store, taskId, 'sent'))
      moveMessages(store, taken, 'delivered')
      // A command that began no turn is over already, and no turn's end will answer it.
      if (after.turn !== 'running' && taken.length > 0 && taken.every(({ text }) => isCommand(text)))
        settleMessages(store, taskId, { turn: 'finished', text: '' })
    }
    if (signal.type === 'silence' && after.ready) {
      const untaken = messagesIn(store, taskId, 'sent')
      moveMessages(store, untaken, 'lost')
      for (const { text } of untaken) note('not_delivered', text)
    }
    if (signal.type === 'turn_ended' && signal.jobsRemain)
      settleMessages(store, taskId, { turn: 'finished', text: signal.message ?? '' })
    for (const request of after.requests) if (request.id === undefined) note('asked', request.summary)

    if (after.turn !== before.turn && after.turn !== 'running' && after.turn !== 'none') {
      const text = {
        finished: after.lastMessage ?? '',
        failed: whyTurnFailed(after),
        interrupted: after.detail ?? '',
      }[after.turn]
      // An earlier time alone does not show that the last turn's end is back, since the clock may have been set.
      const wasCommand = after.turnAt < before.beganAt && after.turnAt === before.beforeCommand?.turnAt
      settleMessages(store, taskId, wasCommand ? { turn: 'finished', text: '' } : { turn: after.turn, text })
      if (!wasCommand) {
        note(after.turn, text || 'Finished.')
        store.publish({ type: 'turn.ended', taskId })
      }
    }
    observed = after === before ? before : saveRequests(store, session.id, before, after, signal.at)
  }

  const { requests: _storedApart, ...facts } = observed
  if (observed !== initial)
    store.run(
      db
        .updateTable('sessions')
        .set({ facts: JSON.stringify(facts) })
        .where('id', '=', session.id),
    )
  if (observed !== initial || signals.some(({ type }) => type === 'usage' || type === 'ready')) {
    store.publish({ type: 'task.changed', taskId })
  }
}

function takenBy(
  signal: TimedSignal,
  before: Observation,
  after: Observation,
  sent: ReturnType<typeof messagesIn>,
) {
  if (signal.type === 'turn_started') {
    if (!signal.prompted) return []
    return signal.prompt === undefined ? sent : messagesWithin(signal.prompt, sent)
  }
  if (before.turn === 'running' || after.turn !== 'running') {
    // A mute agent's turn may still be open from its last message.
    const reacted = before.promptedAt !== null && after.promptedAt === null
    return reacted || (signal.type === 'ready' && signal.tookCommand) ? sent : []
  }
  // Where a hook will say which prompt began the turn, only a command goes unannounced.
  return after.beforeCommand ? sent.filter(({ text }) => isCommand(text)) : sent
}

function saveRequests(
  store: Store,
  sessionId: number,
  before: Observation,
  after: Observation,
  at: number,
): Observation {
  const wentOn = after.turn === 'running' || after.turn === 'finished'
  for (const { id } of before.requests) {
    if (id && !after.requests.some((request) => request.id === id))
      closeRequest(store, id, wentOn ? 'answered' : 'withdrawn', at)
  }
  const requests = after.requests.map((request) =>
    before.requests.includes(request) ? request : saveRequest(store, sessionId, request),
  )
  return { ...after, requests }
}
