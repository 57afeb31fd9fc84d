import { setTimeout as delay } from 'node:timers/promises'
import type { Page } from '@playwright/test'
import type { Row } from '../measurement.ts'
import { median, percentile } from '../samples.ts'
import { timeUntilShown } from './screen.ts'

const [KEYS, WARM_UP_KEYS] = [300, 20]

/** Types lines such as `007:abcdefghij`. Each letter makes a text that the screen has not held before. */
export async function timeKeys(page: Page): Promise<number[]> {
  const times: number[] = []
  while (times.length < WARM_UP_KEYS + KEYS) {
    let line = `${String(times.length).padStart(3, '0')}:`
    await page.keyboard.type(`\n${line}`)
    for (const key of 'abcdefghij') {
      // Uneven, so that keys fall at every point between two frames.
      await delay(20 + ((times.length * 7) % 17))
      line += key
      times.push(await timeUntilShown(page, line, () => page.keyboard.press(key)))
    }
  }
  return times.slice(WARM_UP_KEYS)
}

export const echoRows = (work: string, times: number[], name: string, baseline: number[]): Row[] => [
  { work, figure: median(times), unit: 'ms', baseline: { name, figure: median(baseline) }, atMostTimes: 2 },
  {
    work: 'The same, 99th percentile',
    figure: percentile(times, 99),
    unit: 'ms',
    baseline: { name, figure: percentile(baseline, 99) },
    under: 50,
  },
]
