import { useEffect } from 'react'
import { leaveCardsUnfocused } from '../board/card-focus.ts'
import { navigate, openDialog } from '../data/navigation.ts'
import { showNextInInbox } from '../inbox/selection.ts'
import { isDialogOpen, useKeys } from '../ui/use-keys.ts'
import { showWall } from '../wall/show-wall.ts'

/** What the keys that work on every screen do. The palette and the application menu run the same. */
export const SHORTCUTS = {
  palette: () => openDialog.set('palette'),
  help: () => openDialog.set('keys'),
  newTask: () => openDialog.set('new-task'),
  inbox: () => navigate({ screen: 'inbox' }),
  board() {
    // This B may be a letter of a word that was meant for a terminal. The next letters would act on the card.
    leaveCardsUnfocused()
    navigate({ screen: 'board' })
  },
  wall: showWall,
  search: () => navigate({ screen: 'search' }),
  summary: () => navigate({ screen: 'summary' }),
  settings: () => navigate({ screen: 'settings' }),
  nextWaiting: () => showNextInInbox(),
}

export function useShortcuts() {
  useKeys(SHORTCUTS)
  useEffect(
    () =>
      window.coppice.onEvent((event) => {
        if (event.type === 'menu.chosen' && !isDialogOpen()) SHORTCUTS[event.shortcut]()
      }),
    [],
  )
}
