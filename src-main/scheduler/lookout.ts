import { LONGEST_NAP_MS } from '../base/time.ts'

/** After a failure to store, no event may come to ask for another look. */
export const RETRY_MS = 2000

/** Runs `look` when asked, and at the time that it last returned, but only while open. */
export function createLookout(look: () => number, onFailure: (error: unknown) => void) {
  let isOpen = false
  let soon: NodeJS.Timeout | undefined
  let alarm: NodeJS.Timeout | undefined

  function lookNow(): void {
    clearTimeout(soon)
    clearTimeout(alarm)
    soon = undefined
    if (!isOpen) return
    let next = Date.now() + RETRY_MS
    try {
      next = look()
    } catch (error) {
      onFailure(error)
    }
    if (next < Infinity) alarm = setTimeout(lookNow, Math.min(next - Date.now(), LONGEST_NAP_MS))
  }

  return {
    lookNow,
    /** One look serves all who ask meanwhile. */
    lookSoon: (delayMs = 0) => void (soon ??= setTimeout(lookNow, delayMs)),
    setOpen(open: boolean): void {
      isOpen = open
      lookNow()
    },
  }
}
