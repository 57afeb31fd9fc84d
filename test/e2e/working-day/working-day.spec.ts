import { addScriptedProvider } from '../../support/agents/builtin.ts'
import { test } from '../../support/desktop/fixtures.ts'
import { startPanel } from '../../support/desktop/panel.ts'
import { startDesktopSession } from '../../support/desktop/session.ts'
import { startDestination } from '../../support/moves.ts'
import { cutPower } from '../../support/own-processes.ts'
import { addRepository, catchUp, firstLaunch } from './arriving.ts'
import { SHOP_FILES, type Day } from './day.ts'
import { cleanUp, endTheDay, followPullRequest, land } from './finishing.ts'
import { hitALimit, lunch } from './pausing.ts'
import { capture, plan, queue, start } from './planning.ts'
import { failTheGate, review, undoAndCompare } from './reviewing.ts'
import { decide, glance, takeOver, unblock } from './steering.ts'
import { scriptTurns } from './turns.ts'

const STEPS = {
  'first launch': firstLaunch,
  'add a repository': addRepository,
  'catch up': catchUp,
  capture,
  plan,
  queue,
  start,
  glance,
  unblock,
  decide,
  'take over': takeOver,
  'fail the gate': failTheGate,
  review,
  'undo and compare': undoAndCompare,
  lunch,
  'hit a limit': hitALimit,
  land,
  'follow a pull request': followPullRequest,
  'clean up': cleanUp,
  'end the day': endTheDay,
}

test('a working day, from the first launch to a reboot at night', async ({
  sandbox,
  display,
  repository,
  model,
  launch,
}) => {
  test.setTimeout(900_000)
  repository.commit('Open the shop', SHOP_FILES)
  repository.write({ '.env': 'KEY=1\n' })
  addScriptedProvider(sandbox, model)
  const box = await startDestination(sandbox, 'box')
  const panel = await startPanel(sandbox)

  async function open() {
    const app = await launch()
    const page = await app.page()
    page.setDefaultTimeout(45_000)
    return { app, page }
  }
  const day: Day = {
    sandbox,
    repository,
    model,
    turns: scriptTurns(model),
    panel,
    box,
    ...(await open()),
    openApp: async () => void Object.assign(day, await open()),
    async reboot() {
      await cutPower(sandbox, [day.app.child.pid!])
      await startDesktopSession(sandbox, display)
    },
  }

  for (const [name, step] of Object.entries(STEPS)) await test.step(name, () => step(day))
})
