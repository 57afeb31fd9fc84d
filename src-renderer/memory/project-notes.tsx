import { Pencil } from 'lucide-react'
import { call } from '../data/call.ts'
import { useCall } from '../data/queries.ts'
import { createDraftStore } from '../data/draft-store.ts'
import { useKeyedStore } from '../data/store.ts'
import { Button } from '../ui/button.tsx'
import { TextArea } from '../ui/controls.tsx'
import { EditorForm, takeFocus, toastDiscarded } from '../ui/editor-form.tsx'
import { Markdown } from '../ui/markdown.tsx'
import { Notice } from '../ui/notice.tsx'
import { Loaded } from '../ui/placeholders.tsx'
import { toastUndo } from '../ui/toasts.tsx'

const NOTES = {
  instructions: {
    title: 'Instructions',
    meaning: 'Your rules for every agent that starts in this project. Only you can change them.',
    empty: 'No instructions yet.',
  },
  context: {
    title: 'Saved context',
    meaning: 'What agents have learnt about the project. They keep it up to date, and each new one is told.',
    empty: 'Nothing is saved yet.',
  },
}

const drafts = createDraftStore<string, { base: string; text: string }>('project-notes', (key) => ({
  kind: 'project',
  id: Number.parseInt(key, 10),
}))

function Note({ project, field, saved }: { project: number; field: keyof typeof NOTES; saved: string }) {
  const { title, meaning, empty } = NOTES[field]
  const key = `${project}/${field}`
  const draft = useKeyedStore(drafts, key)
  const write = (text: string) => call('projects.setNotes', { project, [field]: text })
  const outdated = draft && draft.base !== saved

  async function save(text: string) {
    await write(text)
    drafts.set(key, undefined)
    if (outdated) toastUndo('Replaced the newer text', () => write(saved))
  }

  const changed = draft?.text !== draft?.base
  function cancel() {
    drafts.set(key, undefined)
    if (changed) toastDiscarded(() => drafts.set(key, draft))
  }

  return (
    <section aria-label={title} className="mb-4 flex flex-col gap-2">
      <div className="flex items-end gap-4">
        <div className="flex-1">
          <h2 className="font-semibold">{title}</h2>
          <p className="text-sm text-faint">{meaning}</p>
        </div>
        {!draft && (
          <Button icon={Pencil} onClick={() => drafts.set(key, { base: saved, text: saved })}>
            Edit
          </Button>
        )}
      </div>
      {draft && (
        <EditorForm
          label={`Edit the ${title.toLowerCase()}`}
          save={() => save(draft.text)}
          changed={changed}
          onCancel={cancel}
        >
          <TextArea
            ref={takeFocus}
            aria-label="Markdown"
            className="max-h-[55vh] min-h-32"
            value={draft.text}
            onChange={(event) => drafts.set(key, { ...draft, text: event.target.value })}
          />
          {outdated && (
            <Notice
              tone="attention"
              message="It has changed since you began. Saving replaces the newer text, shown below."
            />
          )}
        </EditorForm>
      )}
      {(!draft || outdated) && (
        <div className="rounded-lg border bg-surface px-4 py-3 shadow-card">
          {saved.trim() ? <Markdown text={saved} /> : <p className="text-faint">{empty}</p>}
        </div>
      )}
    </section>
  )
}

export function ProjectNotes({ project }: { project: number }) {
  return (
    <Loaded query={useCall('projects.notes', { project })} what="the instructions">
      {({ instructions, context }) => (
        <>
          <Note project={project} field="instructions" saved={instructions} />
          <Note project={project} field="context" saved={context} />
        </>
      )}
    </Loaded>
  )
}
