import { setTimeout as delay } from 'node:timers/promises'
import type { Log } from '../base/log.ts'
import { readSettings } from '../settings/settings.ts'
import { idList } from '../store/queries.ts'
import type { Store } from '../store/store.ts'
import { announce } from './attention.ts'
import { currentPlan, readCards } from './cards.ts'
import { readHolds, updateHolds } from './holds.ts'
import { claim, clearIntent, requeueUnfinishedStarts } from './intents.ts'
import { createLookout, RETRY_MS } from './lookout.ts'
import { forgetShortlists, recordPlacement } from './placement.ts'
import { isActive, type QueuePlan } from './plan.ts'
import { begunTasks, queuedTasks, readTaskFacts } from './task-facts.ts'

const WAKING_EVENTS = [
  'task.changed',
  'queue.changed',
  'projects.changed',
  'settings.changed',
  'hosts.changed',
]

export type Queue = ReturnType<typeof createQueue>

/** Only `shortlist` may reject. */
interface QueueActions {
  launch: (taskId: number) => Promise<void>
  shortlist: (taskId: number) => Promise<void>
}

/** Looks at the queue when something has changed or a known time has come, and at no other time. */
export function createQueue(store: Store, { launch, shortlist }: QueueActions, log: Log) {
  const changed = new Set<number>()
  const placing = new Set<number>()
  let hostsMayDiffer = true
  let unsubscribe: (() => void) | undefined
  const lookout = createLookout(review, (error) => log('Could not advance the queue', error))

  function place(taskId: number): void {
    if (placing.has(taskId)) return
    placing.add(taskId)
    void shortlist(taskId)
      .catch((error: unknown) => {
        log(`Could not place task ${taskId}`, error)
        return delay(RETRY_MS, undefined, { ref: false })
      })
      .then(() => {
        placing.delete(taskId)
        lookout.lookSoon()
      })
  }

  function follow({ start, waits }: QueuePlan): void {
    for (const [taskId, placement] of start) {
      recordPlacement(store, taskId, placement)
      if (claim(store, taskId)) void launch(taskId)
    }
    for (const [taskId, { reasonCode }] of waits) if (reasonCode === 'placing') place(taskId)

    // A task can come to need the person through a change to its blocker alone.
    const stranded = [...waits].flatMap(([id, { reasonCode }]) =>
      reasonCode === 'blocker_undelivered' ? [id] : [],
    )
    if (stranded.length)
      announce(store, readCards(store, begunTasks.where('tasks.id', 'in', idList(stranded))))
  }

  /** Returns when to look again, if no event comes first. */
  function review(): number {
    const settings = readSettings(store)
    const queued = readTaskFacts(store, queuedTasks)
    // The person has set it going from its terminal, so there is nothing left to start.
    for (const task of queued) if (isActive(task)) clearIntent(store, task.id)

    // Before anything starts, since a failure may show that its agent is at a usage limit.
    announce(store, readCards(store, begunTasks.where('tasks.id', 'in', idList([...changed]))))
    changed.clear()
    updateHolds(store, queued.length > 0 ? settings.minFreeMemoryMb : 0)

    // The person's executable is asked once for each start.
    if (hostsMayDiffer && !settings.placementExecutable) forgetShortlists(store)
    hostsMayDiffer = false

    // The plan reads every running task, and most changes leave it nothing to decide.
    if (queued.length > 0) follow(currentPlan(store))
    // No event says that memory is free again.
    return Math.min(...readHolds(store).map(({ until }) => until ?? Date.now() + RETRY_MS))
  }

  return {
    /** Starts what can start. When it returns, the new states are committed. */
    advance: lookout.lookNow,
    /** Call it once recovery is over, so that nothing starts or is announced on stale facts. */
    open(): void {
      requeueUnfinishedStarts(store)
      for (const task of store.all(begunTasks)) changed.add(task.id)
      unsubscribe = store.subscribe((event) => {
        if (!WAKING_EVENTS.includes(event.type)) return
        if (event.type === 'task.changed') changed.add(event.taskId)
        if (event.type === 'hosts.changed' || event.type === 'settings.changed') hostsMayDiffer = true
        lookout.lookSoon()
      })
      lookout.setOpen(true)
    },
    close(): void {
      unsubscribe?.()
      lookout.setOpen(false)
    },
  }
}
