import type { AgentAdapter } from '../agents/adapter.ts'
import { adapterFor } from '../agents/catalog.ts'
import { requireExecutable } from '../agents/detection.ts'
import { CoppiceError } from '../base/errors.ts'
import { waitAtMost } from '../base/retry.ts'
import type { Project } from '../contract/projects.ts'
import { LOCAL } from '../contract/vocabulary.ts'
import type { Host } from '../hosts/host.ts'
import { isUnreachable } from '../hosts/remote-host.ts'
import { withinAnswerLimit } from '../machines/answer-limit.ts'
import { hostsServing } from '../machines/checkouts.ts'
import { getHostRecord } from '../machines/records.ts'
import { readProjectFile } from '../projects/project-file.ts'
import { readSettings } from '../settings/settings.ts'
import { db } from '../store/queries.ts'
import type { Store } from '../store/store.ts'
import { label, type TaskRow } from '../tasks/find.ts'
import { findExistingBranch } from '../workspaces/existing-branch.ts'
import { launchPlaceOf } from '../workspaces/folders/launch.ts'
import { isRemoved, locate, type Workspace } from '../workspaces/records.ts'
import { baseTip, locateCheckout, locateProject } from '../workspaces/starting-point.ts'
import { isOwnerRunning } from '../workspaces/worktree-users.ts'
import { hostByHand, isAutomatic } from './placement-choice.ts'
import {
  cannotLeave,
  noHostServes,
  refuseIfOnlyHere,
  remoteRequired,
  type Placeable,
} from './placement-limits.ts'

const HOST_WAIT_MS = 4000
const MAX_LAUNCHES = 4
const LAUNCH_WINDOW_MS = 2 * 60 * 1000

export interface Candidate extends Placeable {
  workspace: Workspace | null
  agent: string
  body: string
  wantedHost: string | null
}

const getsWorktree = ({ workspace, project, inPlace }: Candidate) =>
  !workspace && project.kind === 'git' && !inPlace

/** Refuses a host that the task could never run on. It asks nothing of that host. */
export function refuseImpossibleHost(
  store: Store,
  task: Candidate,
  on = task.workspace?.host ?? hostByHand(task),
): void {
  if (!on || on === LOCAL) return
  getHostRecord(store, on)
  // One that was moved there has brought its branch along.
  refuseIfOnlyHere(on, task.workspace ? { ...task, wantedBranch: null } : task, adapterFor(store, task.agent))
}

/** Whether a host has the project and the agent. */
export async function checkHostCanRun(
  store: Store,
  host: Host,
  project: Project,
  adapter: AgentAdapter,
): Promise<void> {
  const asking = locateCheckout(store, host, project).then(() => requireExecutable(host, adapter))
  await withinAnswerLimit(host.name, asking)
}

/**
 * Finds what would make a start fail, before anything has been made. A task with no workspace is let through if
 * its host does not answer soon, and its launch then fails with the cause.
 */
export async function checkCanStart(store: Store, host: Host, task: Candidate): Promise<void> {
  const on = task.workspace?.host ?? hostByHand(task) ?? ((await mayLeave(store, host, task)) ? null : LOCAL)
  await checkHere(store, host, task, on)
  // A launch finds this out for itself, as it makes the worktree.
  if (getsWorktree(task)) await baseTip({ host, path: task.project.path }, task.project)
  if (!on || on === LOCAL) return
  const asking = checkThere(store, host.peer(on), task)
  if (task.workspace) return asking
  await waitAtMost(asking, HOST_WAIT_MS).catch((error: unknown) => {
    if (!isUnreachable(error)) throw error
  })
}

/** The same, once the queue has placed it. */
export async function checkCanLaunch(
  store: Store,
  host: Host,
  task: Candidate & { placedOn: string | null },
): Promise<void> {
  const on = task.workspace?.host ?? task.placedOn ?? LOCAL
  await checkHere(store, host, task, on)
  if (on !== LOCAL) await checkThere(store, host.peer(on), task)
}

/** Whether Coppice may yet choose a host for it, so that this machine need not have its agent. */
async function mayLeave(store: Store, host: Host, task: Candidate): Promise<boolean> {
  const { project } = task
  const settings = readSettings(store)
  const hasChoice = !!settings.placementExecutable || hostsServing(store, project.id).length > 0
  if (!hasChoice || cannotLeave(task, adapterFor(store, task.agent))) return false
  const { remoteRequired: isRequired } = await readProjectFile({ host, path: project.path })
  return isAutomatic(task.wantedHost, settings, isRequired)
}

async function checkThere(store: Store, host: Host, { project, workspace, agent }: Candidate): Promise<void> {
  const located = workspace && !isRemoved(workspace) && withinAnswerLimit(host.name, locate(host, workspace))
  await Promise.all([checkHostCanRun(store, host, project, adapterFor(store, agent)), located])
}

/** All that this machine can tell. `on` is null while the task's host is open. */
async function checkHere(store: Store, host: Host, task: Candidate, on: string | null): Promise<void> {
  const { project, workspace, agent, body, wantedBranch } = task
  const adapter = adapterFor(store, agent)
  const isHere = on === LOCAL
  refuseImpossibleHost(store, task, on)
  if (isHere && !adapter.isBundled) await requireExecutable(host, adapter)
  if (!adapter.conversation && !body.trim()) {
    throw new CoppiceError(
      'empty_script',
      `The ${agent} agent runs the task's body as a script, and the body is empty.`,
    )
  }
  const folder = await (isHere && workspace && !isRemoved(workspace)
    ? locate(host, workspace)
    : locateProject(host, project))
  if (workspace) await launchPlaceOf(store, host, workspace)
  if (adapter.conversation?.guard || getsWorktree(task) || workspace?.needsSetup) {
    const file = await readProjectFile({ host, path: project.path })
    if (file.remoteRequired && getsWorktree(task) && isHere && task.wantedHost !== LOCAL)
      throw remoteRequired(project, cannotLeave(task, adapter) ?? noHostServes(project))
  }
  // A step's branch is made when it is first needed.
  if (wantedBranch && !workspace && task.role !== 'step') {
    if (!getsWorktree(task))
      throw new CoppiceError('bad_input', `A task that runs in place cannot be put on ${wantedBranch}.`)
    await findExistingBranch(store, folder, project, wantedBranch)
  }
  if (workspace && (await isOwnerRunning(host, workspace))) {
    throw new CoppiceError(
      'worktree_busy',
      `Process ${workspace.ownerPid} (${workspace.ownerAgent}), started from a shell, is still working in ${workspace.path}.`,
      'Quit it first.',
    )
  }
}

/** Whatever keeps relaunching a task will not be cured by one more launch, and each may cost money. */
export function refuseRestartLoop(store: Store, task: TaskRow): void {
  const recent = store.all(
    db
      .selectFrom('sessions')
      .select('startedAt')
      .where('taskId', '=', task.id)
      .where('kind', '=', 'agent')
      // One that a crash cut off before its program ran has cost nothing, and is still owed.
      .where('pid', 'is not', null)
      .orderBy('id', 'desc')
      .limit(MAX_LAUNCHES),
  )
  const waitMs = (recent[MAX_LAUNCHES - 1]?.startedAt ?? 0) + LAUNCH_WINDOW_MS - Date.now()
  if (waitMs <= 0 || waitMs > LAUNCH_WINDOW_MS) return
  throw new CoppiceError(
    'restart_loop',
    `Task ${label(task)} has been launched ${MAX_LAUNCHES} times in two minutes.`,
    `Look at why it keeps ending. It can start again in ${Math.ceil(waitMs / 1000)} s.`,
  )
}
