import { chmodSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { shellQuote } from '../../../src-main/base/text.ts'
import { accessibilityFaults } from '../../support/desktop/accessibility.ts'
import { expect, test } from '../../support/desktop/fixtures.ts'
import { writeFiles } from '../../support/files.ts'
import { addOrigin } from '../../support/forge.ts'
import { addProject, button, call, card, region, toast } from './steps.ts'

test('cards are dragged, moved by key and selected, and each step is undone', async ({
  page,
  repository,
}) => {
  const project = await addProject(page, repository.path)
  await call(page, 'settings.update', { queuePaused: true })
  for (const title of ['A', 'B', 'C', 'D', 'E'])
    await project.script(title, 'true', { start: false, priority: title === 'A' ? 1 : 3 })
  const titles = (lane: string) =>
    region(page, lane)
      .getByRole('article')
      .evaluateAll((cards) => cards.map((one) => one.getAttribute('aria-label')).join(''))
  const expectLane = (lane: string, order: string) => expect.poll(() => titles(lane)).toBe(order)
  const opener = (title: string) => button(card(page, title), title)
  const undo = (title: string) => button(toast(page, title), 'Undo').click()
  async function press(...keys: string[]) {
    for (const key of keys) await page.keyboard.press(key)
  }
  const top = { targetPosition: { x: 60, y: 4 } }

  await test.step('within the backlog', async () => {
    const places = async () =>
      (await call(page, 'tasks.outline', {})).map(({ title, priority }) => `${title}${priority}`).join(' ')
    await card(page, 'E').dragTo(card(page, 'C'), top)
    await expectLane('Backlog', 'ABECD')
    await undo('Moved #5 in the backlog')
    await expectLane('Backlog', 'ABCDE')

    await card(page, 'B').click({ modifiers: ['Control'] })
    await card(page, 'D').click({ modifiers: ['Control'] })
    await card(page, 'D').dragTo(card(page, 'A'), top)
    await expect(toast(page, 'Moved 2 tasks in the backlog')).toContainText('P1 Urgent')
    await expectLane('Backlog', 'BDACE')
    await undo('Moved 2 tasks in the backlog')
    await expect.poll(places).toBe('A1 B3 C3 D3 E3')
    await expectLane('Backlog', 'ABCDE')

    await opener('C').focus()
    await press('Alt+ArrowDown', 'Alt+ArrowDown')
    await expectLane('Backlog', 'ABDEC')
    await expect(opener('C')).toBeFocused()
    await press('Alt+ArrowUp', 'Alt+ArrowUp')
    await expectLane('Backlog', 'ABCDE')
    await opener('A').focus()
    await press('Alt+ArrowDown')
    await expectLane('Backlog', 'BACDE')
    await undo('Moved #1 in the backlog')
    await expect.poll(places).toBe('A1 B3 C3 D3 E3')
    await expectLane('Backlog', 'ABCDE')
  })

  await test.step('dragging', async () => {
    await card(page, 'A').dragTo(region(page, 'Queued'))
    await expectLane('Queued', 'A')
    await card(page, 'B').click({ modifiers: ['Control'] })
    await card(page, 'D').click({ modifiers: ['Shift'] })
    await expect(region(page, 'Selection')).toContainText('3 selected')
    await card(page, 'C').dragTo(region(page, 'Queued'))
    await expectLane('Queued', 'ABCD')

    await card(page, 'D').dragTo(card(page, 'A'), top)
    await expect(toast(page, 'Moved #4 in the queue')).toContainText('P1 Urgent')
    await expectLane('Queued', 'DABC')
    await undo('Moved #4 in the queue')
    await expectLane('Queued', 'ABCD')
    expect(await call(page, 'tasks.get', { task: 4 })).toMatchObject({ priority: 3 })

    await card(page, 'B').dragTo(region(page, 'Done'))
    await expectLane('Done', 'B')
    await undo('Closed #2')
    await expectLane('Queued', 'ABCD')
    await card(page, 'C').dragTo(region(page, 'Backlog'))
    await expect(toast(page, 'Took #3 off the queue')).toBeVisible()
    await press('Control+z')
    await expectLane('Queued', 'ABCD')
  })

  await test.step('keys', async () => {
    await opener('E').focus()
    await press('ArrowRight', 'ArrowDown')
    await expect(opener('B')).toBeFocused()
    await press('Alt+ArrowDown', 'Alt+ArrowDown')
    await expectLane('Queued', 'ACDB')
    expect((await call(page, 'queue.list', {})).map(({ title }) => title).join('')).toBe('ACDB')
    await expect(opener('B')).toBeFocused()

    await press('Shift+ArrowUp', 'c')
    await expectLane('Queued', 'AC')
    await expect(opener('C')).toBeFocused()
    await undo('Closed 2 tasks')
    await expectLane('Queued', 'ACDB')

    await opener('E').focus()
    await press('q')
    await expectLane('Queued', 'ACDBE')
    await expect(opener('E')).toBeFocused()
    await press('Control+a', 'x')
    await expect(region(page, 'Selection')).toContainText('4 selected')
    await press('s')
    await expectLane('Queued', 'E')
    await undo('Stopped 4 tasks')
    await expectLane('Queued', 'ACDBE')
  })

  await test.step('a lane that is cut is selected whole', async () => {
    await Promise.all(
      Array.from({ length: 52 }, (_, index) => project.script(`Chore ${index}`, '', { start: false })),
    )
    await expect(button(page, 'Show more (2)')).toBeVisible()
    await page.getByRole('checkbox', { name: 'Select all in Backlog' }).check()
    await expect(region(page, 'Selection')).toContainText('52 selected')
    await button(region(page, 'Selection'), 'Archive').click()
    await expect(toast(page, 'Archived 52 tasks')).toBeVisible()
    await expectLane('Backlog', '')
  })
})

test('work on many names each failure, flags what has not landed, can be cancelled, and ends in the day’s summary', async ({
  page,
  sandbox,
  repository,
}) => {
  const project = await addProject(page, repository.path)
  const selection = region(page, 'Selection')
  const selectAll = (lane: string) => page.getByRole('checkbox', { name: `Select all in ${lane}` }).check()
  const [reached, released] = [join(sandbox.root, 'reached'), join(sandbox.root, 'released')]
  const hold = `touch ${shellQuote(reached)}; until [ -e ${shellQuote(released)} ]; do sleep 0.05; done`

  await test.step('two that cannot start do not hold back the rest', async () => {
    await call(page, 'settings.update', {
      customAgents: [{ id: 'gone', command: 'no-such-program', args: [] }],
    })
    await project.script('Lost', 'true', { start: false, agent: 'gone' })
    await project.script('Tea', 'echo tea > tea', { start: false })
    await project.script('Astray', 'true', { start: false, agent: 'gone' })
    await project.script('Cake', 'echo cake > cake', { start: false })
    await project.script('Idle', 'true', { start: false })
    await expect(card(page, 'Idle')).toBeVisible()
    await selectAll('Backlog')
    await button(selection, 'Queue').click()
    await expect(toast(page, 'Could not queue 2 tasks')).toContainText(/#1 Lost: .+#3 Astray: .+/s)
    await toast(page, 'Could not queue 2 tasks').getByLabel('Dismiss').click()
    await expect(selection).toContainText('2 selected')
    await button(selection, 'Clear the selection').click()
    await expect(region(page, 'Review').getByRole('article')).toHaveCount(3)
  })

  await test.step('deleting', async () => {
    await selectAll('Review')
    await button(selection, 'Delete').click()
    const dialog = page.getByRole('dialog', { name: 'Delete 3 tasks' })
    await expect(dialog.getByRole('listitem').filter({ hasText: 'Not landed' })).toHaveCount(2)
    await button(dialog, 'Delete only the other 1').click()
    await expect(toast(page, 'Moved #5 to the trash')).toBeVisible()
    await expect(region(page, 'Review').getByRole('article')).toHaveCount(2)
  })

  await test.step('a landing is cancelled in its check, and then both land', async () => {
    async function landAll() {
      await selectAll('Review')
      await button(selection, 'Land').click()
      await button(page, 'Land 2 tasks').click()
    }
    await call(page, 'projects.update', { project: project.id, verify: hold })
    await landAll()
    await expect.poll(() => existsSync(reached)).toBe(true)
    await expect(region(page, 'Landing 2 tasks').getByRole('progressbar')).toBeVisible()
    expect(await accessibilityFaults(page)).toEqual([])
    await button(region(page, 'Landing 2 tasks'), 'Cancel').click()
    await expect(toast(page, 'Cancelled, with 2 tasks to go.')).toBeVisible()
    expect(repository.git('ls-files')).not.toMatch(/tea|cake/)

    await call(page, 'projects.update', { project: project.id, verify: null })
    await expect(region(page, 'Review').getByRole('article')).toHaveCount(2)
    await landAll()
    await expect(toast(page, 'Landed 2 tasks')).toBeVisible()
    expect(repository.git('ls-files')).toMatch(/cake\ntea/)
  })

  await test.step('the summary', async () => {
    await call(page, 'decisions.add', { task: 2, decision: 'Serve it hot' })
    await button(page, 'Summary').click()
    await expect(region(page, 'Landed').getByRole('listitem')).toHaveCount(2)
    await expect(region(page, 'Decided')).toContainText('Serve it hot')
    await call(page, 'tasks.ask', { task: 1, question: 'Which pot?' })
    await expect(region(page, 'Waiting for you')).toContainText('Which pot?')
    await page.getByLabel('Day', { exact: true }).fill('2020-02-29')
    await expect(region(page, 'Landed')).toContainText('Nothing landed')
    await button(page, 'Today').click()
    await expect(region(page, 'Landed')).toContainText('Tea')
  })

  await test.step('a push that hangs is cancelled', async () => {
    const { origin } = addOrigin(sandbox, repository)
    repository.commit('Mine', { mine: '1\n' })
    const pushing = join(sandbox.root, 'pushing')
    writeFiles(repository.path, {
      '.git/hooks/pre-push': `#!/bin/sh\ntouch ${shellQuote(pushing)}; ${hold}\n`,
    })
    chmodSync(join(repository.path, '.git/hooks/pre-push'), 0o755)
    await button(page, 'shop').click()
    await button(page, 'Push').click()
    await expect.poll(() => existsSync(pushing)).toBe(true)
    await button(region(page, 'Pushing shop'), 'Cancel').click()
    await expect(toast(page, 'Cancelled')).toBeVisible()
    writeFiles(sandbox.root, { released: '' })
    expect(origin.git('rev-parse', 'main')).toBe(repository.git('rev-parse', 'main^'))
    await button(page, 'Push').click()
    await expect(toast(page, 'Pushed 1 commit')).toBeVisible()
  })
})
