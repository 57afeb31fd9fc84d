import { useQuery } from '@tanstack/react-query'
import { GitMerge } from 'lucide-react'
import type { TaskCard } from '../../src-main/contract/tasks.ts'
import { LAND_METHODS, type LandMethod } from '../../src-main/contract/vocabulary.ts'
import { UnsentComments } from '../changes/unsent-comments.tsx'
import { callQuery, useProjects } from '../data/queries.ts'
import { useKeyedStore } from '../data/store.ts'
import { ConflictMarks } from '../review/marks.tsx'
import { Button } from '../ui/button.tsx'
import { Field, TextArea } from '../ui/controls.tsx'
import { Dialog, DialogBody, DialogFooter } from '../ui/dialog.tsx'
import { SUBMIT_KEYS } from '../ui/keys.ts'
import { Loaded } from '../ui/placeholders.tsx'
import { LineCounts } from '../ui/task-marks.tsx'
import { count, LAND_METHOD_NAMES } from '../ui/words.ts'
import { landingDrafts, landTask, type LandingChoices } from './landing-commands.ts'

const METHOD_HINTS: Record<LandMethod, string> = {
  merge: 'Keeps the task’s own commits.',
  squash: 'Makes it all one commit.',
  rebase: 'Replays its commits on top.',
}

/** The message arrives after the dialog has opened and placed the focus. */
function focusAtEnd(box: HTMLTextAreaElement | null) {
  box?.focus()
  box?.setSelectionRange(box.value.length, box.value.length)
}

function Choices({
  choices,
  onChange,
}: {
  choices: LandingChoices
  onChange: (change: Partial<LandingChoices>) => void
}) {
  return (
    <>
      <Field label="Commit message">
        {(id) => (
          <TextArea
            id={id}
            ref={focusAtEnd}
            className="max-h-64 min-h-24 font-mono text-sm"
            value={choices.message}
            onChange={(event) => onChange({ message: event.target.value })}
          />
        )}
      </Field>
      <fieldset aria-label="Method" className="grid grid-cols-3 gap-2">
        {LAND_METHODS.map((method) => (
          <label
            key={method}
            className="grid grid-cols-[auto_1fr] content-start items-center gap-x-2 rounded-lg border border-line-strong px-3 py-2 font-medium has-checked:border-accent has-checked:bg-accent-soft"
          >
            <input
              type="radio"
              name="method"
              className="accent-accent-fill"
              checked={choices.method === method}
              onChange={() => onChange({ method })}
            />
            {LAND_METHOD_NAMES[method]}
            <span className="col-start-2 text-sm font-normal text-muted">{METHOD_HINTS[method]}</span>
          </label>
        ))}
      </fieldset>
    </>
  )
}

/** Closes as soon as the landing is asked for. The page shows its progress, or why it failed. */
export function LandDialog({ task, onClose }: { task: TaskCard; onClose: () => void }) {
  const defaults = useQuery({ ...callQuery('landing.defaults', { task: task.id }), gcTime: 0 })
  const draft = useKeyedStore(landingDrafts, task.id)
  const choices = defaults.data && { ...defaults.data, ...draft }
  const project = useProjects().find(({ id }) => id === task.projectId)
  const ready = !!choices?.message.trim()

  function land() {
    if (!choices || !ready) return
    onClose()
    landTask(task.id, choices)
  }

  return (
    <Dialog
      title={`Land on ${task.workspace?.baseBranch ?? project?.baseBranch ?? 'the base branch'}`}
      onClose={onClose}
      initialFocus={false}
      onSubmit={land}
    >
      <DialogBody>
        <Loaded query={defaults} what="the commit message">
          {(loaded) => (
            <Choices
              choices={{ ...loaded, ...draft }}
              onChange={(change) => landingDrafts.set(task.id, { ...draft, ...change })}
            />
          )}
        </Loaded>
        <div className="text-sm empty:hidden">
          <ConflictMarks task={task} />
        </div>
        {task.role === 'attempt' && (
          <p className="text-sm text-muted">
            Once #{task.id} has landed, the other attempts are stopped and archived. You can restore them.
          </p>
        )}
      </DialogBody>
      <DialogFooter>
        {task.changes && (
          <span className="mr-auto flex items-center gap-2 text-sm text-faint">
            {count(task.changes.files, 'file')}
            <LineCounts {...task.changes} />
            {!task.progress && <UnsentComments task={task.id} />}
          </span>
        )}
        <Button variant="ghost" onClick={onClose}>
          Cancel
        </Button>
        <Button variant="primary" icon={GitMerge} keys={SUBMIT_KEYS} disabled={!ready} onClick={land}>
          Land
        </Button>
      </DialogFooter>
    </Dialog>
  )
}
