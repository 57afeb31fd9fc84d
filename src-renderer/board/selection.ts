import type { Board, TaskCard } from '../../src-main/contract/tasks.ts'
import { LANES } from '../../src-main/contract/vocabulary.ts'
import { createStore, useStore } from '../data/store.ts'

/** Each card as it was when it was selected, since a long lane does not show them all. */
const selection = createStore<ReadonlyMap<number, TaskCard>>(new Map())

/** Where a range begins. */
let anchorId: number | undefined

export function setSelected(cards: TaskCard[], isSelected: boolean) {
  const next = new Map(selection.get())
  for (const card of cards) {
    if (isSelected) next.set(card.id, card)
    else next.delete(card.id)
  }
  selection.set(next)
}

let clearings = 0

export function clearSelection() {
  clearings++
  anchorId = undefined
  selection.set(new Map())
}

/** Clears it, and returns a way to select cards again, which does nothing once the person has moved on. */
export function setSelectionAside() {
  clearSelection()
  const then = clearings
  return (cards: TaskCard[]) => {
    if (clearings === then) setSelected(cards, true)
  }
}

export function toggleCard(card: TaskCard) {
  anchorId = card.id
  setSelected([card], !selection.get().has(card.id))
}

/** Adds the cards from the last one toggled, if that is in the same lane. */
export function selectUpTo(card: TaskCard, lane: TaskCard[]) {
  const ends = [anchorId, card.id]
    .map((end) => lane.findIndex(({ id }) => id === end))
    .filter((at) => at >= 0)
  anchorId = card.id
  setSelected(lane.slice(Math.min(...ends), Math.max(...ends) + 1), true)
}

/** Grows the selection, or shrinks it on the way back. */
export function extendSelection(from: TaskCard, to: TaskCard) {
  if (selection.get().has(from.id) && selection.get().has(to.id)) setSelected([from], false)
  else setSelected([from, to], true)
}

/** In the board's order, and without those that have left it. */
export function useSelected({ lanes }: Board): TaskCard[] {
  const selected = useStore(selection)
  const shown = new Set(LANES.flatMap((lane) => lanes[lane].cards.map(({ id }) => id)))
  return LANES.flatMap((lane) => {
    const { cards, total } = lanes[lane]
    const beyond = total > cards.length ? [...selected.values()] : []
    return [
      ...cards.filter(({ id }) => selected.has(id)),
      ...beyond.filter((card) => card.lane === lane && !shown.has(card.id)),
    ]
  })
}
