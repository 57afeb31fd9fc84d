import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { openHome } from '../../src-main/base/home.ts'
import { coreStatus } from '../support/core-status.ts'
import { appCommand } from '../support/desktop/app-command.ts'
import { expect, test } from '../support/desktop/fixtures.ts'
import { answerDialog } from '../support/desktop/system-dialog.ts'
import { waitFor } from '../support/processes.ts'

test('the app offers the newest backup for a damaged database, and changes nothing unasked', async ({
  sandbox,
}) => {
  const home = openHome(sandbox.coppiceHome)
  const core = await sandbox.serve()
  await sandbox.json(['add', 'Backed up'])
  await sandbox.json(['backup', 'create'])
  await core.kill()
  const damage = 'not a database '.repeat(100)
  writeFileSync(home.database, damage)

  async function answerWith(keys: string[], args: string[] = []) {
    const app = sandbox.start(...appCommand({ args }))
    await answerDialog(sandbox, 'Coppice', keys)
    await waitFor('the app to end', () => app.child.exitCode !== null)
  }

  await answerWith(['Escape'])
  await answerWith(['Return'], ['--at-login'])
  expect(readFileSync(home.database, 'utf8')).toBe(damage)

  await answerWith(['Tab', 'space'])
  await expect.poll(() => coreStatus(sandbox)).toMatchObject({ hasWindow: true })
  expect(await sandbox.json(['list'])).toMatchObject([{ title: 'Backed up' }])
  const kept = readdirSync(home.backups).filter((name) => name.startsWith('replaced-'))
  expect(kept.map((name) => readFileSync(join(home.backups, name, 'coppice.db'), 'utf8'))).toEqual([damage])
})
