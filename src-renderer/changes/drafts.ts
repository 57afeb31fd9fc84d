import type { LineRange, Side } from '../../src-main/contract/changes.ts'
import { createDraftStore, ownedBy } from '../data/draft-store.ts'
import { createStore } from '../data/store.ts'
import type { Review } from './review.ts'

// A half-written comment outlives the rows that it is drawn in, which come and go as the diff scrolls and changes.

/** Where a comment was begun. It is saved against that version, whatever the agent has done since. */
export interface Draft extends LineRange {
  compared: Review['compared']
  path: string
  side: Side
  /** The whole file then, by which its lines are followed. */
  content: string
}

/** A file has one at a time. */
export const draftKey = (task: number, path: string) => `${task} ${path}`
const taskOfKey = (key: string) => ownedBy('task')(Number.parseInt(key, 10))

export const drafts = createDraftStore<string, Draft>('comment-places', taskOfKey)
/** Apart from the drafts, so that typing does not draw the diff again. */
export const draftTexts = createDraftStore<string, string>('comments', taskOfKey)
/** The draft that has the keyboard. Only it takes the focus when its row is drawn. */
export const typedDraft = createStore<string | null>(null)
/** New wordings of saved comments, by id. */
export const rewordings = createDraftStore<number, string>('comment-rewordings', ownedBy('comment'))
