import { useMutation } from '@tanstack/react-query'
import type { Task } from '../../src-main/contract/tasks.ts'
import { sourceOf } from '../attachments/local-files.ts'
import { attemptsOf } from '../attempts/attempt-fields.tsx'
import { call, failureOf } from '../data/call.ts'
import { useKeyedStore } from '../data/store.ts'
import { changeAgent } from '../task/commands.ts'
import { Button } from '../ui/button.tsx'
import { toastDiscarded } from '../ui/editor-form.tsx'
import { SUBMIT_KEYS } from '../ui/keys.ts'
import { FailureNotice } from '../ui/notice.tsx'
import { editDrafts, type EditDraft, type TaskValues } from './draft.ts'
import { TaskDialog } from './task-dialog.tsx'

/** Sends only what was changed, so an edit made elsewhere meanwhile is not undone. */
async function saveTask(task: Task, draft: EditDraft) {
  const { title, body, agent, mode, model, effort, priority, files = [] } = draft
  const { blockers = [], baseBlockers = [] } = draft
  const choices = { agent, mode, model, effort }
  // A relaunch takes seconds, so the dialog leaves it to the task's page.
  const relaunches =
    task.agentSession?.running && Object.values(choices).some((choice) => choice !== undefined)
  await call('tasks.update', {
    task: task.id,
    title,
    body,
    baseBody: draft.baseBody,
    ...(!relaunches && choices),
    priority,
    branch: draft.branch === undefined ? undefined : draft.branch.trim() || null,
    host: draft.wantedHost,
    attempts: attemptsOf({ ...task, ...draft }),
    parent: draft.parentId,
    addBlockers: blockers.filter((id) => !baseBlockers.includes(id) && !task.blockedBy.includes(id)),
    removeBlockers: task.blockedBy.filter((id) => baseBlockers.includes(id) && !blockers.includes(id)),
    attachments: await Promise.all(files.map(sourceOf)),
  })
  if (relaunches) changeAgent(task.id, choices)
}

export function EditTaskDialog({ task, onClose }: { task: Task; onClose: () => void }) {
  const draft = useKeyedStore(editDrafts, task.id)
  const values: TaskValues = {
    ...task,
    branch: task.wantedBranch ?? '',
    blockers: task.blockedBy,
    files: [],
    ...draft,
  }
  const save = useMutation({
    mutationFn: () => saveTask(task, draft ?? {}),
    onSuccess: () => editDrafts.set(task.id, undefined),
  })
  const ready = values.title.trim() !== '' && !save.isPending
  const submit = () => {
    if (ready) save.mutate(undefined, { onSuccess: onClose })
  }

  function discard() {
    editDrafts.set(task.id, undefined)
    onClose()
    toastDiscarded(() => editDrafts.set(task.id, draft))
  }

  return (
    <TaskDialog
      title={`Edit task #${task.id}`}
      task={task}
      values={values}
      onChange={(change) =>
        editDrafts.set(task.id, {
          ...(change.body !== undefined && { baseBody: task.body }),
          ...(change.blockers && { baseBlockers: task.blockedBy }),
          ...draft,
          ...change,
        })
      }
      onSubmit={submit}
      onDiscard={draft && discard}
      onClose={onClose}
      notices={save.error && <FailureNotice failure={failureOf(save.error)} />}
      buttons={
        <Button variant="primary" keys={SUBMIT_KEYS} disabled={!ready} onClick={submit}>
          Save
        </Button>
      }
    />
  )
}
