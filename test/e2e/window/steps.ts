import type { Page } from '@playwright/test'
import type { Bridge, BridgeCallName, BridgeInput, BridgeOutput } from '../../../src-main/contract/bridge.ts'
import type { CallInput } from '../../../src-main/contract/calls.ts'
import type { Result } from '../../../src-main/contract/failure.ts'
import { expect } from '../../support/desktop/fixtures.ts'

/** Sets a scene through the page's own bridge, which is much quicker than starting the CLI. */
export async function call<Name extends BridgeCallName>(page: Page, name: Name, input: BridgeInput<Name>) {
  await page.locator('nav').waitFor()
  const result = (await page.evaluate(
    ([called, given]) =>
      (globalThis as unknown as { coppice: Bridge }).coppice.call(called as never, given as never),
    [name, input as unknown],
  )) as Result<BridgeOutput<Name>>
  if (!result.ok) throw new Error(`${name} failed: ${result.error.message}`)
  return result.value
}

export async function addProject(page: Page, path: string) {
  const project = await call(page, 'projects.add', { path })
  return {
    ...project,
    /** A task for the `shell` agent, started unless `more` says otherwise. */
    script: (title: string, body: string, more: Partial<CallInput<'tasks.create'>> = {}) =>
      call(page, 'tasks.create', { project: project.id, agent: 'shell', title, body, start: true, ...more }),
  }
}

/** Script lines: one that never ends, and one that reports an open question. */
export const WAIT = 'read -r _'
export const ask = (question: string) =>
  `printf '\\033]7501;state=blocked:kind=question:msg=${Buffer.from(question).toString('base64')}\\007'`

export const button = (within: Pick<Page, 'getByRole'>, name: string) =>
  within.getByRole('button', { name, exact: true })
export const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true })
export const card = (within: Pick<Page, 'getByRole'>, title: string) =>
  within.getByRole('article', { name: title, exact: true })
export const state = (page: Page) => page.getByRole('status', { name: 'State' })
export const tab = (page: Page, name: string) => page.getByRole('tab', { name })

export async function openTask(page: Page, title: string) {
  await button(page, 'All tasks').click()
  await button(card(page, title), title).click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(title)
}

/** Chooses from the menu of the task on screen. */
export async function chooseAction(page: Page, name: string) {
  await button(page, 'More actions').click()
  await page.getByRole('menuitem', { name, exact: true }).click()
}

/** The toast that says this. */
export const toast = (page: Page, title: string) => page.getByRole('dialog', { name: title, exact: true })

/** Stands in for a bug in the open form, which trims its title as it draws. */
export async function breakTaskForm(page: Page) {
  await page.evaluate(() => {
    const trim = Reflect.get(String.prototype, 'trim')
    Reflect.set(String.prototype, 'trim', function (this: string) {
      if (`${this}` === 'Boom') throw new Error('A planted fault')
      return trim.call(this)
    })
  })
  await page.getByRole('textbox', { name: 'Title', exact: true }).fill('Boom')
}
