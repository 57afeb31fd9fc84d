import { join } from 'node:path'
import type { Locator } from '@playwright/test'
import { stringify } from 'yaml'
import { claudeTools } from '../../support/claude.ts'
import { accessibilityFaults, OPEN_DIALOG } from '../../support/desktop/accessibility.ts'
import { expect, test } from '../../support/desktop/fixtures.ts'
import { agentTerminal, pageTitle } from '../../support/desktop/screens.ts'
import { installForge } from '../../support/forge.ts'
import { callTool } from '../../support/model/replies.ts'
import { startDestination } from '../../support/moves.ts'
import { highlighted, runCommand, seek } from './palette.ts'
import {
  addProject,
  ask,
  breakTaskForm,
  button,
  call,
  card,
  region,
  state,
  tab,
  toast,
  WAIT,
} from './steps.ts'

const CART = `// Prices are in cents.\n${'\n'.repeat(12)}export const total = (prices: number[]) => prices.length * 2 // each\n`
const WORKFLOW = {
  name: 'ours',
  steps: [
    {
      name: 'Plan',
      gate: true,
      agent: 'shell',
      prompt: 'echo Plan > plan.md; git add -A; git commit -qm Plan',
    },
    { name: 'Build', deps: ['Plan'], agent: 'shell', prompt: 'true' },
  ],
}
const QUESTIONS = [
  ['Red', 'Green'],
  ['Door', 'Roof'],
].map((labels, index) => ({
  question: `${labels.join(' or ')}?`,
  header: 'Choice',
  multiSelect: index > 0,
  options: labels.map((label) => ({ label, description: `Go with ${label}.` })),
}))

