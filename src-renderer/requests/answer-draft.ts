import { createDraftStore, ownedBy } from '../data/draft-store.ts'
import { useKeyedStore } from '../data/store.ts'
import type { Choice } from './questions.tsx'

interface AnswerDraft {
  /** By the question's index. */
  choices: Record<number, Choice>
  keeping: { on: boolean; rationale: string }
  /** What to tell the agent with a denial. */
  message: string
}

const EMPTY: AnswerDraft = { choices: {}, keeping: { on: false, rationale: '' }, message: '' }

const drafts = createDraftStore<number, Partial<AnswerDraft>>('answers', ownedBy('request'))

export function useAnswerDraft(requestId: number) {
  const draft = useKeyedStore(drafts, requestId)
  const change = (fields: Partial<AnswerDraft>) => drafts.set(requestId, { ...draft, ...fields })
  return [{ ...EMPTY, ...draft }, change] as const
}

export const dropAnswerDraft = (requestId: number) => drafts.set(requestId, undefined)
