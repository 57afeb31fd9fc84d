import { setTimeout as delay } from 'node:timers/promises'
import type { Log } from '../base/log.ts'
import type { CoreEvent } from '../contract/events.ts'
import type { Settings } from '../contract/settings.ts'
import type { TaskCard } from '../contract/tasks.ts'
import type { Core } from '../core/core.ts'

/** Busy agents change their cards many times a second. The first change is read at once, then one in this long. */
const MIN_INTERVAL_MS = 50
/** A reading costs more the more tasks run, so the rest after it grows too, unless a task calls. */
const REST_PER_READ_TIME = 40
const MAX_REST_MS = 500

export interface InboxReading {
  inbox: TaskCard[]
  settings: Settings
  /** The tasks that called for attention since the last reading, as they were then. */
  calling: TaskCard[]
}

/** Reads the inbox now and after each change, one reading at a time, for the tray and the notifications. */
export function watchInbox(call: Core['call'], onReading: (reading: InboxReading) => void, log: Log) {
  const calling: TaskCard[] = []
  let isStale = false
  let isReading = false
  let isStopped = false

  async function refresh(): Promise<void> {
    isStale = true
    if (isReading) return
    isReading = true
    while (isStale && !isStopped) {
      isStale = false
      const began = performance.now()
      await read().catch((error: unknown) => log('Could not read the inbox', error))
      const until = began + Math.min((performance.now() - began) * REST_PER_READ_TIME, MAX_REST_MS)
      do await delay(MIN_INTERVAL_MS)
      while (performance.now() < until && calling.length === 0)
    }
    isReading = false
  }

  async function read(): Promise<void> {
    // Counted first, so that the inbox is never older than the calls that it is compared with.
    const heard = calling.length
    const [inbox, settings] = await Promise.all([call('inbox.list', {}), call('settings.get', {})])
    if (!isStopped) onReading({ inbox, settings, calling: calling.splice(0, heard) })
  }

  void refresh()
  return {
    hear(event: CoreEvent): void {
      if (event.type === 'task.attention') calling.push(event.task)
      if (event.type !== 'changes.changed') void refresh()
    },
    stop: () => void (isStopped = true),
  }
}
