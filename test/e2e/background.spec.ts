import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { coreStatus } from '../support/core-status.ts'
import { expect, test } from '../support/desktop/fixtures.ts'
import { launchApp } from '../support/desktop/launch.ts'
import { startPanel } from '../support/desktop/panel.ts'
import { answerQuitDialog } from '../support/desktop/system-dialog.ts'
import { agentTerminal, cardIn, pageTitle, showBoard } from '../support/desktop/screens.ts'
import { addProject, ask, button, call, openTask, WAIT } from './window/steps.ts'

test('with no tray, notifications lead back; many are grouped, and quiet mode holds them', async ({
  app,
  page,
  repository,
  notifications,
}) => {
  const { script } = await addProject(page, repository.path)
  const titles = () => notifications.received().map(({ title }) => title)
  const windowTitle = () =>
    app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.getTitle())
  let waiting = 0
  async function block(title: string) {
    const { id } = await script(title, `${ask('Go on?')}; ${WAIT}`)
    await expect.poll(windowTitle).toBe(`(${++waiting}) Coppice`)
    return id
  }

  await app.closeWindow()
  await expect.poll(notifications.all).toMatchObject([{ title: 'Coppice is still running' }])
  await notifications.click()
  await expect.poll(app.windowState).toMatchObject({ visible: true })
  await app.closeWindow()

  const first = await block('A')
  for (const title of ['B', 'C', 'D & E']) await block(title)
  await expect
    .poll(() => titles().sort((a = '', b = '') => a.localeCompare(b)))
    .toEqual(['4 tasks need you', 'A', 'B', 'C'])
  expect(notifications.received()).toContainEqual({
    title: '4 tasks need you',
    body: 'Answer: D &amp; E\nAnswer: C\nAnswer: B\nand 1 more',
  })
  await expect.poll(notifications.countOnScreen).toBe(1)

  await call(page, 'tasks.close', { task: first })
  waiting--
  await expect.poll(() => titles().at(-1)).toBe('3 tasks need you')
  await expect.poll(notifications.countOnScreen).toBe(1)
  await notifications.click()
  await expect(pageTitle(page)).toHaveText('Inbox')

  await button(page, 'Start quiet mode').click()
  await expect(button(page, 'End quiet mode')).toBeVisible()
  const before = titles().length
  const answered = await block('Answered meanwhile')
  await block('Still waiting')
  await call(page, 'tasks.close', { task: answered })
  await expect.poll(windowTitle).toBe('(4) Coppice')
  expect(await notifications.countOnScreen()).toBe(0)
  await button(page, 'End quiet mode').click()
  await expect.poll(() => titles().slice(before)).toEqual(['Still waiting'])
})

test('the computer is kept awake for work, and Quit says what goes on', async ({ sandbox, repository }) => {
  const panel = await startPanel(sandbox)
  const app = await launchApp(sandbox)
  const page = await app.page()
  const { script } = await addProject(page, repository.path)
  // Electron numbers its blockers from 0.
  const isKeptAwake = () =>
    app.electron.evaluate(({ powerSaveBlocker }) => [0, 1, 2, 3].some((id) => powerSaveBlocker.isStarted(id)))

  const first = await script('First', WAIT)
  await expect.poll(isKeptAwake).toBe(true)
  await call(page, 'tasks.close', { task: first.id })
  await call(page, 'tasks.archive', { task: first.id })
  await expect.poll(isKeptAwake).toBe(false)
  await call(page, 'settings.update', { maxRunning: 1 })
  const { id } = await script('Second', WAIT)
  await script('Queued', WAIT)
  await expect.poll(isKeptAwake).toBe(true)
  await button(page, 'Settings').click()
  await page.getByRole('switch', { name: 'Keep the computer awake' }).click()
  await expect.poll(isKeptAwake).toBe(false)

  const said = await app.electron.evaluateHandle(({ dialog }) => {
    const details: unknown[] = []
    const show = dialog.showMessageBox.bind(dialog) as (...args: unknown[]) => never
    dialog.showMessageBox = (...args: object[]) => (details.push(args.at(-1)), show(...args))
    return details
  })
  await panel.choose('Quit')
  await answerQuitDialog(sandbox, 'Escape')
  expect(await said.jsonValue()).toMatchObject([
    { detail: expect.stringContaining('1 agent will keep running.\n1 queued task will not start') },
  ])
  const { agentSession } = await call(page, 'tasks.get', { task: id })
  await panel.choose('Quit')
  await answerQuitDialog(sandbox, 'Return')
  await app.ended()
  expect(existsSync(`/proc/${agentSession?.pid}`)).toBe(true)
})

test('"Stop agents and quit" ends them, and the next start finds their work and the queue', async ({
  sandbox,
  repository,
  launch,
}) => {
  const panel = await startPanel(sandbox)
  const app = await launch()
  const page = await app.page()
  const { script } = await addProject(page, repository.path)
  const ran = join(sandbox.home, 'ran')
  await call(page, 'settings.update', { maxRunning: 1 })
  const { id } = await script('Running', `echo Halfway > notes.txt; echo Noted; ${WAIT}`)
  await script('Next', 'touch ~/ran')
  await openTask(page, 'Running')
  await expect(agentTerminal(page)).toContainText('Noted')
  const { agentSession, workspace } = await call(page, 'tasks.get', { task: id })
  const isRunning = () => existsSync(`/proc/${agentSession!.pid}`)
  expect(isRunning()).toBe(true)

  await panel.choose('Quit')
  // The focus starts on Quit, and this button is the one before it.
  await answerQuitDialog(sandbox, 'shift+Tab', 'space')
  await app.ended()
  expect(isRunning()).toBe(false)
  expect(existsSync(ran), 'the freed slot starts nothing').toBe(false)

  const reopened = await (await launch()).page()
  await showBoard(reopened)
  await expect(cardIn(reopened, 'Needs you', 'Running')).toContainText('Interrupted')
  await expect(cardIn(reopened, 'Review', 'Next')).toBeVisible()
  expect(existsSync(ran)).toBe(true)
  expect(readFileSync(join(workspace!.path, 'notes.txt'), 'utf8')).toBe('Halfway\n')
})

test('start at login writes an entry only when asked, and the desktop can run it', async ({ sandbox }) => {
  const folder = join(sandbox.home, '.config', 'autostart')
  const app = await launchApp(sandbox)
  const page = await app.page()
  const toggle = page.getByRole('switch', { name: 'Start at login' })
  await button(page, 'Settings').click()
  await expect(toggle).not.toBeChecked()
  expect(existsSync(folder)).toBe(false)

  await toggle.click()
  await expect(toggle).toBeChecked()
  const entry = join(folder, readdirSync(folder)[0]!)
  const written = readFileSync(entry, 'utf8')
  await toggle.click()
  await expect(toggle).not.toBeChecked()
  expect(readdirSync(folder)).toEqual([])

  writeFileSync(entry, `${written}X-GNOME-Autostart-enabled=false\n`)
  expect(await call(page, 'login.get', {})).toBe(false)
  await toggle.click()
  await expect(toggle).toBeChecked()
  await app.quit()

  // A login session knows nothing of this home, so the entry must name it.
  sandbox.start('gio', ['launch', entry], { env: { COPPICE_HOME: join(sandbox.root, 'elsewhere') } })
  await expect.poll(() => coreStatus(sandbox)).toMatchObject({ hasWindow: true })
})
