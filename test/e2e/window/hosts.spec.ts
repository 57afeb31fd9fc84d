import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../../support/desktop/fixtures.ts'
import { writeFiles } from '../../support/files.ts'
import { startSshHost } from '../../support/sshd.ts'
import { button, call, card, openTask, region, state } from './steps.ts'

test('a host is added, is checked and seeded after a Cancel of each, and runs a task', async ({
  page,
  repository,
  sandbox,
}) => {
  const big = await startSshHost(sandbox, 'big')
  big.trustHostKey(false)
  await call(page, 'projects.add', { path: repository.path })
  const dialog = page.getByRole('dialog', { name: 'Add a host' })
  const panel = region(page, 'big')
  const findings = panel.getByRole('list', { name: 'Findings' })

  await button(page, 'Hosts').click()
  await button(page, 'Add a host').click()
  await dialog.getByLabel('Name').fill('auto')
  await dialog.getByLabel('Folder of shop').fill('~/my code/shop')
  await button(page, 'Add and check').click()
  await expect(dialog.getByRole('alert')).toContainText('must not be')
  await dialog.getByLabel('Name').fill('big')
  await button(page, 'Add and check').click()
  await expect(findings).toContainText('its host key is not known yet')

  big.trustHostKey(true)
  big.freeze()
  await button(page, 'Check').click()
  await button(region(page, 'Checking big'), 'Cancel').click()
  await expect(region(page, 'Checking big')).toBeHidden()
  await expect(panel.getByRole('alert')).toBeHidden()
  big.restore()
  await button(page, 'Check').click()
  await expect(findings).toContainText(`${join(big.home, 'my code/shop')} is missing`)

  writeFiles(big.home, {
    '.config/git/config': '[core]\nhooksPath = ~/hooks\n',
    'hooks/pre-receive': { script: '#!/bin/sh\ntouch ~/held; while [ -e ~/held ]; do sleep 0.05; done\n' },
  })
  await button(page, 'Seed the repository').click()
  await expect.poll(() => existsSync(join(big.home, 'held'))).toBe(true)
  await button(region(page, 'Seeding the repository on big'), 'Cancel').click()
  await expect(button(page, 'Seed the repository')).toBeEnabled()
  await expect(panel.getByRole('alert')).toBeHidden()
  expect(existsSync(join(big.home, 'my code/shop/.git'))).toBe(false)
  for (const name of ['hooks', 'held']) rmSync(join(big.home, name), { recursive: true })
  await button(page, 'Seed the repository').click()
  await expect(findings).toContainText('is a git repository')

  const form = page.getByRole('dialog', { name: 'New task', exact: true })
  await button(page, 'shop').click()
  await page.getByRole('navigation').getByRole('button', { name: 'New task' }).click()
  await form.getByLabel('Title').fill('Count the stock')
  await form.getByLabel('Agent', { exact: true }).selectOption('shell')
  await form.getByLabel('Script').fill('echo 12 > stock.txt')
  await form.getByLabel('Host').selectOption('auto')
  await button(page, 'Create and start').click()
  await expect(card(page, 'Count the stock')).toContainText('On big')
  await openTask(page, 'Count the stock')
  await expect(state(page)).toHaveText('Review')
  await expect(page.getByLabel('Placement')).toContainText('On big. The only host that can run it')
  await expect(page.getByText('1 file against main')).toBeVisible()

  await button(page, 'Hosts').click()
  await expect(panel).toContainText('0 of 4 running · 1 worktree')
  await button(page, 'Remove').click()
  await expect(panel.getByRole('alert')).toContainText('holds the work of #1')

  big.cut()
  await expect(panel).toContainText('big is unreachable')
  await button(page, 'Remove').click()
  await button(page, 'Remove anyway').click()
  await expect(panel).toBeHidden()
})
