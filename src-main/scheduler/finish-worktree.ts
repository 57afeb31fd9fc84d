import { CoppiceError, describeError } from '../base/errors.ts'
import type { Log } from '../base/log.ts'
import { retryUntil } from '../base/retry.ts'
import type { WorktreeOutcome } from '../contract/worktrees.ts'
import { git } from '../git/run.ts'
import { findWorktree } from '../git/worktrees.ts'
import { settleOperation, subjectsWithOperation } from '../store/operations.ts'
import type { Allocator } from '../workspaces/allocation.ts'
import { logOutcome, recordOutcome } from '../workspaces/outcomes.ts'
import { lockReasonOf } from '../workspaces/ownership.ts'
import { inspectWorktree, summarize } from '../workspaces/protection.ts'
import { getWorkspace, updateWorkspace, type Workspace } from '../workspaces/records.ts'
import { findUsers, isOwnerRunning } from '../workspaces/worktree-users.ts'
import type { FlowParts } from './flow-parts.ts'
import { unfinished } from './shell-worktrees.ts'
import { pendingAllocations } from './storage.ts'

/** An owner is not our child, so nothing tells us of its exit. */
const OWNER_POLL_MS = 500
/** An agent's own helpers take a moment to follow it out. */
const LINGER_MS = 2000

/** Unlocks a worktree that nothing protects. Nothing is deleted. */
export function finishWorktree(
  { store, host, taskLock }: FlowParts,
  { id, owner }: Workspace,
): Promise<WorktreeOutcome> {
  return taskLock.run(owner ?? '', async () => {
    const workspace = getWorkspace(store, id)
    const { path, finishedAt } = workspace
    if (!workspace.owner)
      throw new CoppiceError(
        'has_task',
        `The worktree ${path} belongs to a task.`,
        'Close or archive that instead.',
      )
    if (finishedAt)
      return {
        worktreeId: id,
        path,
        owner,
        at: finishedAt,
        outcome: 'finished',
        reason: 'It was already finished.',
      }
    if (!(await isOwnerRunning(host, workspace)))
      updateWorkspace(store, id, { endedAt: workspace.endedAt ?? Date.now() })

    const first = await inspectWorktree(store, host, workspace)
    const protections = first.length > 0 ? first : await inspectWorktree(store, host, workspace)
    if (protections.length > 0) return recordOutcome(store, id, 'retained', summarize(protections))
    try {
      const at = { host, path }
      if ((await findWorktree(at, path))?.lock === lockReasonOf(workspace.uid))
        await git(at, ['worktree', 'unlock', '--', path])
    } catch (error) {
      return recordOutcome(store, id, 'unconfirmed', describeError(error))
    }
    return store.transaction(() => {
      updateWorkspace(store, id, { finishedAt: Date.now() })
      return recordOutcome(
        store,
        id,
        'finished',
        'Nothing protects it. Its files and branch stay until a prune.',
      )
    })
  })
}

export async function reapWorktrees(
  parts: FlowParts & { allocator: Allocator },
  signal?: AbortSignal,
): Promise<WorktreeOutcome[]> {
  const { store, host, taskLock, allocator } = parts
  const outcomes: WorktreeOutcome[] = []
  const kind = allocator.operations.create
  for (const { owner, taskId, path } of pendingAllocations(store)) {
    signal?.throwIfAborted()
    const subject = taskId ?? owner ?? ''
    await taskLock.run(subject, async () => {
      // It was merely under way.
      if (!subjectsWithOperation(store, kind).includes(subject)) return
      const ending = await settleOperation(store, kind, subject).then(
        () => ({ outcome: 'removed', reason: 'Its allocation was cut short, and has been undone.' }) as const,
        (error: unknown) => ({ outcome: 'unconfirmed', reason: describeError(error) }) as const,
      )
      outcomes.push(logOutcome(store, { worktreeId: null, path, owner, ...ending }))
    })
  }
  for (const workspace of store.all(unfinished)) {
    signal?.throwIfAborted()
    const isOver =
      workspace.endedAt !== null || (workspace.ownerPid !== null && !(await isOwnerRunning(host, workspace)))
    if (isOver) outcomes.push(await finishWorktree(parts, workspace))
  }
  return outcomes
}

/** Finishes each worktree when its owner exits. It looks only while there is such an owner. */
export function watchOwners(parts: FlowParts, log: Log): () => void {
  const { store, host } = parts
  const awaited = unfinished.where('ownerPid', 'is not', null).where('endedAt', 'is', null)
  let timer: NodeJS.Timeout | undefined
  let isClosed = false

  async function look(): Promise<void> {
    for (const workspace of store.all(awaited)) {
      if (await isOwnerRunning(host, workspace)) continue
      await retryUntil(
        async () => (isClosed || (await findUsers(store, host, workspace)).length === 0 ? true : null),
        LINGER_MS,
      )
      if (!isClosed) await finishWorktree(parts, workspace)
    }
  }

  function schedule(): void {
    if (timer || isClosed || !store.get(awaited)) return
    timer = setTimeout(() => {
      void look()
        .catch((error: unknown) => log('Could not finish a worktree', error))
        .then(() => {
          timer = undefined
          schedule()
        })
    }, OWNER_POLL_MS)
  }

  store.subscribe((event) => event.type === 'worktrees.changed' && schedule())
  schedule()
  return () => {
    isClosed = true
    clearTimeout(timer)
  }
}
