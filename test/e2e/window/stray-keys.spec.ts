import { expect, test } from '../../support/desktop/fixtures.ts'
import { agentTerminal, pageTitle } from '../../support/desktop/screens.ts'
import { installForge } from '../../support/forge.ts'
import { holdGit } from './hold-git.ts'
import { highlighted, runCommand, seek } from './palette.ts'
import { addProject, button, call, card, openTask, region, state, toast, WAIT } from './steps.ts'

test('a word typed in the wrong place, or a key held down, does not work through the cards', async ({
  page,
  repository,
}) => {
  const project = await addProject(page, repository.path)
  for (const title of ['A', 'B', 'C']) await project.script(title, 'true', { start: false })
  const opener = (title: string) => button(card(page, title), title)
  const backlog = region(page, 'Backlog').getByRole('article')

  await test.step('B leads to the board, where the rest of the word finds no card', async () => {
    await opener('B').press('Enter')
    await expect(pageTitle(page)).toHaveText('B')
    await page.keyboard.press('b')
    await expect(backlog).toHaveCount(3)
    await page.keyboard.type('ack')
    await page.keyboard.press('ArrowDown')
    await expect(opener('B')).toBeFocused()
  })

  await test.step('a held C closes one card', async () => {
    await page.keyboard.down('c')
    await expect(toast(page, 'Closed #2')).toBeVisible()
    await expect(opener('C')).toBeFocused()
    await page.keyboard.down('c')
    await page.keyboard.up('c')
  })

  await test.step('Ctrl+Z does not reach past a newer toast', async () => {
    await page.keyboard.press('n')
    await page.getByRole('textbox', { name: 'Title', exact: true }).fill('D')
    await page.keyboard.press('Control+Shift+Enter')
    await expect(toast(page, 'Created #4')).toBeVisible()
    await expect(page.getByRole('textbox', { name: 'Title', exact: true })).toBeHidden()
    await page.keyboard.press('Control+z')
  })

  await test.step('a letter on a chip is a shortcut, and picks no status', async () => {
    await openTask(page, 'A')
    await page.getByLabel('Status', { exact: true }).press('b')
    await expect(pageTitle(page)).toHaveText('All tasks')
  })

  const { tasks } = await call(page, 'tasks.list', {})
  expect(tasks.map(({ title, status }) => `${title} ${status}`).sort()).toEqual([
    'A pending',
    'C pending',
    'D pending',
  ])
  expect(await call(page, 'tasks.get', { task: 2 })).toMatchObject({ status: 'done', archivedAt: null })
})

test('the keyboard stays where it is when a new session begins, and the palette does not lead with Stop', async ({
  page,
  repository,
}) => {
  const project = await addProject(page, repository.path)
  const { id } = await project.script('Count', `echo x >> runs; echo Run $(wc -l < runs); ${WAIT}`)
  async function runAgain(run: number) {
    await call(page, 'tasks.stop', { task: id })
    await call(page, 'tasks.start', { task: id })
    await expect(agentTerminal(page)).toContainText(`Run ${run}`)
  }
  await openTask(page, 'Count')
  await expect(agentTerminal(page)).toContainText('Run 1')
  await expect(button(page, 'Stop')).toBeVisible()
  await seek(page, '')
  await expect(highlighted(page)).toContainText('Edit')
  await page.keyboard.press('Escape')

  await agentTerminal(page).click()
  await runAgain(2)
  await expect(agentTerminal(page).getByRole('textbox')).toBeFocused()
  await button(page, 'More actions').focus()
  await runAgain(3)
  await expect(button(page, 'More actions')).toBeFocused()
})

test('no key acts behind a dialog that is still loading', async ({ launch, sandbox, repository }) => {
  const hold = holdGit(sandbox, '*')
  installForge(sandbox, repository)
  const page = await (await launch()).page()
  await (await addProject(page, repository.path)).script('Tea', 'echo tea > tea')
  await openTask(page, 'Tea')
  await expect(state(page)).toHaveText('Review')

  hold.begin()
  await runCommand(page, 'Open a pull request')
  const dialog = page.getByRole('dialog')
  await expect(dialog.getByRole('status', { name: 'Loading' })).toBeVisible()
  for (const key of ['n', 'e', 'i', 'b', 'Control+k', 'Control+Enter']) await page.keyboard.press(key)
  await expect(dialog.getByRole('status', { name: 'Loading' })).toBeVisible()
  hold.release()
  await expect(dialog.getByLabel('Title')).toHaveValue('Tea')
  await page.keyboard.press('Escape')
  await expect(dialog).toHaveCount(0)
  await expect(pageTitle(page)).toHaveText('Tea')
})
