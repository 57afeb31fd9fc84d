import { KEYS } from '../../../src-main/contract/keys.ts'
import { expect, test } from '../../support/desktop/fixtures.ts'
import { agentTerminal, pageTitle } from '../../support/desktop/screens.ts'
import { highlighted, palette, runCommand, seek } from './palette.ts'
import { addProject, button, call, state, tab, toast } from './steps.ts'

test('tasks, actions, places and settings are reached by keyboard, and a terminal keeps its keys', async ({
  app,
  page,
  repository,
}) => {
  const problems: string[] = []
  page.on('pageerror', (error) => problems.push(error.message))
  const project = await addProject(page, repository.path)
  const echoKeys = 'stty -icanon -echo; echo Listening; cat -v'
  await project.script('Fix the rounding in totals', echoKeys, { start: false })
  await project.script('Crème brûlée <b>menu</b> 🍮', 'echo tea > menu.txt')
  const old = await project.script('Fix the rounding in totals', '', { start: false })
  await call(page, 'tasks.close', { task: old.id })
  const gone = await project.script('Zebra crossing', '', { start: false })
  await call(page, 'tasks.delete', { task: gone.id })
  const options = palette(page).getByRole('option')
  const dialog = (name: string) => page.getByRole('dialog', { name, exact: true })

  await test.step('find tasks by loose letters or by number', async () => {
    await page.keyboard.press('Control+k')
    await page.keyboard.type('totals rnd')
    await expect(options).toHaveText([/#1Backlog · shop/, /#3Closed · shop/])
    await page.keyboard.press('ArrowDown')
    await expect(highlighted(page)).toContainText('#3')
    await palette(page).getByRole('combobox').fill('creme')
    await expect(highlighted(page)).toContainText('Crème brûlée <b>menu</b> 🍮')
    await palette(page).getByRole('combobox').fill('zebra')
    await expect(palette(page)).toContainText('No task or action matches')
    await page.keyboard.press('Control+k')
    await expect(palette(page)).toBeHidden()
    await runCommand(page, '#1', 'Fix the rounding')
    await expect(state(page)).toHaveText('Backlog')
  })

  await test.step('start the task on screen, and type in its terminal', async () => {
    await seek(page, '')
    await expect(highlighted(page)).toHaveText('Start')
    await page.keyboard.press('Enter')
    await expect(agentTerminal(page)).toContainText('Listening')
    await page.keyboard.press('t')
    for (const key of ['Control+k', '?', 'e']) await page.keyboard.press(key)
    await seek(page, 'nothing for the program')
    await page.keyboard.press('Escape')
    await expect(agentTerminal(page).getByRole('textbox')).toBeFocused()
    await page.keyboard.type('!')
    await expect(agentTerminal(page)).toContainText('^K?e!')
    await page.keyboard.press('Control+Shift+E')
    await expect(page.getByRole('tabpanel', { name: 'Agent' })).toBeFocused()
  })

  await test.step('land another, and return to the first', async () => {
    await runCommand(page, 'brulee', 'Crème')
    await expect(state(page)).toHaveText('Review')
    await runCommand(page, 'timeline', 'Timeline tab')
    await expect(tab(page, 'Timeline')).toHaveAttribute('aria-selected', 'true')
    await runCommand(page, 'edit', 'Edit')
    await expect(page.getByLabel('Title')).toBeFocused()
    await page.keyboard.press('Escape')
    await page.keyboard.press('l')
    await expect(dialog('Land on main').getByRole('button', { name: 'Land' })).toBeEnabled()
    await page.keyboard.press('Control+Enter')
    await expect(state(page)).toHaveText('Landed')
    await runCommand(page, 'archive', 'Archive')
    await expect(toast(page, 'Archived #2')).toBeVisible()
    await seek(page, '')
    await expect(palette(page).getByRole('group', { name: 'Recent tasks' }).getByRole('option')).toHaveText([
      /#1Working/,
    ])
    await page.keyboard.press('Escape')
    await page.keyboard.press('Alt+ArrowLeft')
    await expect(pageTitle(page)).toHaveText('All tasks')
  })

  await test.step('reach projects and settings', async () => {
    await button(page, 'Skip the sidebar').press('Enter')
    await page.keyboard.press('Tab')
    await expect(button(page, 'Import and export')).toBeFocused()
    await runCommand(page, 'shop')
    await expect(pageTitle(page)).toHaveText('shop')
    await button(page, 'Fix the rounding in totals').first().press('x')
    await seek(page, '')
    await expect(palette(page).getByRole('group', { name: 'Selected tasks' })).toContainText('Stop')
    await page.keyboard.press('Escape')
    await runCommand(page, 'pause', 'Pause queue')
    await expect(page.getByText('Paused: nothing new starts')).toBeVisible()
    for (let round = 0; round < 2; round++) {
      await runCommand(page, 'api keys', 'Model settings')
      await expect(tab(page, 'Models')).toHaveAttribute('aria-selected', 'true')
      await tab(page, 'General').click()
    }
    await runCommand(page, 'dark', 'Dark theme')
    await expect(page.getByLabel('Theme')).toHaveValue('dark')
  })

  await test.step('read every key, from the keyboard and from the menu', async () => {
    const sheet = dialog('Keyboard shortcuts')
    await page.keyboard.press('Shift+?')
    await expect(sheet.getByRole('term')).toHaveCount(Object.keys(KEYS).length)
    await expect(sheet).toContainText('Find a task or an actionCtrl KCtrl Shift K')
    await page.keyboard.press('Escape')
    await expect(sheet).toBeHidden()
    await app.electron.evaluate(({ Menu }) => {
      const items = Menu.getApplicationMenu()!.items.flatMap(({ submenu }) => submenu!.items)
      items.find(({ label }) => label === 'Keyboard Shortcuts')!.click()
    })
    await expect(sheet).toBeVisible()
  })
  expect(problems).toEqual([])
})

test('the focus does not stay on, or return to, a place in the sidebar that was left', async ({
  page,
  repository,
}) => {
  await addProject(page, repository.path)
  const focusInSidebar = page.getByRole('navigation').locator(':focus')
  await button(page, 'Summary').click()
  await runCommand(page, 'Inbox')
  await expect(pageTitle(page)).toHaveText('Inbox')
  await expect(focusInSidebar).toHaveCount(0)

  for (const [key, name] of [
    ['n', 'New task'],
    ['Control+k', 'Palette'],
  ] as const) {
    const dialog = page.getByRole('dialog', { name, exact: true })
    await page.keyboard.press(key)
    await expect(dialog.locator(':focus')).toHaveCount(1)
    await page.keyboard.press('Escape')
    await expect(dialog).toBeHidden()
    await expect(focusInSidebar).toHaveCount(0)
  }
})
