import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { CACHE } from '../machine.js'
import { whileLocked } from './lock.js'

/**
 * Returns a folder in the cache, filling it first unless an earlier run finished doing so.
 * It is filled in place, since a conda environment cannot be moved.
 * @param {string} name
 * @param {(folder: string) => Promise<void>} fill
 */
export async function cached(name, fill) {
  const folder = join(CACHE, name)
  const stamp = `${folder}.complete`
  const isFilled = () => existsSync(stamp) && existsSync(folder)
  if (isFilled()) return folder

  mkdirSync(CACHE, { recursive: true })
  // Every clone shares the cache.
  await whileLocked(`${folder}.lock`, async () => {
    if (isFilled()) return
    rmSync(stamp, { force: true })
    rmSync(folder, { recursive: true, force: true })
    await fill(folder)
    writeFileSync(stamp, '')
  })
  return folder
}
