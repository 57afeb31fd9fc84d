import { expect, test } from '../../support/desktop/fixtures.ts'
import { runCommand } from './palette.ts'
import { addProject, button, call, card, region, state, toast } from './steps.ts'

test('a best-of-3 is made in the form, compared, landed and undone', async ({ page, repository }) => {
  const project = await addProject(page, repository.path)
  await call(page, 'projects.update', { project: project.id, verify: '! grep -q "by 3" answer.txt' })
  await button(page, 'New task').first().click()
  const form = page.getByRole('dialog', { name: 'New task' })
  await form.getByLabel('Title').fill('Answer')
  await form.getByLabel('Agent').selectOption('shell')
  await form.getByLabel('Script').fill('echo "by $WORKTREE_TASK_ID" > answer.txt; echo alike > same.txt')
  for (let added = 0; added < 3; added++) await button(form, 'Add an attempt').click()
  await button(form, 'Remove attempt 3').click()
  await expect(form).toContainText('Best of 3')
  await button(form, 'Create and start').click()

  await button(page, 'All tasks').click()
  await expect(card(region(page, 'Review'), 'Answer')).toContainText('2 ready, 1 failed')
  await expect(card(page, 'Answer')).toContainText('3 of 3 attempts')
  await page.getByRole('button', { name: /^Inbox/ }).click()
  await button(page, 'Compare the attempts').click()

  const attempt = (id: number) => card(page, `Attempt #${id}`)
  await expect(attempt(2)).toContainText(/CheckPassed.*2 files\+2.*Time\d+ s/)
  await expect(attempt(3)).toContainText('CheckFailed')
  for (const id of [2, 3, 4]) await expect(region(page, `Diff of #${id}`)).toContainText(`by ${id}`)
  await page.getByRole('button', { name: /same\.txt.*same as #2/ }).click()
  await expect(region(page, 'Diff of #4')).toContainText('alike')

  await button(attempt(3), 'Open').click()
  await button(page, 'Back to the attempts of #1').click()
  await button(attempt(2), 'Open').click()
  await button(page, 'Attempt at #1').click()
  await button(page, 'All tasks').click()
  // Four tasks have this title.
  await runCommand(page, 'Answer')
  await button(attempt(4), 'Land').click()
  await button(page.getByRole('dialog', { name: 'Land on main' }), 'Land').click()
  await expect(state(page)).toHaveText('Landed')
  await expect(attempt(2)).toContainText('Archived')
  expect(repository.git('show', 'main:answer.txt')).toBe('by 4')
  await expect(region(page, 'Diff of #2')).toContainText('by 2')

  await button(attempt(4), 'Undo the landing').click()
  await expect(
    toast(page, `Moved main back to ${repository.git('rev-list', '--max-parents=0', 'main').slice(0, 7)}`),
  ).toBeVisible()
  await expect(button(attempt(2), 'Land')).toBeVisible()
  await button(page, 'Add an attempt').click()
  await button(page, 'Add and start').click()
  await expect(region(page, 'Diff of #5')).toContainText('by 5')
})
