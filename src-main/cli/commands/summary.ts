import { Option, type Command } from 'commander'
import { CoppiceError } from '../../base/errors.ts'
import { excerpt } from '../../base/text.ts'
import { localDate, localDay } from '../../contract/days.ts'
import type { Summary } from '../../contract/summary.ts'
import { projectOption, textOrStdin, usageError } from '../arguments.ts'
import type { CoreAccess } from '../core-access.ts'
import { decisionJson, sessionJson } from '../notes-json.ts'
import { decisionsText, sessionsText } from '../notes-text.ts'
import { headed, isoTime, print, table } from '../output.ts'
import { parsePastDate } from '../past-date.ts'
import { taskCardJson, usageJson } from '../public-json.ts'
import { taskTable } from '../task-text.ts'
import { USAGE_COLUMNS, usageCells } from '../usage-text.ts'

const MAX_TITLE_CHARS = 60

const clockTime = (at: number) =>
  new Date(at).toLocaleTimeString(undefined, { hour: '2-digit', minute: '2-digit' })

const named = ({ taskId, title }: { taskId: number; title: string }) =>
  `#${taskId} ${excerpt(title, MAX_TITLE_CHARS)}`

function summaryText(date: string, { projectName, landed, decided, waiting, usage }: Summary): string {
  const landings = landed.map((work) => [
    clockTime(work.at),
    named(work),
    work.projectName,
    work.baseBranch ?? '',
    work.commit?.slice(0, 7) ?? '',
  ])
  const tokens = [
    ['TASK', ...USAGE_COLUMNS],
    ...usage.tasks.map((task) => [named(task), ...usageCells(task)]),
    ['Total', ...usageCells(usage.total)],
  ]
  return [
    `${date}, ${projectName ?? 'all projects'}`,
    headed('Landed', table(landings) || 'Nothing.'),
    headed('Decided', decisionsText(decided) || 'Nothing.'),
    headed('Waiting for you', waiting.length > 0 ? taskTable(waiting) : 'Nothing.'),
    headed('Tokens', usage.tasks.length > 0 ? table(tokens) : 'None were reported.'),
  ].join('\n\n')
}

const summaryJson = ({ projectName, landed, decided, waiting, usage }: Summary) => ({
  project: projectName,
  landed: landed.map((work) => ({
    task: work.taskId,
    title: work.title,
    project: work.projectName,
    at: isoTime(work.at),
    base: work.baseBranch,
    commit: work.commit,
  })),
  decided: decided.map(decisionJson),
  waiting: waiting.map(taskCardJson),
  usage: {
    total: usageJson(usage.total),
    tasks: usage.tasks.map((task) => ({
      task: task.taskId,
      title: task.title,
      project: task.projectName,
      ...usageJson(task),
    })),
  },
})

interface SummaryFlags {
  project?: string
  all?: true
  day?: string
}

async function showDay(core: CoreAccess, { project, all, day }: SummaryFlags, command: Command) {
  const span = localDay(day === undefined ? Date.now() : await parsePastDate(day))
  const summary = await core.call('summary.get', { project, allProjects: all, ...span })
  const date = localDate(span.from)
  const json = { day: date, from: isoTime(span.from), to: isoTime(span.to), ...summaryJson(summary) }
  print(command, json, summaryText(date, summary))
}

async function sumUpSession(
  core: CoreAccess,
  text: string,
  { project, all, day }: SummaryFlags,
  command: Command,
) {
  // "summary yesterday" would otherwise replace a session's summary with that word.
  const isDate = await parsePastDate(text).then(
    () => true,
    () => false,
  )
  if (isDate || all || day !== undefined)
    throw usageError(
      'A text sums up a session, and does not choose a day.',
      'Use "coppice summary --day DAY".',
    )
  const session = await core.call('sessions.summarize', { project, summary: await textOrStdin(text) })
  if (!session)
    throw new CoppiceError('no_session', 'There is no session to sum up.', 'Use "coppice note" instead.')
  print(command, sessionJson(session), sessionsText([session]))
}

export function addSummaryCommand(program: Command, core: CoreAccess): void {
  program
    .command('summary')
    .description('show a day: landed, decided, waiting and tokens; with a text, sum up a session')
    .argument(
      '[text]',
      "for the calling agent's session, or else the project's newest MCP session; - reads stdin",
    )
    .option('--day <day>', 'such as yesterday, monday or 2026-03-14, in local time (default: today)')
    .addOption(projectOption())
    .addOption(new Option('--all', 'all projects, even inside one').conflicts('project'))
    .action((text: string | undefined, flags: SummaryFlags, command: Command) =>
      text === undefined ? showDay(core, flags, command) : sumUpSession(core, text, flags, command),
    )
}
