import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { useState, type DragEvent } from 'react'
import type { StatusColumn, TaskCard } from '../../src-main/contract/tasks.ts'
import { statusHeading } from '../../src-main/contract/vocabulary.ts'
import { callQuery } from '../data/queries.ts'
import { changeStatus } from '../task/commands.ts'
import { cx } from '../ui/class-names.ts'
import { hasLeft, whileDraggedOver } from '../ui/drag.ts'
import { Loaded } from '../ui/placeholders.tsx'
import { StatusIcon, UNLISTED_MEANING } from '../ui/status-marks.tsx'
import { useMixesProjects } from './board-project.ts'
import { Card } from './card.tsx'
import { Column, Columns, useCardLimit } from './column.tsx'
import { NoTasks } from './no-tasks.tsx'
import { CARD_DRAG_TYPE } from './use-card-drag.ts'
import type { ViewProps } from './view.ts'

export function StatusView({ project, filters }: ViewProps) {
  const { perLane, showMore } = useCardLimit()
  const board = useQuery({
    ...callQuery('board.byStatus', { project: project?.id, perLane, ...filters }),
    placeholderData: keepPreviousData,
  })
  const showProject = useMixesProjects(project)
  const [dragged, setDragged] = useState<TaskCard>()
  const [over, setOver] = useState<string>()

  function dropHandlers({ status, kind }: StatusColumn) {
    const accepts = (event: DragEvent) =>
      event.dataTransfer.types.includes(CARD_DRAG_TYPE) && kind !== null && dragged?.status !== status
    return {
      ...whileDraggedOver((event) => {
        if (!accepts(event)) return
        event.preventDefault()
        setOver(status)
      }),
      onDragLeave: (event: DragEvent) =>
        hasLeft(event) && setOver((now) => (now === status ? undefined : now)),
      onDrop(event: DragEvent) {
        setOver(undefined)
        if (dragged && accepts(event)) changeStatus(dragged.id, status)
      },
    }
  }

  return (
    <Loaded query={board} what="the board">
      {(columns) =>
        columns.every(({ total }) => total === 0) ? (
          <NoTasks project={project} filters={filters} />
        ) : (
          <Columns>
            {columns.map((column) => (
              <Column
                key={column.status}
                name={statusHeading(column.status)}
                icon={<StatusIcon kind={column.kind} />}
                total={column.total}
                empty="No tasks"
                onShowMore={showMore}
                aside={
                  column.kind === null && (
                    <span title={UNLISTED_MEANING} className="pr-1 text-xs text-attention">
                      Not listed
                    </span>
                  )
                }
                className={cx(over === column.status && 'outline-2 -outline-offset-2 outline-accent')}
                {...dropHandlers(column)}
              >
                {column.cards.map((task) => (
                  <div
                    key={task.id}
                    draggable
                    onDragStart={(event) => {
                      event.dataTransfer.setData(CARD_DRAG_TYPE, String(task.id))
                      setDragged(task)
                    }}
                  >
                    <Card task={task} showProject={showProject} groupedBy="status" />
                  </div>
                ))}
              </Column>
            ))}
          </Columns>
        )
      }
    </Loaded>
  )
}
