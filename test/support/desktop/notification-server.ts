import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { shellQuote } from '../../../src-main/base/text.ts'
import { writeFiles } from '../files.ts'
import type { Sandbox } from '../sandbox.ts'
import { waitForBusName } from './session.ts'

export type NotificationServer = Awaited<ReturnType<typeof startNotificationServer>>

/** The real dunst, on the sandbox's session bus. It reads markup, and keeps a notification until it is closed. */
export async function startNotificationServer(sandbox: Sandbox) {
  const record = join(sandbox.root, 'notifications')
  const recorder = join(sandbox.root, 'record-notification')
  writeFiles(sandbox.root, {
    'record-notification': { script: `#!/bin/sh\nprintf '%s\\t%s\\0' "$2" "$3" >> ${shellQuote(record)}\n` },
    dunstrc: `[global]\nmarkup = full\n[record]\nsummary = "*"\ntimeout = 0\nscript = "${recorder}"\n`,
  })
  sandbox.start('dunst', ['-config', join(sandbox.root, 'dunstrc')])
  await waitForBusName(sandbox, 'org.freedesktop.Notifications')

  async function control(...args: string[]) {
    const { status, stdout, stderr } = await sandbox.start('dunstctl', args).finished
    if (status !== 0) throw new Error(`dunstctl ${args.join(' ')} failed: ${stdout}${stderr}`)
    return stdout
  }

  const all = () =>
    (existsSync(record) ? readFileSync(record, 'utf8').split('\0').slice(0, -1) : []).map((entry) => {
      const [title, body] = entry.split('\t')
      return { title, body }
    })

  return {
    /** Every notification so far, oldest first. The body is markup, as the server got it. */
    all,
    /** Those about tasks. Closing the window brings another, unless the test has started a panel. */
    received: () => all().filter(({ title }) => title !== 'Coppice is still running'),
    countOnScreen: async () => Number(await control('count', 'displayed')),
    dismiss: () => control('close'),
    /** Clicks the topmost one. */
    click: () => control('action', '0'),
  }
}
