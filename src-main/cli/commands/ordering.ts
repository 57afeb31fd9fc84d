import { Option, type Command } from 'commander'
import type { CallInput } from '../../contract/calls.ts'
import { MAX_CARDS_PER_LANE } from '../../contract/limits.ts'
import type { TaskCard } from '../../contract/tasks.ts'
import { TASK_HELP, usageError } from '../arguments.ts'
import type { CoreAccess } from '../core-access.ts'
import { print, warn } from '../output.ts'
import { taskCardJson } from '../public-json.ts'
import { taskTable } from '../task-text.ts'

interface Ordering {
  name: string
  description: string
  before: string
  after: string
  place: (move: CallInput<'queue.place'>) => Promise<unknown>
  list: () => Promise<TaskCard[]>
}

export function addOrderingCommands(program: Command, core: CoreAccess): void {
  addOrdering(program, {
    name: 'queue',
    description: 'list the tasks of all projects that wait to start, in order, or move one among them',
    before: 'put it ahead of this one, with its priority if that is higher',
    after: 'put it behind this one, with its priority if that is lower',
    place: (move) => core.call('queue.place', move),
    list: () => core.call('queue.list', {}),
  })
  addOrdering(program, {
    name: 'backlog',
    description: 'list the backlog of all projects, in order, or move a task within it',
    before: 'put it ahead of this one, with its priority',
    after: 'put it behind this one, with its priority',
    place: (move) => core.call('backlog.place', move),
    async list() {
      const { cards, total } = (await core.call('board.get', { perLane: MAX_CARDS_PER_LANE })).lanes.backlog
      if (total > cards.length) warn(`These are the first ${cards.length} of ${total}.`)
      return cards
    },
  })
}

function addOrdering(program: Command, ordering: Ordering): void {
  program
    .command(ordering.name)
    .description(ordering.description)
    .argument('[task]', `the one to move: ${TASK_HELP}`)
    .option('--before <task>', ordering.before)
    .addOption(new Option('--after <task>', ordering.after).conflicts('before'))
    .action(
      async (task: string | undefined, flags: { before?: string; after?: string }, command: Command) => {
        const { before, after } = flags
        const spot = before === undefined ? (after === undefined ? undefined : { after }) : { before }
        if (task !== undefined && spot) await ordering.place({ task, spot })
        else if (task !== undefined || spot)
          throw usageError('To move a task, name it, and another with --before or --after.')
        const tasks = await ordering.list()
        print(command, tasks.map(taskCardJson), taskTable(tasks))
      },
    )
}
