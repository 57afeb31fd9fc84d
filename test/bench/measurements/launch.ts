import Sqlite from 'better-sqlite3'
import { openHome } from '../../../src-main/base/home.ts'
import { waitFor } from '../../support/processes.ts'
import { createRepository } from '../../support/repositories.ts'
import type { Sandbox } from '../../support/sandbox.ts'
import type { Measurement } from '../measurement.ts'
import { interleave, medians } from '../samples.ts'
import { startWindow, type Program } from '../window/start-window.ts'
import { untilQuiet } from '../window/usage.ts'

const ROUNDS = 5

async function fillBoard(sandbox: Sandbox, tasks: number) {
  await sandbox.serve()
  await sandbox.json(['project', 'add', createRepository(sandbox).path])
  await sandbox.cli(['quit'])
  const database = new Sqlite(openHome(sandbox.coppiceHome).database)
  const now = Date.now()
  database.exec(`with recursive ids(id) as (select 1 union all select id + 1 from ids where id < ${tasks})
    insert into tasks (uid, projectId, slug, title, body, status, outcome, priority, position, agent, mode, inPlace, createdAt, updatedAt, statusAt)
    select 'uid' || id, 1, 'task-' || id, 'Fix the checkout parser for invoice ' || id, 'Retry the export when the session times out.',
    iif(id % 6, 'pending', 'done'), iif(id % 6, null, 'completed'), 1 + id % 5, id, 'claude', 'ask', 0, ${now}, ${now}, ${now} from ids`)
  database.close()
}

/** Chromium notes when it showed the page's largest text, so nothing has to watch the launch and slow it. */
async function timeLaunch(sandbox: Sandbox, program: Program) {
  const window = startWindow(sandbox, program)
  await untilQuiet(window.pid)
  const page = await window.page()
  const { askedAt, loaded, shown } = await waitFor(`${program} to show a card`, () =>
    page.evaluate(() => {
      const observer = new PerformanceObserver(() => {})
      observer.observe({ type: 'largest-contentful-paint', buffered: true })
      const paints = observer.takeRecords() as LargestContentfulPaint[]
      const card = paints.find(({ element }) => element?.closest('article'))
      const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[]
      return (
        card && {
          askedAt: performance.timeOrigin,
          loaded: load!.domContentLoadedEventStart,
          shown: card.startTime,
        }
      )
    }),
  )
  await window.quit()
  const opening = askedAt - window.startedAt
  return { whole: opening + shown, opening, loading: loaded, drawing: shown - loaded }
}

export const launch: Measurement = async (scene) => {
  const [{ sandbox: usual }, { sandbox: large }] = [await scene.desktop(), await scene.desktop()]
  await fillBoard(usual, 10_000)
  await fillBoard(large, 100_000)
  // The first launches make the profile and its code caches.
  const times = await interleave(
    { rounds: ROUNDS, warmUp: 2 },
    {
      empty: () => timeLaunch(usual, 'empty-window'),
      usual: () => timeLaunch(usual, 'coppice'),
      large: () => timeLaunch(large, 'coppice'),
    },
  )
  const [empty, ours] = [medians(times.empty), medians(times.usual)]
  const row = (work: string, part: keyof typeof ours) => ({
    work,
    figure: ours[part],
    unit: 'ms',
    baseline: { name: 'empty window', figure: empty[part] },
  })
  return [
    { ...row('Launch to a usable board, 10,000 tasks', 'whole'), atMostTimes: 1.6 },
    row('– until the window asks for its page', 'opening'),
    row('– until the page’s script has run', 'loading'),
    row('– until a card is painted', 'drawing'),
    {
      work: 'Launch with 100,000 tasks',
      figure: medians(times.large).whole,
      unit: 'ms',
      baseline: { name: '10,000 tasks', figure: ours.whole },
      atMostTimes: 10,
    },
  ]
}
