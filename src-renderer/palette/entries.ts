import fuzzysort, { type KeysResult, type SnapshotKeys } from 'fuzzysort'
import type { TaskTitle } from '../../src-main/contract/outline.ts'
import type { Action } from '../ui/menu.tsx'

export interface Command extends Action {
  /** Other words that find it. Shown beside the label. */
  hint?: string
}

export interface CommandGroup {
  heading: string
  commands: Command[]
  /** Left out until something is typed. */
  onlyWhenSought?: boolean
}

/** A row of the palette. `marked` has the positions in its label that the text matched. */
export type Entry = ({ command: Command; heading?: string } | { task: TaskTitle }) & {
  marked: readonly number[]
}

/** Drawing rows costs more than finding them, and another letter narrows faster than scrolling. */
const MAX_MATCHES = 25
/** Below this, the letters are merely scattered through a long text. */
const MIN_SCORE = 0.25
/** Above a perfect match of the text, which is 1. */
const EXACT_ID_SCORE = 2
const FINISHED_WEIGHT = 0.8
const HINT_WEIGHT = 0.9

const FINISHED: TaskTitle['standing'][] = ['landed', 'completed', 'abandoned', 'archive']

/** Preparing the titles is most of a search's cost. A read that finds nothing new keeps the same array. */
const indexes = new WeakMap<TaskTitle[], SnapshotKeys<TaskTitle>>()

function indexOf(tasks: TaskTitle[]) {
  const index = indexes.get(tasks) ?? fuzzysort.snapshot(tasks, { keys: ['title'] })
  indexes.set(tasks, index)
  return index
}

const markedIn = (result: KeysResult<unknown>) => (result[0]?.score ? [...result[0].indexes] : [])

const scored = (entry: Entry, score: number) => ({ entry, score })

/** Decides among equals. A group shares its title with its attempts, and is older than they are. */
const byAge = (a: KeysResult<TaskTitle>, b: KeysResult<TaskTitle>) => a.obj.id - b.obj.id

function matchTasks(text: string, tasks: TaskTitle[]) {
  const id = Number(/^#?(\d+)$/.exec(text)?.[1])
  return fuzzysort
    .go(text, indexOf(tasks), {
      limit: MAX_MATCHES,
      threshold: MIN_SCORE,
      scoreFn: ({ score, obj }) => score * (FINISHED.includes(obj.standing) ? FINISHED_WEIGHT : 1),
    })
    .filter(({ obj }) => obj.id !== id)
    .sort(byAge)
    .map((result) => scored({ task: result.obj, marked: markedIn(result) }, result.score))
    .concat(
      tasks.filter((task) => task.id === id).map((task) => scored({ task, marked: [] }, EXACT_ID_SCORE)),
    )
}

const matchCommands = (text: string, { heading, commands }: CommandGroup) =>
  fuzzysort
    .go(text, commands, {
      keys: ['label', 'hint'],
      limit: MAX_MATCHES,
      threshold: MIN_SCORE,
      scoreFn: (result) => result.score * (result[0]?.score ? 1 : HINT_WEIGHT),
    })
    .map((result) => scored({ command: result.obj, heading, marked: markedIn(result) }, result.score))

/** The best first. Among equals, the earlier group wins, and a command beats a task. */
export const findEntries = (text: string, groups: CommandGroup[], tasks: TaskTitle[]): Entry[] =>
  [...groups.flatMap((group) => matchCommands(text, group)), ...matchTasks(text, tasks)]
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_MATCHES)
    .map(({ entry }) => entry)
