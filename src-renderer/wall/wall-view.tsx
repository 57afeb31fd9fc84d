import { useQuery } from '@tanstack/react-query'
import { LayoutGrid, Plus } from 'lucide-react'
import { useCallback, useRef, useState } from 'react'
import type { WallTile } from '../../src-main/contract/tasks.ts'
import { useMixesProjects } from '../board/board-project.ts'
import { isFiltered, passes, useBoardChoices } from '../board/filters.ts'
import type { ViewProps } from '../board/view.ts'
import { openDialog } from '../data/navigation.ts'
import { callQuery } from '../data/queries.ts'
import type { TerminalHandle } from '../terminal/terminal-view.tsx'
import { Button } from '../ui/button.tsx'
import { cx } from '../ui/class-names.ts'
import { EmptyState, Loaded } from '../ui/placeholders.tsx'
import { ChosenTerminal } from './chosen-terminal.tsx'
import { Tile } from './tile.tsx'

/** As near to a square as fits, so that a larger window gives wider terminals and not just more in a row. */
function gridColumns(tiles: number) {
  const share = `100% / ${Math.ceil(Math.sqrt(tiles))} - 0.625rem`
  return `repeat(auto-fill, minmax(max(min(20rem, 100%), ${share}), 1fr))`
}

function NoTerminals({ project, filters }: ViewProps) {
  const { clear } = useBoardChoices(project?.id)
  return isFiltered(filters) ? (
    <EmptyState icon={LayoutGrid} title="No task matches" text="No running task passes all of the filters.">
      <Button onClick={clear}>Show all</Button>
    </EmptyState>
  ) : (
    <EmptyState
      icon={LayoutGrid}
      title="Nothing is running"
      text="Each task that starts shows its live terminal here."
    >
      <Button variant="primary" icon={Plus} onClick={() => openDialog.set('new-task')}>
        Create a task
      </Button>
    </EmptyState>
  )
}

export function WallView({ project, filters }: ViewProps) {
  const wall = useQuery({
    ...callQuery('board.wall', { project: project?.id }),
    select: (tiles) => tiles.filter((tile) => passes(tile, filters)),
  })
  const showProject = useMixesProjects(project)
  const [chosen, setChosen] = useState<WallTile>()
  const terminal = useRef<TerminalHandle>(null)
  const grid = useRef<HTMLDivElement>(null)

  const choose = useCallback((tile: WallTile) => {
    setChosen(tile)
    terminal.current?.focus()
  }, [])

  function close() {
    grid.current?.querySelector<HTMLElement>(`[data-tile="${chosen?.id}"]`)?.focus()
    setChosen(undefined)
  }

  return (
    <div className="flex min-h-0 flex-1">
      <div className={cx('flex min-w-0 flex-col', chosen ? 'w-[30%]' : 'flex-1')}>
        <Loaded query={wall} what="the wall">
          {(tiles) =>
            tiles.length === 0 ? (
              <NoTerminals project={project} filters={filters} />
            ) : (
              <div
                ref={grid}
                style={{ gridTemplateColumns: gridColumns(tiles.length) }}
                className={cx(
                  'grid min-h-0 flex-1 gap-2.5 overflow-y-auto p-2.5',
                  chosen ? 'auto-rows-[11rem]' : 'auto-rows-[minmax(12.5rem,1fr)]',
                )}
              >
                {tiles.map((tile) => (
                  <Tile
                    key={tile.id}
                    task={tile}
                    showProject={showProject}
                    isChosen={tile.id === chosen?.id}
                    onChoose={choose}
                  />
                ))}
              </div>
            )
          }
        </Loaded>
      </div>
      {chosen && <ChosenTerminal key={chosen.sessionId} ref={terminal} tile={chosen} onClose={close} />}
    </div>
  )
}
