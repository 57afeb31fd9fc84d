import { closePostOffice } from '../agents/mailbox.ts'
import { liveSessions } from '../agents/sessions.ts'
import { identifyCaller, type Origin } from '../api/caller.ts'
import { agentHandlers } from '../api/handlers/agents.ts'
import { appHandlers } from '../api/handlers/app.ts'
import { attachmentHandlers } from '../api/handlers/attachments.ts'
import { changeHandlers } from '../api/handlers/changes.ts'
import { cliOnPathHandlers } from '../api/handlers/cli-on-path.ts'
import { editingHandlers } from '../api/handlers/editing.ts'
import { editorHandlers } from '../api/handlers/editor.ts'
import { eventHookHandlers } from '../api/handlers/event-hooks.ts'
import { folderHandlers } from '../api/handlers/folders.ts'
import { handOverHandlers } from '../api/handlers/hand-over.ts'
import { landingHandlers } from '../api/handlers/landing.ts'
import { forgeHandlers } from '../api/handlers/forge.ts'
import { mcpHandlers } from '../api/handlers/mcp.ts'
import { modelHandlers } from '../api/handlers/models.ts'
import { moveHandlers } from '../api/handlers/move.ts'
import { noteHandlers } from '../api/handlers/notes.ts'
import { outlineHandlers } from '../api/handlers/outline.ts'
import { hostHandlers } from '../api/handlers/hosts.ts'
import { projectHandlers } from '../api/handlers/projects.ts'
import { readingHandlers } from '../api/handlers/reading.ts'
import { reviewHandlers } from '../api/handlers/review.ts'
import { runningHandlers } from '../api/handlers/running.ts'
import { snapshotHandlers } from '../api/handlers/snapshots.ts'
import { transferHandlers } from '../api/handlers/transfer.ts'
import { workflowRunHandlers } from '../api/handlers/workflow-runs.ts'
import { wallHandlers } from '../api/handlers/wall.ts'
import { workflowHandlers } from '../api/handlers/workflows.ts'
import { worktreeHandlers } from '../api/handlers/worktrees.ts'
import { createRouter, type Router } from '../api/router.ts'
import { serveSocket } from '../api/socket-server.ts'
import { openViews } from '../api/views.ts'
import { CoppiceError, isDatabaseDamage, toFailure } from '../base/errors.ts'
import { sshSocketFolder } from '../base/home.ts'
import { openLog, type Log } from '../base/log.ts'
import { digestOf } from '../base/names.ts'
import { waitAtMost } from '../base/retry.ts'
import { createLocalHost } from '../hosts/local-host.ts'
import { createRunner } from '../hosts/runner/runner.ts'
import { createSshHost } from '../hosts/ssh/ssh-host.ts'
import { createFleet } from '../machines/fleet.ts'
import { createMcpEndpoint } from '../mcp/endpoint.ts'
import { createCleaner } from '../scheduler/cleaner.ts'
import { watchOwners } from '../scheduler/finish-worktree.ts'
import { publishTransitions } from '../scheduler/transitions.ts'
import { damagedDatabase } from '../store/backups.ts'
import { tryLockHome } from '../store/home-lock.ts'
import { openStore, type Store } from '../store/store.ts'
import { connectTerminals } from '../terminals/terminals.ts'
import type { Core, CoreOptions } from './core.ts'
import { backUpDaily } from './daily-backup.ts'
import { createParts, recover } from './parts.ts'
import { prepareHome } from './prepare-home.ts'

export const HOME_IN_USE = 'home_in_use'

/** How long quitting waits for starts and landings under way. The next core settles any that take longer. */
const QUIT_WAIT_MS = 10_000

/** Takes the home, recovers what the last core left, and serves. */
export async function startCore(options: CoreOptions): Promise<Core> {
  const { home } = options
  const lock = tryLockHome(home.lock)
  if (!lock) throw new CoppiceError(HOME_IN_USE, `Coppice is already running in ${home.root}.`)

  const log = openLog(home, 'core')
  let store: Store | undefined
  const letGo = () => {
    store?.close()
    lock.release()
  }
  try {
    store = openStore(home, log)
    return await assemble(options, store, log, letGo)
  } catch (error) {
    letGo()
    throw isDatabaseDamage(error) ? damagedDatabase(home) : error
  }
}

