import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '../../support/desktop/fixtures.ts'
import { answerQuitDialog } from '../../support/desktop/system-dialog.ts'
import { agentTerminal, showBoard } from '../../support/desktop/screens.ts'
import { say } from '../../support/model/replies.ts'
import { button, call, openTask, region, state } from '../window/steps.ts'
import { addScript, gate, heardBy, inLane, openGate, setLimits, taskOf, type Day } from './day.ts'
import { CHEAPER, DEARER, DOCS, STREAM } from './day.ts'

const REMOTE = 'Train the recommender'
const STOCK = 'Count the stock'

export async function lunch(day: Day) {
  const { sandbox, box, turns } = day
  const diary = join(sandbox.root, 'diary')
  const note = (words: string) => `echo '${words}' | tee -a '${diary}'`
  const noted = () => (existsSync(diary) ? readFileSync(diary, 'utf8').trim().split('\n') : [])

  await showBoard(day.page)
  openGate(day, 'afternoon')
  await expect(inLane(day, 'Review', DEARER)).toBeVisible()
  turns.cheaperEdits.release()
  await expect(inLane(day, 'Review', CHEAPER)).toBeVisible()
  await call(day.page, 'hosts.add', box.record((await taskOf(day, STREAM)).projectId))
  const training = `${note('Training')}; ${gate(day, 'lid')}; ${note('Trained')}`
  await addScript(day, REMOTE, training, { host: 'box' })
  await expect.poll(noted).toEqual(['Training'])
  await setLimits(day, 1)
  await addScript(day, DOCS, `${note('Building')}; ${gate(day, 'dessert')}; ${note('Built')} > docs.txt`)
  await addScript(day, STOCK, note('Counted'))
  await expect(inLane(day, 'Queued', DOCS)).toContainText('1 of 1 in use')

  await day.app.closeWindow()
  openGate(day, 'lunch')
  await expect.poll(noted).toEqual(['Training', 'Building'])
  await day.panel.choose('Quit')
  await answerQuitDialog(sandbox, 'Return')
  await day.app.ended()
  openGate(day, 'dessert')
  await expect.poll(noted).toContain('Built')
  box.cut()
  openGate(day, 'lid')
  await expect.poll(noted).toEqual(['Training', 'Building', 'Built', 'Trained'])

  box.restore()
  await day.openApp()
  await showBoard(day.page)
  for (const title of [STREAM, DOCS, STOCK, REMOTE]) await expect(inLane(day, 'Review', title)).toBeVisible()
  await openTask(day.page, DOCS)
  await expect(agentTerminal(day.page)).toContainText('Building')
  await openTask(day.page, REMOTE)
  await expect(agentTerminal(day.page)).toContainText(/Training\s*Trained/)
  expect(noted()).toEqual(['Training', 'Building', 'Built', 'Trained', 'Counted'])
  await setLimits(day, 8)
}

const report = (what: string, message = '') =>
  `printf '\\033]7501;state=${what}${message && `:msg=${Buffer.from(message).toString('base64')}`}\\007'`

/** An agent that meets its limit at once, and finishes when it is next prompted. */
function metered(id: string, wait: string) {
  const limit = report('error', `Usage limit reached. Try again in ${wait}.`)
  const script = `${report('working')}; echo Halfway; ${limit}; read -r _; ${report('working')}; ${report('done')}; cat`
  return { id, command: 'sh', args: ['-c', script, 'sh', '{prompt}'] }
}

export async function hitALimit(day: Day) {
  const { page, model } = day
  const [long, short] = ['Write the newsletter', 'Sort the reviews']
  model.script(`Task: ${long}`, [say('I took it from there.')])
  await call(page, 'settings.update', {
    customAgents: [metered('daily', '3 hours'), metered('brief', '3 seconds')],
  })
  const { id } = await addScript(day, long, '', { agent: 'daily' })
  await call(page, 'journal.add', { task: id, text: 'Lead with the new teas.' })
  await expect(inLane(day, 'Queued', long)).toContainText(/usage limit of daily to reset, \w+ \d+:\d\d/)
  await addScript(day, short, '', { agent: 'brief' })
  await expect(inLane(day, 'Review', short)).toBeVisible()
  await openTask(page, short)
  await expect(agentTerminal(page)).toContainText('Continue the task')

  await openTask(page, long)
  await expect(state(page)).toHaveText('Queued')
  await page.getByTitle('Change the agent').click()
  await page.getByRole('combobox', { name: 'Agent' }).selectOption({ label: 'Coppice Agent' })
  await button(page, 'Hand over').click()
  await expect(region(page, 'Last message')).toContainText('I took it from there.')
  expect(heardBy(day, long)).toMatch(/Lead with the new teas\..*Halfway/s)
}
