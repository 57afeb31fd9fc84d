import { app } from 'electron'
import type { Log } from '../base/log.ts'
import { STOP_SIGNALS } from '../base/stop-signals.ts'
import type { Core } from '../core/core.ts'

/** However the app is asked to quit, the core closes first. That includes a core that is still starting. */
export function closeCoreOnQuit(starting: Promise<Core>, log: Log): void {
  // With no listener, Electron quits when its last window closes, and the queue would stop.
  app.on('window-all-closed', () => {})

  // Otherwise a launch in the next moments would hand its link to this process, and both would end.
  app.on('before-quit', () => app.releaseSingleInstanceLock())

  app.on('will-quit', (event) => {
    event.preventDefault()
    starting
      .then((core) => core.close())
      .then(
        () => app.exit(),
        (error: unknown) => {
          log('The core did not close cleanly', error)
          app.exit(1)
        },
      )
  })

  // Electron's own handlers, set just before it is ready, let a repeated signal kill the process.
  // npm repeats every Ctrl+C.
  void app.whenReady().then(() => {
    for (const signal of STOP_SIGNALS) process.on(signal, () => app.quit())
  })
}
