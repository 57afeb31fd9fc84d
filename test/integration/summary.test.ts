import { expect, test, vi } from 'vitest'
import { localDate, localDay } from '../../src-main/contract/days.ts'
import { addScriptedProvider } from '../support/agents/builtin.ts'
import { DAY_MS, HOUR_MS, scriptClock } from '../support/clock.ts'
import { serveProject, testSandbox } from '../support/core-harness.ts'
import { installForge } from '../support/forge.ts'
import { say } from '../support/model/replies.ts'
import { startModelServer } from '../support/model/server.ts'
import { createRepository } from '../support/repositories.ts'

test('a day has what landed and stayed, its decisions, what still waits, and its own share of the tokens', async () => {
  const sandbox = testSandbox()
  const clock = scriptClock(sandbox)
  // A zone in which it is now about noon, so that no day ends during the test.
  const hoursAhead = 12 - new Date().getUTCHours()
  sandbox.env.TZ = `Etc/GMT${hoursAhead > 0 ? '-' : '+'}${Math.abs(hoursAhead)}`
  const model = await startModelServer()
  sandbox.defer(model.close)
  addScriptedProvider(sandbox, model)
  const { repo, call, add, reach, finished } = await serveProject({}, sandbox)
  const summary = (...args: string[]) => sandbox.json(['summary', ...args], { cwd: repo.path })

  const forge = installForge(sandbox, repo)
  const merged = await finished('echo 1 > merged', { title: 'Merged' })
  await call('pullRequests.create', { task: merged.id })
  forge.merge(1, 'squash')
  await call('pullRequests.refresh', { task: merged.id })
  const kept = await finished('echo 1 > kept', { title: 'Kept' })
  const { commit } = await call('tasks.land', { task: kept.id })
  const undone = await finished('echo 1 > undone', { title: 'Undone' })
  await call('tasks.land', { task: undone.id })
  await call('landing.undo', { task: undone.id })
  await call('decisions.add', { task: kept.id, decision: 'Round half up', rationale: 'The tills do' })

  const other = await call('projects.add', { path: createRepository(sandbox, { name: 'blog' }).path })
  model.script('Task: Talk', [say('Hello.')])
  const talk = await add('Say hello.', { title: 'Talk', agent: 'builtin', project: other.id })
  await reach(talk.id, 'review')
  const firstDay = model.usage()
  const used = async (...args: string[]) => (await summary('--all', ...args)).usage
  await expect.poll(() => used()).toMatchObject({ total: firstDay })

  clock.jump(DAY_MS)
  await call('tasks.reopen', { task: kept.id })
  await call('decisions.add', { task: talk.id, decision: 'Be brief' })
  // Hooks are dated by their files, which keep the real time. Only in a new session does the core date them itself.
  await expect.poll(() => call('tasks.get', { task: talk.id })).toMatchObject({ suspended: true })
  model.script('Again', [say('Hello again.')])
  await call('tasks.send', { task: talk.id, text: 'Again' })
  await expect.poll(() => call('tasks.get', { task: talk.id })).toMatchObject({ reason: 'Hello again.' })

  const yesterday = await summary('--day', 'yesterday')
  const day = new Date(Date.now() + hoursAhead * HOUR_MS).toISOString().slice(0, 10)
  expect(yesterday).toEqual({
    day,
    from: new Date(Date.parse(day) - hoursAhead * HOUR_MS).toISOString(),
    to: new Date(Date.parse(day) + (24 - hoursAhead) * HOUR_MS).toISOString(),
    project: 'shop',
    landed: [
      {
        task: merged.id,
        title: 'Merged',
        project: 'shop',
        at: expect.any(String),
        base: 'main',
        commit: forge.origin.git('rev-parse', 'main'),
      },
      { task: kept.id, title: 'Kept', project: 'shop', at: expect.any(String), base: 'main', commit },
    ],
    decided: [expect.objectContaining({ task: kept.id, decision: 'Round half up' })],
    waiting: expect.arrayContaining([expect.objectContaining({ id: undone.id, state: 'review' })]),
    usage: { total: { inputTokens: 0, outputTokens: 0, cachedTokens: 0, cost: null }, tasks: [] },
  })
  expect(await summary('--day', day)).toEqual(yesterday)
  expect(await summary('--day', '3 days ago')).toMatchObject({ landed: [], decided: [], waiting: [] })
  expect(await summary('-p', 'blog')).toMatchObject({
    landed: [],
    decided: [{ decision: 'Be brief' }],
    waiting: [{ id: talk.id }],
  })

  const secondDay = { inputTokens: model.usage().inputTokens - firstDay.inputTokens }
  expect(Math.min(firstDay.inputTokens, secondDay.inputTokens)).toBeGreaterThan(0)
  await expect
    .poll(() => used())
    .toMatchObject({ total: secondDay, tasks: [{ task: talk.id, project: 'blog', ...secondDay }] })
  expect(await used('--day', 'yesterday')).toMatchObject({ total: firstDay })

  const { stdout } = await sandbox.cli(['summary', '--day', 'yesterday'])
  expect(stdout).toContain(`${day}, all projects`)
  expect(stdout).toMatch(new RegExp(`#${kept.id} Kept +shop +main +${commit.slice(0, 7)}`))
  for (const [typed, message] of [
    ['--day=soonish', 'is no date'],
    ['--day=2999-01-01', 'has not begun'],
    ['yesterday', '--day DAY'],
  ] as const)
    expect(await sandbox.cli(['summary', typed])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    })
})

test('a local day runs from midnight to midnight when the clocks change', ({ onTestFinished }) => {
  vi.stubEnv('TZ', 'Europe/Berlin')
  onTestFinished(() => void vi.unstubAllEnvs())
  const { from, to } = localDay(Date.parse('2026-03-29T21:30Z'))
  expect([localDate(from), new Date(from).toISOString(), (to - from) / HOUR_MS]).toEqual([
    '2026-03-29',
    '2026-03-28T23:00:00.000Z',
    23,
  ])
  expect(localDay(from, 1).from).toBe(to)
})
