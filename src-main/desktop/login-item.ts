import { existsSync } from 'node:fs'
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, isAbsolute, join } from 'node:path'
import { app } from 'electron'
import { CoppiceError, explain } from '../base/errors.ts'
import { isDefaultHome, type Home } from '../base/home.ts'
import { sha256 } from '../base/sha256.ts'
import { autostartEntry, isTurnedOff, programOf } from './autostart-entry.ts'
import { thisInstall } from './files.ts'

/** Starts in the tray, with no window. */
export const HIDDEN_FLAG = '--hidden'
/** The same, but no command line is waiting to show why it failed. */
const LOGIN_FLAG = '--at-login'

/** The system keeps whether Coppice starts at login, so a change in its own settings shows here too. */
export interface LoginItem {
  isOn: () => Promise<boolean>
  turn: (on: boolean) => Promise<void>
  /** Points one that is on at this copy, if the copy that it starts has gone. */
  mend: () => Promise<void>
}

export const loginItemOf = (home: Home): LoginItem =>
  process.platform === 'linux' ? xdgLoginItem(home) : nativeLoginItem(home)

export const startsHidden = (argv: string[]) => argv.includes(HIDDEN_FLAG) || argv.includes(LOGIN_FLAG)

/** macOS passes a login item no arguments. */
export const wasOpenedAtLogin = () =>
  process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin

function xdgLoginItem({ root }: Home): LoginItem {
  const { XDG_CONFIG_HOME = '' } = process.env
  const config = isAbsolute(XDG_CONFIG_HOME) ? XDG_CONFIG_HOME : join(homedir(), '.config')
  const suffix = isDefaultHome(root) ? '' : `-${sha256(root).slice(0, 8)}`
  const file = join(config, 'autostart', `coppice${suffix}.desktop`)

  async function liveEntry(): Promise<string | null> {
    const entry = await readFile(file, 'utf8').catch(() => null)
    return entry === null || isTurnedOff(entry) ? null : entry
  }

  async function write(): Promise<void> {
    // For an AppImage this is its launcher in a folder that stays, and not the mount, which goes.
    const [program = process.execPath, ...args] = thisInstall().desktop ?? []
    // Chromium refuses to start as root with its sandbox on.
    const flags = [...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), LOGIN_FLAG]
    // The home is always named: XDG_DATA_HOME may be set in a shell and not at login.
    const command = ['env', `COPPICE_HOME=${root}`, program, ...args, ...flags]
    await mkdir(dirname(file), { recursive: true })
    await writeFile(file, autostartEntry(program, command))
  }

  return {
    isOn: async () => (await liveEntry()) !== null,
    turn: (on) =>
      (on ? write() : rm(file, { force: true })).catch((error: unknown) => {
        throw new CoppiceError('cannot_save', `Cannot change ${file}: ${explain(error).message}`)
      }),
    async mend() {
      const program = programOf((await liveEntry()) ?? '')
      if (program && !existsSync(program)) await write()
    },
  }
}

function nativeLoginItem({ root }: Home): LoginItem {
  const args = [LOGIN_FLAG]
  const canStart = () => app.isPackaged && isDefaultHome(root)
  return {
    isOn: () => Promise.resolve(canStart() && app.getLoginItemSettings({ args }).openAtLogin),
    turn(openAtLogin) {
      if (canStart()) return Promise.resolve(app.setLoginItemSettings({ openAtLogin, args }))
      const refusal = 'On this system only the installed app, on its usual home folder, can start at login.'
      return Promise.reject(new CoppiceError('unsupported', refusal))
    },
    mend: () => Promise.resolve(),
  }
}
