import type { Home } from '../base/home.ts'
import type { Install } from '../base/install.ts'
import type { CallInput, CallName, CallOutput } from '../contract/calls.ts'
import type { CoreEvent } from '../contract/events.ts'
import type { Result } from '../contract/failure.ts'
import type { ViewEvent } from '../contract/terminal-view.ts'

export interface CoreOptions {
  home: Home
  install: Install
  /** Hears every event, including those that recovery publishes before `startCore` returns. */
  onEvent?: (event: CoreEvent) => void
  /** Present in the desktop. Its argument is a link that has been checked. */
  showWindow?: (link: string | undefined) => void
  /** Leaves starting commands to a small process, for a core in one that is slow to fork. */
  usesRunner?: boolean
  /** Starts and announces nothing, for a core that is only there to clean up. */
  holdQueue?: boolean
  /** The core has closed because a client asked it to quit. */
  onQuit: () => void
}

/** The core, as the program that started it sees it. Its calls are made as the person. */
export interface Core {
  call: <Name extends CallName>(name: Name, input: CallInput<Name>) => Promise<CallOutput<Name>>
  /** For a call from another process: validates it, and never throws. */
  dispatch: (name: unknown, input: unknown) => Promise<Result<unknown>>
  /** The terminal views of one page or connection. Commands are validated here. */
  openViews: (send: (viewId: number, event: ViewEvent) => void) => {
    handle: (viewId: unknown, command: unknown) => void
    closeAll: () => void
  }
  /** Leaves persistent agents running. Safe to call twice. */
  close: () => Promise<void>
}
