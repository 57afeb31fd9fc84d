import { expect, test } from '../../support/desktop/fixtures.ts'
import { addProject, button, call, card, openTask, region, state, toast } from './steps.ts'

test('cards show checks and conflicts, and the task page runs a check and updates from the base', async ({
  page,
  repository,
}) => {
  repository.commit('Add the prices', { 'src/prices.txt': 'tea 1\n\n\n\ncake 2\n' })
  const project = await addProject(page, repository.path)
  await button(page, 'shop').click()
  await button(page, 'Project settings').click()
  await page.getByLabel('Check command').fill('! grep free src/prices.txt')
  await page.getByLabel('Check command').press('Enter')
  await expect.poll(async () => (await call(page, 'projects.list', {}))[0]!.verify).toContain('grep')

  const dearer = await project.script('Dearer tea', `sed -i 's/tea 1/tea 3/' src/prices.txt`)
  await project.script('Free tea', `sed -i 's/tea 1/tea free/' src/prices.txt`)
  await project.script('Dearer cake', `sed -i 's/cake 2/cake 4/' src/prices.txt`)
  await button(page, 'All tasks').click()
  await expect(card(page, 'Dearer tea')).toContainText(/Check passed.*Conflicts with #2 in prices\.txt/)
  await expect(card(page, 'Free tea')).toContainText('Check failed')
  await expect(card(page, 'Dearer cake')).toContainText('Check passed')
  await expect(card(page, 'Dearer cake')).not.toContainText('Conflicts')

  await openTask(page, 'Dearer tea')
  await button(page, 'Land').click()
  await expect(page.getByRole('dialog', { name: 'Land on main' })).toContainText('Conflicts with #2')
  await button(page, 'Cancel').click()

  await call(page, 'tasks.land', { task: dearer.id })
  await openTask(page, 'Free tea')
  await expect(region(page, 'Check terminal')).toContainText('tea free')
  await expect(button(page, 'Update from main')).toBeVisible()
  await button(page, 'Update from main').click()
  await expect(page.getByRole('alert').filter({ hasText: 'is waiting for you' })).toContainText(
    'src/prices.txt',
  )

  await openTask(page, 'Dearer cake')
  await button(page, 'More actions').click()
  await page.getByRole('menuitem', { name: 'Update from main' }).click()
  await expect(toast(page, 'Merged main into #3')).toBeVisible()
  expect((await call(page, 'tasks.get', { task: 3 })).check).toMatchObject({ stale: true })
  await button(page, 'More actions').click()
  await page.getByRole('menuitem', { name: 'Run the check' }).click()
  await expect
    .poll(async () => (await call(page, 'tasks.get', { task: 3 })).check)
    .toMatchObject({ state: 'passed', stale: false })
  await expect(state(page)).toContainText('Review')
})
