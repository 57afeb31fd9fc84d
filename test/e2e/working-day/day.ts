// The shop, its tasks and the few gestures that the parts of the day share.
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { shellQuote } from '../../../src-main/base/text.ts'
import type { CallInput } from '../../../src-main/contract/calls.ts'
import { expect } from '../../support/desktop/fixtures.ts'
import type { App } from '../../support/desktop/launch.ts'
import type { startPanel } from '../../support/desktop/panel.ts'
import { showBoard } from '../../support/desktop/screens.ts'
import { writeFiles } from '../../support/files.ts'
import type { ModelServer } from '../../support/model/server.ts'
import type { startDestination } from '../../support/moves.ts'
import { openRepository, type Repository } from '../../support/repositories.ts'
import type { Sandbox } from '../../support/sandbox.ts'
import { button, call, card, region } from '../window/steps.ts'
import type { Turns } from './turns.ts'

export interface Day {
  sandbox: Sandbox
  repository: Repository
  model: ModelServer
  turns: Turns
  panel: Awaited<ReturnType<typeof startPanel>>
  /** Another machine. */
  box: Awaited<ReturnType<typeof startDestination>>
  /** These two change whenever the app is opened again. */
  app: App
  page: Page
  openApp: () => Promise<void>
  /** Ends every process on this machine, and logs in again. */
  reboot: () => Promise<void>
}

export const SHOP_FILES = {
  '.gitignore': '.env\n',
  '.claude/settings.json': JSON.stringify({ permissions: { allow: ['Bash(git commit:*)'] } }),
  'package-lock.json': '{}',
  Makefile: 'test:\n\tsh check.sh\n',
  'check.sh': '! grep -r BROKEN src\n',
  'set-up.sh': `case "$WORKTREE_PATH" in *menu)
  [ -e ~/online ] || { echo 'The registry is down'; exit 1; }
esac
`,
  'src/prices.txt': 'tea 1\n',
}

export const FIRST = 'Explain the shop'
export const CHECKOUT = 'Build the checkout'
export const CART = 'Add the cart'
export const PAYMENT = 'Take payment'
export const TOTALS = 'Round the totals'
export const DEARER = 'Raise the tea price'
export const CHEAPER = 'Cut the tea price'
export const MENU = 'Print the menu'
export const STREAM = 'Reindex the catalogue'
export const DOCS = 'Build the docs'
export const NIGHT = 'Speed up search'

/** A script line that waits until `openGate` is called with the same name. */
export const gate = ({ sandbox }: Day, name: string, meanwhile = ':') =>
  `until [ -e ${shellQuote(join(sandbox.root, name))} ]; do ${meanwhile}; sleep 0.2; done`

export const openGate = ({ sandbox }: Day, name: string) => writeFiles(sandbox.root, { [name]: '' })

/** A task that only sets a scene. It is a started script, unless `more` says otherwise. */
export const addScript = (
  { page }: Day,
  title: string,
  body: string,
  more: Partial<CallInput<'tasks.create'>> = {},
) => call(page, 'tasks.create', { project: 'shop', agent: 'shell', title, body, start: true, ...more })

export const taskOf = ({ page }: Day, title: string) =>
  call(page, 'tasks.get', { task: title.toLowerCase().replaceAll(' ', '-') })

export const worktreeOf = async (day: Day, title: string) =>
  openRepository(day.sandbox, (await taskOf(day, title)).workspace!.path)

export const inLane = ({ page }: Day, lane: string, title: string) => card(region(page, lane), title)

/** All that the model has been told in the task's conversation. */
export function heardBy({ model }: Day, title: string) {
  const latest = model.requests.findLast(({ prompts }) => prompts.join().includes(`Task: ${title}`))
  return latest ? [...latest.prompts, ...latest.toolResults].join('\n') : ''
}

/** Selects these cards, and presses a button in the selection's bar. */
export async function actOn({ page }: Day, titles: string[], action: string) {
  await showBoard(page)
  for (const title of titles) await card(page, title).click({ modifiers: ['Control'] })
  await expect(region(page, 'Selection')).toContainText(`${titles.length} selected`)
  await button(region(page, 'Selection'), action).click()
}

/** Sets the queue's limits in Settings, and returns to the board. */
export async function setLimits({ page }: Day, maxRunning: number, maxReview = 0) {
  await button(page, 'Settings').click()
  await page.getByLabel('Agents at work').fill(`${maxRunning}`)
  await page.getByLabel('Tasks in review').fill(`${maxReview || ''}`)
  await page.keyboard.press('Enter')
  await expect.poll(() => call(page, 'settings.get', {})).toMatchObject({ maxRunning, maxReview })
  await showBoard(page)
}

export async function reply({ page }: Day, text: string) {
  await page.getByLabel('Reply to the agent').fill(text)
  await page.keyboard.press('Enter')
}
