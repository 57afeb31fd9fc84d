import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { shellQuote } from '../../../src-main/base/text.ts'
import { writeFiles } from '../../support/files.ts'
import { waitFor } from '../../support/processes.ts'
import { traceGit } from '../git-trace.ts'
import { createLargeRepository } from '../large-repository.ts'
import type { Measurement } from '../measurement.ts'
import { interleave, median, medians, timed } from '../samples.ts'
import { untilQuiet } from '../window/usage.ts'
import { openWorkbench } from '../window/workbench.ts'

const [USUAL, LARGE] = [3000, 30_000]

/** Claude Code's whole launch, hooks and guard included, but for a program that only notes when it began. */
export const start: Measurement = async (scene) => {
  const { sandbox } = await scene.desktop()
  const noted = `${shellQuote(sandbox.root)}/began-$COPPICE_TASK_ID`
  writeFiles(sandbox.bin, {
    claude: { script: `#!/bin/bash\n[ -t 0 ] || exit 0\necho $EPOCHREALTIME >${noted}\nexec sleep 3600\n` },
  })
  const trace = await traceGit(sandbox)
  const app = await openWorkbench(sandbox)
  const page = await app.page()
  let made = 0

  /** Where the time between the click and the agent's first line went. */
  function divide(pressed: number, began: number) {
    const commands = trace.commands().filter((command) => command.began < began)
    const checkout = commands.find(({ args }) => args.includes('reset'))
    if (!checkout) throw new Error('The start made no checkout.')
    return {
      before: checkout.began - pressed,
      checkout: checkout.ended - checkout.began,
      after: began - checkout.ended,
      commands: commands.length,
    }
  }

  async function measure(files: number, rounds: number) {
    const repository = createLargeRepository(sandbox, files)
    const { id: project } = await app.call('projects.add', { path: repository.path })
    const parts: ReturnType<typeof divide>[] = []
    const times = await interleave(
      { rounds, warmUp: 1 },
      {
        async git() {
          await untilQuiet(app.pid)
          const name = `plain-${++made}`
          return timed(() =>
            repository.git('worktree', 'add', '--quiet', '-b', name, join(sandbox.root, name)),
          )
        },
        async coppice() {
          const { id } = await app.call('tasks.create', { project, agent: 'claude', title: `Job ${++made}` })
          await app.show(id)
          const button = page.getByRole('button', { name: 'Start', exact: true })
          await button.hover()
          await untilQuiet(app.pid)
          const pressed = await button.evaluateHandle((element) => ({
            at: new Promise<number>((resolve) =>
              element.addEventListener('click', (event) => resolve(performance.timeOrigin + event.timeStamp)),
            ),
          }))
          trace.clear()
          await button.click()
          const path = join(sandbox.root, `began-${id}`)
          const began = await waitFor(
            'the agent',
            () => existsSync(path) && Number(readFileSync(path, 'utf8')),
          )
          await app.call('tasks.stop', { task: id })
          const [from, to] = [await pressed.evaluate(({ at }) => at), Number(began) * 1000]
          parts.push(divide(from, to))
          return to - from
        },
      },
    )
    return { git: median(times.git), coppice: median(times.coppice), ...medians(parts.slice(-rounds)) }
  }

  const [usual, large] = [await measure(USUAL, 9), await measure(LARGE, 3)]
  return [
    {
      work: 'Start pressed to agent process running, 3,000 files',
      figure: usual.coppice,
      unit: 'ms',
      baseline: { name: '`git worktree add`', figure: usual.git },
      atMostTimes: 1.3,
    },
    { work: '– before the checkout', figure: usual.before, unit: 'ms' },
    { work: '– the checkout', figure: usual.checkout, unit: 'ms' },
    { work: '– after it', figure: usual.after, unit: 'ms' },
    { work: '– git commands in all', figure: usual.commands, unit: '' },
    {
      work: 'Start with 30,000 files',
      figure: large.coppice,
      unit: 'ms',
      baseline: { name: '3,000 files', figure: usual.coppice },
      atMostTimes: LARGE / USUAL,
    },
  ]
}
