import { ArchiveRestore, Trash2 } from 'lucide-react'
import type { TaskCard } from '../../src-main/contract/tasks.ts'
import { showTask } from '../data/navigation.ts'
import { isChangingShelf } from '../data/shelves.ts'
import { useKeyedStore } from '../data/store.ts'
import { busyTasks, deleteTask, restoreTask } from '../task/commands.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { LineCounts, STATE_LOOKS, StateMark } from '../ui/task-marks.tsx'
import { dayAndTime } from '../ui/words.ts'
import { useTimeLeft } from './time-left.ts'

function TimeLeft({ trashedAt }: { trashedAt: number }) {
  const left = useTimeLeft(trashedAt)
  return (
    <span title={`Deleted on ${dayAndTime(trashedAt)}`} className="inline-block first-letter:uppercase">
      {left ? `${left} left` : 'Kept for ever'}
    </span>
  )
}

export function ShelfRow({ task }: { task: TaskCard }) {
  const { id, archivedAt, trashedAt } = task
  const busy = useKeyedStore(busyTasks, id) ?? (isChangingShelf(task) && task.state === 'working')
  const { Icon, name } = STATE_LOOKS[task.outcome ?? 'idle']
  return (
    <li
      aria-label={task.title}
      className="relative flex h-10 items-center gap-3 border-b px-4 text-sm text-faint hover:bg-hover"
    >
      <span title={task.outcome ? name : 'Open'}>
        <Icon />
      </span>
      <span className="row-number">#{id}</span>
      <button
        type="button"
        title={task.title}
        onClick={() => showTask(id)}
        className="truncate text-base font-medium text-ink outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-accent focus-visible:after:outline-2"
      >
        {task.title}
      </button>
      {isChangingShelf(task) && (
        <>
          <StateMark task={task} />
          <span className="truncate">{task.reason}</span>
        </>
      )}
      {task.changes && <LineCounts {...task.changes} />}
      <span className="ml-auto max-w-40 shrink-0 truncate">{task.projectName}</span>
      <span className="w-30 shrink-0 text-right tabular-nums">
        {trashedAt === null ? (
          archivedAt !== null && dayAndTime(archivedAt)
        ) : (
          <TimeLeft trashedAt={trashedAt} />
        )}
      </span>
      <div className="relative flex items-center gap-1 pl-2">
        <Button small icon={ArchiveRestore} disabled={busy} onClick={() => restoreTask(id)}>
          Restore
        </Button>
        {trashedAt === null && (
          <IconButton icon={Trash2} label="Delete" disabled={busy} onClick={() => deleteTask(id)} />
        )}
      </div>
    </li>
  )
}
