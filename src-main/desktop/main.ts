import { flushCompileCache } from 'node:module'
import { app, dialog } from 'electron'
import { keepCompiledCode } from '../base/compile-cache.ts'
import { describeError, explain } from '../base/errors.ts'
import { openHome } from '../base/home.ts'
import { openLog } from '../base/log.ts'
import { isLink } from '../contract/links.ts'
import type { Desktop } from './assemble.ts'
import { thisInstall } from './files.ts'
import { HIDDEN_FLAG, startsHidden, wasOpenedAtLogin } from './login-item.ts'
import { registerPageScheme } from './page.ts'
import { closeCoreOnQuit } from './quit.ts'
import { registerWithSystem } from './system-registration.ts'

/** By now the board is on the screen. */
const SETTLED_MS = 2000

async function launch(): Promise<void> {
  registerPageScheme()
  const home = openHome()
  // The single-instance lock lives in this folder too, which makes it one instance for each home.
  app.setPath('userData', home.window)
  if (!app.requestSingleInstanceLock()) return app.exit()
  registerWithSystem()

  const log = openLog(home, 'desktop')
  // Electron's answer to these is a dialog, which would stop the queue until someone closed it.
  process.on('uncaughtException', (error) => log('Uncaught exception', error))
  process.on('unhandledRejection', (error) => log('Unhandled rejection', error))

  // Links and events can come before there is a desktop to take them. They wait here, in order.
  const desktop = Promise.withResolvers<Desktop>()
  const open = (link?: string) => void desktop.promise.then((ready) => ready.open(link))
  const follow = (argv: string[]) => {
    const links = argv.filter(isLink)
    for (const link of links) open(link)
    if (links.length === 0 && !startsHidden(argv)) open()
  }
  follow(wasOpenedAtLogin() ? [...process.argv, HIDDEN_FLAG] : process.argv)
  app.on('second-instance', (_, argv) => follow(argv))
  app.on('open-url', (event, link) => {
    event.preventDefault()
    open(link)
  })

  keepCompiledCode()
  const starting = import('../core/take-over.ts').then(({ takeOverCore }) =>
    takeOverCore({
      home,
      install: thisInstall(),
      onEvent: (event) => void desktop.promise.then((ready) => ready.hear(event)),
      showWindow: open,
      // Other systems start a process without copying its parent.
      usesRunner: process.platform === 'linux',
      onQuit: () => app.quit(),
    }),
  )
  closeCoreOnQuit(starting, log)
  const [core, { assembleDesktop }] = await Promise.all([starting, import('./assemble.ts'), app.whenReady()])
  desktop.resolve(assembleDesktop(core, home, log))
  // Node saves what it has compiled as it exits, which Electron's exit skips.
  setTimeout(flushCompileCache, SETTLED_MS).unref()
}

async function reportFailedLaunch(error: unknown): Promise<void> {
  console.error(`coppice: ${describeError(error)}`)
  app.releaseSingleInstanceLock()
  // A hidden start comes from the CLI, which is waiting to show what we printed.
  if (!process.argv.includes(HIDDEN_FLAG)) {
    await app.whenReady()
    if (explain(error).code === 'bad_database')
      await import('./damaged-database.ts').then(({ offerBackup }) => offerBackup()).catch(showFailure)
    else await showFailure(error)
  }
  app.exit(1)
}

async function showFailure(error: unknown): Promise<void> {
  const { message, remedy } = explain(error)
  await dialog.showMessageBox({
    type: 'error',
    title: 'Coppice',
    message: 'Coppice could not start',
    detail: remedy ? `${message}\n\n${remedy}` : message,
    buttons: ['Quit'],
  })
}

// Awaiting this at the top level would keep Electron from ever becoming ready.
launch().catch(reportFailedLaunch)
