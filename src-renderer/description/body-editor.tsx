import type { Task } from '../../src-main/contract/tasks.ts'
import { call } from '../data/call.ts'
import { callQuery, queryClient } from '../data/queries.ts'
import { createDraftStore, ownedBy } from '../data/draft-store.ts'
import { cx } from '../ui/class-names.ts'
import { TextArea } from '../ui/controls.tsx'
import { EditorForm, takeFocus, toastDiscarded } from '../ui/editor-form.tsx'
import { Markdown } from '../ui/markdown.tsx'
import { Notice } from '../ui/notice.tsx'
import { toastUndo } from '../ui/toasts.tsx'

interface BodyDraft {
  /** The body as it was when the editing began. */
  base: string
  /** The part of it that `text` replaces. */
  start: number
  end: number
  text: string
}

/** Outside the page, so neither an agent's write nor a look at another tab costs a draft. */
export const bodyDrafts = createDraftStore<number, BodyDraft>('bodies', ownedBy('task'))

export const editBody = ({ id, body }: Task, { start, end } = { start: 0, end: body.length }) =>
  bodyDrafts.set(id, { base: body, start, end, text: body.slice(start, end) })

function editedBody({ base, start, end, text }: BodyDraft) {
  // A text area turns CRLF into LF, which would look like a change to every line.
  const inKind = base.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text
  return base.slice(0, start) + inKind + base.slice(end)
}

export function BodyEditor({ task, draft, isScript }: { task: Task; draft: BodyDraft; isScript: boolean }) {
  const { base, start, end, text } = draft
  const [above, below] = [base.slice(0, start), base.slice(end)]

  async function save() {
    const before = await call('tasks.get', { task: task.id })
    const saved = await call('tasks.update', { task: task.id, body: editedBody(draft), baseBody: base })
    queryClient.setQueryData(callQuery('tasks.get', { task: task.id }).queryKey, saved)
    bodyDrafts.set(task.id, undefined)
    if (saved.body !== before.body)
      toastUndo('Saved the description', () =>
        call('tasks.update', { task: task.id, body: before.body, baseBody: saved.body }),
      )
  }

  const changed = text !== base.slice(start, end)
  function cancel() {
    bodyDrafts.set(task.id, undefined)
    if (changed) toastDiscarded(() => bodyDrafts.set(task.id, draft))
  }

  return (
    <div className="flex flex-col gap-4">
      {above.trim() && <Markdown text={above} />}
      <EditorForm label="Edit the description" save={save} changed={changed} onCancel={cancel}>
        <TextArea
          ref={takeFocus}
          aria-label={isScript ? 'Script' : 'Markdown'}
          spellCheck={!isScript}
          className={cx('max-h-[55vh] min-h-28', isScript && 'font-mono text-sm')}
          value={text}
          onChange={(event) => bodyDrafts.set(task.id, { ...draft, text: event.target.value })}
        />
        {task.body !== base && (
          <Notice
            tone="info"
            message="The description has changed since you began. Saving keeps those changes and yours."
          />
        )}
      </EditorForm>
      {below.trim() && <Markdown text={below} />}
    </div>
  )
}
