import { adapterOfSession } from '../agents/catalog.ts'
import { liveSession } from '../agents/sessions.ts'
import type { Log } from '../base/log.ts'
import { APP, record } from '../journal/journal.ts'
import { readSettings } from '../settings/settings.ts'
import { db } from '../store/queries.ts'
import type { Store } from '../store/store.ts'
import { getTask } from '../tasks/find.ts'
import type { FlowParts } from './flow-parts.ts'
import { createLookout } from './lookout.ts'
import { isActive } from './plan.ts'
import { readTaskFacts, taskFacts } from './task-facts.ts'

const MINUTE_MS = 60_000
/** A look reads every live agent, and the limits are minutes, so one look serves many changes. */
const AFTER_CHANGE_MS = 500

const WAKING_EVENTS = [
  'task.changed',
  'queue.changed',
  'projects.changed',
  'settings.changed',
  'hosts.changed',
]

const withLiveAgent = taskFacts.where(
  'tasks.id',
  'in',
  db.selectFrom('sessions').select('taskId').where('kind', '=', 'agent').where('endedAt', 'is', null),
)

/** When each idle agent's process is to be ended: a closed task's for good, an open one's until it is needed. */
function dueToEnd(store: Store): { taskId: number; at: number }[] {
  const { suspendIdleAfterMinutes, endClosedAfterMinutes } = readSettings(store)
  return readTaskFacts(store, withLiveAgent).flatMap((task) => {
    if (!task.agentState || !task.sessionAgent || task.operation) return []
    const idleSince = Math.max(task.agentState.since, task.startedAt ?? 0)
    if (task.outcome) {
      // The person may have set it to work again in its terminal.
      const isWorking = task.agentState.state === 'working'
      return isWorking
        ? []
        : [{ taskId: task.id, at: Math.max(task.statusAt, idleSince) + endClosedAfterMinutes * MINUTE_MS }]
    }
    const canSuspend =
      suspendIdleAfterMinutes > 0 && adapterOfSession(store, task.sessionAgent).abilities.resumes
    if (!canSuspend || isActive(task) || task.intent?.phase === 'starting') return []
    return [{ taskId: task.id, at: idleSince + suspendIdleAfterMinutes * MINUTE_MS }]
  })
}

function retireAgent({ store, monitor, taskLock }: FlowParts, taskId: number): Promise<void> {
  return taskLock.run(taskId, async () => {
    const session = liveSession(store, taskId, 'agent')
    // It may have been given work while this waited for its turn.
    if (!session || !dueToEnd(store).some((due) => due.taskId === taskId && due.at <= Date.now())) return
    const suspended = getTask(store, taskId).outcome === null
    await monitor.stop(session, { suspended })
    record(
      store,
      APP,
      taskId,
      'stopped',
      suspended ? 'Suspended the idle agent.' : "Ended the closed task's agent.",
    )
  })
}

/** Ends each idle agent's process as it falls due. */
export function createIdleAgentWatcher(parts: FlowParts, log: Log) {
  const retiring = new Set<number>()
  let unsubscribe: (() => void) | undefined
  const lookout = createLookout(look, (error) => log('Could not look for idle agents', error))

  function retire(taskId: number): void {
    if (retiring.has(taskId)) return
    retiring.add(taskId)
    void retireAgent(parts, taskId)
      .catch((error: unknown) => log(`Could not end the agent of task ${taskId}`, error))
      .then(() => retiring.delete(taskId))
  }

  function look(): number {
    const now = Date.now()
    const ends = dueToEnd(parts.store)
    for (const { taskId, at } of ends) if (at <= now) retire(taskId)
    return Math.min(...ends.map(({ at }) => at).filter((at) => at > now))
  }

  return {
    open(): void {
      unsubscribe = parts.store.subscribe(({ type }) => {
        if (WAKING_EVENTS.includes(type)) lookout.lookSoon(AFTER_CHANGE_MS)
      })
      lookout.setOpen(true)
    },
    close(): void {
      unsubscribe?.()
      lookout.setOpen(false)
    },
  }
}
