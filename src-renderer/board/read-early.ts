import { callQuery, queryClient } from '../data/queries.ts'
import { CARDS_PER_STEP } from './column.tsx'

/** Has the core read the lanes while the page draws all that is around them. */
export function readBoardEarly(): void {
  const preferences = queryClient.getQueryData(callQuery('preferences.get', {}).queryKey)
  if (preferences?.boardView !== 'lanes') return
  const project = preferences.boardProject ?? undefined
  void queryClient.prefetchQuery(callQuery('board.get', { project, perLane: CARDS_PER_STEP }))
}
