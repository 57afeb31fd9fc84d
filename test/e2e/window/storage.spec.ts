import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { expect, test } from '../../support/desktop/fixtures.ts'
import { holdGit } from './hold-git.ts'
import { addProject, button, call, region, tab, toast } from './steps.ts'

test('storage shows what protects each worktree, and cleans up only after a preview', async ({
  page,
  repository,
  sandbox,
}) => {
  const project = await addProject(page, repository.path)
  const row = (name: string) => page.getByRole('row', { name: basename(name), exact: true })
  const create = (owner: string) =>
    call(page, 'worktrees.create', { path: repository.path, owner, agent: 'claude' })
  await button(page, 'Storage').click()
  await expect(page.getByText('No worktrees')).toBeVisible()

  const [clean, dirty, gone] = [
    await create('first shell'),
    await create('second shell'),
    await create('third shell'),
  ]
  await expect(row(dirty.path)).toContainText('Nothing')
  writeFileSync(join(dirty.path, 'notes.txt'), 'x'.repeat(3_000_000))
  rmSync(gone.path, { recursive: true })
  await project.script('Write the menu', 'echo tea > menu.txt')
  await expect.poll(async () => (await call(page, 'tasks.get', { task: 1 })).state).toBe('review')
  await expect(row(dirty.path), 'events start no new inspection').toContainText('Nothing')
  await button(page, 'Inspect again').click()
  await expect(row(dirty.path)).toContainText(/second shellActive3\.0 MB.*notes\.txt/)
  await expect(row(gone.path)).toContainText('Missing')
  await expect(page.getByRole('status', { name: 'Total' })).toHaveText(/^4 worktrees · 3\.\d MB$/)

  await button(row(dirty.path), 'Finish').click()
  await expect(toast(page, `${basename(dirty.path)} was not finished.`)).toContainText('notes.txt')
  await button(row(clean.path), 'Finish').click()
  await expect(row(clean.path)).toContainText('Finished')
  await button(row(dirty.path), 'Make a task').click()
  await expect(page.getByRole('row', { name: /^#2 / })).toContainText(dirty.branch!)
  await button(row('#1 Write the menu'), 'Archive').click()
  await expect(row('#1 Write the menu')).toBeHidden()

  await tab(page, 'Clean-up').click()
  const prune = region(page, 'Prune')
  await button(prune, 'Preview').click()
  await expect(prune).toContainText(`Removable${basename(clean.path)}`)
  expect(existsSync(clean.path)).toBe(true)
  await button(page, 'Audit').click()
  await expect(region(page, 'Audit')).toContainText(`Broken${basename(gone.path)}`)
  await button(prune, 'Remove 1 worktree').click()
  await expect(prune).toContainText(`Removed${basename(clean.path)}`)
  expect(existsSync(clean.path)).toBe(false)
  await button(page, 'Fix').click()
  await expect(region(page, 'Audit')).toContainText(`Fixed${basename(gone.path)}`)
  await button(page, 'Reap').click()
  await expect(region(page, 'Reap')).toContainText('Nothing was left behind')

  const config = join(sandbox.home, '.claude.json')
  const known = () => Object.keys(JSON.parse(readFileSync(config, 'utf8')).projects)
  writeFileSync(config, JSON.stringify({ projects: { [repository.path]: {}, [clean.path]: {} } }))
  const claude = region(page, 'Claude Code’s config')
  // By keyboard, as toasts may lie over this corner.
  await button(claude, 'Preview').press('Enter')
  await expect(claude).toContainText(`Removable${basename(clean.path)}`)
  expect(known()).toEqual([repository.path, clean.path])
  await button(claude, 'Remove 1 entry').press('Enter')
  await expect(claude).toContainText(`Removed${basename(clean.path)}`)
  expect(known()).toEqual([repository.path])

  await tab(page, 'Log').click()
  const outcomes = page.getByRole('list', { name: 'Outcomes' }).getByRole('listitem')
  await expect(outcomes.filter({ hasText: basename(dirty.path) })).toHaveText([/^Retained.*notes\.txt/])
  const ofClean = outcomes.filter({ hasText: basename(clean.path) })
  await expect(ofClean).toHaveText([/^Removed/, /^Finished/])
  await button(ofClean, 'Make a task').click()
  await expect(toast(page, 'Made task #3')).toBeVisible()
  expect(existsSync(join(clean.path, 'README.md'))).toBe(true)
})

test('a cancelled reap or audit finishes the worktree that it is at, and leaves the rest', async ({
  launch,
  repository,
  sandbox,
}) => {
  const hold = holdGit(sandbox, '*worktree*unlock*')
  const page = await (await launch()).page()
  await addProject(page, repository.path)
  const worktrees = []
  for (const owner of ['first', 'second']) {
    const worktree = await call(page, 'worktrees.create', { path: repository.path, owner })
    // Retained for its file, and so left for a reap once that has gone.
    writeFileSync(join(worktree.path, 'notes.txt'), '')
    expect(await call(page, 'worktrees.finish', { worktree: worktree.id })).toMatchObject({
      outcome: 'retained',
    })
    rmSync(join(worktree.path, 'notes.txt'))
    worktrees.push(worktree)
  }
  await button(page, 'Storage').click()
  await tab(page, 'Clean-up').click()

  hold.begin()
  await button(page, 'Reap').click()
  await hold.reached()
  // It waits for the worktree that the reap holds.
  await button(page, 'Audit').click()
  for (const work of ['Reaping worktrees', 'Auditing worktrees']) {
    await button(region(page, work), 'Cancel').click()
    await expect(button(region(page, work), 'Cancelling…')).toBeDisabled()
  }
  // Calls arrive in order, so the core has heard of both by now.
  await call(page, 'app.status', {})
  hold.release()
  await expect(toast(page, 'Cancelled')).toHaveCount(2)
  await expect(button(page, 'Audit')).toBeEnabled()

  await button(page, 'Reap').click()
  await expect(region(page, 'Reap').getByRole('listitem')).toHaveText([
    new RegExp(`^Finished${basename(worktrees[1]!.path)}`),
  ])
})
