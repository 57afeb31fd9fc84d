import { useMutation } from '@tanstack/react-query'
import { Bot, Gavel, Sprout, User } from 'lucide-react'
import type { JournalEntry } from '../../src-main/contract/tasks.ts'
import { call, failureOf } from '../data/call.ts'
import { createDraftStore, ownedBy } from '../data/draft-store.ts'
import { useKeyedStore } from '../data/store.ts'
import { Button } from '../ui/button.tsx'
import { TextArea } from '../ui/controls.tsx'
import { EditorForm, takeFocus, toastDiscarded } from '../ui/editor-form.tsx'
import { blurOnEscape, isSubmit } from '../ui/keys.ts'
import { Markdown } from '../ui/markdown.tsx'
import { FailureNotice } from '../ui/notice.tsx'
import { AgentName } from '../ui/task-marks.tsx'
import { dayAndTime } from '../ui/words.ts'
import { RecordActions, TaskOfRecord } from './record-parts.tsx'

const ACTORS = {
  person: { name: 'You', Icon: User },
  agent: { name: 'Agent', Icon: Bot },
  app: { name: 'Coppice', Icon: Sprout },
}

/** The other lines quote titles, paths or a script's last line, which must read exactly. */
const isProse = ({ kind, text, decisionId }: JournalEntry) =>
  decisionId !== null || kind === 'note' || kind === 'ready' || (kind === 'finished' && text.includes('\n'))

/** By the entry's id. */
const corrections = createDraftStore<number, string>('journal-corrections', ownedBy('entry'))

type About = { task: number } | { project: number }

const noteDrafts = createDraftStore<string, string>('journal-notes', (key) => {
  const about = JSON.parse(key) as About
  return 'task' in about ? { kind: 'task', id: about.task } : { kind: 'project', id: about.project }
})

export const Author = ({ entry: { actor, agent } }: { entry: JournalEntry }) =>
  actor === 'agent' && agent ? <AgentName id={agent} /> : ACTORS[actor].name

function Correction({ entry: { id, text }, draft }: { entry: JournalEntry; draft: string }) {
  async function save() {
    await call('records.edit', { kind: 'journal', id, field: 'text', content: draft })
    corrections.set(id, undefined)
  }
  const changed = draft !== text
  function cancel() {
    corrections.set(id, undefined)
    if (changed) toastDiscarded(() => corrections.set(id, draft))
  }
  return (
    <EditorForm
      label="Correction"
      ready={draft.trim() !== ''}
      save={save}
      changed={changed}
      onCancel={cancel}
    >
      <TextArea
        ref={takeFocus}
        aria-label="Text"
        className="max-h-64"
        value={draft}
        onChange={(event) => corrections.set(id, event.target.value)}
      />
    </EditorForm>
  )
}

function Entry({ entry, showTask }: { entry: JournalEntry; showTask: boolean }) {
  const { id, text, taskId, decisionId } = entry
  const Icon = decisionId === null ? ACTORS[entry.actor].Icon : Gavel
  const draft = useKeyedStore(corrections, id)
  return (
    <li className="group relative flex gap-3 pb-3.5">
      <span className="absolute top-6 bottom-0 left-3 border-l group-last:hidden" />
      <span className="grid size-6 shrink-0 place-items-center rounded-full border bg-surface text-faint">
        <Icon className="size-3" />
      </span>
      <div className="min-w-0 flex-1 pt-0.5">
        {draft === undefined ? (
          <>
            {isProse(entry) ? (
              <div className="[&_:is(h2,h3)]:text-base [&:has(.markdown>:not(p))]:pb-1">
                <Markdown text={text} />
              </div>
            ) : (
              <p className="wrap-anywhere whitespace-pre-wrap text-muted select-text">{text}</p>
            )}
            <div className="flex h-4 items-center gap-2 text-xs text-faint">
              <span className="shrink-0">
                <Author entry={entry} />
                {decisionId !== null && ' decided'} · {dayAndTime(entry.at)}
              </span>
              {showTask && taskId !== null && <TaskOfRecord id={taskId} slug={entry.taskSlug} />}
              <RecordActions kind="journal" id={id} onCorrect={() => corrections.set(id, text)} />
            </div>
          </>
        ) : (
          <Correction entry={entry} draft={draft} />
        )}
      </div>
    </li>
  )
}

export const JournalList = ({ entries, showTasks }: { entries: JournalEntry[]; showTasks: boolean }) => (
  <ol aria-label="Activity, newest first">
    {entries.map((entry) => (
      <Entry key={entry.id} entry={entry} showTask={showTasks} />
    ))}
  </ol>
)

export function NoteBox({ about }: { about: About }) {
  const key = JSON.stringify(about)
  const text = useKeyedStore(noteDrafts, key) ?? ''
  const add = useMutation({
    mutationFn: (note: string) => call('journal.add', { ...about, text: note }),
    onSuccess: (_entry, note) => {
      // What was typed while it was being saved stays.
      const current = noteDrafts.get(key) ?? ''
      if (current.startsWith(note)) noteDrafts.set(key, current.slice(note.length) || undefined)
    },
  })
  const ready = text.trim() !== '' && !add.isPending
  return (
    <>
      <div className="control flex shrink-0 items-end gap-1 py-1 pr-1! -outline-offset-1 outline-accent has-[textarea:focus]:outline-2">
        <textarea
          aria-label="Note"
          placeholder="Leave a note in the journal"
          className="field-sizing-content max-h-40 min-w-0 flex-1 resize-none py-1 leading-5 outline-none"
          value={text}
          onChange={(event) => noteDrafts.set(key, event.target.value)}
          onKeyDown={(event) => {
            blurOnEscape(event)
            if (isSubmit(event) && ready) add.mutate(text)
          }}
        />
        <Button disabled={!ready} onClick={() => add.mutate(text)}>
          Add note
        </Button>
      </div>
      {add.error && <FailureNotice failure={failureOf(add.error)} onDismiss={add.reset} />}
    </>
  )
}
