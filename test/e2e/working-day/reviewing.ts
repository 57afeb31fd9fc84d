import { expect } from '../../support/desktop/fixtures.ts'
import { showBoard } from '../../support/desktop/screens.ts'
import { callTool, say, type Reply } from '../../support/model/replies.ts'
import { button, card, openTask, region, state, tab, toast } from '../window/steps.ts'
import { CART, heardBy, inLane, reply, taskOf, TOTALS, worktreeOf, type Day } from './day.ts'

export async function failTheGate(day: Day) {
  const { page, turns } = day
  await showBoard(page)
  turns.totalsClaims.release()
  await expect(inLane(day, 'Needs you', TOTALS)).toContainText('Check failed')
  expect(heardBy(day, TOTALS).match(/<output>\nsrc\/totals\.ts:\/\/ BROKEN/g)).toHaveLength(3)

  await openTask(page, TOTALS)
  await expect(region(page, 'Check terminal')).toContainText('BROKEN 3')
  await reply(day, 'Just use Math.round.')
  await expect(state(page)).toHaveText('Review')
}

export async function review(day: Day) {
  const { app, page } = day
  await openTask(page, CART)
  const browser = await app.electron.evaluateHandle(({ shell }) => {
    const opened: string[] = []
    shell.openExternal = async (url) => void opened.push(url)
    return opened
  })
  const { port } = (await taskOf(day, CART)).workspace!
  await button(page, `Open localhost:${port} in the browser`).click()
  await expect.poll(() => browser.jsonValue()).toEqual([`http://localhost:${port}/`])

  for (const name of ['cart', 'line', 'sum']) {
    const diff = region(page, `Diff of src/${name}.ts`)
    await expect(diff.getByText('export', { exact: true })).toBeVisible()
    await page.keyboard.press('c')
    await expect(diff.getByRole('textbox', { name: 'Comment' })).toBeFocused()
    await page.keyboard.type(`Is the ${name} in cents?`)
    await page.keyboard.press('Control+Enter')
    await expect(diff.getByRole('article')).toContainText('Not sent')
    await page.keyboard.press('v')
  }
  await expect(region(page, 'Changes')).toContainText('3 of 3 viewed')
  await page.keyboard.press('r')
  await button(page, 'Send 3 comments').click()
  await expect(region(page, 'Last message')).toContainText('The sum is in cents.')
  expect(heardBy(day, CART)).toMatch(/left 3 comments.*cart\.ts:1.*line\.ts:1.*sum\.ts:1.*sum in cents\?/s)

  await region(page, 'Changes').getByLabel('Compare').selectOption('Since last review')
  await expect(region(page, 'Changes')).toContainText('1 file since your review+1−1')
}

export async function undoAndCompare(day: Day) {
  const { page, model } = day
  const worktree = await worktreeOf(day, CART)
  await tab(page, 'Timeline').click()
  await button(page.getByRole('listitem', { name: 'Turn 1', exact: true }), 'Roll back').click()
  await toast(page, 'Rolled back to turn 1').hover()
  expect(worktree.read('src/sum.ts')).toBe('export const sum = 1\n')
  await button(toast(page, 'Rolled back to turn 1'), 'Undo').click()
  await expect(toast(page, 'Undid the rollback')).toBeVisible()
  expect(worktree.read('src/sum.ts')).toBe('export const sum = 100\n')

  const title = 'Find the leak'
  let theories = 0
  const attempt: Reply = ({ toolResults }) =>
    toolResults.length > 0
      ? say('Found it.')
      : callTool('write_file', { path: 'leak.txt', content: `Theory ${++theories}\n` })
  model.script(
    `Task: ${title}`,
    Array.from({ length: 6 }, () => attempt),
  )
  await button(page.getByRole('navigation'), 'New task').click()
  const form = page.getByRole('dialog', { name: 'New task', exact: true })
  await form.getByLabel('Title').fill(title)
  await form.getByLabel('Agent', { exact: true }).selectOption({ label: 'Coppice Agent' })
  for (let added = 0; added < 2; added++) await button(form, 'Add an attempt').click()
  await button(form, 'Create and start').click()
  await showBoard(page)
  await expect(inLane(day, 'Review', title)).toContainText('3 of 3 attempts')
  await openTask(page, title)
  const { id } = await taskOf(day, title)
  for (const each of [id + 1, id + 2, id + 3]) {
    await expect(card(page, `Attempt #${each}`)).toContainText(/CheckPassed.*1 file\+1.*240/)
    await expect(region(page, `Diff of #${each}`)).toContainText(/Theory \d/)
  }
}
