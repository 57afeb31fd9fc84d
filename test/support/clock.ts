import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { writeFiles } from './files.ts'
import type { Sandbox } from './sandbox.ts'

export const HOUR_MS = 60 * 60 * 1000
export const DAY_MS = 24 * HOUR_MS

const PRELOAD = `const { readFileSync } = require('node:fs')
const RealDate = Date
const now = () => RealDate.now() + Number(readFileSync(__dirname + '/offset', 'utf8'))
globalThis.Date = new Proxy(RealDate, {
  construct: (target, args, kind) => Reflect.construct(target, args.length ? args : [now()], kind),
  get: (target, key) => (key === 'now' ? now : target[key]),
})
`

/**
 * Scripts the date for the cores and commands that start later. Their timers run on, as after a sleep.
 * The terminal helper takes no environment, so it keeps the real date. So do the times of files.
 */
export function scriptClock(sandbox: Sandbox) {
  const folder = join(sandbox.root, 'clock')
  let offset = 0
  writeFiles(folder, { 'preload.cjs': PRELOAD, offset: '0' })
  sandbox.env.NODE_OPTIONS = `--require ${JSON.stringify(join(folder, 'preload.cjs'))}`
  return {
    jump(ms: number) {
      writeFiles(folder, { next: String((offset += ms)) })
      renameSync(join(folder, 'next'), join(folder, 'offset'))
    },
  }
}
