import { Collapsible } from '@base-ui/react/collapsible'
import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { ChevronDown, Copy, Pencil } from 'lucide-react'
import type { ArtifactSummary } from '../../src-main/contract/workflow-runs.ts'
import { call } from '../data/call.ts'
import { useKeyedStore } from '../data/store.ts'
import { IconButton } from '../ui/button.tsx'
import { TextArea } from '../ui/controls.tsx'
import { copyText } from '../ui/desktop.ts'
import { EditorForm, takeFocus, toastDiscarded } from '../ui/editor-form.tsx'
import { Markdown } from '../ui/markdown.tsx'
import { Notice } from '../ui/notice.tsx'
import { Loaded } from '../ui/placeholders.tsx'
import { toastUndo } from '../ui/toasts.tsx'
import { artifactDrafts, setArtifactDraft, type ArtifactDraft } from './page-state.ts'

/** The person may correct it, as a plan at its gate. The steps that follow read the corrected text. */
export function Artifact({ runId, artifact: { name, at } }: { runId: number; artifact: ArtifactSummary }) {
  const draft = useKeyedStore(artifactDrafts, runId)?.get(name)
  const setDraft = (next: ArtifactDraft | undefined) => setArtifactDraft(runId, name, next)
  const query = useQuery({
    // It may be long, so it is read again only when it has been saved again.
    queryKey: ['artifacts.get', { task: runId, name, at }],
    queryFn: () => call('artifacts.get', { task: runId, name }),
    placeholderData: keepPreviousData,
  })
  const saved = query.data?.content

  const write = (content: string) => call('artifacts.set', { task: runId, name, content })
  const changed = draft?.text !== draft?.base
  const newer = draft && draft.base !== saved ? saved : undefined

  async function save(text: string) {
    await write(text)
    setDraft(undefined)
    if (newer !== undefined) toastUndo('Replaced the newer text', () => write(newer))
  }

  function discard() {
    setDraft(undefined)
    if (changed) toastDiscarded(() => setDraft(draft))
  }

  return (
    <Collapsible.Root
      defaultOpen
      render={<section aria-label={`Artifact ${name}`} />}
      className="shrink-0 rounded-lg border bg-surface shadow-card"
    >
      <div className="flex h-9 items-center pr-1">
        <Collapsible.Trigger className="group flex h-full min-w-0 flex-1 items-center gap-1.5 pl-3 -outline-offset-2">
          <ChevronDown className="-rotate-90 text-muted group-data-panel-open:rotate-0" />
          <span className="text-faint">Artifact</span>
          <span className="truncate font-medium">{name}</span>
        </Collapsible.Trigger>
        {saved !== undefined && draft === undefined && (
          <>
            <IconButton icon={Copy} label="Copy" onClick={() => copyText(saved, 'artifact')} />
            <IconButton icon={Pencil} label="Edit" onClick={() => setDraft({ base: saved, text: saved })} />
          </>
        )}
      </div>
      {draft === undefined ? (
        <Collapsible.Panel className="border-t px-4 py-3">
          <Loaded query={query} what="this artifact">
            {({ content }) => <Markdown text={content} />}
          </Loaded>
        </Collapsible.Panel>
      ) : (
        <div className="border-t p-3">
          <EditorForm
            label={`Edit ${name}`}
            ready={draft.text.trim() !== ''}
            changed={changed}
            save={() => save(draft.text)}
            onCancel={discard}
          >
            <TextArea
              ref={takeFocus}
              aria-label={name}
              className="max-h-96 font-mono text-sm"
              value={draft.text}
              onChange={(event) => setDraft({ ...draft, text: event.target.value })}
            />
            {newer !== undefined && (
              <Notice
                tone="attention"
                message="It has changed since you began. Saving replaces the newer text."
              />
            )}
          </EditorForm>
        </div>
      )}
    </Collapsible.Root>
  )
}
