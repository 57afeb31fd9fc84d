import { dialog, type BrowserWindow } from 'electron'
import type { Log } from '../base/log.ts'
import { PAGE_URL } from './page.ts'

/** A page that dies three times in this long would only die a fourth. */
const CRASH_LOOP_MS = 10_000
/** If it dies again within this long, what it was showing may be the cause. */
const RELAPSE_MS = 60_000
/** Chromium's code for a load that another has replaced. */
const ABORTED = -3

interface FailureListeners {
  /** The page has died, and is about to be loaded again where it was. */
  onCrash: () => void
  /** It cannot be brought back. */
  onGiveUp: () => void
}

/** Its failure is heard by `recoverPage`. */
export const loadPage = (window: BrowserWindow) => void window.loadURL(PAGE_URL).catch(() => {})

/** Sees to it that a page which dies, or does not load, never leaves an empty window. */
export function recoverPage(window: BrowserWindow, listeners: FailureListeners, log: Log): void {
  reloadAfterCrash(window, listeners, log)

  let offer: AbortController | undefined
  function loaded(failure: string | null): void {
    offer?.abort()
    if (failure === null) return
    log('Could not load the page', failure)
    offer = new AbortController()
    offerToRetry(window, failure, offer.signal, listeners).catch((error: unknown) =>
      log('Could not offer to retry', error),
    )
  }
  window.webContents
    .on('did-navigate', (_event, url, status) => loaded(status >= 400 ? `${url} could not be read.` : null))
    .on('did-fail-load', (_event, code, cause, _url, isMainFrame) => {
      if (isMainFrame && code !== ABORTED) loaded(cause)
    })
}

function reloadAfterCrash(window: BrowserWindow, { onCrash, onGiveUp }: FailureListeners, log: Log): void {
  let crashes: number[] = []
  window.webContents.on('render-process-gone', (_, details) => {
    log('The page’s process ended', details)
    const now = performance.now()
    crashes = [...crashes.filter((at) => now - at < RELAPSE_MS), now]
    const isLooping = crashes.filter((at) => now - at < CRASH_LOOP_MS).length >= 3
    if (crashes.length === 1) onCrash()
    // Chromium is still tearing the page down, and navigating from inside this event can crash it.
    setImmediate(() => {
      if (window.isDestroyed()) return
      if (isLooping) onGiveUp()
      else window.webContents.reload()
    })
  })
}

async function offerToRetry(
  window: BrowserWindow,
  cause: string,
  signal: AbortSignal,
  { onGiveUp }: FailureListeners,
) {
  const { response } = await dialog.showMessageBox(window, {
    type: 'error',
    title: 'Coppice could not load',
    message: 'The window could not be loaded',
    detail: `Your agents are not affected. If Coppice was updated or removed while it ran, quit it and start it again.\n\n${cause}`,
    buttons: ['Close window', 'Try again'],
    defaultId: 1,
    cancelId: 0,
    signal,
  })
  if (signal.aborted || window.isDestroyed()) return
  if (response === 1) loadPage(window)
  else onGiveUp()
}
