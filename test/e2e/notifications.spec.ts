import { expect, test } from '../support/desktop/fixtures.ts'
import { pageTitle } from '../support/desktop/screens.ts'
import { say } from '../support/model/replies.ts'
import { startWaitingTask } from '../support/shell-tasks.ts'

test.beforeEach(async ({ app: _app, sandbox, repository }) => {
  await sandbox.json(['project', 'add', repository.path])
})

test('the task being looked at gets none, until the window is closed', async ({
  app,
  page,
  sandbox,
  notifications,
}) => {
  const watched = await startWaitingTask(sandbox, 'Watched')
  const other = await startWaitingTask(sandbox, 'Other', 'exit 3')
  const left = await startWaitingTask(sandbox, 'Left on screen')
  const titles = () => notifications.received().map(({ title }) => title)

  await sandbox.cli(['open', `${watched.id}`])
  await expect(pageTitle(page)).toHaveText('Watched')
  await expect.poll(app.windowState).toEqual({ visible: true, focused: true })
  await watched.finish()
  // They come in order, so once this one is here, the first would have been too.
  await other.finish()
  await expect.poll(titles).toEqual(['Other'])

  await sandbox.cli(['open', `${left.id}`])
  await expect(pageTitle(page)).toHaveText('Left on screen')
  await app.closeWindow()
  await left.finish()
  await expect.poll(titles).toEqual(['Other', 'Left on screen'])
})

test('a finished turn shows the last message as plain text, and a click brings the window back', async ({
  app,
  page,
  sandbox,
  model,
  notifications,
}) => {
  await app.closeWindow()
  model.script('Escape', [say('Now 1 < 2 && <b>bold</b> is text.')])
  await sandbox.json(['add', 'Escape <i>tags</i> & more', '-p', 'shop', '--start'])
  await expect.poll(notifications.received).toEqual([
    {
      title: 'Escape <i>tags</i> & more',
      body: 'Now 1 &lt; 2 &amp;&amp; &lt;b&gt;bold&lt;/b&gt; is text.',
    },
  ])

  await notifications.click()
  await expect.poll(app.windowState).toMatchObject({ visible: true })
  await expect(pageTitle(page)).toHaveText('Escape <i>tags</i> & more')
})

test('one is withdrawn when it no longer holds, or when its task is opened', async ({
  sandbox,
  notifications,
}) => {
  const closed = await startWaitingTask(sandbox, 'Closed')
  const opened = await startWaitingTask(sandbox, 'Opened')
  await closed.finish()
  await opened.finish()
  await expect.poll(notifications.countOnScreen).toBe(2)

  await sandbox.json(['close', `${closed.id}`])
  await expect.poll(notifications.countOnScreen).toBe(1)
  await sandbox.cli(['open', `${opened.id}`])
  await expect.poll(notifications.countOnScreen).toBe(0)
})

test('quiet mode gives back those that it took off the screen, and a dismissed group stays away', async ({
  app,
  page,
  sandbox,
  notifications,
}) => {
  const titles = () => notifications.received().map(({ title }) => title)
  const finish = async (title: string) => (await startWaitingTask(sandbox, title)).finish()
  await expect(pageTitle(page)).toBeVisible()
  await app.closeWindow()
  await finish('A')
  await expect.poll(titles).toEqual(['A'])
  await sandbox.json(['config', 'set', 'quietMode', 'true'])
  await expect.poll(notifications.countOnScreen).toBe(0)
  await sandbox.json(['config', 'set', 'quietMode', 'false'])
  await expect.poll(titles).toEqual(['A', 'A'])

  for (const title of ['B', 'C', 'D']) await finish(title)
  await expect.poll(() => titles().at(-1)).toBe('4 tasks need you')
  await expect.poll(notifications.countOnScreen).toBe(1)
  await notifications.dismiss()
  const before = titles().length
  await sandbox.json(['close', '1'])
  await finish('E')
  await expect.poll(() => titles().slice(before)).toEqual(['E'])
})
