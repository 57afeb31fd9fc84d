import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { describeProcess } from '../../src-main/hosts/local-processes.ts'
import { coreStatus } from '../support/core-status.ts'
import { appCommand } from '../support/desktop/app-command.ts'
import { expect, test } from '../support/desktop/fixtures.ts'
import { launchApp } from '../support/desktop/launch.ts'
import { agentTerminal, pageTitle } from '../support/desktop/screens.ts'
import { startDesktopSession } from '../support/desktop/session.ts'
import { answerDialog } from '../support/desktop/system-dialog.ts'
import { writeFiles } from '../support/files.ts'
import { processesOf } from '../support/own-processes.ts'
import { descriptorsOf } from '../support/process-facts.ts'
import { waitFor } from '../support/processes.ts'
import { createRepository } from '../support/repositories.ts'
import { createSandbox } from '../support/sandbox.ts'

test('`--hidden` opens no window until the app is started again', async ({ launch }) => {
  const app = await launch('--hidden')
  await app.openAgain('--hidden')
  expect(await app.windowState()).toBeNull()

  await app.openAgain()
  await expect(pageTitle(await app.page())).toHaveText('Welcome to Coppice')
})

test('a CLI command with no core starts the app, and `coppice quit` ends it', async ({ launch, sandbox }) => {
  await (await launch('--hidden')).quit()

  const listed = await sandbox.cli(['list', '--json'])
  expect(listed).toMatchObject({ status: 0, stderr: expect.stringMatching(/start/i) })
  expect(await coreStatus(sandbox)).toMatchObject({ hasWindow: true })

  expect((await sandbox.cli(['quit'])).status).toBe(0)
  expect(await coreStatus(sandbox)).toBeNull()
})

test('two homes run side by side, and each keeps its window’s data to itself', async ({
  app,
  page,
  sandbox,
  display,
}) => {
  const other = createSandbox()
  sandbox.defer(() => other.dispose())
  await startDesktopSession(other, display)
  other.env.HOME = sandbox.home
  const second = await launchApp(other)

  await other.json(['add', 'Only in the second home'])
  await expect((await second.page()).getByRole('article')).toHaveCount(1)
  await expect(pageTitle(page)).toHaveText('Welcome to Coppice')
  expect(app.hasEnded()).toBe(false)

  const config = join(sandbox.home, '.config')
  expect(existsSync(config) ? readdirSync(config).filter((name) => /coppice/i.test(name)) : []).toEqual([])
})

test('the window’s place and theme are kept, and a bad preference costs only itself', async ({
  launch,
  sandbox,
}) => {
  writeFiles(sandbox.coppiceHome, {
    'window/preferences.json': '\uFEFF{\r\n"terminalFontSize": 15, "terminalPercent": "wide"}\r\n',
  })
  const bounds = { x: 40, y: 60, width: 1000, height: 700 }
  const first = await launch()
  await (await first.page()).evaluate(() => window.coppice.call('preferences.update', { theme: 'dark' }))
  const before = await first.electron.browserWindow(await first.page())
  await before.evaluate((window, bounds) => window.setBounds(bounds), bounds)
  await expect.poll(() => before.evaluate((window) => window.getBounds())).toEqual(bounds)
  await first.quit()

  const second = await launch()
  const page = await second.page()
  await expect(pageTitle(page)).toBeVisible()
  expect(await (await second.electron.browserWindow(page)).evaluate((window) => window.getBounds())).toEqual(
    bounds,
  )
  expect(await page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches)).toBe(true)
  expect(await page.evaluate(() => window.coppice.call('preferences.get', {}))).toEqual({
    ok: true,
    value: {
      theme: 'dark',
      terminalFontSize: 15,
      terminalFontFamily: '',
      terminalPercent: 55,
      boardProject: null,
      boardView: 'lanes',
      diffStyle: 'unified',
    },
  })
})

