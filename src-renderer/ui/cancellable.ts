import { call } from '../data/call.ts'
import { withProgress } from './long-work.tsx'
import { attempt } from './toasts.tsx'

/** For a call that takes a ticket, with which the core itself ends it. */
export const cancellable = <T>(title: string, work: (ticket: string, signal: AbortSignal) => Promise<T>) =>
  withProgress(title, ({ signal }) => {
    const ticket = crypto.randomUUID()
    signal.addEventListener('abort', () => attempt(call('app.cancel', { ticket })))
    return work(ticket, signal)
  })
