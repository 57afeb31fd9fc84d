import { expect, test } from '../../support/desktop/fixtures.ts'
import { createRepository } from '../../support/repositories.ts'
import { addProject, ask, button, call, card, openTask, region, state, tab, WAIT } from './steps.ts'

test('each task is in the lane of its state, and a paused queue starts nothing', async ({
  page,
  sandbox,
  repository,
}) => {
  const project = await addProject(page, repository.path)
  await project.script('Planned', 'true', { start: false })
  await project.script('Busy', WAIT)
  await project.script('Curious', `${ask('Which port?')}; ${WAIT}`)
  await project.script('Broken', 'exit 3')
  await project.script('Finished', 'seq 3 > numbers.txt; : > README.md')
  const closed = await project.script('Closed', 'true', { start: false })
  await call(page, 'tasks.close', { task: closed.id })

  const planned = card(region(page, 'Backlog'), 'Planned')
  await expect(planned, 'the only project needs no naming').not.toContainText('shop')
  await call(page, 'projects.add', { path: createRepository(sandbox, { name: 'blog' }).path })
  await expect(planned).toContainText('#1 · shop')
  await expect(card(region(page, 'Working'), 'Busy')).toContainText('Shell script')
  await expect(card(region(page, 'Needs you'), 'Curious')).toContainText('Which port?')
  await expect(card(region(page, 'Needs you'), 'Broken')).toContainText('Failed')
  await expect(card(region(page, 'Review'), 'Finished')).toContainText('+3−1')
  await expect(card(region(page, 'Done'), 'Closed')).toBeVisible()
  await expect(page.getByText('1/8 running')).toBeVisible()
  await expect(page.getByText('1/8 waiting')).toBeVisible()

  await page.setViewportSize({ width: 1280, height: 800 })
  for (const lane of ['Backlog', 'Done']) await expect(region(page, lane)).toBeInViewport({ ratio: 0.99 })

  await button(page, 'Pause queue').click()
  await expect(button(page, 'Resume queue')).toBeVisible()
  await button(card(page, 'Planned'), 'Start').click()
  await expect(card(region(page, 'Queued'), 'Planned')).toContainText(/paused/i)
  await button(page, 'Resume queue').click()
  await expect(card(region(page, 'Review'), 'Planned')).toBeVisible()

  await button(page, 'Inbox 4').click()
  const rows = page.getByRole('list', { name: 'Tasks that need you' }).getByRole('button')
  await expect(rows).toHaveCount(4)
  await rows.filter({ hasText: 'Curious' }).click()
  await button(page, 'Open task').click()
  await button(page, 'Answer').click()
  await page.keyboard.press('Enter')
  await expect(state(page)).toHaveText('Review')
})

test('a long lane is cut until more is asked for', async ({ page, repository }) => {
  const project = await addProject(page, repository.path)
  await Promise.all(
    Array.from({ length: 53 }, (_, index) => project.script(`Chore ${index}`, '', { start: false })),
  )

  const backlog = region(page, 'Backlog')
  await expect(button(backlog, 'Show more (3)')).toBeVisible()
  await expect(backlog.getByRole('article')).toHaveCount(50)
  await button(backlog, 'Show more (3)').click()
  await expect(backlog.getByRole('article')).toHaveCount(53)
})

test('HTML in what people and agents write stays text, and no image is loaded', async ({
  page,
  repository,
}) => {
  const html = '<img src=x onerror=alert(1)><b>bold</b>'
  const project = await addProject(page, repository.path)
  const body = `${html}\n\n![chart](chart.png) [run](javascript:alert(1))`
  await call(page, 'tasks.create', { project: project.id, title: html, body })
  await project.script('Curious', `${ask(html)}; ${WAIT}`)
  const markup = page.getByRole('main').locator('img, b, a')

  await expect(card(page, html)).toContainText(html)
  await expect(card(page, 'Curious')).toContainText(html)
  await expect(markup).toHaveCount(0)

  await openTask(page, html)
  await expect(page.getByRole('tabpanel')).toContainText(html)
  await expect(page.getByRole('tabpanel')).toContainText('chart run')
  await expect(markup).toHaveCount(0)

  await tab(page, 'Activity').click()
  await expect(page.getByRole('tabpanel')).toContainText(`Created "${html}"`)
  await expect(markup).toHaveCount(0)
})

test('a task whose blocker was dropped asks what to do', async ({ page, repository }) => {
  const project = await addProject(page, repository.path)
  const blocker = await project.script('Groundwork', 'true', { start: false })
  await project.script('Building', 'echo up > wall.txt', { addBlockers: [blocker.id] })

  await call(page, 'tasks.update', { task: blocker.id, status: 'blocked' })
  await openTask(page, 'Groundwork')
  await button(page, 'Unblock').click()
  await expect.poll(() => call(page, 'tasks.get', { task: blocker.id })).toMatchObject({ status: 'pending' })
  await button(page, 'More actions').click()
  await page.getByRole('menuitem', { name: 'Drop' }).click()
  await expect(state(page)).toHaveText('Dropped')

  await openTask(page, 'Building')
  await expect(button(page, 'Start from its branch')).toBeVisible()
  await expect(button(page, 'Drop this task')).toBeVisible()
  await button(page, 'Start anyway').click()
  await expect(button(page, 'Land')).toBeVisible()
})
