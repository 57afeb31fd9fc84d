import { z } from 'zod'
import { call } from './call.ts'
import { taskRef } from './fields.ts'
import type { TaskCard } from './tasks.ts'

/** Next to another task. */
export type Spot = { before: number } | { after: number }

const placing = {
  task: taskRef,
  spot: z.union([z.strictObject({ before: taskRef }), z.strictObject({ after: taskRef })]),
}
const priority = z.int().min(1).max(5)

export const queueCalls = {
  /** The tasks of all projects that wait to start, in their order. A group stands for its members. */
  'queue.list': call('person', {})<TaskCard[]>(),
  /** Priority comes first in the queue, so a task that passes another takes its priority, unless one is given. */
  'queue.place': call('person', { ...placing, priority: priority.optional() })<TaskCard>(),
  /** Sets the two things that order the backlog: its priority, and its position. Returns the spot that it has left. */
  'backlog.place': call('person', { ...placing, priority })<Spot>(),
}
