import { existsSync, lstatSync, mkdirSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { CoppiceError, explain } from './errors.ts'
import { sha256 } from './sha256.ts'

/** macOS allows 104 bytes for a socket's path and Linux 108. */
const MAX_SOCKET_PATH_BYTES = 100

export type Home = ReturnType<typeof openHome>

export const homeFolder = () => resolve(process.env.COPPICE_HOME || defaultFolder())

/** Creates the folder that holds all of Coppice's state, and names what is in it. */
export function openHome(folder = homeFolder()) {
  const root = createFolder(resolve(folder))
  return {
    root,
    database: join(root, 'coppice.db'),
    backups: join(root, 'backups'),
    lock: join(root, 'core.lock'),
    installRecord: join(root, 'install.json'),
    bin: join(root, 'bin'),
    logs: join(root, 'logs'),
    mailboxes: join(root, 'mailboxes'),
    attachments: join(root, 'attachments'),
    snapshots: join(root, 'snapshots'),
    scratch: join(root, 'scratch'),
    personal: join(root, 'personal'),
    workspaces: isDefaultHome(root) ? join(homedir(), 'ai-workspaces') : join(root, 'workspaces'),
    templates: join(root, 'templates'),
    workflows: join(root, 'workflows'),
    hooks: join(root, 'hooks'),
    hookRuns: join(root, 'hook-runs'),
    models: join(root, 'models.json'),
    conversations: join(root, 'conversations'),
    memory: join(root, 'memory'),
    window: join(root, 'window'),
    coreSocket: socketPath(root, 'core'),
    terminalSocket: socketPath(root, 'terminals'),
  }
}

/** By the place and not by COPPICE_HOME, which Coppice sets for all that it starts. */
export const isDefaultHome = (root: string) =>
  existsSync(defaultFolder()) && realpathSync(defaultFolder()) === root

function defaultFolder(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'Coppice')
  if (process.platform === 'win32') return join(process.env.LOCALAPPDATA ?? homedir(), 'Coppice')
  return join(process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'coppice')
}

function createFolder(folder: string): string {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    return realpathSync(folder)
  } catch (error) {
    throw new CoppiceError(
      'bad_home',
      `Cannot use ${folder} as Coppice's home: ${explain(error).message}`,
      'Set COPPICE_HOME to a folder that you can write to.',
    )
  }
}

const hashOf = (root: string) => sha256(root).slice(0, 16)

/** A folder for this home's ssh control sockets. ssh adds 17 bytes to a name while it binds it. */
export function sshSocketFolder({ root }: Home): string {
  const inHome = join(root, 'ssh')
  const fits = Buffer.byteLength(inHome) + 40 <= MAX_SOCKET_PATH_BYTES
  return fits ? inHome : join(shortPrivateFolder(), `${hashOf(root)}-ssh`)
}

function socketPath(root: string, name: string): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\coppice-${hashOf(root)}-${name}`
  const inHome = join(root, `${name}.sock`)
  if (Buffer.byteLength(inHome) <= MAX_SOCKET_PATH_BYTES) return inHome
  return join(shortPrivateFolder(), `${hashOf(root)}-${name}.sock`)
}

/** Under /tmp rather than TMPDIR, so that every process finds it whatever its environment. */
function shortPrivateFolder(): string {
  const uid = process.getuid?.()
  const folder = `/tmp/coppice-${uid}`
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const found = lstatSync(folder)
  if (!found.isDirectory() || found.uid !== uid || (found.mode & 0o077) !== 0) {
    throw new CoppiceError(
      'bad_home',
      `${folder} should be a folder that only you can enter.`,
      'Remove it, or give COPPICE_HOME a shorter path.',
    )
  }
  return folder
}
