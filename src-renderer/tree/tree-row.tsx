import { ChevronRight, Hourglass } from 'lucide-react'
import { statusHeading } from '../../src-main/contract/vocabulary.ts'
import { showTask } from '../data/navigation.ts'
import { cx } from '../ui/class-names.ts'
import { StatusIcon, Tags } from '../ui/status-marks.tsx'
import { LiveState, PriorityMark } from '../ui/task-marks.tsx'
import type { DropZone } from './places.ts'
import type { TreeRow } from './rows.ts'

const INDENT_PX = 20
/** Deeper rows would have no room for a title, so they show their level as a number. */
const MAX_INDENTS = 16

const indent = (depth: number) => Math.min(depth, MAX_INDENTS) * INDENT_PX

interface RowContentProps {
  row: TreeRow
  projectName: string | undefined
  openBlockers: number[]
  zone: DropZone | undefined
  onToggle: () => void
}

/** The tree has the focus and the keys, so the buttons here are for the pointer alone. */
export function RowContent({ row, projectName, openBlockers, zone, onToggle }: RowContentProps) {
  const { task, depth, children, expanded, matches } = row
  return (
    <>
      <span
        style={{ width: indent(depth), backgroundSize: INDENT_PX }}
        className="-mr-2 h-full shrink-0 bg-[linear-gradient(to_right,transparent_10px,var(--color-line)_10px_11px,transparent_11px)]"
      />
      <button
        type="button"
        tabIndex={-1}
        aria-label={expanded ? 'Fold' : 'Unfold'}
        onClick={onToggle}
        className={cx(
          '-mr-1 grid size-5 shrink-0 place-items-center rounded hover:bg-selected',
          !children.length && 'invisible',
        )}
      >
        <ChevronRight className={cx('transition-transform', expanded && 'rotate-90')} />
      </button>
      {depth > MAX_INDENTS && <span className="shrink-0 text-xs tabular-nums">Level {depth + 1}</span>}
      <StatusIcon kind={task.statusKind} />
      <span className="row-number">#{task.id}</span>
      <button
        type="button"
        tabIndex={-1}
        title={task.title}
        onClick={() => showTask(task.id)}
        className={cx(
          'min-w-6 truncate text-left text-base hover:underline',
          matches && !task.closed && 'font-medium text-ink',
        )}
      >
        {task.title}
      </button>
      {children.length > 0 && !expanded && (
        <span className="rounded-full bg-selected px-1.5 text-xs tabular-nums">{children.length}</span>
      )}
      <PriorityMark priority={task.priority} />
      <span className="ml-auto flex shrink-0 items-center gap-1 pl-2">
        <Tags tags={task.tags} />
      </span>
      {openBlockers.length > 0 && (
        <span title="The open tasks that it waits for" className="flex shrink-0 items-center gap-1 text-xs">
          <Hourglass className="size-3" />
          <span className="max-w-24 truncate">{openBlockers.map((id) => `#${id}`).join(', ')}</span>
        </span>
      )}
      <LiveState task={task} />
      <span className="w-22 shrink-0 truncate text-right">{statusHeading(task.status)}</span>
      {projectName && <span className="w-24 shrink-0 truncate text-right">{depth === 0 && projectName}</span>}
      {(zone === 'before' || zone === 'after') && (
        <span
          style={{ left: indent(zone === 'after' && expanded ? depth + 1 : depth) + INDENT_PX }}
          className={cx(
            'pointer-events-none absolute right-0 z-10 h-0.5 rounded-full bg-accent',
            zone === 'before' ? '-top-px' : '-bottom-px',
          )}
        />
      )}
    </>
  )
}
