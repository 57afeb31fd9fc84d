import { Archive, NotebookText, Plus, SearchX } from 'lucide-react'
import { useState } from 'react'
import type { Folder } from '../../src-main/contract/folders.ts'
import { navigate, openDialog } from '../data/navigation.ts'
import { createStore, useStore } from '../data/store.ts'
import { newTaskDraft } from '../task-form/draft.ts'
import { Button } from '../ui/button.tsx'
import { ToggleChip } from '../ui/chips.tsx'
import { Input } from '../ui/controls.tsx'
import { PageHeader } from '../ui/page-header.tsx'
import { EmptyState, Loaded } from '../ui/placeholders.tsx'
import { useFromDisk } from './queries.ts'
import { WorkspaceRow } from './workspace-row.tsx'

/** Kept, so that the way back from a task leads to the list it was on. */
const showsArchived = createStore(false)

function newWorkspace() {
  newTaskDraft.set({ ...newTaskDraft.get(), projectId: null, parentId: null, branch: '' })
  openDialog.set('new-task')
}

function List({ folders, filter }: { folders: Folder[]; filter: string }) {
  const shown = folders.filter(({ title, name, category }) =>
    [title, name, category].some((text) => text.toLowerCase().includes(filter.toLowerCase())),
  )
  if (folders.length === 0) {
    return (
      <EmptyState
        icon={NotebookText}
        title="No workspaces yet"
        text="A task with no project gets a dated folder, with notes and a place for its output. Use one for research, writing or a new idea."
      >
        <Button onClick={() => navigate({ screen: 'settings', tab: 'workspaces' })}>
          Add existing folders
        </Button>
      </EmptyState>
    )
  }
  if (shown.length === 0) return <EmptyState icon={SearchX} title="No workspace matches" />
  return (
    <ul aria-label="Workspaces" className="overflow-y-auto">
      {shown.map((folder) => (
        <WorkspaceRow key={folder.taskId} folder={folder} />
      ))}
    </ul>
  )
}

export function WorkspacesPage() {
  const includeArchived = useStore(showsArchived)
  const [filter, setFilter] = useState('')
  return (
    <>
      <PageHeader title="Workspaces">
        <ToggleChip icon={Archive} on={includeArchived} onChange={showsArchived.set}>
          Archived too
        </ToggleChip>
        <div className="w-56">
          <Input
            aria-label="Filter"
            className="h-7!"
            placeholder="Filter by title or category"
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
          />
        </div>
        <Button variant="primary" icon={Plus} onClick={newWorkspace}>
          New workspace
        </Button>
      </PageHeader>
      <Loaded query={useFromDisk('folders.list', { includeArchived })} what="the workspaces">
        {(folders) => <List folders={folders} filter={filter.trim()} />}
      </Loaded>
    </>
  )
}
