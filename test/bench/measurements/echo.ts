import type { Measurement } from '../measurement.ts'
import { STREAM } from '../window/output.ts'
import { startWindow } from '../window/start-window.ts'
import { echoRows, timeKeys } from '../window/typing.ts'
import { untilQuiet } from '../window/usage.ts'
import { openWorkbench } from '../window/workbench.ts'

const STREAMS = 20

export const echo: Measurement = async (scene) => {
  const { sandbox } = await scene.desktop()
  const bare = startWindow(sandbox, 'bare-terminal')
  const barePage = await bare.page()
  await barePage.locator('.xterm-screen').click()
  await untilQuiet(bare.pid)
  const baseline = await timeKeys(barePage)
  await bare.quit()

  const app = await openWorkbench(sandbox)
  const streams = await app.startMany(STREAMS, STREAM)
  for (const task of streams) await app.untilPrinted(task, 'module')
  const page = await app.page()
  await app.open(page, await app.start('Typing', 'exec cat'))
  const times = await timeKeys(page)
  await app.expectState(streams, 'working')

  return echoRows(
    `Key to echo, while ${STREAMS} terminals stream 20 KB/s each`,
    times,
    'bare xterm, idle',
    baseline,
  )
}
