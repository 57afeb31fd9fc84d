import type { Launcher } from '../../agents/launcher.ts'
import { sessionText } from '../../agents/screens.ts'
import { latestSession, liveSession } from '../../agents/sessions.ts'
import { CoppiceError } from '../../base/errors.ts'
import type { Home } from '../../base/home.ts'
import type { ParsedInput } from '../../contract/calls.ts'
import { neighbourAt, type Spot } from '../../contract/queue.ts'
import type { StatusFiles } from '../../projects/status-files.ts'
import { readCard, readTask, summarize } from '../../scheduler/cards.ts'
import { closeTask } from '../../scheduler/finish.ts'
import type { FlowParts } from '../../scheduler/flow-parts.ts'
import type { Queue } from '../../scheduler/queue.ts'
import { placeInQueue } from '../../scheduler/queue-order.ts'
import { wakeTask } from '../../scheduler/relaunch.ts'
import { runShell } from '../../scheduler/run-shell.ts'
import { sendMessage } from '../../scheduler/send.ts'
import { startTask } from '../../scheduler/start.ts'
import { stopTask } from '../../scheduler/stop.ts'
import type { Store } from '../../store/store.ts'
import { placeInBacklog } from '../../tasks/backlog-order.ts'
import { getTask, label, requireOnBoard } from '../../tasks/find.ts'
import { openMembersOf, refuseGroup } from '../../tasks/groups.ts'
import { reopenTask } from '../../tasks/statuses.ts'
import type { Terminals } from '../../terminals/terminals.ts'
import { locate, requireWorkspace } from '../../workspaces/records.ts'
import type { Remover } from '../../workspaces/removal.ts'
import { notAllowed, refuseLooserTask, type Caller } from '../caller.ts'
import type { Handlers } from '../router.ts'

type Parts = FlowParts & {
  home: Home
  queue: Queue
  launcher: Launcher
  terminals: Terminals
  remover: Remover
  statusFiles: StatusFiles
}

const findSpot = (caller: Caller, spot: ParsedInput<'queue.place'>['spot'], projectId: number): Spot =>
  'before' in spot
    ? { before: caller.task(spot.before, projectId).id }
    : { after: caller.task(spot.after, projectId).id }

function requireInBacklog(store: Store, taskId: number): void {
  const card = readCard(store, taskId)
  if (card.lane !== 'backlog' || card.archivedAt)
    throw new CoppiceError('not_in_backlog', `Task ${label(card)} is not in the backlog.`)
}

export function runningHandlers(parts: Parts) {
  const { store, host, queue, taskLock, terminals } = parts
  return {
    async 'tasks.start'({ task, ...options }, caller) {
      const found = caller.task(task)
      const { id } = found
      for (const { agent, mode } of [found, ...openMembersOf(store, id)])
        refuseLooserTask(store, caller, { agent, mode })
      if (options.force && caller.actor.kind === 'agent') throw notAllowed('force its way into a workspace')
      await startTask(parts, caller.actor, id, options)
      return readTask(store, id)
    },

    async 'tasks.stop'({ task }, caller) {
      const { id } = caller.task(task)
      await stopTask(parts, caller.actor, id)
      return readTask(store, id)
    },

    'queue.place'({ task, spot, priority }, caller) {
      const { id, projectId } = caller.task(task)
      placeInQueue(store, caller.actor, id, findSpot(caller, spot, projectId), priority)
      return readTask(store, id)
    },

    'backlog.place'({ task, spot, priority }, caller) {
      const { id, projectId } = caller.task(task)
      const found = findSpot(caller, spot, projectId)
      // With a priority it may be an undo, which goes back beside a task of any lane.
      if (priority === undefined) for (const each of [id, neighbourAt(found)]) requireInBacklog(store, each)
      return placeInBacklog(store, caller.actor, id, found, priority)
    },

    async 'tasks.send'({ task, ...message }, caller) {
      const { id } = caller.task(task)
      const messageId = await sendMessage(parts, id, message)
      return { ...readTask(store, id), messageId }
    },

    async 'tasks.wake'({ task }, caller) {
      const { id } = caller.task(task)
      await wakeTask(parts, id)
      return readTask(store, id)
    },

    async 'tasks.close'({ task, ...choices }, caller) {
      const { id, projectId } = caller.task(task)
      await parts.statusFiles.refresh(projectId)
      await closeTask(parts, caller.actor, id, { ...choices, isOwn: id === caller.ownTask?.id })
      queue.advance()
      return readTask(store, id)
    },

    'tasks.reopen'({ task }, caller) {
      const { id } = caller.task(task)
      reopenTask(store, caller.actor, id)
      return readTask(store, id)
    },

    async 'tasks.output'({ task: ref, of, lines }, caller) {
      const task = caller.task(ref)
      refuseGroup(store, task)
      const [session] = (of ? [of] : (['agent', 'setup'] as const))
        .flatMap((kind) => latestSession(store, task.id, kind) ?? [])
        .sort((a, b) => b.id - a.id)
      if (!session && of && of !== 'agent')
        throw new CoppiceError(
          'not_started',
          `Task ${label(task)} has run no ${of === 'check' || of === 'landing' ? 'check' : `${of} script`}.`,
        )
      if (!session)
        throw new CoppiceError('not_started', `Task ${label(task)} has no terminal yet.`, 'Start it first.')
      const text = await sessionText(store, terminals, session)
      return lines ? text.split('\n').slice(-lines).join('\n') : text
    },

    'tasks.openShell'({ task: ref, force }, caller) {
      const { id } = caller.task(ref)
      return taskLock.run(id, async () => {
        const running = liveSession(store, id, 'shell')
        if (running) return summarize(running)
        await parts.folders.sync(id)
        const task = getTask(store, id)
        requireOnBoard(task)
        const workspace = requireWorkspace(store, task)
        await locate(host, workspace)
        return summarize(await runShell(parts, task, workspace, force))
      })
    },
  } satisfies Partial<Handlers>
}
