import { Archive, Check, CircleStop, GitMerge, Play, RotateCcw, Trash2 } from 'lucide-react'
import { useState } from 'react'
import type { Board, TaskCard } from '../../src-main/contract/tasks.ts'
import { actOnMany } from '../bulk/act-on-many.ts'
import { DeleteDialog, mayHoldWork } from '../bulk/delete-dialog.tsx'
import { canLand, LandManyDialog } from '../review/land-many.tsx'
import { ARCHIVE, CLOSE, DELETE, QUEUE, REOPEN, STOP, type Reversible } from '../task/reversible.ts'
import { attempt } from '../ui/toasts.tsx'
import { focusPast } from './card-focus.ts'
import { clearSelection, setSelectionAside } from './selection.ts'

/** The tasks that it fails for stay selected, ready for another try. */
export function actOnCards(action: Reversible, cards: TaskCard[]) {
  const select = setSelectionAside()
  attempt(actOnMany(action, cards).then(select))
}

export type CardActions = ReturnType<typeof useCardActions>['actions']

/** What can be done to cards, by the names of their keys, and the dialog that two of them open first. */
export function useCardActions(board: Board) {
  const [asking, setAsking] = useState<{ about: 'land' | 'delete'; cards: TaskCard[] }>()
  const direct = (action: Reversible) => ({
    appliesTo: action.appliesTo,
    run(cards: TaskCard[]) {
      focusPast(board, cards)
      actOnCards(action, cards)
    },
  })
  const actions = [
    { name: 'queueCards', label: 'Queue', icon: Play, ...direct(QUEUE) },
    { name: 'stopCards', label: 'Stop', icon: CircleStop, ...direct(STOP) },
    {
      name: 'landCards',
      label: 'Land',
      icon: GitMerge,
      appliesTo: canLand,
      run: (cards: TaskCard[]) => setAsking({ about: 'land', cards }),
    },
    { name: 'closeCards', label: 'Close', icon: Check, ...direct(CLOSE) },
    { name: 'reopenCards', label: 'Reopen', icon: RotateCcw, ...direct(REOPEN) },
    { name: 'archiveCards', label: 'Archive', icon: Archive, ...direct(ARCHIVE) },
    {
      name: 'deleteCards',
      label: 'Delete',
      icon: Trash2,
      appliesTo: DELETE.appliesTo,
      run: (cards: TaskCard[]) =>
        cards.some(mayHoldWork) ? setAsking({ about: 'delete', cards }) : direct(DELETE).run(cards),
    },
  ] as const

  const close = () => setAsking(undefined)
  const dialog =
    asking &&
    (asking.about === 'land' ? (
      <LandManyDialog tasks={asking.cards} onLand={clearSelection} onClose={close} />
    ) : (
      <DeleteDialog tasks={asking.cards} onDelete={(cards) => actOnCards(DELETE, cards)} onClose={close} />
    ))
  return { actions, dialog }
}
