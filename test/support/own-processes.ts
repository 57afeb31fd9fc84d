// The one place where a test signals a process that it holds no handle of.
import { openHome } from '../../src-main/base/home.ts'
import type { ProcessInfo } from '../../src-main/hosts/host.ts'
import { listProcesses, withDescendants } from '../../src-main/hosts/local-processes.ts'
import { environmentOf, startOf } from './process-facts.ts'
import type { Sandbox } from './sandbox.ts'

export const isHelperOf = ({ coppiceHome }: Sandbox, { command }: ProcessInfo) =>
  command.includes('terminal-helper.js') && command.endsWith(` ${openHome(coppiceHome).terminalSocket}`)

/**
 * What a sandbox has started, whoever the parent is by now: all that has its scratch HOME, its terminal helper
 * (which has no environment), and their descendants. Working in its folder is no proof, since anyone may look in.
 */
export async function processesOf(sandbox: Sandbox, children: number[] = []): Promise<ProcessInfo[]> {
  return withDescendants(
    await listProcesses(),
    (each) =>
      environmentOf(each.pid).includes(`HOME=${sandbox.home}`) ||
      isHelperOf(sandbox, each) ||
      // Electron writes its title over its environment.
      (each.parent === process.pid && children.includes(each.pid)),
  )
}

/** Signals one process that `processesOf` listed. False if it has gone, even if another now has its id. */
export function signalOwn({ pid, started }: ProcessInfo, signal: 'SIGKILL' | 'SIGSTOP') {
  // To the system, 0 and below mean whole groups.
  if (!Number.isInteger(pid) || pid <= 1 || pid === process.pid)
    throw new Error(`${pid} is not ours to signal.`)
  if (startOf(pid) !== started) return false
  try {
    return process.kill(pid, signal)
  } catch {
    return false
  }
}

/** Ends all that the sandbox runs. Each is frozen first, so that none sees another go. */
export async function cutPower(sandbox: Sandbox, children: number[] = []) {
  const list = () => processesOf(sandbox, children)
  for (let left = await list(); left.length > 0; left = await list())
    for (const signal of ['SIGSTOP', 'SIGKILL'] as const) for (const each of left) signalOwn(each, signal)
}
