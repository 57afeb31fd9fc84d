import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import manifest from '../../../package.json' with { type: 'json' }
import { expect, test } from '../../support/desktop/fixtures.ts'
import { pageTitle } from '../../support/desktop/screens.ts'
import { writeFiles } from '../../support/files.ts'
import { outputOf } from '../../support/packages/main-job.ts'

test('the first screen offers to put the command line on the PATH, and Settings takes it off again', async ({
  page,
  sandbox,
}) => {
  const offer = page.getByRole('region', { name: 'Command line' })
  const script = join(sandbox.bin, 'coppice')
  await expect(pageTitle(page)).toHaveText('Welcome to Coppice')
  await offer.getByRole('button', { name: 'Add to PATH' }).click()
  await expect(offer).toContainText(`It is on your PATH, at ${script}.`)
  rmSync(join(sandbox.bin, 'node'))
  expect(await outputOf(sandbox.start('coppice', ['--version']))).toBe(`${manifest.version}\n`)

  await page.getByRole('button', { name: 'Settings' }).click()
  await expect(pageTitle(page)).toHaveText('Settings')
  await offer.getByRole('button', { name: 'Remove' }).click()
  await expect(offer).toContainText('This writes one small script')
  expect(existsSync(script)).toBe(false)

  writeFiles(sandbox.bin, { coppice: 'mine' })
  await offer.getByRole('button', { name: 'Add to PATH' }).click()
  await expect(offer).toContainText(`${script} is already there`)
})
