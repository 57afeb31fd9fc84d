import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { codexRig } from '../../support/agents/codex.ts'
import { claudeTools } from '../../support/claude.ts'
import { expect, test } from '../../support/desktop/fixtures.ts'
import { agentTerminal, pageTitle } from '../../support/desktop/screens.ts'
import { callTool, httpError, say } from '../../support/model/replies.ts'
import { addProject, ask, button, call, card, openTask, region, state, tab, WAIT } from './steps.ts'

const rows = (page: Page) => page.getByRole('list', { name: 'Tasks that need you' }).getByRole('button')
const items = (page: Page, list: string) => page.getByRole('list', { name: list }).getByRole('listitem')

test('an edit is allowed, a command denied and a finished turn answered, all by keyboard', async ({
  page,
  repository,
  model,
}) => {
  model.script('Take notes', [
    claudeTools.write('notes.txt', 'first\n-- <b>second</b>\n'),
    claudeTools.write('notes.txt', 'first\nthi\u200Brd\n'),
    claudeTools.bash('ls a\u202Eb && rm -rf notes.txt', 'Tidy\u202E up'),
    say('## Result\n\nThe notes **stay**.\n\n- See [the brief](https://example.com)'),
  ])
  model.script('Anything to add?', [httpError(429, 'The model is on strike.')])
  model.script('Ask it nicely', [say('Nothing to add.')])
  const project = await addProject(page, repository.path)
  const task = await call(page, 'tasks.create', { project: project.id, title: 'Take notes', start: true })
  const request = region(page, 'Request')
  await page.keyboard.press('i')

  // Keys that were already being pressed when the request came do not answer it.
  const pressing = await page.evaluate(() =>
    window.setInterval(() => window.dispatchEvent(new KeyboardEvent('keydown', { key: 'a' })), 10),
  )
  await expect(request.getByRole('heading')).toHaveText('Approve Write: notes.txt')
  await expect(items(page, 'Proposed change')).toHaveText(['notes.txt', '+first', '+-- <b>second</b>'])
  await page.evaluate((timer) => clearInterval(timer), pressing)
  await expect(button(request, 'Allow once')).toBeEnabled()
  await page.keyboard.press('a')

  await expect(items(page, 'Proposed change')).toHaveText([
    'notes.txt',
    'first',
    '−-- <b>second</b>',
    '+thi⟨U+200B⟩rd',
  ])
  await expect(button(request, 'Allow for the session')).toBeEnabled()
  await page.keyboard.press('a')

  await expect(request.getByLabel('Command', { exact: true })).toHaveText('ls a⟨U+202E⟩b && rm -rf notes.txt')
  await expect(request).toContainText('Tidy⟨U+202E⟩ up')
  await expect(items(page, 'Parts of the command')).toHaveText([
    'Not flaggedls a⟨U+202E⟩b',
    'Destructiverm -rf notes.txt',
  ])
  await expect(button(request, 'Deny…')).toBeEnabled()
  await page.keyboard.press('d')
  await page.keyboard.type('Notes are sacred')
  await page.keyboard.press('Enter')

  await expect(region(page, 'Last message').getByRole('strong')).toHaveText('stay')
  expect(model.requests.at(-1)?.toolResults.at(-1)).toContain('Notes are sacred')
  const { workspace } = await call(page, 'tasks.get', { task: task.id })
  expect(readFileSync(join(workspace!.path, 'notes.txt'), 'utf8')).toBe('first\nthi\u200Brd\n')

  await page.keyboard.press('r')
  await page.keyboard.type('Anything to add?')
  await page.keyboard.press('Enter')

  await expect(page.getByRole('alert')).toContainText('The model is on strike.')
  await expect(rows(page)).toContainText(['Rate limited'])
  await expect(button(page, 'Retry')).toBeVisible()
  await page.getByPlaceholder('Retry with feedback').fill('Ask it nicely')
  await page.keyboard.press('Enter')
  await expect(region(page, 'Last message')).toHaveText('Nothing to add.')
  await expect(pageTitle(page)).toHaveText('Inbox')

  await test.step('the message is Markdown in the journal, and running text in the timeline', async () => {
    await openTask(page, 'Take notes')
    await tab(page, 'Activity').click()
    const entry = items(page, 'Activity').filter({
      has: page.getByRole('heading', { name: 'Result', exact: true }),
    })
    await expect(entry.getByRole('listitem')).toHaveText('See the brief')
    await tab(page, 'Timeline').click()
    await expect(page.getByRole('listitem', { name: 'Turn 1' })).toContainText(
      'Result: The notes stay. • See the brief',
    )
  })
})