test('every screen and dialog passes axe in light and dark, shows the focus and holds still', async ({
  launch,
  sandbox,
  repository,
  model,
}) => {
  test.setTimeout(900_000)
  const box = await startDestination(sandbox, 'box')
  const page = await (await launch()).page()
  const faults: string[] = []
  const dialog = page.locator(OPEN_DIALOG)

  async function inspect(name: string, ready: Locator) {
    await expect(ready.first()).toBeVisible()
    await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0)
    faults.push(...(await accessibilityFaults(page)).map((fault) => `${name}: ${fault}`))
  }
  async function visit(command: string, ready: Locator) {
    await runCommand(page, command)
    await inspect(command, ready)
  }
  async function inspectDialog(name: string, opening: Promise<unknown>, ready = dialog) {
    await opening
    await inspect(name, ready)
    await button(dialog, 'Close dialog').click()
  }

  await inspect('First run', page.getByRole('main').getByRole('button'))
  await inspectDialog('Add project', runCommand(page, 'Add project'))

  repository.commit('Add the cart', {
    'cart.ts': CART,
    '.coppice/workflows/ours.yaml': stringify(WORKFLOW),
  })
  installForge(sandbox, repository)
  model.script('Tidy up', [claudeTools.bash('ls && rm -rf notes.txt', 'Remove the notes')])
  model.script('Paint the shed', [callTool('AskUserQuestion', { questions: QUESTIONS })])
  const project = await addProject(page, repository.path)
  await call(page, 'settings.update', { maxRunning: 10 })
  const priced = await project.script('Price the cart', `sed -i 's/2/"3"/' cart.ts; echo tea > menu.txt`)
  await project.script('Write the docs', 'echo Docs > docs.txt')
  await project.script('Keep working', WAIT)
  await project.script('Ask away', `${ask('Which port?')}; ${WAIT}`)
  await project.script('Break down', 'exit 3')
  await project.script('Plan the launch', '# Goal\n\nSee [the brief](https://example.com) and `cart.ts`.', {
    agent: 'claude',
    start: false,
    priority: 1,
    addTags: ['launch'],
    parent: priced.id,
    addBlockers: [3],
    attachments: [
      { path: join(repository.path, 'cart.ts') },
      { name: 'long.txt', base64: btoa('It scrolls.\n'.repeat(80)) },
    ],
  })
  await call(page, 'tasks.create', { project: project.id, title: 'Tidy up', start: true })
  await project.script('Add a basket', '', { workflow: 'ours' })
  await project.script('Try twice', 'echo "$WORKTREE_TASK_ID" > answer.txt', {
    attempts: [{ agent: 'shell' }, { agent: 'shell' }],
  })
  await call(page, 'tasks.create', { title: 'Compare heat pumps', folder: {} })
  const old = await project.script('Old idea', '', { start: false })
  await call(page, 'tasks.delete', { task: old.id })
  await call(page, 'decisions.add', { task: priced.id, decision: 'Price in cents', rationale: 'No rounding' })

  await test.step('the board', async () => {
    await expect(region(page, 'Needs you').getByRole('article')).toHaveCount(4)
    await expect(region(page, 'Review').getByRole('article')).toHaveCount(3)
    await visit('Statuses view', region(page, 'Pending'))
    await visit('Tree view', page.getByRole('treeitem'))
    await visit('Graph view', page.locator('.react-flow__node'))
    await visit('Wall of live terminals', button(page, 'Type into Keep working'))
    await runCommand(page, 'Lanes view')
    await button(card(page, 'Break down'), 'Break down').press('x')
    await inspect('Lanes, with a selection', page.getByText('1 selected'))
    await page.keyboard.press('Escape')
    await page.getByRole('checkbox', { name: 'Select all in Review' }).check()
    await inspectDialog(
      'Delete',
      button(region(page, 'Selection'), 'Delete').click(),
      dialog.getByText('Not landed'),
    )
    await page.keyboard.press('Escape')
    await inspectDialog('Land several', button(page, 'Land several tasks').click())
    await inspectDialog('New task', runCommand(page, 'New task'))
    await inspectDialog('Import', runCommand(page, 'Import'))
    await inspectDialog('Keys', runCommand(page, 'Keyboard shortcuts'))
    await seek(page, 'pr')
    await inspect('Palette', highlighted(page))
    await page.keyboard.press('Escape')
  })

  await test.step('the inbox', async () => {
    await runCommand(page, 'Inbox')
    const row = (title: string) => page.getByRole('list', { name: 'Tasks that need you' }).getByText(title)
    await row('Tidy up').click()
    await inspect('A request', button(page, 'Allow once').and(page.locator(':enabled')))
    await row('Break down').click()
    await inspect('A failure', button(page, 'Retry'))
    await row('Add a basket').click()
    await inspect('A gate', button(page, 'Approve'))
    await call(page, 'tasks.create', { project: project.id, title: 'Paint the shed', start: true })
    await row('Paint the shed').click()
    await page.getByRole('radio', { name: 'Green' }).check()
    await page.getByRole('checkbox', { name: 'Roof' }).check()
    await inspect('Questions', region(page, 'Request'))
  })

  await test.step('a task', async () => {
    await visit('Plan the launch', page.getByRole('heading', { name: 'Goal' }))
    await inspectDialog(
      'An attachment',
      button(page, 'Preview long.txt').click(),
      dialog.getByText('It scrolls.'),
    )
    await runCommand(page, 'Ask away')
    await agentTerminal(page).getByRole('textbox').press('Control+Shift+F')
    await inspect('A terminal', page.getByLabel('Find in the terminal'))
    await visit('Price the cart', region(page, 'Diff of cart.ts').getByText('export', { exact: true }))
    await button(page, 'Show more lines').first().press('Enter')
    await expect(region(page, 'Diff of cart.ts').getByText('Prices are in cents')).toBeVisible()
    await page.keyboard.press('c')
    await inspect('A comment', page.getByRole('textbox', { name: 'Comment' }))
    await page.keyboard.type('Why three?')
    await button(page, 'Add comment').click()
    // The diff has been seen, and is most of what axe would read again.
    await page.keyboard.press(']')
    for (const name of ['Timeline', 'Decisions', 'Activity', 'Usage'])
      await visit(`${name} tab`, page.getByRole('tabpanel', { name }))
    await inspectDialog('Finish review', button(page, 'Finish review').click())
    await inspectDialog('Land', runCommand(page, 'Land'))
    await inspectDialog('Edit', runCommand(page, 'Edit'))
    await inspectDialog('Pull request', runCommand(page, 'Open a pull request'), dialog.getByRole('switch'))
    await button(page, 'More actions').click()
    await inspect('A menu', page.getByRole('menu'))
    await page.getByRole('menuitem', { name: 'Close' }).click()
    await expect(state(page)).toHaveText('Closed')
    await toast(page, 'Closed #1').hover()
    await inspect('A toast', state(page))
    await visit('Add a basket', region(page, 'Graph of its steps'))
    await visit('Try twice', page.getByRole('region', { name: /^Diff of #/ }).locator('[data-line]'))
    await visit('Compare heat pumps', tab(page, 'Folder'))
    await visit('Folder tab', region(page, 'Notes'))
  })

  await test.step('the other screens', async () => {
    await visit('Workspaces', page.getByRole('listitem', { name: 'Compare heat pumps' }))
    await runCommand(page, 'Search')
    await page.keyboard.type('price')
    await inspect('Search', page.locator('mark'))
    await visit('Archive', page.getByRole('main').getByRole('heading'))
    await visit('Summary', page.getByRole('main').getByText('Break down'))
    await visit('Hosts', button(page, 'Add a host'))
    await inspectDialog('Add a host', button(page, 'Add a host').click())
    await call(page, 'hosts.add', box.record(project.id))
    await inspect('A host', page.getByRole('main').getByText('box', { exact: true }))
    box.freeze()
    await button(page, 'Check').click()
    await inspect('Long work', region(page, 'Checking box'))
    box.restore()
    await expect(region(page, 'Checking box')).toBeHidden()
    await runCommand(page, 'Keep working')
    await inspectDialog('Move', runCommand(page, 'Move to another machine'))
    await visit('shop: settings', pageTitle(page))
    for (const screen of ['shop: memory', 'Storage', 'Settings']) {
      await runCommand(page, screen)
      await expect(page.getByRole('tab').first()).toBeVisible()
      for (const each of await page.getByRole('tab').all()) {
        await each.click()
        await inspect(`${screen}, ${await each.textContent()}`, page.getByRole('tabpanel'))
      }
    }
    await button(page, 'Run the check').click()
    await inspect('Findings', page.getByRole('list', { name: 'Findings' }))
    await runCommand(page, 'Model settings')
    await inspectDialog('Add a provider', button(page, 'Add a provider').click())
    await runCommand(page, 'Agent settings')
    await inspectDialog('Add a custom agent', button(page, 'Add a custom agent').click())
  })

  await test.step('a view that failed', async () => {
    await runCommand(page, 'New task')
    await breakTaskForm(page)
    await inspect('A fault', button(page, 'Back to the board'))
  })

  expect(faults).toEqual([])
})
