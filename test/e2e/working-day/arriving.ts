import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { dropFiles } from '../../support/desktop/drop-files.ts'
import { expect } from '../../support/desktop/fixtures.ts'
import { pageTitle } from '../../support/desktop/screens.ts'
import { ask, button, region, WAIT } from '../window/steps.ts'
import { actOn, addScript, FIRST, inLane, type Day } from './day.ts'

export async function firstLaunch({ page, sandbox }: Day) {
  const agent = (name: string) => region(page, 'Your agents').getByRole('listitem', { name, exact: true })
  await expect(agent('Claude Code')).toContainText('Ready')
  await expect(agent('Codex')).toContainText('npm install -g @openai/codex')

  const offer = region(page, 'Command line')
  await button(offer, 'Add to PATH').click()
  await expect(offer).toContainText(`It is on your PATH, at ${join(sandbox.bin, 'coppice')}.`)
}

export async function addRepository(day: Day) {
  const { page, repository, sandbox } = day
  const dialog = page.getByRole('dialog', { name: 'Add project', exact: true })
  await dropFiles(region(page, 'Your code'), [repository.path])
  await expect(dialog.getByLabel('Base branch')).toHaveValue('main')
  await expect(dialog.getByLabel('Set-up command')).toHaveValue('npm ci')
  await expect(dialog.getByLabel('Check command')).toHaveValue('make test')
  await expect(dialog.getByLabel('Ignored files to copy')).toHaveValue('.env')
  await dialog.getByLabel('Set-up command').fill('sh set-up.sh')
  await dialog.getByLabel('Check command').fill('sh check.sh')
  await button(dialog, 'Add project').click()
  await expect(pageTitle(page)).toHaveText('shop')

  await button(page, 'Settings').click()
  await page.getByLabel('Permissions').selectOption('accept-edits')
  await button(page, 'shop').click()
  await button(page.getByRole('navigation'), 'New task').click()
  await page.getByLabel('Title', { exact: true }).fill(FIRST)
  await expect(page.getByRole('dialog').getByLabel('Permissions')).toHaveValue('accept-edits')
  await page.keyboard.press('Control+Enter')
  await expect(inLane(day, 'Review', FIRST)).toContainText('It is a tea shop.')
  expect(existsSync(join(sandbox.home, '.claude', 'settings.json')), 'no global settings').toBe(false)
}

export async function catchUp(day: Day) {
  const { page } = day
  const overnight = { 'Back up': 'exit 3', Renew: `${ask('Which domain?')}; ${WAIT}`, Sweep: 'true' }
  for (const [index, [title, body]] of Object.entries(overnight).entries()) {
    await addScript(day, title, body)
    await expect(button(page, `Inbox ${index + 2}`)).toBeVisible()
  }
  await page.keyboard.press('i')
  await expect(page.getByRole('list', { name: 'Tasks that need you' }).getByRole('button')).toHaveText([
    /^Explain the shop.*Review/,
    /^Back up.*Failed/,
    /^Renew.*Which domain\?/,
    /^Sweep.*Review/,
  ])
  await actOn(day, ['Back up', 'Renew'], 'Close')
  await expect(button(page, 'Inbox 2')).toBeVisible()
}
