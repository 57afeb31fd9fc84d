import { useState } from 'react'
import type { Board, TaskCard } from '../../src-main/contract/tasks.ts'
import type { Lane } from '../../src-main/contract/vocabulary.ts'
import { failureOf } from '../data/call.ts'
import { isInBacklog, moveInBacklog, queueAt, waitsToStart } from '../task/reversible.ts'
import { toastFailure, toastUndo } from '../ui/toasts.tsx'
import { useKeys } from '../ui/use-keys.ts'
import { cardBeside, cardToEnterAt, focusCard, focusedCard } from './card-focus.ts'
import { clearSelection, extendSelection, toggleCard } from './selection.ts'
import type { CardActions } from './use-card-actions.tsx'

interface CardKeysOptions {
  board: Board
  selected: TaskCard[]
  actions: CardActions
  selectLane: (lane: Lane) => void
  /** Past the cache, which a quick second key would find outdated. */
  readBoard: () => Promise<Board>
}

let moves = Promise.resolve()

/** Each starts from where the one before left the card. */
function afterEarlierMoves(move: () => Promise<void>) {
  moves = moves.then(move).catch((error: unknown) => toastFailure(failureOf(error)))
}

/** Moves a task past its neighbour on the board, and returns the words for where it is now. */
async function stepInLane({ lanes }: Board, card: TaskCard, down: number) {
  const { id } = card
  const cards = isInBacklog(card) ? lanes.backlog.cards : lanes.queued.cards.filter(waitsToStart)
  const row = cards.findIndex((each) => each.id === id)
  const [task, passed, beyond] = [cards[row], cards[row + down], cards[row + 2 * down]]
  if (!task || !passed) return ''
  const [above, below] = down > 0 ? [passed, beyond] : [beyond, passed]
  const move = isInBacklog(task)
    ? moveInBacklog(above, below)
    : queueAt(down > 0 ? { after: passed.id } : { before: passed.id }, { onlyMoves: true })
  const { note, undo } = await move.perform(task)
  // The opposite key takes back a move, but not a change of priority.
  if (note && undo) toastUndo(move.done(`#${id}`), undo, note)
  return `#${id} is number ${row + down + 1} in the ${isInBacklog(task) ? 'backlog' : 'queue'}`
}

/** Returns what to tell a screen reader. */
export function useCardKeys({ board, selected, actions, selectLane, readBoard }: CardKeysOptions): string {
  const [announcement, setAnnouncement] = useState('')

  const withFocused = (use: (card: TaskCard) => void) => () => {
    const card = focusedCard(board)
    if (card) use(card)
  }
  const go = (across: number, down: number) => () => {
    const card = focusedCard(board)
    if (card) focusCard(cardBeside(board, card, across, down))
    // Left and right belong to the tabs while those have the focus.
    else if (down !== 0 || document.activeElement === document.body) focusCard(cardToEnterAt(board))
  }
  const extend = (down: number) =>
    withFocused((card) => {
      const next = cardBeside(board, card, 0, down)
      if (next) extendSelection(card, next)
      focusCard(next)
    })
  const move = (down: number) =>
    withFocused((card) => {
      afterEarlierMoves(async () => setAnnouncement(await stepInLane(await readBoard(), card, down)))
    })
  const act =
    ({ appliesTo, run }: CardActions[number]) =>
    () => {
      const cards = (selected.length > 0 ? selected : [focusedCard(board) ?? []].flat()).filter(appliesTo)
      if (cards.length > 0) run(cards)
    }

  useKeys({
    cardAbove: go(0, -1),
    cardBelow: go(0, 1),
    cardLeft: go(-1, 0),
    cardRight: go(1, 0),
    selectCard: withFocused(toggleCard),
    selectAbove: extend(-1),
    selectBelow: extend(1),
    selectLane: withFocused(({ lane }) => selectLane(lane)),
    clearSelection: selected.length > 0 ? clearSelection : undefined,
    startSooner: move(-1),
    startLater: move(1),
    ...Object.fromEntries(actions.map((action) => [action.name, act(action)])),
  })
  return announcement
}
