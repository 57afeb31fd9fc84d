import { app, BrowserWindow, nativeTheme } from 'electron'
import type { Log } from '../base/log.ts'
import { iconFile, PRELOAD_FILE } from './files.ts'
import { PAGE_URL } from './page.ts'
import { startingBounds, watchPlacement } from './placement.ts'
import type { PreferenceStore } from './preferences.ts'

/** A page that dies three times in this long would only die a fourth. */
const CRASH_LOOP_MS = 10_000
/** If it dies again within this long, what it was showing may be the cause. */
const RELAPSE_MS = 60_000

/** The page's own background, so that nothing flashes before it paints or while it is resized. */
const background = () => (nativeTheme.shouldUseDarkColors ? '#131416' : '#fbfbfa')

interface WindowListeners {
  onCreate: (window: BrowserWindow) => void
  /** The person has closed it, or its page keeps dying. */
  onHide: () => void
  /** Its page has died, and is about to be loaded again where it was. */
  onCrash: () => void
}

/** The one window, made when it is first shown. Closing only hides it, which keeps half-written text. */
export function createMainWindow(
  preferences: PreferenceStore,
  { onCreate, onHide, onCrash }: WindowListeners,
  log: Log,
) {
  let window: BrowserWindow | null = null
  let quitting = false
  app.on('before-quit', () => (quitting = true))
  nativeTheme.on('updated', () => window?.setBackgroundColor(background()))

  function create(): BrowserWindow {
    const placement = preferences.placement()
    const created = new BrowserWindow({
      ...startingBounds(placement),
      minWidth: 900,
      minHeight: 560,
      title: 'Coppice',
      icon: iconFile('app'),
      backgroundColor: background(),
      webPreferences: {
        preload: PRELOAD_FILE,
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
      },
    })
    if (placement?.maximized) created.maximize()
    watchPlacement(created, (moved) => {
      try {
        preferences.savePlacement(moved)
      } catch (error) {
        log('Could not save the window’s position', error)
      }
    })
    created.on('close', (event) => {
      if (quitting) return
      event.preventDefault()
      created.hide()
      onHide()
    })
    created.on('closed', () => (window = null))
    reloadAfterCrash(created, { onCrash, onHide }, log)
    // After that, so that `onCrash` comes before the page is forgotten.
    onCreate(created)
    created.loadURL(PAGE_URL).catch((error: unknown) => log('Could not load the page', error))
    return created
  }

  return {
    show(): void {
      if (quitting) return
      window ??= create()
      if (window.isMinimized()) window.restore()
      window.show()
      window.focus()
    },
    current: () => window,
  }
}

function reloadAfterCrash(
  window: BrowserWindow,
  { onCrash, onHide }: Omit<WindowListeners, 'onCreate'>,
  log: Log,
): void {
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
      if (!isLooping) return window.webContents.reload()
      window.destroy()
      onHide()
    })
  })
}
