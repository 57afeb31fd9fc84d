import { byteLogger } from '../../support/desktop/byte-logger.ts'
import { expect, test } from '../../support/desktop/fixtures.ts'
import { agentTerminal } from '../../support/desktop/screens.ts'
import { isHelperOf, processesOf, signalOwn } from '../../support/own-processes.ts'
import { addProject, button, call, openTask, region, state, tab, WAIT } from './steps.ts'

test('keys reach the program, and copy and paste work', async ({ app, page, sandbox, repository }) => {
  const { script, typed } = byteLogger(sandbox)
  await (await addProject(page, repository.path)).script('Listen', script)
  await openTask(page, 'Listen')
  const terminal = region(page, 'Agent terminal')
  await expect(terminal).toContainText('listening')

  await terminal.click()
  for (const key of [
    'n',
    'Enter',
    'Shift+Enter',
    'Escape',
    'Control+c',
    'Control+v',
    'Control+w',
    'Control+r',
    'Tab',
  ]) {
    await page.keyboard.press(key)
  }
  const keys = 'n\r\x1b\r\x1b\x03\x16\x17\x12\t'
  await expect.poll(typed).toBe(keys)

  await terminal.dblclick({ position: { x: 30, y: 16 } })
  await page.keyboard.press('Control+Shift+C')
  await expect.poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText())).toBe('listening')
  await page.keyboard.press('Control+Shift+V')
  await expect.poll(typed).toBe(`${keys}listening`)

  await app.electron.evaluate(({ clipboard }) => clipboard.writeText('é漢'))
  await terminal.click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'Paste' }).click()
  await expect.poll(typed).toBe(`${keys}listeningé漢`)
})

