import { useLayoutEffect } from 'react'
import type { Board, TaskCard } from '../../src-main/contract/tasks.ts'
import { LANES } from '../../src-main/contract/vocabulary.ts'

/** The card that last had the focus. It outlasts a visit to the task's page. */
let last: { id: number; element?: Element } | undefined

export const noteFocus = (id: number, element: Element) => void (last = { id, element })

/** The next board to be drawn gives no card the focus, though the arrows still enter it at that card. */
export function leaveCardsUnfocused() {
  if (last && !last.element?.isConnected) last = { id: last.id }
}

const buttonOf = (id: number) => document.querySelector<HTMLElement>(`[data-card="${id}"] [data-opens]`)

export function focusCard(card: { id: number } | undefined) {
  if (card) buttonOf(card.id)?.focus()
}

const findCard = ({ lanes }: Board, id: number | undefined) =>
  LANES.flatMap((lane) => lanes[lane].cards).find((card) => card.id === id)

export function focusedCard(board: Board): TaskCard | undefined {
  const holder = document.activeElement?.closest<HTMLElement>('[data-card]')
  return findCard(board, Number(holder?.dataset.card))
}

/** The card that an arrow key leads to. Sideways, empty lanes are skipped. */
export function cardBeside({ lanes }: Board, card: TaskCard, across: number, down: number) {
  const row = lanes[card.lane].cards.indexOf(card)
  if (down !== 0) return lanes[card.lane].cards[row + down]
  const filled = LANES.filter((lane) => lanes[lane].cards.length > 0)
  const lane = filled[filled.indexOf(card.lane) + across]
  return lane && (lanes[lane].cards[row] ?? lanes[lane].cards.at(-1))
}

export const cardToEnterAt = (board: Board) =>
  findCard(board, last?.id) ?? LANES.flatMap((lane) => board.lanes[lane].cards)[0]

/** Passes the focus on from cards that are about to leave, so that a key can be pressed again for the next. */
export function focusPast(board: Board, leaving: TaskCard[]) {
  const current = focusedCard(board)
  const stays = ({ id }: TaskCard) => !leaving.some((card) => card.id === id)
  if (!current || stays(current)) return
  const { cards } = board.lanes[current.lane]
  const row = cards.indexOf(current)
  focusCard(cards.slice(row).find(stays) ?? cards.slice(0, row).findLast(stays))
}

/** A card that changes lane is drawn anew, which would drop its focus. */
export function useFocusFollowsCard(board: Board) {
  useLayoutEffect(() => {
    if (
      last?.element &&
      !last.element.isConnected &&
      document.activeElement === document.body &&
      findCard(board, last.id)
    )
      buttonOf(last.id)?.focus({ preventScroll: true })
  }, [board])
  useLayoutEffect(() => {
    // Or a card would take the focus, and the keys, from someone who is using the mouse.
    const forget = () => (last = undefined)
    const options = { capture: true }
    window.addEventListener('pointerup', forget, options)
    return () => window.removeEventListener('pointerup', forget, options)
  }, [])
}
