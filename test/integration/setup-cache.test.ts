import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testSandbox } from '../support/core-harness.ts'
import { writeFiles } from '../support/files.ts'
import { PROJECT_ROOT } from '../support/sandbox.ts'

/** Fills the cache's folder `tool`, but only once the file `go` exists. */
const SET_UP = `
import { existsSync, mkdirSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { cached } from ${JSON.stringify(join(PROJECT_ROOT, 'scripts', 'setup', 'cache.js'))}
await cached('tool', async (folder) => {
  mkdirSync(folder)
  console.log('filling')
  while (!existsSync('go')) await setTimeout(20)
})`

function setUps() {
  const sandbox = testSandbox()
  const options = { cwd: sandbox.root, env: { XDG_CACHE_HOME: sandbox.root } }
  return {
    start: () => sandbox.start(process.execPath, ['--input-type=module', '-e', SET_UP], options),
    letFinish: () => writeFiles(sandbox.root, { go: '' }),
  }
}

test('a second set-up waits for the first, and fetches nothing again', async () => {
  const { start, letFinish } = setUps()
  const first = start()
  await first.printed('filling')
  const second = start()
  await expect.poll(() => second.output.stderr).toContain('Waiting for another set-up')
  letFinish()
  expect(await first.finished).toMatchObject({ status: 0 })
  expect(await second.finished).toMatchObject({ status: 0, stdout: '' })
})

test('a set-up that was killed half-way is done again', async () => {
  const { start, letFinish } = setUps()
  const first = start()
  await first.printed('filling')
  await first.kill('SIGKILL')
  letFinish()
  expect(await start().finished).toMatchObject({ status: 0, stdout: 'filling\n' })
})
