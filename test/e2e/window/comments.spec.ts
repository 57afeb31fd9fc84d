import { claudeTools } from '../../support/claude.ts'
import { expect, test } from '../../support/desktop/fixtures.ts'
import { hold, say } from '../../support/model/replies.ts'
import { addProject, button, call, openTask, region, state, toast } from './steps.ts'

const TITLE = 'Price the cart'
const rates = Array.from({ length: 120 }, (_, at) => `export const rate${at + 1} = ${at + 1}\n`).join('')
const HEADER = `// ${'A remark that is long enough to wrap. '.repeat(3)}\n`.repeat(300)

test('a comment written while Claude Code works follows its line, and reaches it', async ({
  page,
  repository,
  model,
}) => {
  const problems: string[] = []
  page.on('pageerror', (error) => problems.push(error.message))
  repository.commit('Add the cart', { 'src/cart.ts': 'const free = true\n' })
  const moveLines = hold(claudeTools.write('src/cart.ts', HEADER + rates))
  model.script(TITLE, [
    claudeTools.read('src/cart.ts'),
    claudeTools.write('src/cart.ts', rates),
    moveLines,
    claudeTools.write('notes.md', 'Rates are in cents.\n'),
    say('Priced.'),
    claudeTools.edit('src/cart.ts', 'rate80 = 80', 'rate80 = 8000'),
    say('Fixed the rate.'),
    say('Noted.'),
  ])
  const project = await addProject(page, repository.path)
  await call(page, 'tasks.create', {
    project: project.id,
    title: TITLE,
    agent: 'claude',
    mode: 'accept-edits',
    start: true,
  })
  await openTask(page, TITLE)
  const prompts = () => model.requests.findLast(({ isSideRequest }) => !isSideRequest)?.prompts.join()
  const changes = region(page, 'Changes')
  const diff = region(page, 'Diff of src/cart.ts')
  const line = (text: string) => diff.locator('[data-line]').filter({ hasText: text })
  const plus = diff.locator('[data-utility-button]')
  const box = diff.getByRole('textbox', { name: 'Comment' })

  await test.step('comment on a removed line', async () => {
    // Colouring draws the rows again, which drops the + until the pointer moves.
    await expect(diff.getByText('export', { exact: true }).first()).toBeVisible()
    await line('const free').hover()
    await plus.click()
    await expect(box).toBeFocused()
    await page.keyboard.type('Who?')
    await openTask(page, TITLE)
    await expect(box).toHaveValue('Who?')
    await expect(box, 'a kept draft does not take the keyboard').not.toBeFocused()
    await button(diff, 'Add comment').click()
    await button(diff, 'Edit comment').click()
    await box.fill('Who used this?')
    await button(diff, 'Save').click()
    await expect(box).toHaveCount(0)
    await expect(diff.getByRole('article', { name: 'Comment on old line 1' })).toContainText('Who used this?')
  })

  await test.step('go on typing while the agent moves the lines', async () => {
    await diff.locator('.highlighted-diff').evaluate((scroller) => (scroller.scrollTop = 1600))
    await diff.locator('[data-column-number="79"]').hover({ position: { x: 8, y: 8 } })
    await page.mouse.down()
    await line('rate80 ').hover()
    await page.mouse.up()
    await expect(box).toBeFocused()
    await page.keyboard.type('These should be ')
    await expect(diff).toContainText('Comment on lines 79–80')

    await expect(call(page, 'changes.revert', { task: 1, path: 'src/cart.ts' })).rejects.toThrow(
      'middle of a turn',
    )

    moveLines.release()
    await expect(state(page)).toHaveText('Review')
    await expect(changes).toContainText('2 files against main')
    await expect(diff).toContainText('Comment on lines 379–380')
    await page.keyboard.type('in cents.')
    await expect(box).toHaveValue('These should be in cents.')
    await page.keyboard.press('Control+Enter')

    await expect(diff.locator('[data-line="380"]')).toContainText('rate80 ')
    await expect(line('rate80 ')).toBeInViewport()
    await expect(diff.getByRole('article', { name: 'Comment on lines 379–380' })).toContainText('Not sent')
  })

  await test.step('be reminded of them before landing', async () => {
    const landing = page.getByRole('dialog', { name: 'Land on main' })
    await button(page, 'Land').click()
    await expect(landing).toContainText('2 unsent comments')
    await button(landing, 'Cancel').click()
  })

  await test.step('send both as one message', async () => {
    await diff.getByRole('checkbox', { name: 'Viewed' }).click()
    await expect(changes).toContainText('1 of 2 viewed')
    await button(changes, 'Finish review').click()
    await page.getByRole('textbox', { name: 'Note' }).fill('Nearly there.')
    await button(page, 'Send 2 comments').click()
    await expect(region(page, 'Last message')).toContainText('Fixed the rate.')
    expect(prompts()).toContain(
      [
        'I reviewed your changes and left 2 comments. Address each one, or say why not.',
        'Nearly there.',
        '1. src/cart.ts:1 (before your change)\n> const free = true',
        'Who used this?',
        '2. src/cart.ts:379-380\n> export const rate79 = 79\n> export const rate80 = 80',
        'These should be in cents.',
      ].join('\n\n'),
    )
  })

  await test.step('see what changed since, and take it back', async () => {
    await expect(diff).toContainText('Changed since viewed')
    await changes.getByLabel('Compare').selectOption('Since last review')
    await expect(changes).toContainText('1 file since your review+1−1')
    await expect(line('rate80 = 8000')).toBeVisible()
    await button(diff, 'Revert this file').click()
    await toast(page, 'Reverted src/cart.ts').hover()
    await expect(changes).toContainText('The files are as you last reviewed them.')
    await button(toast(page, 'Reverted src/cart.ts'), 'Undo').click()
    await expect(line('rate80 = 8000')).toBeVisible()

    await call(page, 'tasks.send', { task: 1, text: 'Thanks.' })
    await expect.poll(prompts).toContain('Reverted src/cart.ts. Undid the revert of src/cart.ts.')
  })
  expect(problems).toEqual([])
})
