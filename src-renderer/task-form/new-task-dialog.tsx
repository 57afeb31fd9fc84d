import { useMutation } from '@tanstack/react-query'
import { nearestMode } from '../../src-main/contract/vocabulary.ts'
import { sourceOf } from '../attachments/local-files.ts'
import { attemptsOf } from '../attempts/attempt-fields.tsx'
import { useBoardProject } from '../board/board-project.ts'
import { call, failureOf } from '../data/call.ts'
import { openDialog, showTask } from '../data/navigation.ts'
import { useAgent, useProjects, useSettings } from '../data/queries.ts'
import { useStore } from '../data/store.ts'
import { StartFailure } from '../projects/start-failure.tsx'
import { Button } from '../ui/button.tsx'
import { keyLabel, SUBMIT_KEYS } from '../ui/keys.ts'
import { Notice } from '../ui/notice.tsx'
import { toast, toastFailure } from '../ui/toasts.tsx'
import { NORMAL_PRIORITY } from '../ui/words.ts'
import { useWorkflow } from '../workflows/workflow-field.tsx'
import { dropNewTaskDraft, hasContent, newTaskDraft, type Draft, type TaskValues } from './draft.ts'
import { TaskDialog } from './task-dialog.tsx'

function useValues(draft: Draft): TaskValues {
  const settings = useSettings()
  const projects = useProjects()
  const personal = projects.find((project) => project.personal)
  const suggested = useBoardProject() ?? projects.find((project) => !project.personal)
  const project =
    draft.projectId === null
      ? personal
      : (projects.find(({ id }) => id === draft.projectId) ?? suggested ?? personal)
  const usualAgent = project?.agent ?? settings.defaultAgent
  const agent = draft.agent ?? usualAgent
  const mode = nearestMode(useAgent(agent)?.modes ?? [], draft.mode ?? project?.mode ?? settings.defaultMode)
  // A default model and effort belong to the agent that they were chosen for.
  const ofProject = agent === usualAgent ? project : undefined
  const ofSettings = agent === usualAgent && agent === settings.defaultAgent ? settings : undefined
  return {
    title: '',
    body: '',
    priority: NORMAL_PRIORITY,
    branch: '',
    wantedHost: null,
    parentId: null,
    blockers: [],
    files: [],
    model: ofProject?.model ?? ofSettings?.defaultModel ?? null,
    effort: ofProject?.effort ?? ofSettings?.defaultEffort ?? null,
    ...draft,
    projectId: project && !project.personal ? project.id : null,
    workflow: project?.kind === 'git' && !project.personal ? draft.workflow : null,
    agent,
    mode,
  }
}

interface StartOptions {
  start: boolean
  inPlace?: boolean
  withoutRemote?: boolean
}

async function createTask(values: TaskValues, options: StartOptions) {
  const { title, body, agent, mode, model, effort, priority } = values
  const folder = { type: values.folderType, category: values.category?.trim() || undefined }
  return call('tasks.create', {
    title,
    body,
    agent,
    mode,
    model,
    effort,
    priority,
    ...(values.projectId === null ? { folder } : { project: values.projectId }),
    ...(values.workflow ? { workflow: values.workflow } : { branch: values.branch.trim() || null }),
    host: values.wantedHost,
    attempts: values.workflow ? undefined : attemptsOf(values),
    parent: values.parentId,
    addBlockers: values.blockers,
    attachments: await Promise.all(values.files.map(sourceOf)),
    ...options,
  })
}

const reopen = () => openDialog.set('new-task')

export function NewTaskDialog({ onClose }: { onClose: () => void }) {
  const draft = useStore(newTaskDraft)
  const values = useValues(draft)
  const { chosen, lacksRemote } = useWorkflow(values.projectId, values.workflow ?? null)
  // These callbacks run even if the dialog was closed meanwhile; those passed to `mutate` do not.
  const create = useMutation({
    mutationFn:
      // The form has warned of a missing remote.
      (options: StartOptions) => createTask(values, { ...options, withoutRemote: lacksRemote }),
    onSuccess: (task, { start }) => {
      dropNewTaskDraft()
      toast(`${start ? 'Queued' : 'Created'} #${task.id}`, { label: 'Open', run: () => showTask(task.id) })
    },
    onError: (error) => {
      if (openDialog.get() !== 'new-task') toastFailure(failureOf(error), { label: 'Edit', run: reopen })
    },
  })
  const ready = values.title.trim() !== '' && (!values.workflow || !!chosen?.definition) && !create.isPending
  const submit = (options: StartOptions) => {
    if (ready) create.mutate(options, { onSuccess: onClose })
  }

  /** With no text there is no Discard, so a parent or a mode that was kept could not be got rid of. */
  function leave() {
    if (!hasContent(draft)) dropNewTaskDraft()
    onClose()
  }

  function discard() {
    dropNewTaskDraft()
    onClose()
    toast('Discarded the draft', {
      label: 'Undo',
      run: () => {
        newTaskDraft.set(draft)
        reopen()
      },
    })
  }

  const { link } = draft
  return (
    <TaskDialog
      title="New task"
      values={values}
      onChange={(change) => newTaskDraft.set({ ...draft, ...change })}
      onSubmit={() => submit({ start: true })}
      onCreateOnly={() => submit({ start: false })}
      onDiscard={hasContent(draft) ? discard : undefined}
      onClose={leave}
      notices={
        <>
          {link && (
            <Notice
              tone={link.unknownProject ? 'attention' : 'info'}
              message="A link filled in this form. Read it before you start it."
              detail={
                link.unknownProject
                  ? `It names the project "${link.unknownProject}", which you have not added.`
                  : undefined
              }
            >
              {link.replaced && (
                <Button small onClick={dropNewTaskDraft}>
                  Restore my draft
                </Button>
              )}
            </Notice>
          )}
          {create.error && (
            <StartFailure
              failure={failureOf(create.error)}
              projectId={values.projectId ?? undefined}
              onRetry={(options) => submit({ start: true, ...options })}
            />
          )}
        </>
      }
      buttons={
        <>
          <Button keys={keyLabel('createOnly')} disabled={!ready} onClick={() => submit({ start: false })}>
            Create
          </Button>
          <Button
            variant="primary"
            keys={SUBMIT_KEYS}
            disabled={!ready}
            onClick={() => submit({ start: true })}
          >
            {lacksRemote ? 'Start without a remote' : 'Create and start'}
          </Button>
        </>
      }
    />
  )
}
