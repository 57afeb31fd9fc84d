import { spawn, type ChildProcess, type SpawnOptions, type StdioOptions } from 'node:child_process'
import { closeSync, mkdirSync, openSync, readdirSync } from 'node:fs'
import { devNull } from 'node:os'
import { dirname } from 'node:path'

/**
 * Starts a process in a session of its own, with no descriptors but those in `stdio`.
 *
 * Chromium leaves many descriptors inheritable, sockets among them, and a lasting child would keep each open after
 * its owner has closed it or died. Each is replaced by /dev/null in the child.
 */
export function spawnApart(
  file: string,
  args: readonly string[],
  options: Omit<SpawnOptions, 'detached' | 'stdio'> & { stdio: Extract<StdioOptions, unknown[]> },
): ChildProcess {
  const nothing = openSync(devNull, 'r')
  try {
    const length = Math.max(0, highestDescriptor() + 1 - options.stdio.length)
    const stdio = [...options.stdio, ...Array.from({ length }, () => nothing)]
    return spawn(file, args, { ...options, detached: true, stdio })
  } finally {
    closeSync(nothing)
  }
}

/** Starts a process that outlives this one, with its output appended to a file. */
export function spawnDetached(
  file: string,
  args: readonly string[],
  { cwd, env, outputFile }: Pick<SpawnOptions, 'cwd' | 'env'> & { outputFile: string },
): ChildProcess {
  mkdirSync(dirname(outputFile), { recursive: true })
  const output = openSync(outputFile, 'a', 0o600)
  try {
    return spawnApart(file, args, { cwd, env, stdio: ['ignore', output, output] })
  } finally {
    closeSync(output)
  }
}

function highestDescriptor(): number {
  // Elsewhere, Node's spawn passes on only the descriptors that it is given.
  if (process.platform !== 'linux') return 0
  return Math.max(...readdirSync('/proc/self/fd').map(Number))
}
