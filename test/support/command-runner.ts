import { join } from 'node:path'
import { createLocalHost } from '../../src-main/hosts/local-host.ts'
import { createRunner } from '../../src-main/hosts/runner/runner.ts'
import { signalOwn } from './own-processes.ts'
import { waitFor } from './processes.ts'
import { PROJECT_ROOT, type Sandbox } from './sandbox.ts'

/** This machine as the desktop's core reaches it. */
export function hostWithRunner(sandbox: Sandbox, runtime = process.execPath) {
  const logged: string[] = []
  const install = { runtime, programs: join(PROJECT_ROOT, 'out', 'main'), desktop: null }
  const { run } = createRunner(install, (message) => void logged.push(message))
  const host = createLocalHost(sandbox.env.TMPDIR!, sandbox.env, run)
  const shell = (script: string, more = {}) =>
    host.run({ file: 'sh', args: ['-c', script], cwd: sandbox.root, ...more })
  const parentOfCommands = async () => Number((await shell('echo $PPID')).stdout)

  /** Returns the runner's process id, once commands go through it. */
  async function untilReady() {
    const pid = await waitFor('the runner', async () => {
      const parent = await parentOfCommands()
      return parent === process.pid ? null : parent
    })
    const runner = (await host.findProcess(pid))!
    sandbox.defer(() => signalOwn(runner, 'SIGKILL'))
    return pid
  }
  return { host, logged, shell, parentOfCommands, untilReady }
}