test('a terminal shows again after the page is reloaded, and a crashed page comes back', async ({
  app,
  page,
  sandbox,
}) => {
  await sandbox.json(['add', 'Echo', '--agent', 'shell', '--body', 'echo ready; cat', '--start'])
  await sandbox.cli(['open', '1'])
  await expect(agentTerminal(page)).toContainText('ready')

  await page.reload()
  await sandbox.cli(['open', '1'])
  await agentTerminal(page).click()
  await page.keyboard.type('ping\n')
  // Once from the terminal's echo and once from cat.
  await expect(agentTerminal(page).locator('.xterm-rows')).toHaveText(/^\s*ready\s*ping\s*ping\s*$/)

  const title = await app.electron.evaluate(async ({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]!
    const reloaded = new Promise<void>((resolve) => webContents.once('did-finish-load', () => resolve()))
    process.kill(webContents.getOSProcessId(), 'SIGKILL')
    await reloaded
    return webContents.executeJavaScript(
      "coppice.call('tasks.get', { task: 1 }).then(({ value }) => value.title)",
    )
  })
  expect(title).toBe('Echo')
})

test('a page that keeps crashing closes its window, and a notification leads back', async ({
  app,
  page,
  notifications,
}) => {
  await expect(pageTitle(page)).toBeVisible()
  await app.electron.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]!
    const crash = () => {
      // It is 0 between two processes, which would name our whole group.
      const pid = webContents.getOSProcessId()
      if (pid > 0) process.kill(pid, 'SIGKILL')
    }
    webContents.on('did-navigate', crash)
    crash()
  })
  await expect.poll(notifications.all).toMatchObject([{ title: 'Coppice is still running' }])
  await notifications.click()
  await expect.poll(app.windowState).toMatchObject({ visible: true })
})

test('a page that cannot be loaded says so, and can be tried again', async ({ app, page, sandbox }) => {
  for (const missing of ['app://coppice/gone.html', `file://${sandbox.root}/gone.html`]) {
    await expect(pageTitle(page)).toHaveText('Welcome to Coppice')
    await app.electron.evaluate(({ BrowserWindow }, url) => {
      BrowserWindow.getAllWindows()[0]!
        .loadURL(url)
        .catch(() => {})
    }, missing)
    await expect(pageTitle(page)).toBeHidden()
    await (await answerDialog(sandbox, 'Coppice could not load', ['Return'])).closed()
  }
  await expect(pageTitle(page)).toHaveText('Welcome to Coppice')
})

test('the command runner holds none of the app’s sockets, and ends with it', async ({
  app,
  page,
  sandbox,
}) => {
  await sandbox.json(['project', 'add', createRepository(sandbox).path])
  await expect(pageTitle(page)).toBeVisible()
  const { pid } = (await coreStatus(sandbox))!
  const runner = await waitFor('the runner', async () =>
    (await processesOf(sandbox, [pid])).find(({ command }) => command.endsWith('command-runner.js')),
  )
  const sockets = descriptorsOf(pid).filter((path) => path.startsWith('socket:'))
  expect(descriptorsOf(runner.pid).filter((path) => sockets.includes(path))).toEqual([])
  await app.kill('SIGKILL')
  await expect.poll(() => describeProcess(runner.pid)).toBeNull()
})

test('no menu shortcut takes a key that a terminal needs', async ({ app }) => {
  await app.page()
  const shortcuts = await app.electron.evaluate(({ Menu }) =>
    Menu.getApplicationMenu()!.items.flatMap(({ submenu }) =>
      submenu!.items.flatMap((item) => item.accelerator ?? []),
    ),
  )
  expect(shortcuts).toContain('Ctrl+Shift+Q')
  expect(shortcuts.filter((keys) => !/^Ctrl\+Shift\+|\+(0|=|Plus|-)$/.test(keys))).toEqual([])
})

test('a core that cannot start is reported with its cause', async ({ sandbox }) => {
  await (await sandbox.serve()).kill()
  const database = new Database(join(sandbox.coppiceHome, 'coppice.db'))
  database.pragma('user_version = 9999')
  database.close()

  const hidden = await sandbox.start(...appCommand({ args: ['--hidden'] })).finished
  expect(hidden).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^coppice: .*newer/m),
  })

  const env = { COPPICE_HOME: join(sandbox.home, '.profile', 'below a file') }
  const badHome = await sandbox.start(...appCommand({ args: ['--hidden'] }), { env }).finished
  expect(badHome).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Set COPPICE_HOME to a folder'),
  })
})
