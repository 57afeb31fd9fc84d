import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTools } from '../support/claude.ts'
import { hold, say } from '../support/model/replies.ts'
import { cutPower } from '../support/own-processes.ts'
import { runClaude } from '../support/run-claude.ts'

test('after a reboot, cut turns read interrupted and resume with their work, and the queue goes on', async () => {
  const held = hold(say('Never heard.'))
  const run = await runClaude([claudeTools.write('a.txt', 'before'), held, say('Resumed.')], {
    mode: 'accept-edits',
  })
  const { id, sandbox, call, get, add, reach, gate, output } = run
  const done = await run.finished('echo done > b.txt')
  const slow = gate()
  const script = await add(`echo ran >> runs; echo up; ${slow.wait}`)
  await expect.poll(() => output(script.id).catch(() => '')).toBe('up')
  await call('settings.update', { maxRunning: 2 })
  const queued = await add('true')
  await held.reached
  expect((await get(queued.id)).state).toBe('queued')

  await cutPower(sandbox)
  await run.start()

  const lost = { state: 'interrupted', reason: 'Its terminal was lost, to a restart or a crash' }
  expect([await get(id), await get(script.id), await get(done.id)]).toMatchObject([
    lost,
    lost,
    { state: 'review' },
  ])
  await reach(queued.id, 'review')
  const read = async (task: number, name: string) =>
    readFileSync(join((await get(task)).workspace!.path, name), 'utf8')
  expect(await read(script.id, 'runs')).toBe('ran\n')

  slow.open()
  for (const task of [id, script.id]) await call('tasks.start', { task })
  expect((await reach(id, 'review')).reason).toBe('Resumed.')
  await reach(script.id, 'review')
  expect(run.lastPrompts().length).toBeGreaterThan(1)
  expect(run.lastPrompts().join()).toMatch(/Task: Greet[^]*Continue/)
  expect([await read(id, 'a.txt'), await read(script.id, 'runs')]).toEqual(['before', 'ran\nran\n'])
})
