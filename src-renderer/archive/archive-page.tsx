import { Tabs } from '@base-ui/react/tabs'
import { useState } from 'react'
import type { Shelf } from '../data/shelves.ts'
import { createStore, useStore } from '../data/store.ts'
import { taskSearch } from '../data/task-search.ts'
import { Input } from '../ui/controls.tsx'
import { HeaderTabs, PageHeader } from '../ui/page-header.tsx'
import { useSettled } from '../ui/use-settled.ts'
import { ShelfList } from './shelf-list.tsx'

const SHELVES = [
  { value: 'archive', name: 'Archived' },
  { value: 'trash', name: 'Trash' },
]

/** Kept, so that the way back from a task leads to the list it was on. */
const shownShelf = createStore<Shelf>('archive')

export function ArchivePage() {
  const shelf = useStore(shownShelf)
  const [filter, setFilter] = useState('')
  const matching = useSettled(taskSearch(filter))
  return (
    <Tabs.Root value={shelf} onValueChange={shownShelf.set} className="flex min-h-0 flex-1 flex-col">
      <PageHeader title="Archive" after={<HeaderTabs label="Shelves" tabs={SHELVES} />}>
        <div className="w-56">
          <Input
            aria-label="Filter"
            className="h-7!"
            placeholder="Filter by title or number"
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
          />
        </div>
      </PageHeader>
      <Tabs.Panel key={shelf} value={shelf} className="flex min-h-0 flex-1 flex-col -outline-offset-2">
        <ShelfList shelf={shelf} matching={matching} />
      </Tabs.Panel>
    </Tabs.Root>
  )
}
