import { execFileSync } from 'node:child_process'
import { existsSync, globSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { join } from 'node:path'
import { dropFiles } from '../../support/desktop/drop-files.ts'
import { expect, test } from '../../support/desktop/fixtures.ts'
import { writeFiles } from '../../support/files.ts'
import { addProject, button, call, region, tab, toast } from './steps.ts'

const CHORES = Array.from({ length: 300 }, (_, index) => `  - [ ] Chore ${index + 1}\n`).join('')
const ISSUES = [
  { id: 'I_1', number: 1, url: 'https://github.com/acme/shop/issues/1', title: 'Slow search', state: 'OPEN' },
]

test('tasks are previewed and imported once, fill a long tree, and are exported', async ({
  app,
  page,
  sandbox,
  repository,
}) => {
  writeFiles(sandbox.root, {
    'plan.md': `- [ ] Spring clean\n${CHORES}- [ ]\n`,
    'photo.png': new Uint8Array([137, 80, 0, 1]),
  })
  writeFiles(sandbox.bin, {
    gh: { script: `[ -e ~/slow ] && exec sleep 600; echo '${JSON.stringify(ISSUES)}'` },
  })
  const project = await addProject(page, repository.path)
  const dialog = page.getByRole('dialog', { name: 'Import tasks' })
  const choose = async (item: string) => {
    await button(page, 'Import and export').click()
    await page.getByRole('menuitem', { name: item }).click()
  }

  await button(page, 'Import tasks').click()
  await dropFiles(dialog, [join(sandbox.root, 'photo.png')])
  await expect(dialog.getByRole('alert')).toContainText('photo.png')
  await dropFiles(dialog, [join(sandbox.root, 'plan.md')])
  await expect(region(page, 'Preview')).toContainText('Markdown checklist · into shop')
  await expect(dialog.getByRole('list', { name: 'Skipped or changed' }).getByRole('listitem')).toHaveCount(1)
  expect(await call(page, 'tasks.outline', { project: project.id })).toEqual([])
  await button(dialog, 'Import 301 tasks').click()
  await expect(toast(page, 'Imported 301 tasks')).toBeVisible()

  await tab(page, 'Tree').click()
  await page.getByRole('tree').press('End')
  await expect(page.getByRole('treeitem', { name: 'Chore 300', selected: true })).toBeInViewport()
  expect(await page.getByRole('treeitem').count()).toBeLessThan(100)

  await choose('Import…')
  await dialog.locator('input[type=file]').setInputFiles(join(sandbox.root, 'plan.md'))
  await expect(dialog).toContainText('Left alone: 301 tasks')
  await expect(button(dialog, 'Import')).toBeDisabled()
  await button(dialog, 'GitHub issues').click()
  await dialog.getByLabel('Repository').fill('acme/shop')
  await button(dialog, 'Preview').click()
  await expect(button(dialog, 'Import 1 task')).toBeEnabled()
  writeFiles(sandbox.home, { slow: '' })
  await button(dialog, 'Import 1 task').click()
  await button(region(page, 'Importing tasks'), 'Cancel').click()
  await expect(button(dialog, 'Import 1 task')).toBeEnabled()
  expect(await call(page, 'tasks.outline', { project: project.id })).toHaveLength(301)
  rmSync(join(sandbox.home, 'slow'))
  await button(dialog, 'Import 1 task').click()
  await expect(page.getByText('302 tasks', { exact: true })).toBeVisible()

  // The system's own dialog is out of Playwright's reach.
  const filePath = join(sandbox.root, 'export.json')
  await app.electron.evaluate(({ dialog: native }, path) => {
    native.showSaveDialog = () => Promise.resolve({ canceled: false, filePath: path })
  }, filePath)
  // A FIFO in an attachment's place holds the export until it is closed.
  await call(page, 'tasks.update', { task: 1, attachments: [{ name: 'brief.txt', base64: btoa('Brief') }] })
  const kept = join(sandbox.coppiceHome, globSync('**/brief.txt', { cwd: sandbox.coppiceHome })[0]!)
  rmSync(kept)
  execFileSync('mkfifo', [kept])
  await choose('Export…')
  const fifo = await open(kept, 'w')
  await button(region(page, 'Exporting tasks'), 'Cancel').click()
  await fifo.close()
  await expect(region(page, 'Exporting tasks')).toBeHidden()
  await expect(toast(page, 'Cancelled')).toBeVisible()
  expect(existsSync(filePath)).toBe(false)
  rmSync(kept)
  writeFileSync(kept, 'Brief')

  await choose('Export…')
  await expect(toast(page, `Exported to ${filePath}`)).toBeVisible()
  expect(readFileSync(filePath, 'utf8')).toContain('Slow search')
  expect(await call(page, 'import.run', { source: { path: filePath }, dryRun: true })).toMatchObject({
    format: 'coppice',
    alreadyThere: 302,
  })
})
