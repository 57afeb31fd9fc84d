import { Columns3, Workflow } from 'lucide-react'
import type { TaskCard } from '../../src-main/contract/tasks.ts'
import { showTask } from '../data/navigation.ts'
import { Button } from '../ui/button.tsx'
import { chosenSteps } from '../workflows/page-state.ts'

/** Says that a task is a step or an attempt, and leads to the group that it belongs to. */
export function GroupButton({ task: { id, role, parentId } }: { task: TaskCard }) {
  if (!role || !parentId) return null
  const isStep = role === 'step'
  function show(groupId: number) {
    if (isStep) chosenSteps.set(groupId, id)
    showTask(groupId)
  }
  return (
    <Button variant="ghost" icon={isStep ? Workflow : Columns3} onClick={() => show(parentId)}>
      {isStep ? 'Step of' : 'Attempt at'} #{parentId}
    </Button>
  )
}
