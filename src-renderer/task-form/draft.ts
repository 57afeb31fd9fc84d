import type { Destination } from '../../src-main/contract/links.ts'
import type { Project } from '../../src-main/contract/projects.ts'
import type { FolderType } from '../../src-main/contract/vocabulary.ts'
import type { AgentChoices } from '../agents/agent-options.ts'
import { createDraftStore, createLoneDraft, ownedBy } from '../data/draft-store.ts'

export interface TaskValues extends AgentChoices {
  title: string
  body: string
  /** Null is the personal project. */
  projectId: number | null
  priority: number
  /** An existing branch to work on. Empty for a new one. */
  branch: string
  /** Null follows the settings. */
  wantedHost: string | null
  /** These two describe the folder of a new personal task. */
  category?: string
  folderType?: FolderType
  /** The name of the workflow that a new task is a run of. */
  workflow?: string | null
  /** Further attempts, beside the one by its own agent. */
  rivals?: AgentChoices[]
  parentId: number | null
  blockers: number[]
  /** Not yet attached. */
  files: File[]
}

/** Only what the person has set. The rest follows the defaults, or the task as it is now. */
export type Draft = Partial<TaskValues>

interface NewTaskDraft extends Draft {
  /** Set when a link filled in the form. */
  link?: { unknownProject: string | null; replaced: NewTaskDraft | null }
}

export interface EditDraft extends Draft {
  /** The body that `body` was written from. */
  baseBody?: string
  /** The list that `blockers` was made from. */
  baseBlockers?: number[]
}

// Drafts live outside the dialogs, so closing one loses nothing.
export const newTaskDraft = createLoneDraft<NewTaskDraft>('new-task', {})
export const editDrafts = createDraftStore<number, EditDraft>('task-edits', ownedBy('task'))

export const hasContent = (draft: Draft) => !!(draft.title || draft.body || draft.files?.length)

/** Brings back the draft that a link had put aside, if there is one. */
export const dropNewTaskDraft = () => newTaskDraft.set(newTaskDraft.get().link?.replaced ?? {})

export function fillDraftFromLink(link: Extract<Destination, { to: 'new' }>, projects: Project[]) {
  const project =
    projects.find(({ name }) => name === link.project) ??
    projects.find(
      ({ id, path }) => String(id) === link.project || path === link.project.replace(/(?<=.)[/\\]+$/, ''),
    )
  if (!link.title && !link.body && !link.project) return
  const current = newTaskDraft.get()
  newTaskDraft.set({
    title: link.title,
    body: link.body,
    ...(project && { projectId: project.id }),
    link: {
      unknownProject: link.project && !project ? link.project : null,
      replaced: hasContent(current) ? current : (current.link?.replaced ?? null),
    },
  })
}