async function assemble(options: CoreOptions, store: Store, log: Log, letGo: () => void): Promise<Core> {
  const { home, install, showWindow } = options
  const pipe = options.usesRunner ? createRunner(install, log).run : undefined
  const fleet = createFleet(store, createLocalHost(home.scratch, undefined, pipe), (target, local) =>
    createSshHost({ ...target, socketFolder: sshSocketFolder(home) }, local),
  )
  const host = fleet.local
  await prepareHome(host.files, home, install)
  if (options.onEvent) store.subscribe(options.onEvent)

  const terminals = await connectTerminals(home, install, fleet.owner, log)
  const parts = createParts({ store, home, host, fleet, terminals }, log)
  const { monitor, taskLock, snapshots, changes, locks, queue, mcpPost } = parts
  const cleaner = createCleaner(parts, log)
  const backup = backUpDaily(store, home, install, log)

  const callAs = (session: string, key: string) =>
    ((name, input) =>
      route(name, input, identify({ session, key: `${key} ${digestOf([name, input])}` }))) as Core['call']
  const mcp = createMcpEndpoint({ ...parts, callAs }, log)

  const route: Router = createRouter(
    {
      ...appHandlers({ ...parts, showWindow, quit, backupProblem: backup.problem }),
      ...agentHandlers(parts),
      ...cliOnPathHandlers(parts),
      ...modelHandlers(parts),
      ...projectHandlers(parts),
      ...hostHandlers(parts),
      ...editingHandlers(parts),
      ...readingHandlers(store),
      ...wallHandlers(store),
      ...runningHandlers(parts),
      ...attachmentHandlers(store, host, home),
      ...changeHandlers(parts),
      ...reviewHandlers(parts),
      ...landingHandlers(parts),
      ...forgeHandlers(parts),
      ...snapshotHandlers(parts),
      ...worktreeHandlers(parts),
      ...editorHandlers(parts),
      ...folderHandlers(parts),
      ...handOverHandlers(parts),
      ...moveHandlers(parts),
      ...noteHandlers(parts),
      ...outlineHandlers(parts),
      ...transferHandlers(parts),
      ...workflowHandlers(parts),
      ...eventHookHandlers(parts),
      ...workflowRunHandlers(parts),
      ...mcpHandlers({ ...parts, mcp }),
    },
    log,
  )
  const identify = (origin: Origin) => identifyCaller(store, host, origin)
  const views: Core['openViews'] = (send) => openViews({ store, terminals, monitor }, send)

  await recover(parts, log)
  const socket = await serveSocket(home.coreSocket, {
    route,
    identify,
    subscribe: store.subscribe,
    openViews: views,
  })
  publishTransitions(store)
  mcpPost.open((message) => mcp.exchange(message))
  const stopWatchingOwners = watchOwners(parts, log)
  if (!options.holdQueue) {
    queue.open()
    cleaner.open()
    parts.idleAgents.open()
    parts.checks.open()
    parts.steps.open()
    parts.landingQueue.open()
    parts.radar.open()
    parts.pullRequests.open()
    parts.eventHooks.open()
  }

  let closing: Promise<void> | undefined

  async function shutDown(stopAgents: boolean): Promise<void> {
    fleet.hangUpOnSilent()
    queue.close()
    cleaner.close()
    parts.idleAgents.close()
    backup.close()
    parts.checks.close()
    parts.steps.close()
    parts.pullRequests.close()
    parts.eventHooks.close()
    parts.landingQueue.close()
    locks.close()
    stopWatchingOwners()
    socket.stopListening()
    await waitAtMost(Promise.all([mcpPost.close(), taskLock.drained()]), QUIT_WAIT_MS)
    const direct = terminals.ids('direct')
    await monitor.stopAll(liveSessions(store).filter(({ uid }) => stopAgents || direct.includes(uid)))
    await waitAtMost(parts.folders.drained(), QUIT_WAIT_MS)
    await parts.statusFiles.close()
    await parts.radar.close()
    await closePostOffice(host.files, home)
    await monitor.close()
    await waitAtMost(parts.handOvers.close(), QUIT_WAIT_MS)
    await waitAtMost(Promise.all([changes.drained(), snapshots.drained(), taskLock.drained()]), QUIT_WAIT_MS)
    terminals.close()
    await fleet.close()
    socket.markGone()
    letGo()
  }

  async function quit({ stopAgents, handOver }: { stopAgents: boolean; handOver: boolean }): Promise<void> {
    if (handOver && terminals.ids('direct').length > 0) {
      throw new CoppiceError(
        'agents_would_end',
        'Coppice is running without a window, with terminals in direct mode that would end with it.',
        'Let them finish, or run "coppice quit" to end them.',
      )
    }
    await (closing ??= shutDown(stopAgents))
    // After this call's own reply has gone out.
    setImmediate(() => {
      socket.hangUp()
      options.onQuit()
    })
  }

  const call = async (name: unknown, input: unknown) => route(name, input, identify({}))
  return {
    call: call as Core['call'],
    dispatch: (name, input) =>
      call(name, input).then(
        (value) => ({ ok: true, value }),
        (error: unknown) => ({ ok: false, error: toFailure(error) }),
      ),
    openViews: views,
    close: () => (closing ??= shutDown(false)).finally(socket.hangUp),
  }
}
