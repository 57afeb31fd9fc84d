import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Sandbox } from '../support/sandbox.ts'

interface TraceEvent {
  event: string
  sid: string
  time: string
  argv?: string[]
}

/** Has every git in the sandbox note when it began and ended. Times are milliseconds since the epoch. */
export async function traceGit(sandbox: Sandbox) {
  const file = join(sandbox.root, 'git-trace')
  await sandbox.start('git', ['config', '--global', 'trace2.eventTarget', file]).finished

  return {
    clear: () => writeFileSync(file, ''),

    /** Without those that another git started. */
    commands() {
      const lines = readFileSync(file, 'utf8').split('\n').slice(0, -1)
      const events = lines
        .map((line) => JSON.parse(line) as TraceEvent)
        .filter(({ sid }) => !sid.includes('/'))
      return [...Map.groupBy(events, ({ sid }) => sid).values()].map((own) => ({
        args: own.find(({ argv }) => argv)?.argv?.slice(1) ?? [],
        began: Date.parse(own[0]!.time),
        ended: Date.parse(own.at(-1)!.time),
      }))
    },
  }
}
