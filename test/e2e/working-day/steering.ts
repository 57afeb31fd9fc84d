import { expect } from '../../support/desktop/fixtures.ts'
import { agentTerminal, showBoard } from '../../support/desktop/screens.ts'
import { button, card, openTask, region, state, tab } from '../window/steps.ts'
import { CART, CHECKOUT, heardBy, inLane, MENU, openGate, PAYMENT, STREAM, TOTALS, type Day } from './day.ts'

export async function glance(day: Day) {
  const { page, turns } = day
  await showBoard(page)
  await expect(inLane(day, 'Working', CHECKOUT)).toContainText('prices.txt')
  turns.cartAsks.release()
  await expect(inLane(day, 'Needs you', CART)).toContainText(/Permission.*sh check\.sh/)
  turns.totalsAsks.release()
  await expect(inLane(day, 'Needs you', TOTALS)).toContainText(/Permission.*sh set-up\.sh/)
  openGate(day, 'menu')
  await expect(inLane(day, 'Review', MENU)).toContainText(/Check passed.*\+1/)
}

export async function unblock(day: Day) {
  const { page, turns } = day
  const request = region(page, 'Request')
  const command = request.getByLabel('Command', { exact: true })
  await page.keyboard.press('j')
  await expect(command).toHaveText('sh check.sh')
  await expect(button(request, 'Allow once')).toBeEnabled()
  await page.keyboard.press('a')

  await expect(command).toHaveText('sh set-up.sh')
  await page.keyboard.press('o')
  await expect(agentTerminal(page)).toContainText('Do you want to proceed?')
  await expect(button(request, 'Allow once')).toBeEnabled()
  await page.keyboard.press('Enter')
  await turns.totalsClaims.reached
  await expect(request).toBeHidden()
  await showBoard(page)
  await expect(inLane(day, 'Review', CART)).toContainText('The cart is in place.')
  await expect(region(page, 'Needs you').getByRole('article')).toHaveCount(0)
}

export async function decide(day: Day) {
  const { page, turns } = day
  turns.checkoutAsks.release()
  await page.keyboard.press('i')
  await page.getByRole('list', { name: 'Tasks that need you' }).getByText('Which currency?').click()
  await card(page, CHECKOUT).getByRole('radio', { name: 'Euros' }).check()
  await page.getByLabel('Keep as a decision').check()
  await page.getByLabel('Rationale').fill('Most buyers are in Ghent')
  await button(page, 'Send answer').click()
  await expect.poll(() => heardBy(day, CHECKOUT)).toMatch(/Which currency\?.*Euros/)

  await openTask(page, PAYMENT)
  await tab(page, 'Decisions').click()
  await expect(page.getByRole('list', { name: 'Inherited decisions' })).toContainText(/Euros.*in Ghent/s)
}

export async function takeOver(day: Day) {
  const { page, turns } = day
  await openTask(page, STREAM)
  await expect(agentTerminal(page)).toContainText(/Indexed \d+/)

  await openTask(page, CHECKOUT)
  await expect(state(page)).toHaveText('Review')
  await agentTerminal(page).click()
  await page.keyboard.type('Think it over')
  await expect(agentTerminal(page)).toContainText('Think it over')
  await page.keyboard.press('Enter')
  await turns.checkoutRambles.reached
  await expect(state(page)).toHaveText('Working')
  await page.keyboard.press('Escape')
  await expect(state(page)).toHaveText('Interrupted')
}
