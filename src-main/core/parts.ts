import type { SessionSources } from '../agents/catch-up.ts'
import { createLauncher } from '../agents/launcher.ts'
import { createMcpPost } from '../agents/mcp-post.ts'
import { createMonitor } from '../agents/monitor.ts'
import { liveSessions } from '../agents/sessions.ts'
import { createCancellations } from '../api/cancellations.ts'
import { createKeyedLock } from '../base/keyed-lock.ts'
import type { Log } from '../base/log.ts'
import { APP } from '../journal/journal.ts'
import { createStatusFiles } from '../projects/status-files.ts'
import { createChangeMeter } from '../review/change-totals.ts'
import { pullOperation } from '../review/forge/pull-operation.ts'
import { createLander } from '../review/landing.ts'
import { createRadar } from '../review/radar.ts'
import { createLandingUndoer } from '../review/undo-landing.ts'
import { checkpointEachTurn } from '../scheduler/checkpoints.ts'
import { createChecks } from '../scheduler/checks.ts'
import { createHookDispatcher } from '../scheduler/event-hooks/dispatcher.ts'
import { createFolderIndex } from '../scheduler/folders/folder-index.ts'
import { createIdleAgentWatcher } from '../scheduler/idle-agents.ts'
import { createLandingQueue } from '../scheduler/landing-queue.ts'
import { taskLaunch } from '../scheduler/launch-task.ts'
import { taskShortlisting } from '../scheduler/placement.ts'
import { arrivalOperation } from '../scheduler/move/arrival.ts'
import { tidyOnReconnection } from '../scheduler/move/loose-ends.ts'
import { createMover } from '../scheduler/move/mover.ts'
import { createPullRequestWatcher } from '../scheduler/pull-requests/watcher.ts'
import { createQueue } from '../scheduler/queue.ts'
import { recoverOperations } from '../scheduler/recover.ts'
import { createStepFollower } from '../scheduler/steps/progress.ts'
import { settleOnReconnection } from '../scheduler/stranded.ts'
import type { Subject } from '../store/operations.ts'
import { markArchived } from '../tasks/shelves.ts'
import { followStatusKinds } from '../tasks/statuses.ts'
import { createAllocator } from '../workspaces/allocation.ts'
import { createHandOvers } from '../workspaces/hand-over/hand-overs.ts'
import { createPlainFiles } from '../workspaces/hand-over/plain-files.ts'
import { createLockWatcher } from '../workspaces/held-locks.ts'
import { taskIdOf } from '../workspaces/records.ts'
import { createRemover } from '../workspaces/removal.ts'
import { createRollbacks } from '../workspaces/snapshots/rollback.ts'
import { createSnapshots } from '../workspaces/snapshots/snapshots.ts'

/** Makes each long-lived part once. A flow's own parameter type names the few that it may use. */
export function createParts(sources: SessionSources, log: Log) {
  const { store, host, home } = sources
  const locks = createLockWatcher(store, host)
  const snapshots = createSnapshots(store, host, home)
  const plainFiles = createPlainFiles(store, host, home)
  const changes = createChangeMeter({ store, host, locks, plainFiles }, log)
  const allocator = createAllocator(store, host)
  const mcpPost = createMcpPost(sources, log)
  const monitor = createMonitor(
    sources,
    mcpPost,
    { onWork: (taskId) => changes.hint(taskId), beforeMessage: snapshots.taken },
    log,
  )
  const folders = createFolderIndex(sources, log)
  const parts = {
    ...sources,
    locks,
    snapshots,
    changes,
    monitor,
    statusFiles: createStatusFiles(store, host, (project) => followStatusKinds(store, project), log),
    mcpPost,
    folders,
    plainFiles,
    handOvers: createHandOvers({ store, host, snapshots, plainFiles, log }, folders.sync),
    taskLock: createKeyedLock<Subject>(),
    launcher: createLauncher(sources, monitor),
    allocator,
    rollbacks: createRollbacks(store, host, snapshots),
    lander: createLander(store, host, allocator),
    landingUndoer: createLandingUndoer(store, host),
    remover: createRemover(store, host, snapshots, (workspaceId) => {
      const taskId = taskIdOf(store, workspaceId)
      if (taskId) markArchived(store, APP, taskId)
    }),
  }
  const queue = createQueue(
    store,
    { launch: taskLaunch({ ...parts, log }), shortlist: taskShortlisting(parts) },
    log,
  )
  return {
    ...parts,
    queue,
    idleAgents: createIdleAgentWatcher(parts, log),
    checks: createChecks({ ...parts, queue }, log),
    steps: createStepFollower({ ...parts, queue }, log),
    landingQueue: createLandingQueue({ ...parts, queue }, log),
    pullRequests: createPullRequestWatcher({ ...parts, queue }, log),
    eventHooks: createHookDispatcher(sources, log),
    mover: createMover(parts),
    radar: createRadar(store, host, log),
    cancellations: createCancellations(),
  }
}

/** Takes over the terminals that the last core left, and finishes or undoes what it was doing. */
export async function recover(parts: ReturnType<typeof createParts>, log: Log): Promise<void> {
  const { store, monitor, taskLock, snapshots, allocator } = parts
  await parts.statusFiles.open()
  await monitor.adoptAll()
  // Their archives and landings are about to be undone.
  const scripts = liveSessions(store).filter(({ kind }) => kind === 'teardown' || kind === 'landing')
  await monitor.stopAll(scripts)
  const kinds = [
    allocator.operations.create,
    allocator.operations.restore,
    parts.remover.operation,
    parts.rollbacks.operation,
    pullOperation(parts.host),
    parts.mover.operation,
    arrivalOperation(parts),
    parts.lander.operation,
    parts.landingUndoer.operation,
  ]
  await Promise.all(kinds.map((kind) => recoverOperations(store, taskLock, kind, log)))
  settleOnReconnection(parts, kinds, log)
  // Not waited for: a root may be on a drive that is slow to wake.
  parts.folders.scan().catch((error: unknown) => log('Could not scan for workspaces', error))
  checkpointEachTurn(store, snapshots, (error) => log('Could not take a checkpoint', error))
  parts.handOvers.open()
  tidyOnReconnection(parts, log)
}
