import { useState, type DragEvent } from 'react'
import type { Spot } from '../../src-main/contract/queue.ts'
import type { Board, TaskCard } from '../../src-main/contract/tasks.ts'
import type { Lane } from '../../src-main/contract/vocabulary.ts'
import {
  CLOSE,
  isInBacklog,
  moveInBacklog,
  QUEUE,
  queueAt,
  REOPEN,
  UNQUEUE,
  waitsToStart,
  type Reversible,
} from '../task/reversible.ts'
import { hasLeft, whileDraggedOver } from '../ui/drag.ts'
import { actOnCards } from './use-card-actions.tsx'

export const CARD_DRAG_TYPE = 'application/x-coppice-card'

/** What a drop would do. `line` is the edge of the card that it would be put next to. */
interface Drop {
  lane: Lane
  label: string
  action: Reversible
  line?: { id: number; edge: 'top' | 'bottom' }
}

function isBelow({ clientY, currentTarget }: DragEvent, { id }: TaskCard) {
  const box = currentTarget.querySelector(`[data-card="${id}"]`)?.getBoundingClientRect()
  return box !== undefined && box.top + box.height / 2 > clientY
}

/** The two cards that the pointer is between, and the line to draw there. */
function gapAt(event: DragEvent, cards: TaskCard[], moving: TaskCard[]) {
  const others = cards.filter((card) => !moving.some(({ id }) => id === card.id))
  const below = others.find((card) => isBelow(event, card))
  const above = others[(below ? others.indexOf(below) : others.length) - 1]
  const line: Drop['line'] = below ? { id: below.id, edge: 'top' } : above && { id: above.id, edge: 'bottom' }
  return { above, below, line }
}

function dropInBacklog(event: DragEvent, backlog: TaskCard[], dragged: TaskCard[]) {
  const moving = dragged.filter(isInBacklog)
  const { above, below, line } = gapAt(event, backlog, moving)
  const rowOf = (card: TaskCard) => backlog.findIndex(({ id }) => id === card.id)
  const firstRow = above ? rowOf(above) + 1 : 0
  const staysPut = moving.every((card, index) => rowOf(card) === firstRow + index)
  return staysPut ? undefined : { label: 'Move', action: moveInBacklog(above, below), line }
}

function dropInQueue(
  event: DragEvent,
  queued: TaskCard[],
  dragged: TaskCard[],
): Omit<Drop, 'lane'> | undefined {
  const moving = dragged.filter((card) => waitsToStart(card) || QUEUE.appliesTo(card))
  const [first] = moving
  if (!first) return undefined
  const onlyMoves = moving.every(waitsToStart)
  const { above, below, line } = gapAt(event, queued.filter(waitsToStart), moving)
  // Dropped below them all, a new task just joins the queue, at the place of its priority.
  if (!below && !onlyMoves) return { label: 'Queue', action: QUEUE }

  // Beside the card that it has passed, so that the tasks which are filtered out cost it no priority.
  const spot: Spot | undefined =
    above && (!below || first.priority <= above.priority)
      ? { after: above.id }
      : below && { before: below.id }
  return spot && { label: onlyMoves ? 'Move' : 'Queue', action: queueAt(spot, { onlyMoves }), line }
}

/** The other two lanes are reached only by what an agent does. */
const DROPS: Partial<Record<Lane, Omit<Drop, 'lane'>[]>> = {
  backlog: [
    { label: 'Unqueue', action: UNQUEUE },
    { label: 'Reopen', action: REOPEN },
  ],
  working: [{ label: 'Queue', action: QUEUE }],
  done: [{ label: 'Close', action: CLOSE }],
}

/** In these, it matters where in the lane the pointer is. */
const PLACED_DROPS: Partial<Record<Lane, typeof dropInQueue>> = {
  backlog: dropInBacklog,
  queued: dropInQueue,
}

/** Dragging a selected card takes the whole selection along. */
export function useCardDrag({ lanes }: Board, selected: TaskCard[]) {
  const [dragged, setDragged] = useState<TaskCard[]>([])
  const [drop, setDrop] = useState<Drop>()

  function dropAt(lane: Lane, event: DragEvent): Drop | undefined {
    if (!event.dataTransfer.types.includes(CARD_DRAG_TYPE)) return undefined
    const found =
      DROPS[lane]?.find(({ action }) => dragged.some(action.appliesTo)) ??
      PLACED_DROPS[lane]?.(event, lanes[lane].cards, dragged)
    return found && { lane, ...found }
  }
  function end() {
    setDragged([])
    setDrop(undefined)
  }

  return {
    drop,
    isDragged: (card: TaskCard) => dragged.some(({ id }) => id === card.id),
    cardHandlers: (card: TaskCard) => ({
      draggable: true,
      onDragStart(event: DragEvent) {
        event.dataTransfer.setData(CARD_DRAG_TYPE, String(card.id))
        event.dataTransfer.effectAllowed = 'move'
        setDragged(selected.includes(card) ? selected : [card])
        // On the element itself: once its card has changed lane, no event of it reaches React.
        event.currentTarget.addEventListener('dragend', end, { once: true })
      },
    }),
    laneHandlers: (lane: Lane) => ({
      ...whileDraggedOver((event) => {
        const next = dropAt(lane, event)
        if (next) event.preventDefault()
        const look = (one: Drop | undefined) => JSON.stringify([one?.lane, one?.line])
        setDrop((now) => (look(now) === look(next) ? now : next))
      }),
      onDragLeave: (event: DragEvent) =>
        hasLeft(event) && setDrop((now) => (now?.lane === lane ? undefined : now)),
      onDrop(event: DragEvent) {
        const found = dropAt(lane, event)
        end()
        if (found) actOnCards(found.action, dragged)
      },
    }),
  }
}
