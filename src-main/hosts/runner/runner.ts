import type { ChildProcess } from 'node:child_process'
import { join } from 'node:path'
import { spawnApart } from '../../base/detached.ts'
import { CoppiceError } from '../../base/errors.ts'
import type { Install } from '../../base/install.ts'
import type { Log } from '../../base/log.ts'
import { retryUntil } from '../../base/retry.ts'
import type { CommandResult } from '../host.ts'
import { exitCodeOf, runPiped, type PipedCommand } from '../run-piped.ts'
import type { FromRunner, ToRunner } from './messages.ts'

const GROUP_END_TIMEOUT_MS = 5000

/**
 * Runs commands in a small process of its own. A fork copies its parent's page tables, and Electron's main process,
 * with the window's keys and terminals, stands still meanwhile. Until the runner is ready, commands start from here.
 */
export function createRunner({ runtime, programs }: Install, log: Log) {
  const waiting = new Map<number, PromiseWithResolvers<CommandResult>>()
  let lastId = 0
  let runner: ChildProcess | undefined
  let isReady = false
  let mayStart = true

  /** If it has died, its exit fails whatever waits. */
  const tell = (message: ToRunner) => runner?.send(message, () => {})

  function hear(message: FromRunner): void {
    if ('ready' in message) isReady = true
    else if ('result' in message) waiting.get(message.id)?.resolve(message.result)
    else waiting.get(message.id)?.reject(Object.assign(new Error(message.error.message), message.error))
  }

  async function keep(): Promise<void> {
    mayStart = false
    runner = spawnApart(runtime, [join(programs, 'command-runner.js')], {
      cwd: '/',
      // Each command brings its own.
      env: { ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      serialization: 'advanced',
    })
    await exitCodeOf(runner.on('message', hear))
    if (!isReady) throw new Error('It exited before it was ready.')
    isReady = false
    // The caller tidies up after a failed command, which must have stopped writing by then.
    if (runner.pid) await endGroup(runner.pid)
    mayStart = true
    for (const { reject } of waiting.values())
      reject(
        new CoppiceError('runner_lost', 'The process that runs Coppice’s commands was ended.', 'Try again.'),
      )
  }

  return {
    run: async (command: PipedCommand): Promise<CommandResult> => {
      if (mayStart) keep().catch((error: unknown) => log('Could not start the command runner', error))
      if (!isReady) return runPiped(command)

      const { signal, ...run } = command
      const id = ++lastId
      const answer = Promise.withResolvers<CommandResult>()
      const abort = () => tell({ id, abort: true })
      tell({ id, run })
      waiting.set(id, answer)
      if (signal?.aborted) abort()
      signal?.addEventListener('abort', abort)
      return answer.promise.finally(() => {
        waiting.delete(id)
        signal?.removeEventListener('abort', abort)
      })
    },
  }
}

/** The runner leads a process group, which its commands are still in after it has died. */
async function endGroup(group: number): Promise<void> {
  function reaches(signal: 'SIGTERM' | 0): boolean {
    try {
      return process.kill(-group, signal)
    } catch {
      return false
    }
  }
  if (reaches('SIGTERM')) await retryUntil(() => (reaches(0) ? null : true), GROUP_END_TIMEOUT_MS)
}
