import { Pencil } from 'lucide-react'
import { call } from '../data/call.ts'
import { callQuery, queryClient } from '../data/queries.ts'
import { createDraftStore, ownedBy } from '../data/draft-store.ts'
import { useKeyedStore } from '../data/store.ts'
import { Button } from '../ui/button.tsx'
import { TextArea } from '../ui/controls.tsx'
import { EditorForm, takeFocus, toastDiscarded } from '../ui/editor-form.tsx'
import { Markdown } from '../ui/markdown.tsx'
import { Notice } from '../ui/notice.tsx'

interface Draft {
  base: string
  text: string
}

/** Outside the page, so neither an agent's write nor a look at another tab costs a draft. */
const drafts = createDraftStore<number, Draft>('folder-notes', ownedBy('task'))

export function FolderNotes({ taskId, saved }: { taskId: number; saved: string }) {
  const draft = useKeyedStore(drafts, taskId)

  async function save(edited: Draft) {
    const merged = await call('folders.saveNotes', { folder: taskId, ...edited })
    queryClient.setQueryData(callQuery('folders.notes', { folder: taskId }).queryKey, merged)
    drafts.set(taskId, undefined)
  }

  const changed = draft?.text !== draft?.base
  function cancel() {
    drafts.set(taskId, undefined)
    if (changed) toastDiscarded(() => drafts.set(taskId, draft))
  }

  return (
    <section aria-label="Notes" className="flex flex-col gap-2">
      <div className="flex h-6 items-center justify-between">
        <h2 className="font-semibold">Notes</h2>
        {!draft && (
          <Button small icon={Pencil} onClick={() => drafts.set(taskId, { base: saved, text: saved })}>
            Edit
          </Button>
        )}
      </div>
      {draft ? (
        <EditorForm label="Edit the notes" save={() => save(draft)} changed={changed} onCancel={cancel}>
          <TextArea
            ref={takeFocus}
            aria-label="Markdown"
            className="max-h-[55vh] min-h-40"
            value={draft.text}
            onChange={(event) => drafts.set(taskId, { ...draft, text: event.target.value })}
          />
          {saved !== draft.base && (
            <Notice
              tone="info"
              message="The notes have changed since you began. Saving keeps those changes and yours."
            />
          )}
        </EditorForm>
      ) : (
        <div className="rounded-lg border bg-surface px-4 py-3 shadow-card">
          {saved.trim() ? <Markdown text={saved} /> : <p className="text-faint">No notes yet.</p>}
        </div>
      )}
    </section>
  )
}
