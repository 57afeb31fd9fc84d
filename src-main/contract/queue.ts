import { z } from 'zod'
import { call } from './call.ts'
import { taskRef } from './fields.ts'
import type { TaskCard } from './tasks.ts'

/** Next to another task. */
export type Spot = { before: number } | { after: number }

export const neighbourAt = (spot: Spot) => ('before' in spot ? spot.before : spot.after)

const placing = {
  task: taskRef,
  spot: z.union([z.strictObject({ before: taskRef }), z.strictObject({ after: taskRef })]),
  priority: z.int().min(1).max(5).optional(),
}

export const queueCalls = {
  /** The tasks of all projects that wait to start, in their order. A group stands for its members. */
  'queue.list': call('person', {})<TaskCard[]>(),
  /** Priority comes first in the queue, so a task that passes another takes its priority, unless one is given. */
  'queue.place': call('person', placing)<TaskCard>(),
  /** The task takes its neighbour's priority, unless one is given. Returns the spot that it has left. */
  'backlog.place': call('person', placing)<Spot>(),
}
