import { execFile, type ChildProcessWithoutNullStreams } from 'node:child_process'
import { mkdir, readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { spawnApart } from '../../base/detached.ts'
import { newUid } from '../../base/names.ts'
import type { Host } from '../host.ts'
import { Refusal } from './failures.ts'

const CONTROL_TIMEOUT_MS = 3000
const KEPT_STDERR_CHARS = 4000
const SOCKET_NAME = /^ssh-(\d+)-/

/** The same in every login shell, fish and csh included. All else is said to this `sh`, on its stdin. */
const REMOTE_COMMAND = 'exec sh'

const options = (...settings: string[]) => settings.flatMap((setting) => ['-o', setting])

/** These overrule what ssh_config may say for the person's own sessions. */
const SESSION_OPTIONS = options(
  'BatchMode=yes',
  'RequestTTY=no',
  'RemoteCommand=none',
  'ClearAllForwardings=yes',
  'ForwardX11=no',
  'PermitLocalCommand=no',
  'LogLevel=ERROR',
)

const MASTER_OPTIONS = options(
  'ControlMaster=yes',
  'ControlPersist=no',
  'StrictHostKeyChecking=yes',
  'ConnectTimeout=8',
  'ConnectionAttempts=1',
  // A silent drop is noticed within 12 s.
  'ServerAliveInterval=3',
  'ServerAliveCountMax=3',
)

/** An ssh that the master turns away would log in by itself. This proxy leaves it no way to. */
const CHANNEL_OPTIONS = options('ControlMaster=no', 'ProxyCommand=false')

export type OpenSsh = Awaited<ReturnType<typeof findOpenSsh>>
export type Channel = ReturnType<OpenSsh['startChannel']>

/** The ways in which the system's ssh is run for one connection. */
export async function findOpenSsh(local: Host, destination: string, socketFolder: string) {
  if (!/^[^-\s\p{Cc}][^\p{Cc}]*$/u.test(destination)) {
    throw new Refusal(
      `${JSON.stringify(destination)} is not an ssh destination.`,
      'Give a name from your ssh config, or user@host. Options belong in your ssh config.',
    )
  }
  const program = await local.which('ssh')
  if (!program) throw new Refusal('ssh was not found on your PATH.', 'Install OpenSSH.')
  // A jump host's ssh does not inherit BatchMode. With no askpass and no terminal, it cannot ask either.
  const env = { ...(await local.environment()).variables, SSH_ASKPASS_REQUIRE: 'never' }

  const socket = join(socketFolder, `ssh-${process.pid}-${newUid().slice(0, 6)}`)
  const through = (path: string) => ['-S', path.replaceAll('%', '%%')]
  const sessionArgs = (own: string[]) => [
    ...through(socket),
    ...own,
    ...SESSION_OPTIONS,
    '--',
    destination,
    REMOTE_COMMAND,
  ]

  const control = (path: string, args: string[]) =>
    promisify(execFile)(program, ['-F', '/dev/null', ...through(path), ...args, 'master'], {
      env,
      timeout: CONTROL_TIMEOUT_MS,
    })

  const start = (args: string[]) => {
    const child = spawnApart(program, args, {
      env,
      cwd: '/',
      stdio: ['pipe', 'pipe', 'pipe'],
    }) as ChildProcessWithoutNullStreams
    let stderr = ''
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      stderr = (stderr + text).slice(-KEPT_STDERR_CHARS)
    })
    child.on('error', (error) => (stderr += error.message))
    child.stdin.on('error', () => undefined)
    const exited = new Promise<void>((resolve) => child.on('exit', resolve).on('error', () => resolve()))
    const closed = new Promise<void>((resolve) => child.on('close', resolve))
    return { child, exited, closed, said: () => stderr }
  }

  return {
    /** The master runs a shell too, which ends with its stdin. So it does not outlive a killed core for long. */
    startMaster: () => start(sessionArgs(MASTER_OPTIONS)),
    startChannel: () => start(sessionArgs(CHANNEL_OPTIONS)),
    channelCommand: [program, ...sessionArgs(CHANNEL_OPTIONS)],
    forward: (from: number, to: number) =>
      control(socket, ['-O', 'forward', '-L', `127.0.0.1:${from}:localhost:${to}`]),
    removeSocket: () => rm(socket, { force: true }),

    /** Makes the folder, and ends the masters that dead cores left in it. */
    async prepareFolder(): Promise<void> {
      await mkdir(socketFolder, { recursive: true, mode: 0o700 })
      for (const name of await readdir(socketFolder)) {
        const core = SOCKET_NAME.exec(name)?.[1]
        if (!core || (await local.findProcess(Number(core)))) continue
        await control(join(socketFolder, name), ['-O', 'exit']).catch(() => undefined)
        await rm(join(socketFolder, name), { force: true })
      }
    },
  }
}
