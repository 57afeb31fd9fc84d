import { CoppiceError, describeError } from '../base/errors.ts'
import { asRunningText, excerpt } from '../base/text.ts'
import type { Changes } from '../contract/review.ts'
import type { Checkpoint } from '../contract/snapshots.ts'
import { listChangedFiles } from '../git/diff.ts'
import { APP, record } from '../journal/journal.ts'
import { repositoryOf } from '../review/changes.ts'
import { db } from '../store/queries.ts'
import type { Store } from '../store/store.ts'
import { getTask, label, type TaskRow } from '../tasks/find.ts'
import { getWorkspace, requireWorkspace } from '../workspaces/records.ts'
import { getSnapshot, listSnapshots, type Snapshots } from '../workspaces/snapshots/snapshots.ts'
import type { FlowParts } from './flow-parts.ts'
import { begunTasks } from './task-facts.ts'

export const TURN_ENDINGS = ['finished', 'failed', 'interrupted']
const MAX_SUMMARY_CHARS = 200

/** A checkpoint that fails is noted, and holds nothing up. */
async function takeCheckpoint(
  store: Store,
  snapshots: Snapshots,
  taskId: number,
  request: Parameters<Snapshots['take']>[1],
) {
  const { workspaceId } = getTask(store, taskId)
  const workspace = workspaceId ? getWorkspace(store, workspaceId) : null
  if (!workspace?.startCommit || workspace.archivedAt) return
  await snapshots
    .take(workspace.id, request)
    .catch((error: unknown) =>
      record(store, APP, taskId, 'checkpoint', `Could not take a checkpoint. ${describeError(error)}`),
    )
}

/** What the first turn is compared with, and can be rolled back to. */
export async function takeFirstCheckpoint(
  { store, snapshots }: FlowParts,
  task: TaskRow,
  isFresh: boolean,
): Promise<void> {
  await snapshots.taken(task.workspaceId)
  if (requireWorkspace(store, task).checkpointId) return
  await takeCheckpoint(store, snapshots, task.id, {
    kind: 'start',
    summary: 'Before the first turn',
    isFresh,
  })
}

/** Takes a checkpoint at each turn's end, and one for a turn whose core died before it could. */
export function checkpointEachTurn(
  store: Store,
  snapshots: Snapshots,
  onFailure: (error: unknown) => void,
): void {
  function afterTurn(taskId: number): void {
    const ending = store.get(
      db
        .selectFrom('journal')
        .select(['id', 'kind', 'text'])
        .where('taskId', '=', taskId)
        .where('actor', '=', 'agent')
        .where('kind', 'in', TURN_ENDINGS)
        .orderBy('id', 'desc')
        .limit(1),
    )
    const { workspaceId } = getTask(store, taskId)
    if (
      !ending ||
      !workspaceId ||
      listSnapshots(store, workspaceId).some(({ journalId }) => journalId === ending.id)
    )
      return
    const text = ending.kind === 'failed' ? `Failed: ${ending.text}` : asRunningText(ending.text)
    const request = { kind: 'turn', journalId: ending.id, summary: excerpt(text, MAX_SUMMARY_CHARS) } as const
    takeCheckpoint(store, snapshots, taskId, request).catch(onFailure)
  }
  for (const { id } of store.all(begunTasks)) afterTurn(id)
  store.subscribe((event) => {
    if (event.type === 'turn.ended') afterTurn(event.taskId)
  })
}

export async function listCheckpoints({ store, snapshots }: FlowParts, task: TaskRow): Promise<Checkpoint[]> {
  if (!task.workspaceId) return []
  await snapshots.taken(task.workspaceId)
  const { checkpointId } = getWorkspace(store, task.workspaceId)
  let turns = 0
  return listSnapshots(store, task.workspaceId).map(
    ({ id, kind, at, summary, files, added, deleted, targetId }) => ({
      id,
      kind,
      at,
      turn: kind === 'turn' ? ++turns : null,
      summary,
      totals: { files, added, deleted },
      targetId,
      current: id === checkpointId,
    }),
  )
}

export async function requireCheckpoint(parts: FlowParts, task: TaskRow, id: number): Promise<Checkpoint> {
  const found = (await listCheckpoints(parts, task)).find((checkpoint) => checkpoint.id === id)
  if (found) return found
  throw new CoppiceError('no_such_checkpoint', `Task ${label(task)} has no checkpoint ${id}.`)
}

export async function checkpointChanges(parts: FlowParts, task: TaskRow, id: number): Promise<Changes> {
  const { store, host } = parts
  const { fromTree: from, workTree: to } = getSnapshot(store, (await requireCheckpoint(parts, task, id)).id)
  const workspace = requireWorkspace(store, task)
  const files = await listChangedFiles(await repositoryOf(store, host, workspace), from, to)
  return { baseBranch: workspace.baseBranch, from, to, files, leftBySetup: [] }
}
