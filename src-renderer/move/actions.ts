import { ArrowRightLeft } from 'lucide-react'
import type { Task } from '../../src-main/contract/tasks.ts'
import { LOCAL } from '../../src-main/contract/vocabulary.ts'
import { useCall } from '../data/queries.ts'
import { createStore } from '../data/store.ts'
import { hostOption } from '../hosts/host-field.tsx'
import { isOpen } from '../task/next-steps.ts'
import type { Action } from '../ui/menu.tsx'

/** The task whose destination is being chosen. */
export const movingTask = createStore<number | null>(null)

export const isMoving = ({ reasonCode }: Task) => reasonCode === 'moving' || reasonCode === 'awaiting_note'

/** The other machines that have a folder for the task's project. */
export function useDestinations(task: Task) {
  const hosts = (useCall('hosts.list', {}).data ?? [])
    .filter(({ folders }) => folders.some(({ projectId }) => projectId === task.projectId))
    .map(hostOption)
  const all = hosts.length > 0 || task.host ? [...hosts, { value: LOCAL, label: 'This machine' }] : []
  return all.filter(({ value }) => value !== task.host)
}

export function useMoveActions(task: Task): Action[] {
  const canLeave = isOpen(task) && !isMoving(task) && (task.workspace?.kind ?? 'worktree') === 'worktree'
  return useDestinations(task).length > 0 && canLeave
    ? [{ label: 'Move to another machine…', icon: ArrowRightLeft, run: () => movingTask.set(task.id) }]
    : []
}
