import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { dropFiles } from '../../support/desktop/drop-files.ts'
import { expect, test } from '../../support/desktop/fixtures.ts'
import { writeFiles } from '../../support/files.ts'
import { addProject, breakTaskForm, button, call, card, openTask, tab } from './steps.ts'

/** Runs in the page. */
const storedDrafts = () =>
  new Promise<unknown[]>((resolve) => {
    const opening = indexedDB.open('drafts')
    opening.onsuccess = () => {
      const reading = opening.result.transaction('fields').objectStore('fields').getAll()
      reading.onsuccess = () => resolve(reading.result)
    }
  })

test('drafts survive Escape, a quit and a kill, until they are saved', async ({
  launch,
  sandbox,
  repository,
}) => {
  let app = await launch()
  let page = await app.page()
  const form = () => page.getByRole('dialog', { name: 'New task', exact: true })
  const editor = () => page.getByRole('textbox', { name: 'Script' })
  await (await addProject(page, repository.path)).script('Chore', 'true', { start: false })
  writeFiles(sandbox.root, { 'brief.txt': 'The brief' })

  await button(page, 'New task').click()
  await form().getByLabel('Title').fill('Add coupons')
  await dropFiles(form().getByLabel('Description'), [join(sandbox.root, 'brief.txt')])
  await expect(button(form(), 'Remove brief.txt')).toBeVisible()
  await page.keyboard.press('Escape')
  await openTask(page, 'Chore')
  await button(page, 'Edit the script').click()
  await page.keyboard.press('Escape')
  await button(page, 'Edit the script').click()
  await editor().fill('make tidy')
  await page.keyboard.press('Escape')
  await expect(editor()).not.toBeFocused()
  await tab(page, 'Activity').click()
  await page.getByRole('textbox', { name: 'Note' }).fill('Half a thought')
  await app.quit()
  rmSync(join(sandbox.root, 'brief.txt'))

  app = await launch('coppice://new?title=From+a+link')
  page = await app.page()
  await button(form(), 'Restore my draft').click()
  await expect(form().getByLabel('Title')).toHaveValue('Add coupons')
  await button(form(), 'Create').click()
  await expect(card(page, 'Add coupons')).toBeVisible()
  expect(await call(page, 'attachments.preview', { task: 2, attachment: 1 })).toMatchObject({
    text: 'The brief',
  })
  expect((await call(page, 'tasks.get', { task: 2 })).attachments).toMatchObject([{ name: 'brief.txt' }])
  await openTask(page, 'Chore')
  await expect(editor()).toHaveValue('make tidy')
  await app.kill('SIGKILL')

  page = await (await launch()).page()
  await openTask(page, 'Chore')
  await tab(page, 'Activity').click()
  await expect(page.getByRole('textbox', { name: 'Note' })).toHaveValue('Half a thought')
  await button(page, 'New task').click()
  await expect(form().getByLabel('Title')).toHaveValue('')
})

test('a draft goes with its task, and never passes to one that is given its number', async ({
  launch,
  sandbox,
  repository,
}) => {
  let app = await launch()
  let page = await app.page()
  async function noteOf(title: string) {
    await openTask(page, title)
    await tab(page, 'Activity').click()
    return page.getByRole('textbox', { name: 'Note' })
  }
  const stored = () => page.evaluate(storedDrafts)
  const project = await addProject(page, repository.path)
  await project.script('Kept', 'true', { start: false })
  await sandbox.json(['backup', 'create'])
  for (const title of ['Replaced', 'Lost']) await project.script(title, 'true', { start: false })
  for (const title of ['Kept', 'Replaced', 'Lost']) await (await noteOf(title)).fill(`About ${title}`)
  // Each has its text and its stamp.
  await expect.poll(stored).toHaveLength(6)
  await app.quit()

  await sandbox.json(['backup', 'restore'])
  const core = await sandbox.serve()
  expect(await sandbox.json(['add', 'Newcomer', '-p', 'shop'])).toMatchObject({ id: 2 })
  await core.kill()

  app = await launch()
  page = await app.page()
  await expect(await noteOf('Kept')).toHaveValue('About Kept')
  await expect.poll(stored).toEqual(['About Kept', expect.any(String)])
  await expect(await noteOf('Newcomer')).toHaveValue('')
})

test('a fault in the page shows a way back, and is in the diagnostics', async ({ app, page, repository }) => {
  await (await addProject(page, repository.path)).script('Chore', 'true', { start: false })
  await button(page, 'New task').click()
  await breakTaskForm(page)
  await expect(page.getByRole('alert')).toContainText('A planted fault')
  await button(page, 'Copy diagnostics').click()
  await expect(button(page, 'Copied')).toBeVisible()
  expect(await app.electron.evaluate(({ clipboard }) => clipboard.readText())).toMatch(
    /^Coppice .* on Electron [^]*## window\.log\n.*A planted fault\n +at /,
  )
  await button(page, 'Back to the board').click()
  await button(page, 'Discard it').click()
  await expect(card(page, 'Chore')).toBeVisible()

  // And once, for a bug before anything is drawn.
  await page.addInitScript(() => {
    if (!sessionStorage.getItem('failed')) Reflect.set(document.fonts, 'load', null)
    sessionStorage.setItem('failed', 'yes')
  })
  await page.reload()
  const reload = page.getByRole('link', { name: 'Reload the window' })
  await expect(reload.locator('..')).toHaveCSS('opacity', '1')
  await reload.click()
  await expect(card(page, 'Chore')).toBeVisible()
})
