import { Popover } from '@base-ui/react/popover'
import {
  BaseEdge,
  EdgeLabelRenderer,
  getBezierPath,
  Handle,
  Position,
  useConnection,
  type Edge,
  type EdgeProps,
  type Node,
  type NodeProps,
} from '@xyflow/react'
import { Hourglass, X } from 'lucide-react'
import { createContext, use, useState, type CSSProperties } from 'react'
import type { OutlineNode } from '../../src-main/contract/outline.ts'
import { showTask } from '../data/navigation.ts'
import { TaskPicker } from '../task-form/task-picker.tsx'
import { IconButton } from '../ui/button.tsx'
import { cx } from '../ui/class-names.ts'
import { Field } from '../ui/controls.tsx'
import { StatusIcon } from '../ui/status-marks.tsx'
import { LiveState, PriorityMark } from '../ui/task-marks.tsx'
import { NODE_SIZE } from './layout.ts'

export type TaskNode = Node<{ task: OutlineNode; matches: boolean }, 'task'>
export type BlockerEdge = Edge<{ done: boolean }, 'blocker'>

export interface BlockerEdits {
  add: (blocker: number, blocked: number) => void
  remove: (blocker: number, blocked: number) => void
}

export const BlockerEditing = createContext<BlockerEdits | undefined>(undefined)

/** The keyboard's way, which also reaches tasks that are not drawn. */
function BlockersButton({ task }: { task: OutlineNode }) {
  const edits = use(BlockerEditing)
  function change(chosen: number[]) {
    for (const id of chosen) if (!task.blockedBy.includes(id)) edits?.add(id, task.id)
    for (const id of task.blockedBy) if (!chosen.includes(id)) edits?.remove(id, task.id)
  }
  return (
    <Popover.Root>
      <Popover.Trigger
        render={
          <IconButton
            small
            icon={Hourglass}
            label="Edit its blockers"
            className="on-hover -mr-1 data-popup-open:opacity-100"
          />
        }
      />
      <Popover.Portal>
        <Popover.Positioner sideOffset={6}>
          <Popover.Popup aria-label={`Blockers of #${task.id}`} className="popup w-80 p-3">
            <Field label="Blocked by">
              {(id) => (
                <TaskPicker
                  id={id}
                  projectId={undefined}
                  exclude={task.id}
                  chosen={task.blockedBy}
                  onChange={change}
                />
              )}
            </Field>
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  )
}

export function TaskBox({ id, data: { task, matches } }: NodeProps<TaskNode>) {
  const drawingFrom = useConnection(({ fromHandle }) =>
    fromHandle?.nodeId === id ? undefined : fromHandle?.type,
  )
  const quiet = task.closed || !matches
  return (
    <article
      style={
        { '--task-width': `${NODE_SIZE.width}px`, '--task-height': `${NODE_SIZE.height}px` } as CSSProperties
      }
      aria-label={task.title}
      className={cx(
        'group nopan pointer-events-auto flex size-full flex-col gap-0.5 rounded-lg border border-line-strong px-3 py-1.5 text-xs text-faint',
        quiet ? 'border-dashed bg-page' : 'bg-surface shadow-card',
      )}
    >
      <div className="flex h-5 shrink-0 items-center gap-1.5">
        <StatusIcon kind={task.statusKind} className="size-3" />#{task.id}
        <PriorityMark priority={task.priority} />
        <span className="flex-1" />
        <BlockersButton task={task} />
        <LiveState task={task} />
      </div>
      <button
        type="button"
        title={task.title}
        onClick={() => showTask(task.id)}
        className="text-left hover:underline"
      >
        <span
          className={cx('line-clamp-2 text-base leading-4.5 wrap-anywhere', !quiet && 'font-medium text-ink')}
        >
          {task.title}
        </span>
      </button>
      <Handle
        type="target"
        position={Position.Left}
        className={cx(drawingFrom === 'source' && 'covers-task')}
        title="Drag to a task that this one waits for"
      />
      <Handle
        type="source"
        position={Position.Right}
        className={cx(drawingFrom === 'target' && 'covers-task')}
        title="Drag to a task that waits for this one"
      />
    </article>
  )
}

export function BlockerArrow({ source, target, data, markerEnd, ...ends }: EdgeProps<BlockerEdge>) {
  const edits = use(BlockerEditing)
  const [hovered, setHovered] = useState(false)
  const [path, x, y] = getBezierPath(ends)
  return (
    <g
      className="pointer-events-auto"
      onPointerEnter={() => setHovered(true)}
      onPointerLeave={() => setHovered(false)}
    >
      <BaseEdge path={path} markerEnd={markerEnd} strokeDasharray={data?.done ? '4 4' : undefined} />
      <EdgeLabelRenderer>
        <div
          style={{ left: x, top: y }}
          className={cx(
            'nopan pointer-events-auto absolute flex -translate-1/2 rounded-md border border-line-strong bg-raised focus-within:opacity-100',
            !hovered && 'opacity-0',
          )}
        >
          <IconButton
            small
            icon={X}
            label={`Stop #${target} waiting for #${source}`}
            onClick={() => edits?.remove(Number(source), Number(target))}
          />
        </div>
      </EdgeLabelRenderer>
    </g>
  )
}
