import { useQuery } from '@tanstack/react-query'
import { Pencil, Trash2 } from 'lucide-react'
import { useState } from 'react'
import { call } from '../data/call.ts'
import { showTask, type TaskTab } from '../data/navigation.ts'
import { callQuery } from '../data/queries.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { takeFocus } from '../ui/editor-form.tsx'
import { attempt } from '../ui/toasts.tsx'

interface RecordActionsProps {
  kind: 'decision' | 'journal'
  id: number
  onCorrect: () => void
}

/** A deletion leaves no trace to undo it from, so it asks first. */
export function RecordActions({ kind, id, onCorrect }: RecordActionsProps) {
  const [asking, setAsking] = useState(false)
  if (asking) {
    return (
      <span className="-my-1 ml-auto flex shrink-0 gap-1">
        <Button ref={takeFocus} small variant="ghost" onClick={() => setAsking(false)}>
          Keep
        </Button>
        <Button small variant="danger" onClick={() => attempt(call('records.delete', { kind, id }))}>
          Delete for good
        </Button>
      </span>
    )
  }
  return (
    <span className="on-hover -my-0.5 ml-auto flex shrink-0 gap-0.5">
      <IconButton small icon={Pencil} label="Correct" onClick={onCorrect} />
      <IconButton small icon={Trash2} label="Delete" onClick={() => setAsking(true)} />
    </span>
  )
}

export const TaskMention = ({ id, name, tab }: { id: number; name?: string | null; tab: TaskTab }) => (
  <button
    type="button"
    className="min-w-0 truncate rounded text-muted hover:text-ink hover:underline"
    onClick={() => showTask(id, tab)}
  >
    #{id} {name}
  </button>
)

/** For a session or a journal line, which comes without its task's title. A task in the trash keeps its slug. */
export function TaskOfRecord({ id, slug }: { id: number; slug?: string | null }) {
  const titles = useQuery({ ...callQuery('tasks.titles', {}), staleTime: 0 }).data
  return (
    <TaskMention
      id={id}
      name={titles && (titles.find((task) => task.id === id)?.title ?? slug)}
      tab="activity"
    />
  )
}
