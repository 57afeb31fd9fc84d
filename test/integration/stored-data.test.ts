import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { archiveOf, readingsOf, ROOT_MARK, TIME_ZONE, unpack } from '../stored-data/folder.ts'
import { DAY_MS, scriptClock } from '../support/clock.ts'
import { serveCore, testSandbox } from '../support/core-harness.ts'
import { openRepository } from '../support/repositories.ts'

const stored = readdirSync(join(import.meta.dirname, '..', 'stored-data')).filter((name) =>
  existsSync(archiveOf(name)),
)

test.each(stored)('the data that %s stored opens whole, and its work goes on', async (name) => {
  const sandbox = testSandbox()
  unpack(sandbox, name)
  sandbox.exportVariables(TIME_ZONE)
  // Nothing in it may expire, however late it is opened.
  scriptClock(sandbox).jump(1000 * DAY_MS)
  const repo = openRepository(sandbox, join(sandbox.root, 'my projects', 'shop'))
  const run = (...args: string[]) => sandbox.json(args, { cwd: repo.path })
  const core = await serveCore(sandbox)

  // What is printed may gain fields, and must keep all that it had.
  const readings = JSON.parse(readFileSync(readingsOf(name), 'utf8').replaceAll(ROOT_MARK, sandbox.root))
  for (const { args, json } of readings)
    expect({ args, json: await run(...args) }).toMatchObject({ args, json })

  const restored = openRepository(sandbox, (await run('restore', 'archived')).path)
  expect([restored.git('show', ':a.txt'), restored.read('a.txt'), restored.read('.env')]).toEqual([
    'staged',
    'staged\nlater\n',
    'KEY=1\n',
  ])
  const [start] = await run('checkpoints', 'archived')
  await run('rollback', 'archived', `${start.id}`)
  expect(restored.git('status', '--porcelain')).toBe('')

  await run('revert', 'in-review', '--undo')
  await run('unland', 'landed')
  await core.reach((await run('approve', 'gated')).id, 'review')
  await run('land', 'gated', 'in-review')
  expect([repo.read('plan'), repo.read('review.txt'), existsSync(join(repo.path, 'landed.txt'))]).toEqual([
    'Do Gated\n',
    'one\n',
    false,
  ])
  expect(repo.read('extra.txt')).toBe('two\n')
  // It waited for that landing, and gets the project's included files and set-up.
  const sooner = await core.reach((await run('show', 'sooner')).id, 'review')
  expect(await core.output(sooner.id)).toBe('COLOUR=green\nReady')
  const { id } = await run(
    'edit',
    'checkout',
    '--agent',
    'shell',
    '--body',
    'cat "$COPPICE_ATTACHMENTS"/*',
    '--start',
  )
  await core.reach(id, 'review')
  expect(await core.output(id)).toBe('Keep it small.')

  const database = new Sqlite(join(sandbox.coppiceHome, 'coppice.db'), { readonly: true })
  expect([
    database.pragma('integrity_check', { simple: true }),
    database.pragma('foreign_key_check'),
  ]).toEqual(['ok', []])
  database.close()
})
