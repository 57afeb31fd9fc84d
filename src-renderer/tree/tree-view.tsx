import { useMemo, useState } from 'react'
import type { Failure } from '../../src-main/contract/failure.ts'
import { useMixesProjects } from '../board/board-project.ts'
import { isFiltered, passes } from '../board/filters.ts'
import { NoTasks } from '../board/no-tasks.tsx'
import { useOutline, type ViewProps } from '../board/view.ts'
import { ViewFooter } from '../board/view-footer.tsx'
import { call, failureOf } from '../data/call.ts'
import { queryClient, useProjects } from '../data/queries.ts'
import { createKeyedStore, useKeyedStore } from '../data/store.ts'
import { IS_MAC } from '../ui/keys.ts'
import { Loaded } from '../ui/placeholders.tsx'
import { toastUndo } from '../ui/toasts.tsx'
import { count } from '../ui/words.ts'
import { afterMove, type Place } from './places.ts'
import { treeRows, type TreeRow } from './rows.ts'
import { TaskTree } from './task-tree.tsx'

/** By filters: a new filter starts unfolded, so that no match is hidden. */
const foldedTasks = createKeyedStore<string, ReadonlySet<number>>()
const NONE: ReadonlySet<number> = new Set()

const ALT = IS_MAC ? '⌥' : 'Alt'

export function TreeView({ project, filters }: ViewProps) {
  const { query, queryKey } = useOutline({ project, filters })
  const tasks = query.data
  const foldKey = JSON.stringify(filters)
  const folded = useKeyedStore(foldedTasks, foldKey) ?? NONE
  const rows = useMemo(
    () => treeRows(tasks ?? [], (task) => passes(task, filters), folded),
    [tasks, filters, folded],
  )
  const openTasks = useMemo(
    () => new Set(tasks?.filter(({ closed }) => !closed).map(({ id }) => id)),
    [tasks],
  )
  const projects = useProjects()
  const showProject = useMixesProjects(project)
  const [refusal, setRefusal] = useState<Failure>()

  function fold(taskId: number, isFolded: boolean) {
    const next = new Set(folded)
    if (isFolded) next.add(taskId)
    else next.delete(taskId)
    foldedTasks.set(foldKey, next)
  }

  async function move({ task }: TreeRow, place: Place, undo?: Place) {
    setRefusal(undefined)
    if (place.parent !== null) fold(place.parent, false)
    // Shown at once, so that the next key moves it on from there.
    void queryClient.cancelQueries({ queryKey })
    queryClient.setQueryData(queryKey, (before) => before && afterMove(before, task, place))
    try {
      await call('tasks.place', { task: task.id, ...place })
      if (undo) toastUndo(`Moved #${task.id}`, () => call('tasks.place', { task: task.id, ...undo }))
    } catch (error) {
      setRefusal(failureOf(error))
    }
    await queryClient.invalidateQueries({ queryKey })
  }

  return (
    <Loaded query={query} what="the tree">
      {(all) =>
        rows.length === 0 ? (
          <NoTasks project={project} filters={filters} hidesClosed />
        ) : (
          <>
            <TaskTree
              rows={rows}
              openTasks={openTasks}
              projectNames={showProject ? new Map(projects.map(({ id, name }) => [id, name])) : undefined}
              onFold={fold}
              onMove={(...what) => void move(...what)}
            />
            <ViewFooter
              summary={`${isFiltered(filters) ? `${all.filter((task) => passes(task, filters)).length.toLocaleString('en')} of ` : ''}${count(all.length, 'task')}`}
              hint={`Drag a task beside or onto another, or move it with ${ALT} and the arrow keys`}
              refusal={refusal}
              onDismiss={() => setRefusal(undefined)}
            />
          </>
        )
      }
    </Loaded>
  )
}
