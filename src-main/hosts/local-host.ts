import { access, constants, stat } from 'node:fs/promises'
import { createServer } from 'node:net'
import { delimiter, isAbsolute, join } from 'node:path'
import { spawnDetached } from '../base/detached.ts'
import { CoppiceError, errorCode } from '../base/errors.ts'
import { LOCAL } from '../contract/vocabulary.ts'
import type { Command, CommandResult, Environment, Files, Host } from './host.ts'
import { localFiles } from './local-files.ts'
import { describeProcess, findUsersOf, isSentTo, listProcesses, withDescendants } from './local-processes.ts'
import { resolveLoginEnvironment } from './login-environment.ts'
import { exitCodeOf, isRunningChild, runPiped } from './run-piped.ts'

/** A program that already has the person's environment gives it as `variables`, and no login shell is asked. */
export function createLocalHost(scratch: string, variables?: Environment, pipe = runPiped): Host {
  const files = localFiles(scratch)
  let environment = variables
    ? Promise.resolve({ variables, warning: null })
    : resolveLoginEnvironment(process.env)

  async function run(command: Command): Promise<CommandResult> {
    const env = { ...(await environment).variables, ...command.env }
    try {
      return await (command.detached ? runDetached(files, command, env) : pipe({ ...command, env }))
    } catch (error) {
      if (!['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '')) throw error
      if (!(await files.realPath(command.cwd))) {
        throw new CoppiceError('missing_folder', `The folder ${command.cwd} does not exist.`)
      }
      throw new CoppiceError('missing_program', `${command.file} was not found on your PATH.`, 'Install it.')
    }
  }

  const host: Host = {
    name: LOCAL,
    peer(name) {
      if (name === LOCAL) return host
      throw new CoppiceError('no_such_host', `${name} can be reached only through the core.`)
    },
    files,
    run,
    environment: () => environment,
    async rereadEnvironment() {
      const fresh = await resolveLoginEnvironment(process.env)
      // A shell that hangs this once must not cost what it gave before.
      if (!fresh.warning) environment = Promise.resolve(fresh)
    },
    async which(program) {
      if (isAbsolute(program)) return (await isExecutable(program)) ? program : null
      const folders = (await environment).variables.PATH?.split(delimiter).filter(isAbsolute) ?? []
      for (const folder of folders) {
        if (await isExecutable(join(folder, program))) return join(folder, program)
      }
      return null
    },
    hasProcessMentioning: async (text) =>
      (await listProcesses()).some(({ command }) => command.includes(text)),
    findProcess: describeProcess,
    async processesIn(folder) {
      const users = await findUsersOf(folder)
      const all = await listProcesses()
      const ours = withDescendants(all, ({ pid }) => isRunningChild(pid))
      return all.filter(
        (each) =>
          (users.has(each.pid) || isSentTo(folder, each)) && each.pid !== process.pid && !ours.includes(each),
      )
    },
    isPortFree: async (port) => (await canListen(port, '127.0.0.1')) && canListen(port, '::1'),
  }
  return host
}

/** An address that this machine lacks is in no one's way. */
function canListen(port: number, address: string): Promise<boolean> {
  return new Promise((resolve) => {
    const probe = createServer()
    probe.on('error', (error) => resolve(errorCode(error) !== 'EADDRINUSE'))
    probe.listen(port, address, () => probe.close(() => resolve(true)))
  })
}

async function runDetached(files: Files, command: Command, env: Environment): Promise<CommandResult> {
  const outputFile = files.scratchPath()
  try {
    const child = spawnDetached(command.file, command.args, { cwd: command.cwd, env, outputFile })
    const exitCode = await exitCodeOf(child)
    return { exitCode, stdout: Buffer.alloc(0), stderr: (await files.read(outputFile))?.toString() ?? '' }
  } finally {
    await files.remove(outputFile)
  }
}

async function isExecutable(path: string): Promise<boolean> {
  try {
    await access(path, constants.X_OK)
    return (await stat(path)).isFile()
  } catch {
    return false
  }
}
