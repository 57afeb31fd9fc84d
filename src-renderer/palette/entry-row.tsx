import type { TaskTitle } from '../../src-main/contract/outline.ts'
import { useProjects } from '../data/queries.ts'
import { KeyCap } from '../ui/key-cap.tsx'
import { STATE_LOOKS } from '../ui/task-marks.tsx'
import type { Command, Entry } from './entries.ts'

function Label({ text, marked }: { text: string; marked: readonly number[] }) {
  const runs: { isMarked: boolean; text: string }[] = []
  for (const { segment, index } of new Intl.Segmenter().segment(text)) {
    const isMarked = marked.includes(index)
    const last = runs.at(-1)
    if (last?.isMarked === isMarked) last.text += segment
    else runs.push({ isMarked, text: segment })
  }
  return (
    <span className="truncate">
      {runs.map((run, index) =>
        run.isMarked ? (
          <span key={index} className="font-semibold text-accent-ink">
            {run.text}
          </span>
        ) : (
          run.text
        ),
      )}
    </span>
  )
}

function TaskRow({ task, marked }: { task: TaskTitle; marked: readonly number[] }) {
  const { name, Icon, colour } = STATE_LOOKS[task.standing]
  const project = useProjects().find(({ id }) => id === task.projectId)
  return (
    <>
      <Icon className={colour} />
      <Label text={task.title} marked={marked} />
      <span className="shrink-0 text-sm text-faint">#{task.id}</span>
      <span className="ml-auto max-w-56 shrink-0 truncate pl-4 text-sm text-faint">
        {name} · {project?.name}
      </span>
    </>
  )
}

function CommandRow({ command, heading, marked }: Extract<Entry, { command: Command }>) {
  const { icon: Icon, label, hint, meaning, keys } = command
  return (
    <>
      <Icon className="text-faint" />
      <Label text={label} marked={marked} />
      <span aria-hidden className="min-w-0 flex-1 truncate text-sm text-faint">
        {hint ?? meaning}
      </span>
      {keys && <KeyCap aria-hidden>{keys}</KeyCap>}
      {heading && <span className="max-w-56 shrink-0 truncate text-sm text-faint">{heading}</span>}
    </>
  )
}

export const EntryRow = ({ entry }: { entry: Entry }) =>
  'task' in entry ? <TaskRow {...entry} /> : <CommandRow {...entry} />
