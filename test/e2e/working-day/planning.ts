import { expect } from '../../support/desktop/fixtures.ts'
import { pageTitle, showBoard } from '../../support/desktop/screens.ts'
import { writeFiles } from '../../support/files.ts'
import { button, card, chooseAction, openTask, region, state, tab, toast } from '../window/steps.ts'
import { actOn, addScript, gate, heardBy, inLane, setLimits, taskOf, worktreeOf, type Day } from './day.ts'
import { CART, CHEAPER, CHECKOUT, DEARER, FIRST, MENU, NIGHT, PAYMENT, STREAM, TOTALS } from './day.ts'

const ISSUES = [NIGHT, 'Translate the shop'].map((title, index) => ({
  id: `I_${index + 1}`,
  number: index + 1,
  url: `https://github.com/acme/shop/issues/${index + 1}`,
  title,
  state: 'OPEN',
}))

export async function capture(day: Day) {
  const { app, page, sandbox, repository } = day
  const form = page.getByRole('dialog', { name: 'New task', exact: true })
  async function type(text: string) {
    await page.keyboard.press('n')
    await expect(form.getByLabel('Title')).toBeFocused()
    await page.keyboard.press('End')
    await page.keyboard.type(text)
  }
  async function leave(key: string) {
    await page.keyboard.press(key)
    await expect(form).toBeHidden()
  }
  await button(page, 'shop').click()
  const worktrees = repository.git('worktree', 'list')

  await type(CHECKOUT.slice(0, 7))
  await leave('Escape')
  await type(CHECKOUT.slice(7))
  await app.electron.evaluate(async ({ BrowserWindow, clipboard }) =>
    clipboard.writeImage(await BrowserWindow.getAllWindows()[0]!.capturePage()),
  )
  await page.keyboard.press('Control+v')
  await expect(button(form, 'Preview image.png')).toBeVisible()
  await leave('Control+Shift+Enter')
  for (const title of [TOTALS, CHEAPER]) {
    await type(title)
    await leave('Control+Shift+Enter')
  }
  await expect(inLane(day, 'Backlog', CHECKOUT)).toContainText('1 attachment')

  writeFiles(sandbox.bin, { gh: { script: `echo '${JSON.stringify(ISSUES)}'` } })
  const dialog = page.getByRole('dialog', { name: 'Import tasks' })
  await button(page, 'Import and export').click()
  await page.getByRole('menuitem', { name: 'Import…' }).click()
  await button(dialog, 'GitHub issues').click()
  await dialog.getByLabel('Repository').fill('acme/shop')
  await button(dialog, 'Preview').click()
  await button(dialog, 'Import 2 tasks').click()
  await expect(region(page, 'Backlog').getByRole('article')).toHaveCount(5)
  expect(repository.git('worktree', 'list')).toBe(worktrees)
}

export async function plan(day: Day) {
  const { page } = day
  await openTask(page, CHECKOUT)
  await button(page, 'Plan').click()
  await expect(pageTitle(page)).toHaveText(`Plan: ${CHECKOUT}`)
  await expect(region(page, 'Last message')).toContainText('Two steps, the cart first.')
  await button(page, 'Close').click()
  await expect(state(page)).toHaveText('Closed')

  await openTask(page, CART)
  await chooseAction(page, 'Edit')
  const form = page.getByRole('dialog', { name: /^Edit/ })
  await form.getByLabel('Description').fill('Keep it small.')
  await form.getByLabel('Blocked by').fill('payment')
  await page.getByRole('option', { name: PAYMENT }).click()
  await button(form, 'Save').click()
  await expect(form.getByRole('alert')).toContainText(/wait for itself.*add-the-cart.*take-payment/s)
  await button(form, `Remove #${(await taskOf(day, PAYMENT)).id}`).click()
  await button(form, 'Save').click()
  await expect(form).toBeHidden()

  await showBoard(page)
  await tab(page, 'Tree').click()
  for (const title of [CART, PAYMENT])
    await expect(page.getByRole('treeitem', { name: title, level: 2 })).toBeVisible()
  await tab(page, 'Lanes').click()
}

export async function queue(day: Day) {
  const { page } = day
  const scripts = {
    [DEARER]: `${gate(day, 'afternoon')}; echo 'tea 3' > src/prices.txt`,
    [MENU]: `${gate(day, 'menu')}; echo tea > menu.txt`,
    [STREAM]: gate(day, 'lunch', 'echo "Indexed $((++count))"'),
  }
  for (const [title, body] of Object.entries(scripts)) await addScript(day, title, body, { start: false })
  await setLimits(day, 3, 2)
  await actOn(day, [CHECKOUT, CART, TOTALS], 'Queue')
  await expect(toast(page, 'Queued 3 tasks')).toBeVisible()
  const rest = [CHEAPER, DEARER, MENU, STREAM]
  await actOn(day, [PAYMENT, ...rest], 'Queue')
  await expect(inLane(day, 'Queued', PAYMENT)).toContainText(/Waits for #\d+/)
  for (const title of [CHECKOUT, CART, TOTALS, ...rest])
    await expect(inLane(day, 'Queued', title)).toContainText('Waits while you have 2 tasks to review')

  await actOn(day, [FIRST, 'Sweep'], 'Close')
  for (const title of rest)
    await expect(inLane(day, 'Queued', title)).toContainText('Waits for a slot: 3 of 3 in use')
}

export async function start(day: Day) {
  const { page, turns } = day
  await Promise.all([turns.cartAsks.reached, turns.totalsAsks.reached, turns.checkoutAsks.reached])
  const ports = new Set<unknown>()
  for (const title of [CHECKOUT, CART, TOTALS]) {
    await expect(inLane(day, 'Working', title)).toBeVisible()
    const { branch, port } = (await taskOf(day, title)).workspace!
    const worktree = await worktreeOf(day, title)
    expect([worktree.git('branch', '--show-current'), worktree.read('.env')]).toEqual([branch, 'KEY=1\n'])
    ports.add(port)
  }
  expect(ports.size).toBe(3)
  expect(heardBy(day, CART)).toContain('Keep it small.')
  expect(heardBy(day, CHECKOUT)).toContain('image.png')

  await setLimits(day, 8)
  await expect(card(page, MENU)).toContainText('Set-up failed')
  await openTask(page, MENU)
  await expect(region(page, 'Set-up terminal')).toContainText('The registry is down')
  writeFiles(day.sandbox.home, { online: '' })
  await button(page, 'Retry').click()
  await expect(state(page)).toHaveText('Working')
}
