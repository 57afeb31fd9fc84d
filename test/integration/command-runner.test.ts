import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { hostWithRunner } from '../support/command-runner.ts'
import { testSandbox } from '../support/core-harness.ts'

/** Writes `up` once it runs, and `tidied` if it is asked to end, which takes it a moment. */
const PATIENT = `trap 'sleep 0.2; touch tidied; exit 3' TERM; touch up; while :; do sleep 0.05; done 2>/dev/null`

async function startPatient(more = {}) {
  const sandbox = testSandbox()
  const rig = hostWithRunner(sandbox)
  const pid = await rig.untilReady()
  const has = (name: string) => existsSync(join(sandbox.root, name))
  const command = rig.shell(PATIENT, more)
  await expect.poll(() => has('up')).toBe(true)
  return { ...rig, pid, has, command }
}

test('a command that is cancelled is asked to end', async () => {
  const cancel = new AbortController()
  const { command, has, shell } = await startPatient({ signal: cancel.signal })
  cancel.abort()
  expect(await command).toMatchObject({ exitCode: 3 })
  expect(has('tidied')).toBe(true)
  expect(await shell('exec sleep 600', { signal: cancel.signal })).toMatchObject({ exitCode: null })
})

test('a runner that dies fails its commands only once they have ended, and is replaced', async () => {
  const { command, has, pid, untilReady } = await startPatient()
  process.kill(pid, 'SIGKILL')
  await expect(command).rejects.toMatchObject({ code: 'runner_lost' })
  expect(has('tidied')).toBe(true)
  expect(await untilReady()).not.toBe(pid)
})

test('a signal to stop leaves the runner for the core’s last commands', async () => {
  const { untilReady, parentOfCommands } = hostWithRunner(testSandbox())
  const pid = await untilReady()
  process.kill(pid, 'SIGTERM')
  expect(await parentOfCommands()).toBe(pid)
})

test.each(['/no/such/program', '/bin/false'])('commands still run if the runner is %s', async (runtime) => {
  const { logged, parentOfCommands } = hostWithRunner(testSandbox(), runtime)
  expect(await parentOfCommands()).toBe(process.pid)
  await expect.poll(() => logged.length).toBe(1)
  expect(await parentOfCommands()).toBe(process.pid)
  expect(logged).toEqual(['Could not start the command runner'])
})