test('questions are answered in the inbox, and a request answered in the terminal disappears', async ({
  page,
  repository,
  model,
}) => {
  const question = (text: string, multiSelect: boolean, ...labels: string[]) => ({
    question: text,
    header: 'Choice',
    multiSelect,
    options: labels.map((label) => ({ label, description: `Go with ${label}.` })),
  })
  model.script('Paint the shed', [
    callTool('AskUserQuestion', {
      questions: [
        question('Which colour?', false, 'Red', 'Green'),
        question('Which parts?', true, 'Door', 'Roof'),
      ],
    }),
    claudeTools.write('shed.txt', 'painted\n'),
    say('It is painted.'),
  ])
  const project = await addProject(page, repository.path)
  const task = await call(page, 'tasks.create', { project: project.id, title: 'Paint the shed', start: true })
  const request = region(page, 'Request')
  await page.keyboard.press('i')

  await request.getByRole('radio', { name: 'Green' }).check()
  await expect(button(request, 'Decline…')).toBeEnabled()
  await expect(button(request, 'Send answer')).toBeDisabled()
  await request.getByRole('checkbox', { name: 'Door' }).check()
  await request.getByLabel('Keep as a decision').check()
  await request.getByRole('group', { name: 'Which parts?' }).getByLabel('Your own answer').fill('gutter')
  await button(page, 'All tasks').click()
  await page.keyboard.press('i')
  await expect(button(request, 'Send answer'), 'the answers are a draft').toBeEnabled()
  await request.getByLabel('Your own answer').last().press('Enter')

  await expect(request).toContainText('Approve Write: shed.txt')
  expect(model.requests.at(-1)?.toolResults.at(-1)).toMatch(
    /Which colour\?.*Green.*Which parts\?.*Door, gutter/s,
  )

  await page.keyboard.press('o')
  await expect(agentTerminal(page)).toContainText('Do you want to create shed.txt?')
  await expect(button(request, 'Allow once')).toBeEnabled()
  await page.keyboard.press('Enter')
  await expect(state(page)).toHaveText('Review')
  await expect(request).toBeHidden()
  const { workspace } = await call(page, 'tasks.get', { task: task.id })
  expect(existsSync(join(workspace!.path, 'shed.txt'))).toBe(true)

  await tab(page, 'Decisions').click()
  await expect(items(page, 'Its own decisions')).toHaveText([/Door, gutter/, /Green/])
  await tab(page, 'Activity').click()
  await button(page, 'Sessions').click()
  await expect(items(page, 'Sessions, newest first')).toHaveText([/^Claude Code.*not ended/])

  await button(page, 'Back to the inbox').click()
  await expect(rows(page)).toHaveText([/It is painted\./])
  await expect(request).toBeHidden()

  await button(page, 'shop').click()
  await button(page, 'Memory').click()
  await tab(page, 'Sessions').click()
  await expect(items(page, 'Sessions, newest first')).toContainText([`#${task.id} ${task.title}`])
})

test('Codex’s patch is allowed from the inbox, which keeps its hook waiting', async ({
  launch,
  sandbox,
  repository,
  model,
}) => {
  codexRig.install(sandbox, model, { trust: [repository.path] })
  model.script('Plant a tree', [codexRig.write('tree.txt', 'oak\n'), say('It is planted.')])
  const page = await (await launch()).page()
  const project = await addProject(page, repository.path)
  const { id } = await project.script('Plant a tree', '', { agent: 'codex', model: codexRig.model })
  await page.keyboard.press('i')

  await expect(items(page, 'Proposed change')).toHaveText(['Add File: tree.txt', '+oak'])
  await button(region(page, 'Request'), 'Allow once').click()
  await expect(region(page, 'Last message')).toHaveText('It is planted.')
  const { workspace } = await call(page, 'tasks.get', { task: id })
  expect(readFileSync(join(workspace!.path, 'tree.txt'), 'utf8')).toBe('oak\n')
})

test('one key leads to the next task that waits, except in a terminal', async ({ page, repository }) => {
  const project = await addProject(page, repository.path)
  const scripts = {
    Curious: `${ask('Which letter?')}; read -r letter; echo "took $letter"; ${WAIT}`,
    Broken: 'test -e tried || { touch tried; exit 3; }',
    Finished: 'true',
  }
  for (const [index, [title, script]] of Object.entries(scripts).entries()) {
    await project.script(title, script)
    await expect(button(page, `Inbox ${index + 1}`)).toBeVisible()
  }

  for (const title of ['Curious', 'Broken', 'Finished', 'Curious']) {
    await page.keyboard.press('j')
    await expect(pageTitle(page)).toHaveText('Inbox')
    await expect(card(page, title)).toBeVisible()
  }
  await expect(rows(page)).toHaveText([/Curious/, /Broken/, /Finished/])
  await page.keyboard.press('k')
  await expect(card(page, 'Finished')).toBeVisible()

  await rows(page).first().click()
  await button(region(page, 'Request'), 'Open the terminal').click()
  await expect(agentTerminal(page).getByRole('textbox')).toBeFocused()
  await page.keyboard.type('j\n')
  await expect(agentTerminal(page)).toContainText('took j')

  await openTask(page, 'Curious')
  await page.keyboard.press('j')
  await button(card(page, 'Broken'), 'Retry').click()
  await expect(rows(page)).toHaveText([/Curious/, /Finished/, /Broken.*Review/])
})