test('a query is answered once, though a view is watching', async ({ page, sandbox, repository }) => {
  const queries = [
    '[c',
    '[>c',
    '[5n',
    '[6n',
    '[?6n',
    '[4$p',
    '[?2004$p',
    'P$qm\\033\\\\',
    ']11;?\\007',
    ']4;1;?\\007',
    '[18t',
  ]
  const printed = queries.map((query) => `\\033${query}`).join('')
  const { script, typed } = byteLogger(sandbox, `read -rn1 _; printf '${printed}asked'`)
  await (await addProject(page, repository.path)).script('Query', script)
  await openTask(page, 'Query')
  const terminal = region(page, 'Agent terminal')
  await expect(terminal).toContainText('listening')

  await terminal.click()
  await page.keyboard.press('x')
  await expect(terminal).toContainText('asked')
  // An answer from the view would have been sent before this key.
  await page.keyboard.press('#')
  await expect.poll(typed).toMatch(/#$/)

  const answers = typed().slice(0, -1).split('\x1b').slice(1)
  expect(answers).toEqual([
    '[?1;2c',
    '[>0;276;0c',
    '[0n',
    '[2;1R',
    '[?2;1R',
    '[4;2$y',
    '[?2004;2$y',
    'P1$r0m',
    '\\',
  ])
})

test('a terminal catches up with a flood, comes back intact, and keeps its final screen', async ({
  page,
  repository,
}) => {
  const script = `echo ready; ${WAIT}; seq 300000; echo flooded; ${WAIT}; echo goodbye`
  await (await addProject(page, repository.path)).script('Flood', script)
  await openTask(page, 'Flood')
  const terminal = region(page, 'Agent terminal')
  await expect(terminal).toContainText('ready')
  await terminal.click()
  await page.keyboard.press('Enter')
  await expect(terminal).toContainText('299999300000flooded')

  await page.reload()
  await openTask(page, 'Flood')
  await expect(terminal).toContainText('299999300000flooded')
  await terminal.click()
  await page.keyboard.press('Enter')
  await expect(state(page)).toHaveText('Review')

  await tab(page, 'Activity').click()
  await expect(terminal).toBeHidden()
  await tab(page, 'Agent').click()
  await expect(terminal).toContainText('goodbye')
})

test('a full-screen program’s last picture is kept whole, and running again shows the new session', async ({
  page,
  repository,
}) => {
  const script = `if [ -e ran ]; then echo second; ${WAIT}; fi; touch ran; printf '\\033[?1049h\\033[1;999H\\033[5Dcorner'; exit 1`
  const task = await (await addProject(page, repository.path)).script('Draw', script)
  await expect.poll(() => call(page, 'tasks.get', { task: task.id })).toMatchObject({ state: 'failed' })
  await openTask(page, 'Draw')
  const terminal = region(page, 'Agent terminal')
  await expect(terminal.locator('[data-fixed-size]')).toContainText('corner')

  await button(page, 'Retry').click()
  await expect(terminal).toContainText('second')
  await button(page, 'Stop').click()
  await expect(state(page)).toHaveText('Interrupted')
  await expect(button(page, 'Resume')).toBeVisible()
})

test('the shell runs in the worktree at the size of its pane, and outlives its tab', async ({
  page,
  repository,
}) => {
  await (await addProject(page, repository.path)).script('Tidy', 'true')
  await openTask(page, 'Tidy')
  await expect(state(page)).toHaveText('Review')
  const shell = region(page, 'Shell terminal')
  const run = (command: string) => page.keyboard.type(`${command}\n`)

  await tab(page, 'Shell').click()
  await expect(shell).toContainText('$')
  await run('kept=$((6 * 7)); git branch --show-current; echo "rows:$(stty size | cut -d" " -f1):"')
  await expect(shell).toContainText('task/1-tidy')
  await expect(shell).toContainText(`rows:${await shell.locator('.xterm-rows > div').count()}:`)
  await expect(shell.locator('.xterm-screen')).toBeInViewport({ ratio: 0.99 })

  await tab(page, 'Description').click()
  await tab(page, 'Shell').click()
  await expect(shell).toContainText('task/1-tidy')
  await run('echo "kept $kept" | tee by-hand.txt')
  await expect(shell).toContainText('kept 42')
  await button(page, 'Refresh changes').click()
  await expect(region(page, 'Diff of by-hand.txt')).toContainText('kept 42')

  await shell.click()
  await run('echo "kept $((kept + 1))" | tee by-hand.txt')
  await expect(shell).toContainText('kept 43')
  await button(page, 'Refresh changes').click()
  await expect(region(page, 'Diff of by-hand.txt')).toContainText('kept 43')

  await shell.click()
  await run('exit')
  await button(page, 'New shell').click()
  await expect(shell).not.toContainText('kept 42')
  await expect(shell).toContainText('$')
})

test('a terminal with nothing on it says so, until something is printed', async ({
  page,
  repository,
  sandbox,
}) => {
  const project = await addProject(page, repository.path)
  await project.script('Mute', 'true')
  await project.script('Slow', `stty -echo; ${WAIT}; echo Awake; ${WAIT}`)
  await openTask(page, 'Slow')
  await expect(agentTerminal(page).getByText('No output yet')).toBeVisible()
  await agentTerminal(page).click()
  await page.keyboard.press('Enter')
  await expect(agentTerminal(page)).toContainText('Awake')
  await expect(agentTerminal(page)).not.toContainText('No output')
  await openTask(page, 'Mute')
  await expect(agentTerminal(page).getByText('No output', { exact: true })).toBeVisible()

  await project.script('Exact', 'echo wrote __init__.py')
  await openTask(page, 'Exact')
  await tab(page, 'Activity').click()
  await expect(page.getByRole('list', { name: 'Activity' }).getByText('wrote __init__.py')).toBeVisible()

  const helper = (await processesOf(sandbox)).find((each) => isHelperOf(sandbox, each))!
  signalOwn(helper, 'SIGKILL')
  await expect.poll(() => call(page, 'tasks.get', { task: 2 })).toMatchObject({ state: 'interrupted' })
  await openTask(page, 'Slow')
  await expect(agentTerminal(page).getByText('Its screen was not kept')).toBeVisible()
})
