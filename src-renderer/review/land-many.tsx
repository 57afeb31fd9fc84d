import { GitMerge } from 'lucide-react'
import { useState } from 'react'
import type { TaskCard } from '../../src-main/contract/tasks.ts'
import { landMany } from '../bulk/land-many.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { Dialog, DialogBody, DialogFooter } from '../ui/dialog.tsx'
import { LineCounts } from '../ui/task-marks.tsx'
import { attempt } from '../ui/toasts.tsx'
import { count } from '../ui/words.ts'
import { CheckMark, ConflictMarks } from './marks.tsx'

export const canLand = ({ lane, reasonCode, workspace, changes }: TaskCard) =>
  (lane === 'review' || reasonCode === 'landing_failed') &&
  workspace?.kind === 'worktree' &&
  changes?.files !== 0

interface LandManyProps {
  tasks: TaskCard[]
  onLand?: () => void
  onClose: () => void
}

export function LandManyDialog({ tasks, onLand, onClose }: LandManyProps) {
  // A task that reaches Review while this is open has not been looked at, so it is not ticked.
  const [ticked, setTicked] = useState(() => tasks.map(({ id }) => id))
  const chosen = tasks.filter(({ id }) => ticked.includes(id))
  const toggle = (id: number) =>
    setTicked(ticked.includes(id) ? ticked.filter((other) => other !== id) : [...ticked, id])

  function land() {
    onClose()
    onLand?.()
    attempt(landMany(chosen))
  }

  return (
    <Dialog title={tasks.length > 1 ? 'Land several tasks' : 'Land a task'} onClose={onClose}>
      <DialogBody>
        <p className="text-sm text-muted">
          They land in this order, each checked on top of those before it. One that conflicts or fails goes
          back to its agent, and the rest go on.
        </p>
        <ul className="max-h-96 divide-y overflow-y-auto rounded-lg border">
          {tasks.map((task) => (
            <li key={task.id} className="px-3 py-2">
              <label className="flex items-center gap-2.5">
                <input
                  type="checkbox"
                  className="accent-accent-fill"
                  checked={ticked.includes(task.id)}
                  onChange={() => toggle(task.id)}
                />
                <span className="row-number">#{task.id}</span>
                <span className="flex-1 truncate font-medium">{task.title}</span>
                <span className="flex items-center gap-2.5 text-xs">
                  <CheckMark task={task} />
                  {task.changes && <LineCounts {...task.changes} />}
                </span>
              </label>
              <div className="pl-15 text-xs">
                <ConflictMarks task={task} />
              </div>
            </li>
          ))}
        </ul>
      </DialogBody>
      <DialogFooter>
        <Button variant="ghost" onClick={onClose}>
          Cancel
        </Button>
        <Button variant="primary" icon={GitMerge} disabled={chosen.length === 0} onClick={land}>
          Land {count(chosen.length, 'task')}
        </Button>
      </DialogFooter>
    </Dialog>
  )
}

export function LandMany({ tasks }: { tasks: TaskCard[] }) {
  const [isOpen, setOpen] = useState(false)
  const landable = tasks.filter(canLand)
  return (
    <>
      {landable.length > 1 && (
        <IconButton small icon={GitMerge} label="Land several tasks" onClick={() => setOpen(true)} />
      )}
      {isOpen && <LandManyDialog tasks={landable} onClose={() => setOpen(false)} />}
    </>
  )
}
