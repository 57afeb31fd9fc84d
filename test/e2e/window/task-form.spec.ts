import { expect, test } from '../../support/desktop/fixtures.ts'
import { writeFiles } from '../../support/files.ts'
import { createRepository } from '../../support/repositories.ts'
import { addProject, button, call, card, chooseAction, openTask, region, state } from './steps.ts'

test('the form keeps its draft, creates a task and edits it', async ({ page, repository }) => {
  const project = await addProject(page, repository.path)
  const epic = await project.script('Rework checkout', '', { start: false })
  const blocker = await project.script('Upgrade the database', '', { start: false })
  const form = page.getByRole('dialog', { name: 'New task', exact: true })

  await page.keyboard.press('n')
  await expect(form.getByLabel('Title')).toBeFocused()
  await expect(button(form, 'Create')).toBeDisabled()
  await form.getByLabel('Title').fill('Add coupons')
  await form.getByLabel('Description').fill('Take **ten** percent off.')
  await page.keyboard.press('Escape')
  await expect(form).toBeHidden()

  await button(page, 'New task').click()
  await expect(form.getByLabel('Title')).toHaveValue('Add coupons')
  await form.getByLabel('Permissions').selectOption('accept-edits')
  await form.getByLabel('Priority').selectOption('P1 Urgent')
  await form.getByLabel('Parent').fill('rework')
  await page.getByRole('option', { name: epic.title }).click()
  await form.getByLabel('Blocked by').fill(`#${blocker.id}`)
  await page.getByRole('option', { name: blocker.title }).click()
  await button(form, 'Create').click()

  await expect(card(region(page, 'Backlog'), 'Add coupons')).toContainText('P1')
  const created = () => call(page, 'tasks.get', { task: 'add-coupons' })
  expect(await created()).toMatchObject({
    projectId: project.id,
    agent: 'claude',
    mode: 'accept-edits',
    parentId: epic.id,
    blockedBy: [blocker.id],
  })

  await openTask(page, 'Add coupons')
  await expect(page.getByRole('strong')).toHaveText('ten')
  await chooseAction(page, 'Edit')
  const edit = page.getByRole('dialog', { name: /^Edit task/ })
  await button(edit, `Remove #${blocker.id}`).click()
  const later = await project.script('Added meanwhile', '', { start: false })
  await call(page, 'tasks.update', { task: 'add-coupons', addBlockers: [later.id] })
  await edit.getByLabel('Agent').selectOption('shell')
  await expect(edit.getByLabel('Permissions')).toBeHidden()
  await edit.getByLabel('Script').fill('true')
  await edit.getByLabel('Title').fill('Add vouchers')
  await page.keyboard.press('Control+Enter')

  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Add vouchers')
  expect(await created()).toMatchObject({
    agent: 'shell',
    body: 'true',
    priority: 1,
    parentId: epic.id,
    blockedBy: [later.id],
  })

  await page.keyboard.press('n')
  await form.getByLabel('Priority').selectOption('P1 Urgent')
  await page.keyboard.press('Escape')
  await button(page, 'New task').click()
  await expect(form.getByLabel('Priority'), 'a draft with no text is not kept').toHaveValue('3')
})

test('keys pressed while an input method composes neither submit nor close the form', async ({ page }) => {
  await button(page, 'New task').click()
  const form = page.getByRole('dialog', { name: 'New task', exact: true })
  await form.getByLabel('Agent').selectOption('shell')
  await form.getByLabel('Title').fill('Say ')

  const devTools = await page.context().newCDPSession(page)
  await devTools.send('Input.imeSetComposition', { text: '까', selectionStart: 1, selectionEnd: 1 })
  await page.keyboard.press('Control+Enter')
  await page.keyboard.press('Escape')
  await devTools.send('Input.insertText', { text: '깎' })
  await expect(form.getByLabel('Title')).toHaveValue('Say 깎')
  await button(form, 'Create').click()

  await expect(form).toBeHidden()
  const { tasks } = await call(page, 'tasks.list', {})
  expect(tasks).toMatchObject([{ title: 'Say 깎', projectName: 'personal', state: 'idle' }])
})

test('a repository with no commit offers a first commit, or running in place', async ({ page, sandbox }) => {
  const empty = createRepository(sandbox, { name: 'empty', files: null })
  empty.write({ 'notes.txt': 'kept\n', '.gitignore': '.env\n', '.env': 'secret\n' })
  const project = await addProject(page, empty.path)

  await button(page, 'New task').click()
  const form = page.getByRole('dialog', { name: 'New task', exact: true })
  await form.getByLabel('Title').fill('Work here')
  await form.getByLabel('Agent').selectOption('shell')
  await form.getByLabel('Script').fill('echo here > made.txt')
  await button(form, 'Create and start').click()
  await expect(form.getByRole('alert')).toContainText('no commits')
  await button(form, 'Run in place').click()

  await openTask(page, 'Work here')
  await expect(state(page)).toHaveText('Review')
  expect(empty.read('made.txt')).toBe('here\n')
  await expect(button(page, 'Close')).toBeVisible()
  await expect(button(page, 'Land')).toBeHidden()

  await project.script('Branch off', 'echo there > other.txt', { start: false })
  await openTask(page, 'Branch off')
  await button(page, 'Start').click()
  await button(page, 'Make a first commit').click()
  await expect(button(page, 'Land')).toBeVisible()
  expect(empty.git('ls-tree', '--name-only', 'main').split('\n')).toEqual([
    '.gitignore',
    'made.txt',
    'notes.txt',
  ])
})

test('a link fills in the form without costing the draft, and a refusal keeps the form', async ({
  app,
  page,
  repository,
}) => {
  await addProject(page, repository.path)
  const form = page.getByRole('dialog', { name: 'New task', exact: true })
  await button(page, 'New task').click()
  await form.getByLabel('Title').fill('x'.repeat(501))

  await app.openAgain('coppice://new?title=From+a+link&project=elsewhere')
  await expect(form.getByLabel('Title')).toHaveValue('From a link')
  await expect(form.getByRole('alert')).toContainText('"elsewhere", which you have not added')
  await button(form, 'Restore my draft').click()

  await button(form, 'Create').click()
  await expect(form.getByRole('alert')).toContainText('at most 500 characters')
  await expect(form.getByLabel('Title')).toHaveValue('x'.repeat(501))
  expect((await call(page, 'tasks.list', {})).tasks).toEqual([])

  await app.openAgain('coppice://new?title=From+another')
  await expect(form.getByLabel('Title')).toHaveValue('From another')
  await button(form, 'Create').click()
  await expect(form).toBeHidden()
  await button(page, 'New task').click()
  await expect(form.getByLabel('Title')).toHaveValue('x'.repeat(501))
})

test('an agent that is not installed says how to get it, and starts nothing', async ({ launch, sandbox }) => {
  writeFiles(sandbox.bin, { claude: null })
  sandbox.exportVariables({ PATH: `${sandbox.bin}:/usr/bin:/bin` })
  const page = await (await launch()).page()
  const form = page.getByRole('dialog', { name: 'New task', exact: true })
  await button(page, 'New task').click()
  await expect(form.getByRole('alert')).toContainText('Claude Code is not installed')

  await form.getByLabel('Title').fill('Try anyway')
  await button(form, 'Create and start').click()
  await expect(form.getByRole('alert')).toHaveCount(2)
  expect((await call(page, 'tasks.list', {})).tasks).toEqual([])
})
