import type { Decision } from '../../src-main/contract/notes.ts'
import { createDraftStore, ownedBy } from '../data/draft-store.ts'
import { TextArea } from '../ui/controls.tsx'
import { EditorForm, takeFocus, toastDiscarded } from '../ui/editor-form.tsx'

export type DecisionText = Pick<Decision, 'decision' | 'rationale'>

export const createDecisionDrafts = (name: string, owner: 'task' | 'decision') =>
  createDraftStore<number, DecisionText>(name, ownedBy(owner))

interface DecisionEditorProps {
  drafts: ReturnType<typeof createDecisionDrafts>
  draftKey: number
  draft: DecisionText
  original: DecisionText
  submitLabel: string
  save: () => Promise<unknown>
}

export function DecisionEditor({
  drafts,
  draftKey,
  draft,
  original,
  submitLabel,
  save,
}: DecisionEditorProps) {
  const set = (next: DecisionText | undefined) => drafts.set(draftKey, next)
  const changed = draft.decision !== original.decision || draft.rationale !== original.rationale
  function cancel() {
    set(undefined)
    if (changed) toastDiscarded(() => set(draft))
  }
  return (
    <EditorForm
      label="Decision editor"
      submitLabel={submitLabel}
      ready={draft.decision.trim() !== ''}
      save={() => save().then(() => set(undefined))}
      changed={changed}
      onCancel={cancel}
    >
      <TextArea
        ref={takeFocus}
        aria-label="Decision"
        placeholder="What was decided?"
        className="max-h-48 font-medium"
        value={draft.decision}
        onChange={(event) => set({ ...draft, decision: event.target.value })}
      />
      <TextArea
        aria-label="Rationale"
        placeholder="Why? (optional)"
        className="max-h-64 min-h-16"
        value={draft.rationale}
        onChange={(event) => set({ ...draft, rationale: event.target.value })}
      />
    </EditorForm>
  )
}
