import { stringify } from 'yaml'
import { claudeTools } from '../../support/claude.ts'
import { expect, test } from '../../support/desktop/fixtures.ts'
import { callTool, say } from '../../support/model/replies.ts'
import { addProject, button, call, card, region, state } from './steps.ts'

const GOAL = 'Add a basket'
const STEPS = [
  { name: 'Plan', gate: true, prompt: 'Cue plan: {{goal}}' },
  { name: 'Build', deps: ['Plan'], verify: 'grep -q pence basket.txt', prompt: 'Cue build' },
  {
    name: 'Docs',
    deps: ['Plan'],
    agent: 'shell',
    prompt: 'echo Basket > docs.md; git add -A; git commit -qm Docs',
  },
  {
    name: 'Notes',
    deps: ['Build', 'Docs'],
    agent: 'shell',
    prompt: 'echo New > news.md; git add -A; git commit -qm News',
  },
]

const savePlan = (content: string) => callTool('mcp__coppice__artifact-set', { name: 'plan', content })

test('a workflow goes from the form, through its gate and a retry, to a landing', async ({
  page,
  repository,
  model,
}) => {
  repository.commit('Add workflows', {
    '.claude/settings.json': '{ "permissions": { "allow": ["Bash"] } }',
    '.coppice/workflows/ours.yaml': stringify({
      name: 'ours',
      description: 'Plan, then build.',
      steps: STEPS,
    }),
    '.coppice/workflows/broken.yaml': 'name: broken\nsteps:\n  - name: A\n    deps: [B]\n    prompt: x\n',
    '.coppice/workflows/pushy.yaml': 'name: pushy\ninstructions: Do it, then git push.\n',
  })
  model.script('Cue plan', [
    savePlan('## Basket\n\nAdd up in **pounds**.'),
    say('One file changes.'),
    savePlan('## Basket\n\nAdd up in **pence**.'),
    say('Now in pence.'),
  ])
  model.script('Cue build', [
    callTool('mcp__coppice__artifact-get', { name: 'plan' }),
    claudeTools.bash('echo pence > basket.txt', 'Write the basket'),
    say('Built.'),
    claudeTools.bash('git add -A && git commit -qm Basket', 'Commit'),
    say('Committed.'),
  ])
  await addProject(page, repository.path)
  await call(page, 'settings.update', { maxCheckRounds: 0 })
  const graph = region(page, 'Graph of its steps')
  const plan = region(page, 'Artifact plan')

  await test.step('choose it in the form', async () => {
    await button(page, 'New task').click()
    const form = page.getByRole('dialog', { name: 'New task', exact: true })
    await form.getByLabel('Title').fill(GOAL)
    await form.getByLabel('Workflow').selectOption('broken')
    await expect(form.getByRole('alert')).toContainText('broken.yaml:4:12: There is no step "B".')
    await expect(button(form, 'Create and start')).toBeDisabled()
    await form.getByLabel('Workflow').selectOption('pushy')
    await expect(form.getByRole('alert')).toContainText('no “origin” remote')
    await expect(button(form, 'Start without a remote')).toBeEnabled()
    await form.getByLabel('Workflow').selectOption('ours')
    await expect(form.getByRole('list', { name: 'Steps' }).getByRole('listitem')).toHaveText([
      /Plan.*Gate/,
      /Build.*grep -q pence.*Docs/,
      /Notes/,
    ])
    await button(form, 'Create and start').click()
    await expect(card(region(page, 'Needs you'), GOAL)).toContainText('0 of 4 steps')
    await expect(page.getByRole('article')).toHaveCount(1)
  })

  await test.step('send the plan back from the inbox, correct it and approve it', async () => {
    await page.keyboard.press('i')
    await expect(region(page, 'Result')).toHaveText('One file changes.')
    await expect(plan).toContainText('Add up in pounds.')
    await page.getByLabel('Reply to the agent').fill('Use pence.')
    await button(page, 'Send back').click()
    await expect(region(page, 'Result')).toHaveText('Now in pence.')
    await expect(plan).toContainText('Add up in pence.')
    await button(plan, 'Edit').click()
    await plan.getByRole('textbox').fill('Add up in whole pence.')
    await expect(button(page, 'Approve')).toBeDisabled()
    await call(page, 'artifacts.set', { task: 1, name: 'plan', content: 'Add up in pennies.' })
    await expect(plan).toContainText('It has changed since you began')
    await button(plan, 'Save').click()
    await expect(page.getByText('Replaced the newer text')).toBeVisible()
    await expect(plan.getByRole('paragraph')).toHaveText('Add up in whole pence.')
    await button(page, 'Approve').click()
    await expect
      .poll(() => model.requests.flatMap(({ toolResults }) => toolResults).join())
      .toContain('whole pence')
  })

  await test.step('retry the step that is not finished, alone', async () => {
    await page.keyboard.press('b')
    await button(card(page, GOAL), GOAL).click()
    await expect(button(graph, 'Docs')).toContainText('Finished')
    await expect(button(graph, 'Build')).toContainText('Not finished')
    await expect(region(page, 'Step Build').getByRole('alert')).toContainText('has not committed basket.txt')
    await button(page, 'Retry this step').click()
    await expect(state(page)).toHaveText('Review')
    await expect(button(graph, 'Notes')).toHaveAttribute('aria-pressed', 'true')
    await expect(region(page, 'Changes')).toContainText('basket.txt')
  })

  await test.step('visit a step, come back and land', async () => {
    await button(graph, 'Plan').click()
    await button(region(page, 'Step Plan'), 'Open #2').click()
    await expect(plan).toContainText('whole pence')
    await button(page, 'Step of #1').click()
    await expect(button(graph, 'Plan')).toHaveAttribute('aria-pressed', 'true')
    await button(page, 'Land').click()
    await button(page.getByRole('dialog', { name: 'Land on main' }), 'Land').click()
    await expect(state(page)).toHaveText('Landed')
    expect(['basket.txt', 'docs.md', 'news.md'].map(repository.read)).toEqual([
      'pence\n',
      'Basket\n',
      'New\n',
    ])
    expect(repository.git('log', '--format=%s', '--', 'docs.md').trim()).toBe('Docs')
  })
})

test('a script whose verify fails can be run again from the run’s page', async ({ page, repository }) => {
  const prompt = 'echo run >> runs; git add -A; git commit -qm Run'
  const steps = [{ name: 'Twice', agent: 'shell', prompt, verify: 'test "$(wc -l < runs)" -ge 2' }]
  repository.commit('Add a workflow', { '.coppice/workflows/ours.yaml': stringify({ name: 'ours', steps }) })
  await (await addProject(page, repository.path)).script(GOAL, '', { workflow: 'ours' })
  await button(card(page, GOAL), GOAL).click()
  await button(page, 'Retry this step').click()
  await expect(state(page)).toHaveText('Review')
})
