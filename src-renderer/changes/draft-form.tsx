import { useEffect, useRef } from 'react'
import type { LineRange } from '../../src-main/contract/changes.ts'
import { linesOf } from '../../src-main/contract/follow-lines.ts'
import { call } from '../data/call.ts'
import { useKeyedStore } from '../data/store.ts'
import { TextArea } from '../ui/controls.tsx'
import { EditorForm, toastDiscarded } from '../ui/editor-form.tsx'
import { CARD, Quote } from './comment-card.tsx'
import { drafts, draftTexts, typedDraft, type Draft } from './drafts.ts'
import { linesName } from './review.ts'

interface DraftFormProps {
  id: string
  draft: Draft
  /** Where its lines are now, or null if they have gone. */
  lines: LineRange | null
}

export function DraftForm({ id, draft, lines }: DraftFormProps) {
  const text = useKeyedStore(draftTexts, id) ?? ''
  const box = useRef<HTMLTextAreaElement>(null)
  const { compared, content, ...place } = draft
  const name = `Comment on ${linesName({ ...draft, ...lines })}`

  useEffect(() => {
    const field = typedDraft.get() === id ? box.current : null
    field?.focus({ preventScroll: true })
    field?.setSelectionRange(field.value.length, field.value.length)
  }, [id, draft])

  function close() {
    drafts.set(id, undefined)
    draftTexts.set(id, undefined)
  }

  function discard() {
    close()
    if (!text.trim()) return
    toastDiscarded(() => {
      drafts.set(id, draft)
      draftTexts.set(id, text)
    })
  }

  return (
    <div className={CARD}>
      <EditorForm
        label="New comment"
        submitLabel="Add comment"
        ready={text.trim() !== ''}
        save={() => call('comments.add', { ...compared, ...place, text }).then(close)}
        changed={text.trim() !== ''}
        onCancel={discard}
      >
        <p className="text-sm text-faint">
          {name}
          {!lines && <span className="text-attention">, since changed</span>}
        </p>
        {!lines && (
          <Quote
            text={linesOf(content)
              .slice(draft.start - 1, draft.end)
              .join('\n')}
          />
        )}
        <TextArea
          ref={box}
          aria-label="Comment"
          placeholder="What should the agent change?"
          className="max-h-60 min-h-14"
          value={text}
          onFocus={() => typedDraft.set(id)}
          onBlur={() => typedDraft.set(null)}
          onChange={(event) => draftTexts.set(id, event.target.value)}
        />
      </EditorForm>
    </div>
  )
}
