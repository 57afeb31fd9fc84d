import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { Plus } from 'lucide-react'
import { useEffect } from 'react'
import { MAX_CARDS_PER_LANE } from '../../src-main/contract/limits.ts'
import type { Board } from '../../src-main/contract/tasks.ts'
import { LANES, type Lane } from '../../src-main/contract/vocabulary.ts'
import { call } from '../data/call.ts'
import { openDialog } from '../data/navigation.ts'
import { callQuery } from '../data/queries.ts'
import { LandMany } from '../review/land-many.tsx'
import { IconButton } from '../ui/button.tsx'
import { cx } from '../ui/class-names.ts'
import { Loaded } from '../ui/placeholders.tsx'
import { STATE_LOOKS } from '../ui/task-marks.tsx'
import { attempt } from '../ui/toasts.tsx'
import { LANE_NAMES } from '../ui/words.ts'
import { useMixesProjects } from './board-project.ts'
import { useFocusFollowsCard } from './card-focus.ts'
import { Column, Columns, useCardLimit } from './column.tsx'
import { isFiltered } from './filters.ts'
import { LaneCard } from './lane-card.tsx'
import { NoTasks } from './no-tasks.tsx'
import { SelectionBar } from './selection-bar.tsx'
import { clearSelection, setSelected, useSelected } from './selection.ts'
import { useCardActions } from './use-card-actions.tsx'
import { useCardDrag } from './use-card-drag.ts'
import { useCardKeys } from './use-card-keys.ts'
import type { ViewProps } from './view.ts'

const LANE_LOOKS = {
  backlog: { ...STATE_LOOKS.idle, empty: 'Nothing planned' },
  queued: { ...STATE_LOOKS.queued, empty: 'Nothing waiting to start' },
  working: { ...STATE_LOOKS.working, empty: 'No agent at work' },
  needs_you: { ...STATE_LOOKS.needs_input, empty: 'Nothing needs you' },
  review: { ...STATE_LOOKS.review, empty: 'Nothing to review' },
  done: { ...STATE_LOOKS.completed, empty: 'Nothing finished yet' },
} satisfies Record<Lane, unknown>

interface LanesProps extends ViewProps {
  board: Board
  /** Reads the board afresh, with at most this many cards in a lane. */
  read: (perLane?: number) => Promise<Board>
  onShowMore: (() => void) | undefined
}

function Lanes({ project, filters, board, read, onShowMore }: LanesProps) {
  const showProject = useMixesProjects(project)
  const selected = useSelected(board)
  const selectedIds = new Set(selected.map(({ id }) => id))
  const { actions, dialog } = useCardActions(board)
  const { drop, isDragged, cardHandlers, laneHandlers } = useCardDrag(board, selected)
  useFocusFollowsCard(board)
  // Nothing that is out of sight may be acted on by mistake.
  useEffect(() => clearSelection, [filters])

  function selectLane(lane: Lane) {
    const { cards, total } = board.lanes[lane]
    setSelected(cards, true)
    if (total > cards.length)
      attempt(read(MAX_CARDS_PER_LANE).then(({ lanes }) => setSelected(lanes[lane].cards, true)))
  }
  const announcement = useCardKeys({ board, selected, actions, selectLane, readBoard: read })

  function asideOf(lane: Lane) {
    if (drop?.lane === lane) return <span className="pr-1 font-medium text-accent-ink">{drop.label}</span>
    const { cards } = board.lanes[lane]
    const ofLane = selected.filter((card) => card.lane === lane)
    const isWhole = cards.every(({ id }) => selectedIds.has(id))
    return (
      <>
        {cards.length > 0 && (
          <input
            type="checkbox"
            aria-label={`Select all in ${LANE_NAMES[lane]}`}
            title="Select all"
            checked={isWhole}
            onChange={() => (isWhole ? setSelected(ofLane, false) : selectLane(lane))}
            className={cx(
              'size-3.5 shrink-0 accent-accent-fill last:mr-1',
              selected.length === 0 && 'on-hover',
            )}
          />
        )}
        {lane === 'review' && <LandMany tasks={cards} />}
        {lane === 'backlog' && (
          <IconButton small icon={Plus} label="Add a task" onClick={() => openDialog.set('new-task')} />
        )}
      </>
    )
  }

  return (
    <>
      <Columns>
        {LANES.map((lane) => {
          const { Icon, colour, empty } = LANE_LOOKS[lane]
          const { cards, total } = board.lanes[lane]
          return (
            <Column
              key={lane}
              name={LANE_NAMES[lane]}
              icon={<Icon className={colour} />}
              total={total}
              // "Nothing needs you" might be untrue of the tasks that are filtered out.
              empty={isFiltered(filters) ? 'No match' : empty}
              onShowMore={onShowMore}
              aside={asideOf(lane)}
              className={cx(drop?.lane === lane && 'outline-2 -outline-offset-2 outline-accent')}
              {...laneHandlers(lane)}
            >
              {cards.map((task) => (
                <LaneCard
                  key={task.id}
                  task={task}
                  cards={cards}
                  showProject={showProject}
                  selected={selectedIds.has(task.id)}
                  dragged={isDragged(task)}
                  line={drop?.line?.id === task.id ? drop.line.edge : undefined}
                  {...cardHandlers(task)}
                />
              ))}
            </Column>
          )
        })}
      </Columns>
      <SelectionBar selected={selected} actions={actions} />
      <p aria-live="polite" className="sr-only">
        {announcement}
      </p>
      {dialog}
    </>
  )
}

export function LanesView({ project, filters }: ViewProps) {
  const { perLane, showMore } = useCardLimit()
  const input = { project: project?.id, perLane, ...filters }
  const query = useQuery({ ...callQuery('board.get', input), placeholderData: keepPreviousData })
  const read = (most = perLane) => call('board.get', { ...input, perLane: most })
  return (
    <Loaded query={query} what="the board">
      {(board) =>
        LANES.every((lane) => board.lanes[lane].total === 0) ? (
          <NoTasks project={project} filters={filters} />
        ) : (
          <Lanes project={project} filters={filters} board={board} read={read} onShowMore={showMore} />
        )
      }
    </Loaded>
  )
}
