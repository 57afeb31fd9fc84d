import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { waitAtMost } from '../base/retry.ts'
import type { Command, CommandResult, Environment } from './host.ts'

/** A hook can leave a daemon behind that keeps git's stderr open for ever. */
const STDERR_GRACE_MS = 200

/** A command with its whole environment. */
export type PipedCommand = Omit<Command, 'env' | 'detached'> & { env: Environment }

const children = new Set<number | undefined>()

/** Whether `exitCodeOf` is waiting for this process. */
export const isRunningChild = (pid: number) => children.has(pid)

export async function exitCodeOf(child: ChildProcess): Promise<number | null> {
  children.add(child.pid)
  await once(child, 'exit').finally(() => children.delete(child.pid))
  return child.exitCode
}

/** Runs a child of this process, and collects its output. */
export async function runPiped(command: PipedCommand): Promise<CommandResult> {
  const { file, args, cwd, env, input, timeoutMs, signal } = command
  const child = spawn(file, args, { cwd, env, timeout: timeoutMs, killSignal: 'SIGKILL' })
  const stdout: Buffer[] = []
  let stderr = ''
  child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk))
  child.stderr.setEncoding('utf8').on('data', (chunk: string) => (stderr += chunk))
  const stdoutClosed = new Promise((resolve) => child.stdout.on('close', resolve))
  const stderrClosed = new Promise((resolve) => child.stderr.on('close', resolve))
  // A program that exits without reading its input says why through its exit code.
  child.stdin.on('error', () => undefined).end(input)

  // Not SIGKILL, so that git takes its lock files with it.
  const end = () => child.kill('SIGTERM')
  if (signal?.aborted) end()
  signal?.addEventListener('abort', end)
  const exitCode = await exitCodeOf(child).finally(() => signal?.removeEventListener('abort', end))
  if (child.killed) child.stdout.destroy()
  await stdoutClosed
  await waitAtMost(stderrClosed, STDERR_GRACE_MS)
  child.stderr.destroy()
  return { exitCode, stdout: Buffer.concat(stdout), stderr }
}
