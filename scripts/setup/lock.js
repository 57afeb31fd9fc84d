import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { say } from '../commands.js'

const LOOK_AGAIN_MS = 200

/**
 * Runs `work` while no other set-up holds the lock. It is needed before any library is installed.
 * @param {string} lock The path of a file that names its holder.
 * @param {() => Promise<void>} work
 */
export async function whileLocked(lock, work) {
  for (let looks = 0; !take(lock); looks++) {
    if (looks === 1) say(`Waiting for another set-up. If none is running, delete ${lock}.`)
    if (holderHasDied(lock)) rmSync(lock, { force: true })
    await delay(LOOK_AGAIN_MS)
  }
  await work().finally(() => rmSync(lock, { force: true }))
}

/** @param {unknown} error */
const codeOf = (error) => /** @type {NodeJS.ErrnoException} */ (error).code

/** @param {string} lock */
function take(lock) {
  try {
    writeFileSync(lock, String(process.pid), { flag: 'wx' })
    return true
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false
    throw error
  }
}

/** @param {string} lock */
function holderHasDied(lock) {
  try {
    const pid = Number(readFileSync(lock, 'utf8'))
    // Empty while its holder is still writing it. Signal 0 only asks.
    return pid > 0 && !process.kill(pid, 0)
  } catch (error) {
    return codeOf(error) === 'ESRCH'
  }
}
