import { expect, test } from '../../support/desktop/fixtures.ts'
import { claudeTools } from '../../support/claude.ts'
import { say } from '../../support/model/replies.ts'
import { addProject, button, call, card, region, WAIT } from './steps.ts'

test('the wall follows each running task, resizes none, and leads into them', async ({
  page,
  repository,
  model,
}) => {
  const project = await addProject(page, repository.path)
  await button(page, 'All tasks').click()
  await page.keyboard.press('w')
  await expect(page.getByText('Nothing is running')).toBeVisible()

  model.script('Tidy up', [claudeTools.bash('touch made', 'Tidy'), say('Done.')])
  await project.script(
    'Echo',
    `echo "size $(stty size)"; while read -r word && [ "$word" != bye ]; do echo "$word $(stty size)"; done`,
  )
  await project.script('Stream', `seq 100000; printf '\\033[31m<b>red</b>\\033[0m\\n'; ${WAIT}`)
  await project.script('Later', 'true', { start: false })
  const asking = await call(page, 'tasks.create', { project: project.id, title: 'Tidy up', start: true })
  await expect(card(page, 'Stream')).toContainText(/Working.*100000\s<b>red<\/b>/s)
  await expect(card(page, 'Stream').getByText('<b>red</b>')).toHaveCSS('color', 'rgb(240, 122, 114)')
  await expect(card(page, 'Tidy up')).toContainText('Permission')
  await expect(card(page, 'Echo')).toContainText('size 32 100')
  await expect(page.getByRole('article')).toHaveCount(3)

  await button(page, 'Type into Echo').click()
  const terminal = region(page, 'Terminal of Echo')
  await expect(terminal).toContainText('size 32 100')
  await expect(terminal.locator('.xterm-screen')).toBeInViewport({ ratio: 1 })
  await page.keyboard.type('nib\n')
  await expect(card(page, 'Echo')).toContainText('nib 32 100')
  await page.keyboard.press('Control+Shift+E')
  await expect(terminal).toBeHidden()
  await page.keyboard.press('Enter')
  await expect(terminal).toContainText('nib 32 100')
  await page.keyboard.type('bye\n')
  await expect(card(page, 'Echo')).toBeHidden()
  await expect(terminal).toContainText('bye')

  // Its tile has been opened anew, with the request waiting, and has left that to the inbox.
  await page.reload()
  await expect(card(page, 'Tidy up').locator('pre')).toContainText('Tidy')
  expect(await call(page, 'requests.list', { task: asking.id })).toMatchObject([{ answerable: true }])

  await button(card(page, 'Stream'), 'Open the task').click()
  await expect(region(page, 'Agent terminal')).toContainText('<b>red</b>')
})

test('a larger window makes the tiles wider, not the rows longer', async ({ page, repository }) => {
  const project = await addProject(page, repository.path)
  await call(page, 'settings.update', { maxRunning: 6 })
  for (const title of 'ABCDEF') await project.script(title, WAIT)
  await button(page, 'All tasks').click()
  await page.keyboard.press('w')
  await expect(page.getByRole('article')).toHaveCount(6)
  async function columns() {
    const tiles = await page.getByRole('article').all()
    return new Set(await Promise.all(tiles.map(async (tile) => (await tile.boundingBox())?.x))).size
  }

  await page.setViewportSize({ width: 1000, height: 800 })
  await expect.poll(columns).toBe(2)
  await page.setViewportSize({ width: 1920, height: 1080 })
  await expect.poll(columns).toBe(3)
})
