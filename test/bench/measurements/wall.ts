import type { Measurement } from '../measurement.ts'
import { STREAM } from '../window/output.ts'
import { echoRows, timeKeys } from '../window/typing.ts'
import { openWorkbench } from '../window/workbench.ts'

const STREAMS = 20

/** Typing beside the tiles, against typing on the task's own page, where the same streams go unwatched. */
export const wall: Measurement = async (scene) => {
  const { sandbox } = await scene.desktop()
  const app = await openWorkbench(sandbox)
  const typing = await app.start('Typing', 'exec cat')
  const streams = await app.startMany(STREAMS, STREAM)
  for (const task of streams) await app.untilPrinted(task, 'module')
  const page = await app.page()
  await app.open(page, typing)
  const baseline = await timeKeys(page)

  await page.getByRole('button', { name: 'All tasks' }).click()
  await page.getByRole('tab', { name: 'Wall' }).click()
  await page.getByRole('button', { name: 'Type into Typing' }).click()
  await page.getByRole('article', { name: 'Job 1', exact: true }).getByText('module').first().waitFor()
  const times = await timeKeys(page)
  await app.expectState(streams, 'working')

  return echoRows(
    `Key to echo on the wall of ${STREAMS} streaming terminals`,
    times,
    'on the task’s page',
    baseline,
  )
}
