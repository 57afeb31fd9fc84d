import type { TaskRef } from '../../contract/fields.ts'
import type { HandOvers } from '../../workspaces/hand-over/hand-overs.ts'
import type { Caller } from '../caller.ts'
import type { Handlers } from '../router.ts'

export function handOverHandlers({ handOvers }: { handOvers: HandOvers }) {
  /** A task that has never started has nothing to hand over. */
  const reading =
    <Found>(read: (workspaceId: number) => Promise<Found>, nothing: Found) =>
    ({ task }: { task: TaskRef }, caller: Caller) => {
      const { workspaceId } = caller.task(task)
      return workspaceId ? read(workspaceId) : nothing
    }

  return {
    'handOver.get': reading(handOvers.read, { lease: null, last: null, drift: null }),
    'handOver.lease': reading(handOvers.lease, null),
    'handOver.settled': reading((id) => handOvers.settled(id).then(() => null), null),
    'handOver.history': reading(handOvers.history, []),
    'handOver.spawned': ({ session, pid }) => handOvers.spawned(session, pid).then(() => null),
    'handOver.end': ({ session, exitCode }) => handOvers.end(session, exitCode),
  } satisfies Partial<Handlers>
}
