import { app, BrowserWindow, nativeTheme } from 'electron'
import type { Log } from '../base/log.ts'
import { iconFile, PRELOAD_FILE } from './files.ts'
import { loadPage, recoverPage } from './page-failures.ts'
import { startingBounds, watchPlacement } from './placement.ts'
import type { PreferenceStore } from './preferences.ts'

/** The page's own background, so that nothing flashes before it paints or while it is resized. */
const background = () => (nativeTheme.shouldUseDarkColors ? '#131416' : '#fbfbfa')

interface WindowListeners {
  onCreate: (window: BrowserWindow) => void
  /** The person has closed it, or its page cannot be brought back. */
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
    const onGiveUp = () => {
      created.destroy()
      onHide()
    }
    recoverPage(created, { onCrash, onGiveUp }, log)
    // After that, so that `onCrash` comes before the page is forgotten.
    onCreate(created)
    loadPage(created)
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
