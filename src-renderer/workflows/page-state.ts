import { createDraftStore, ownedBy } from '../data/draft-store.ts'
import { createKeyedStore } from '../data/store.ts'

// Both are by run.

/** The step that the person has picked on its page. With none, the page follows the run. */
export const chosenSteps = createKeyedStore<number, number>()

export interface ArtifactDraft {
  /** The artifact as it was when the correction was begun. */
  base: string
  text: string
}

/** Corrections to its artifacts that are not saved yet, by name. They survive a look at another step. */
export const artifactDrafts = createDraftStore<number, Map<string, ArtifactDraft>>(
  'artifacts',
  ownedBy('task'),
)

export function setArtifactDraft(runId: number, name: string, draft: ArtifactDraft | undefined) {
  const drafts = new Map(artifactDrafts.get(runId))
  if (draft === undefined) drafts.delete(name)
  else drafts.set(name, draft)
  artifactDrafts.set(runId, drafts.size > 0 ? drafts : undefined)
}
