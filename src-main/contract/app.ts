import { z } from 'zod'
import { call } from './call.ts'
import { id, text } from './fields.ts'

export interface AppStatus {
  version: string
  home: string
  pid: number
  /** False for `coppice serve`. */
  hasWindow: boolean
  /** Things the person should know, such as a login shell that did not answer. */
  warnings: string[]
}

export interface TerminalCount {
  agents: number
  /** Shells, checks and scripts. */
  others: number
}

/** What quitting now would do. */
export interface QuitOutlook {
  lasting: TerminalCount
  /** Those in direct mode. */
  ending: TerminalCount
  queued: number
}

const rowRef = { kind: z.enum(['task', 'project', 'request', 'comment', 'entry', 'decision']), id }
export type RowRef = z.infer<z.ZodObject<typeof rowRef>>

export const appCalls = {
  'app.status': call('anyone', {})<AppStatus>(),
  /** Shows the window, at a `coppice://` link if one is given. Fails with `no_window` when headless. */
  'app.open': call('anyone', { link: text.optional() })(),
  'app.quitOutlook': call('person', {})<QuitOutlook>(),
  /** Ends the call that was sent with this ticket, if it is not too late. */
  'app.cancel': call('person', { ticket: text })(),
  /** What tells a row from one that is given its id after a backup is restored. Null if there is no such row. */
  'app.stamp': call('person', rowRef)<string | number | null>(),
  'app.quit': call('person', {
    stopAgents: z.boolean().default(false),
    /** Another core will take over: refuse if quitting would end an agent. */
    handOver: z.boolean().default(false),
  })(),
}
