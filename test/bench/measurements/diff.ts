import { setTimeout as delay } from 'node:timers/promises'
import type { Page } from '@playwright/test'
import { waitFor } from '../../support/processes.ts'
import { openRepository } from '../../support/repositories.ts'
import { createLargeRepository } from '../large-repository.ts'
import type { Measurement } from '../measurement.ts'
import { interleave, medians, timed } from '../samples.ts'
import { timeUntilShown } from '../window/screen.ts'
import { untilQuiet } from '../window/usage.ts'
import { openWorkbench } from '../window/workbench.ts'

const [FILES, ROUNDS] = [5000, 5]

/** Notes the longest gap between two timers of the page, until `stop`. */
const watchStalls = (page: Page) =>
  page.evaluateHandle(() => {
    let [longest, last] = [0, performance.now()]
    const timer = setInterval(() => {
      longest = Math.max(longest, performance.now() - last)
      last = performance.now()
    }, 4)
    return {
      stop() {
        clearInterval(timer)
        return longest
      },
    }
  })

/** Each round opens a task whose diff the page has never seen. */
export const diff: Measurement = async (scene) => {
  const { sandbox } = await scene.desktop()
  const app = await openWorkbench(sandbox)
  const page = await app.page()
  const { id: project } = await app.call('projects.add', { path: createLargeRepository(sandbox, FILES).path })
  const body = `git ls-files -z | xargs -0 sed -i "3s/compute/job$COPPICE_TASK_ID/" && git commit -qam Rename`

  let made = 0
  const { rounds } = await interleave(
    { rounds: ROUNDS, warmUp: 1 },
    {
      async rounds() {
        await page.getByRole('button', { name: 'All tasks' }).click()
        const title = `Rename ${++made}`
        const { id } = await app.call('tasks.create', {
          project,
          agent: 'shell',
          title,
          body,
          start: true,
        })
        const { workspace } = await waitFor('the changes', async () => {
          const task = await app.call('tasks.get', { task: id })
          return task.state === 'review' && task.changes?.files === FILES ? task : null
        })
        const worktree = openRepository(sandbox, workspace!.path)
        await untilQuiet(app.pid)
        const git = await timed(() => worktree.git('diff', '--numstat', 'main'))

        const card = page.getByRole('button', { name: title, exact: true })
        await card.hover()
        const stalls = await watchStalls(page)
        const shown = new AbortController()
        let core = 0
        const asking = (async () => {
          while (!shown.signal.aborted) {
            core = Math.max(core, await timed(() => app.call('settings.get', {})))
            await delay(10)
          }
        })()
        const list = await timeUntilShown(
          page,
          'file-1.ts',
          () => card.click(),
          '[aria-label="Changed files"]',
        )
        shown.abort()
        const stall = await stalls.evaluate(({ stop }) => stop())
        await asking
        await app.call('tasks.close', { task: id })
        return { git, list, stall, core }
      },
    },
  )
  const { git, list, stall, core } = medians(rounds)
  return [
    {
      work: 'File list of a 5,000-file diff',
      figure: list,
      unit: 'ms',
      baseline: { name: '`git diff --numstat`', figure: git },
      atMostTimes: 2,
    },
    { work: 'Longest stall of the page meanwhile', figure: stall, unit: 'ms', under: 50 },
    { work: 'Slowest answer of the core meanwhile', figure: core, unit: 'ms', under: 50 },
  ]
}
