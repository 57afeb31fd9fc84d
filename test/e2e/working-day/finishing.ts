import { existsSync } from 'node:fs'
import { expect } from '../../support/desktop/fixtures.ts'
import { showBoard } from '../../support/desktop/screens.ts'
import { installForge } from '../../support/forge.ts'
import { button, card, chooseAction, openTask, region, state, toast } from '../window/steps.ts'
import { actOn, heardBy, inLane, reply, taskOf, worktreeOf, type Day } from './day.ts'
import { CART, CHEAPER, DEARER, DOCS, FIRST, MENU, NIGHT, PAYMENT, TOTALS } from './day.ts'

export async function land(day: Day) {
  const { page, repository } = day
  repository.write({ 'README.md': 'Staged\n' })
  repository.git('add', 'README.md')
  repository.write({ 'README.md': 'Not staged\n', 'mine.txt': 'Untracked\n' })
  await showBoard(page)
  for (const title of [DEARER, CHEAPER])
    await expect(card(page, title)).toContainText(/Conflicts with #\d+ in prices\.txt/)

  const titles = [MENU, CART, DEARER, CHEAPER, DOCS]
  await actOn(day, titles, 'Land')
  await button(page, 'Land 5 tasks').click()
  for (const title of titles) await expect(inLane(day, 'Done', title)).toContainText('Landed')
  expect(heardBy(day, CHEAPER)).toMatch(/could not land.*src\/prices\.txt/s)
  expect(['src/prices.txt', 'menu.txt', 'docs.txt'].map(repository.read)).toEqual([
    'tea 2\n',
    'tea\n',
    'Built\n',
  ])
  expect(repository.git('status', '--porcelain')).toBe('MM README.md\n?? mine.txt')
  expect([repository.git('show', ':README.md'), repository.read('README.md')]).toEqual([
    'Staged',
    'Not staged\n',
  ])

  await expect(inLane(day, 'Review', PAYMENT)).toContainText('Payment can build on the sum.')
  expect(heardBy(day, PAYMENT)).toMatch(/Most buyers are in Ghent.*export const sum = 100/s)
}

export async function followPullRequest(day: Day) {
  const { page, sandbox, repository } = day
  const forge = installForge(sandbox, repository)
  const bar = region(page, 'Pull request')
  await openTask(page, TOTALS)
  await chooseAction(page, 'Open a pull request…')
  await button(page, 'Push and open').click()
  await expect(bar).toContainText('PR #1 open')

  forge.failCi(1, 'test', ['expected 3, got 2'])
  await button(bar, 'Refresh the pull request').click()
  await button(bar, 'Send the log to the agent').click()
  await expect(region(page, 'Last message')).toContainText('They round up now.')
  expect(heardBy(day, TOTALS)).toContain('expected 3, got 2')
  await button(bar, 'Push changes').click()
  await expect(button(bar, 'Push changes')).toBeHidden()

  await showBoard(page)
  forge.merge(1, 'squash')
  // Nobody refreshes it, so this lasts until Coppice next asks the forge.
  await expect(inLane(day, 'Done', TOTALS)).toContainText(/Landed.*PR #1 merged/, { timeout: 150_000 })
}

export async function cleanUp(day: Day) {
  const { page, repository } = day
  const tasks = await Promise.all([FIRST, CART, TOTALS].map((title) => taskOf(day, title)))
  const held = tasks.flatMap(({ workspace, agentSession }) => [workspace!.path, `/proc/${agentSession!.pid}`])
  const countWorktrees = () => repository.git('worktree', 'list').split('\n').length
  const before = countWorktrees()
  expect(held.filter(existsSync)).toEqual(expect.arrayContaining(held.slice(-2)))

  await page.getByRole('checkbox', { name: 'Select all in Done' }).check()
  await button(region(page, 'Selection'), 'Archive').click()
  // They go one at a time, and each has the usual time to do so.
  for (let left = 10; left >= 0; left--)
    await expect.poll(() => region(page, 'Done').getByRole('article').count()).toBeLessThanOrEqual(left)
  await expect(toast(page, 'Archived 11 tasks')).toBeVisible()
  expect(held.filter(existsSync)).toEqual([])
  expect(countWorktrees()).toBe(before - 11)
  expect((await taskOf(day, CART)).workspace).toMatchObject({ port: null })

  await button(page.getByRole('navigation'), 'Archive').click()
  await button(page.getByRole('main').getByRole('listitem').filter({ hasText: FIRST }), 'Restore').click()
  await openTask(page, FIRST)
  await button(page, 'Reopen').click()
  await expect(state(page)).toHaveText('Review')
  expect((await worktreeOf(day, FIRST)).git('status', '--porcelain')).toBe('?? notes.md')
  await reply(day, 'What does it sell now?')
  await expect(region(page, 'Last message')).toContainText('Still tea.')
  expect(JSON.stringify(day.model.requests.at(-1)!.body)).toContain('It is a tea shop.')
}

export async function endTheDay(day: Day) {
  const { page, turns } = day
  const today = () => page.evaluate(() => new Date().toDateString())
  await button(page, 'Summary').click()
  // A run that passes midnight has its work on two days.
  if ((await today()) === new Date((await taskOf(day, FIRST)).createdAt).toDateString()) {
    await expect(region(page, 'Landed').getByRole('listitem')).toHaveCount(6)
    await expect(region(page, 'Decided')).toContainText(/Euros.*in Ghent/s)
    await expect(region(page, 'Tokens')).toContainText(CART)
  }

  await actOn(day, [NIGHT], 'Queue')
  await turns.nightWorks.reached
  await expect(inLane(day, 'Working', NIGHT)).toBeVisible()
  await day.reboot()
  await day.openApp()
  await showBoard(day.page)
  await expect(inLane(day, 'Needs you', NIGHT)).toContainText(/Interrupted.*a restart or a crash/)
  await openTask(day.page, NIGHT)
  await button(day.page, 'Resume').click()
  await expect(region(day.page, 'Last message')).toContainText('Search is quick.')
  await expect(region(day.page, 'Diff of src/index.ts')).toContainText('export {}')
}
