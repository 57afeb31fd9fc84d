import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { serveProject } from '../support/core-harness.ts'

test('tasks start in the order that they were given, after a restart too, and a group moves as one', async () => {
  const { sandbox, project, call, get, add, reach, kill, start } = await serveProject()
  await call('settings.update', { queuePaused: true, maxRunning: 1 })
  const queue = async (title: string, priority = 3) =>
    (await add(`echo ${title} >> ~/started`, { title, priority })).id
  const [a, b, c, urgent] = [await queue('a'), await queue('b'), await queue('c'), await queue('urgent', 1)]
  const group = await add('echo pair >> ~/started', {
    title: 'pair',
    attempts: [{ agent: 'shell' }, { agent: 'shell' }],
  })
  const lane = async () =>
    (await call('board.get', { project: project.id })).lanes.queued.cards
      .map(({ title, priority }) => `${title} ${priority}`)
      .join(', ')
  expect(await lane()).toBe('urgent 1, a 3, b 3, c 3, pair 3')

  const { since } = await get(c)
  const listed = await sandbox.json(['queue', 'c', '--before', 'a'])
  expect(listed.map(({ id }: { id: number }) => id)).toEqual([urgent, c, a, b, group.id])
  expect(await get(c)).toMatchObject({ since })
  await call('queue.place', { task: group.id, spot: { before: urgent } })
  await call('queue.place', { task: urgent, spot: { after: a } })
  expect(await lane()).toBe('pair 1, c 3, a 3, urgent 3, b 3')
  await call('queue.place', { task: c, spot: { before: b }, priority: 4 })
  await queue('late')
  expect(await lane()).toBe('pair 1, a 3, urgent 3, b 3, late 3, c 4')

  const idle = await add('true', { title: 'idle', start: false })
  for (const [args, status, message] of [
    [['idle', '--before', 'a'], 1, `#${idle.id} idle is not waiting to start`],
    [['a', '--after', 'a'], 2, 'next to itself'],
    [['a'], 2, '--before or --after'],
  ] as const) {
    expect(await sandbox.cli(['queue', ...args])).toMatchObject({
      status,
      stderr: expect.stringContaining(message),
    })
  }

  await kill()
  await start()
  await call('settings.update', { queuePaused: false })
  await reach(c, 'review')
  expect(readFileSync(join(sandbox.home, 'started'), 'utf8')).toBe('pair\npair\na\nurgent\nb\nlate\nc\n')
})

test('the backlog is ordered across projects, whose positions are the same, and a move can be taken back', async () => {
  const { sandbox, call, add } = await serveProject()
  const [a, b] = [
    await add('true', { title: 'a', start: false }),
    await add('true', { title: 'b', start: false }),
  ]
  const [x, y] = [await call('tasks.create', { title: 'x' }), await call('tasks.create', { title: 'y' })]
  const lane = async () =>
    (await call('board.get', {})).lanes.backlog.cards.map(({ title }) => title).join('')
  expect([x.position, y.position]).toEqual([a.position, b.position])
  expect(await lane()).toBe('axby')

  const left = await call('backlog.place', { task: y.id, spot: { after: a.id }, priority: 3 })
  expect(await lane()).toBe('ayxb')
  await call('backlog.place', { task: y.id, spot: left, priority: 3 })
  expect(await lane()).toBe('axby')
  await call('backlog.place', { task: a.id, spot: { before: y.id }, priority: 3 })
  expect(await lane()).toBe('xbay')
  await expect(call('backlog.place', { task: a.id, spot: { after: a.id }, priority: 3 })).rejects.toThrow(
    'next to itself',
  )

  // A move in one project's tree must not shuffle it against the others.
  const c = await add('true', { title: 'c', start: false, priority: 5 })
  await sandbox.json(['edit', String(c.id), '--before', String(b.id)])
  expect(await lane()).toBe('xbayc')

  const moved = await sandbox.json(['backlog', String(c.id), '--after', String(x.id)])
  expect(moved).toMatchObject(['x', 'c', 'b', 'a', 'y'].map((title) => ({ title, priority: 3 })))
  await call('tasks.close', { task: y.id })
  expect(await sandbox.cli(['backlog', String(c.id), '--before', String(y.id)])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('is not in the backlog'),
  })
})
