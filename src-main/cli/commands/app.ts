import { Option, type Command } from 'commander'
import { CoppiceError, errorCode, fromFailure } from '../../base/errors.ts'
import { openHome } from '../../base/home.ts'
import { openLog } from '../../base/log.ts'
import { STOP_SIGNALS } from '../../base/stop-signals.ts'
import type { Client } from '../../client/connect.ts'
import { isLink, parseLink, taskLink } from '../../contract/links.ts'
import { describeQuit } from '../../scheduler/quit-words.ts'
import { usageError } from '../arguments.ts'
import { desktopCommand, hasDisplay, startInBackground } from '../auto-start.ts'
import { openInBrowser } from '../browser.ts'
import type { CoreAccess } from '../core-access.ts'
import { print, warn } from '../output.ts'
import { ownDesktop, ownInstall } from '../own-install.ts'

export function addAppCommands(program: Command, core: CoreAccess): void {
  program
    .command('serve')
    .description('run the core without a window, in the foreground')
    .action((_, command: Command) => serve(core, command))

  program
    .command('quit')
    .description('end the core; agents keep running')
    .option('--stop-agents', 'end all terminals too')
    .action(async ({ stopAgents = false }: { stopAgents?: boolean }, command: Command) => {
      const said = await quit(core, stopAgents)
      const text = said ? ['Coppice has quit.', ...said].join('\n') : 'Coppice is not running.'
      print(command, { wasRunning: said !== null }, text)
    })

  program
    .command('open')
    .description('show the app, at a task or a coppice:// link')
    .argument('[task-or-link]')
    .addOption(new Option('--editor', "open the task's folder in your editor instead").conflicts('port'))
    .option('--port', "open the task's port in your browser instead")
    .action(async (target: string | undefined, flags: { editor?: true; port?: true }, command: Command) => {
      if (flags.editor || flags.port) {
        if (!target) throw usageError(`--${flags.editor ? 'editor' : 'port'} needs a task.`)
        return (flags.editor ? openEditor : openPort)(core, target, command)
      }
      const link = await toLink(core, target)
      await open(core, link)
      print(command, { link: link ?? null }, '')
    })
}

async function serve(access: CoreAccess, command: Command): Promise<void> {
  const { startCore } = await import('../../core/start-core.ts')
  const home = openHome()
  const log = openLog(home, 'core')
  const stopped = Promise.withResolvers<void>()
  for (const signal of STOP_SIGNALS) process.on(signal, () => stopped.resolve())
  process.on('unhandledRejection', (error) => log('Unhandled rejection', error))

  try {
    const core = await startCore({ home, install: ownInstall(access.programs), onQuit: stopped.resolve })
    print(command, { status: 'ready', home: home.root, pid: process.pid }, `Coppice is ready in ${home.root}`)
    await stopped.promise
    await core.close()
  } finally {
    // A git that never ended, or a socket that a failed start left open, must not keep a closed core alive.
    setTimeout(() => process.exit(), 500).unref()
  }
}

/** Returns what becomes of its work, or null if no core was running. */
async function quit(access: CoreAccess, stopAgents: boolean): Promise<string[] | null> {
  const client = await access.tryConnect()
  if (client) {
    // A core from an earlier release cannot tell, and must still quit.
    const said = stopAgents ? [] : await client.call('app.quitOutlook', {}).then(describeQuit, () => [])
    await client.call('app.quit', { stopAgents })
    return said
  }
  if (stopAgents && !access.isAgent) {
    const { stopAllAgents } = await import('../../core/stop-all-agents.ts')
    await stopAllAgents(openHome(), access.install())
  }
  return null
}

async function openEditor(core: CoreAccess, task: string, command: Command): Promise<void> {
  await core.call('tasks.openEditor', { task })
  const { workspace } = await core.call('tasks.get', { task })
  print(command, { path: workspace?.path ?? null }, '')
}

async function openPort(core: CoreAccess, task: string, command: Command): Promise<void> {
  const { url } = await core.call('tasks.portUrl', { task })
  await openInBrowser(url)
  print(command, { url }, url)
}

async function toLink(core: CoreAccess, target: string | undefined): Promise<string | undefined> {
  if (target === undefined) return undefined
  if (!isLink(target) && !target.includes('://'))
    return taskLink((await core.call('tasks.get', { task: target })).id)
  const parsed = parseLink(target)
  if (!parsed.ok) throw fromFailure(parsed.error)
  return target
}

async function open(core: CoreAccess, link: string | undefined): Promise<void> {
  const show = async (client: Client | null) => {
    try {
      return client && ((await client.call('app.open', { link })) ?? true)
    } catch (error) {
      client?.close()
      if (['no_window', 'core_lost'].includes(errorCode(error) ?? '')) return null
      throw error
    }
  }
  if (await show(await core.tryConnect())) return

  if (core.isAgent)
    throw new CoppiceError('not_allowed', 'The app is not open, and only the person can start it.')
  if (!hasDisplay()) throw new CoppiceError('no_display', 'There is no display to open the window on.')
  const desktop = core.install().desktop ?? ownDesktop(core.programs)
  warn('Starting the app.')
  await startInBackground(openHome(), desktopCommand(desktop, '--hidden'), async () =>
    show(await core.tryConnect()),
  )
}
