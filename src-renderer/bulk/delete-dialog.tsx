import { useQuery } from '@tanstack/react-query'
import { Trash2, TriangleAlert } from 'lucide-react'
import type { TaskCard } from '../../src-main/contract/tasks.ts'
import { call } from '../data/call.ts'
import { Button } from '../ui/button.tsx'
import { Dialog, DialogBody, DialogFooter } from '../ui/dialog.tsx'
import { Notice } from '../ui/notice.tsx'
import { Loaded } from '../ui/placeholders.tsx'
import { LineCounts } from '../ui/task-marks.tsx'
import { count } from '../ui/words.ts'
import { nameOf } from './act-on-many.ts'

export const mayHoldWork = (task: TaskCard) => task.workspace !== null || task.progress !== null

/** Why each task deserves a second look, if it does. Git is asked, since a card's figures may be behind. */
async function findWarnings(tasks: TaskCard[], signal: AbortSignal) {
  const warnings: Record<number, string> = {}
  for (const { id, lane, workspace, outcome } of tasks.filter(mayHoldWork)) {
    signal.throwIfAborted()
    if (await call('tasks.hasUnlandedWork', { task: id })) warnings[id] = 'Not landed'
    else if (lane === 'working') warnings[id] = 'At work'
    else if (workspace?.kind === 'folder' && !outcome) warnings[id] = 'Its folder goes too'
  }
  return warnings
}

interface DeleteDialogProps {
  tasks: TaskCard[]
  onDelete: (tasks: TaskCard[]) => void
  onClose: () => void
}

export function DeleteDialog({ tasks, onDelete, onClose }: DeleteDialogProps) {
  const check = useQuery({
    queryKey: ['tasks.hasUnlandedWork', tasks.map(({ id }) => id)],
    queryFn: ({ signal }) => findWarnings(tasks, signal),
    gcTime: 0,
  })
  const flagged = tasks.filter(({ id }) => check.data?.[id])
  const others = tasks.filter((task) => !flagged.includes(task))
  function remove(chosen: TaskCard[]) {
    onClose()
    onDelete(chosen)
  }

  return (
    <Dialog title={`Delete ${nameOf(tasks)}`} onClose={onClose}>
      <DialogBody>
        <Loaded query={check} what="which have unlanded work">
          {(warnings) => (
            <>
              <Notice
                tone={flagged.length > 0 ? 'attention' : 'info'}
                message={
                  flagged.length > 0
                    ? `${count(flagged.length, 'task')} would take work to the trash.`
                    : 'No unlanded work would go to the trash.'
                }
                detail="A task can be restored with its files for as long as the trash keeps it."
              />
              <ul
                aria-label="Tasks to delete"
                className="max-h-80 divide-y overflow-y-auto rounded-lg border"
              >
                {[...flagged, ...others].map(({ id, title, changes }) => (
                  <li key={id} className="flex items-center gap-2.5 px-3 py-2">
                    <span className="row-number">#{id}</span>
                    <span className="flex-1 truncate font-medium">{title}</span>
                    {warnings[id] && (
                      <span className="flex items-center gap-2.5 text-xs">
                        {changes && <LineCounts {...changes} />}
                        <span className="flex items-center gap-1 font-medium text-attention">
                          <TriangleAlert />
                          {warnings[id]}
                        </span>
                      </span>
                    )}
                  </li>
                ))}
              </ul>
            </>
          )}
        </Loaded>
      </DialogBody>
      <DialogFooter>
        <Button variant="ghost" onClick={onClose}>
          Cancel
        </Button>
        {flagged.length > 0 && others.length > 0 && (
          <Button onClick={() => remove(others)}>Delete only the other {others.length}</Button>
        )}
        <Button variant="danger" icon={Trash2} disabled={!check.data} onClick={() => remove(tasks)}>
          Delete {count(tasks.length, 'task')}
        </Button>
      </DialogFooter>
    </Dialog>
  )
}
