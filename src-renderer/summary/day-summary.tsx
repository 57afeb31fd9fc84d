import { GitMerge } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Summary } from '../../src-main/contract/summary.ts'
import { showTask } from '../data/navigation.ts'
import { DecisionList } from '../memory/decision-list.tsx'
import { Elapsed } from '../ui/elapsed.tsx'
import { StateMark } from '../ui/task-marks.tsx'
import { shortCommit } from '../ui/words.ts'
import { UsageTable } from '../usage/usage-table.tsx'
import { compactTokens, dollars } from '../usage/usage-words.ts'

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' })

const BOX = 'rounded-lg border bg-surface shadow-card'
const ROW = 'h-9.5 items-center px-4 text-sm text-faint'

const Figure = ({ name, children }: { name: string; children: ReactNode }) => (
  <div className={`${BOX} px-4 py-3`}>
    <dt className="text-sm text-muted">{name}</dt>
    <dd className="flex items-baseline gap-2 text-xl font-semibold tabular-nums">{children}</dd>
  </div>
)

const Part = ({ name, empty, children }: { name: string; empty: string | false; children: ReactNode }) => (
  <section aria-label={name}>
    <h3 className="mb-2 font-semibold">{name}</h3>
    {empty ? <p className="rounded-lg border border-dashed px-4 py-2.5 text-faint">{empty}</p> : children}
  </section>
)

const TaskLink = ({ id, title, project }: { id: number; title: string; project: string | false }) => (
  <button
    type="button"
    title={title}
    onClick={() => showTask(id)}
    className="group flex min-w-0 items-baseline gap-2 rounded text-left text-base"
  >
    <span className="row-number">#{id}</span>
    <span className="line-clamp-1 font-medium wrap-anywhere text-ink group-hover:underline">{title}</span>
    {project && <span className="max-w-32 shrink-0 truncate text-sm text-faint">{project}</span>}
  </button>
)

export function DaySummary({ summary, name, isToday }: { summary: Summary; name: string; isToday: boolean }) {
  const { landed, decided, waiting, usage } = summary
  const isOfAll = summary.projectName === null
  const waitingName = isToday ? 'Waiting for you' : 'Still waiting'
  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex max-w-215 flex-col gap-6 p-6">
        <div>
          <h2 className="mb-3 text-lg font-semibold">{name}</h2>
          <dl className="grid grid-cols-4 gap-2.5">
            <Figure name="Landed">{landed.length}</Figure>
            <Figure name="Decided">{decided.length}</Figure>
            <Figure name={waitingName}>{waiting.length}</Figure>
            <Figure name="Tokens">
              {compactTokens(usage.total)}
              {usage.total.cost !== null && (
                <span className="text-base font-normal text-muted">{dollars(usage.total.cost)}</span>
              )}
            </Figure>
          </dl>
        </div>
        <Part name="Landed" empty={landed.length === 0 && 'Nothing landed.'}>
          <ul className={`${BOX} divide-y`}>
            {landed.map(({ taskId, title, projectName, at, baseBranch, commit }) => (
              <li key={`${taskId} ${at}`} className={`${ROW} flex gap-2.5`}>
                <GitMerge />
                <TaskLink id={taskId} title={title} project={isOfAll && projectName} />
                <span className="ml-auto max-w-40 shrink-0 truncate">{baseBranch}</span>
                {commit && <code className="text-xs select-text">{shortCommit(commit)}</code>}
                <span className="shrink-0 tabular-nums">{CLOCK.format(at)}</span>
              </li>
            ))}
          </ul>
        </Part>
        <Part name="Decided" empty={decided.length === 0 && 'No decision was recorded.'}>
          <DecisionList label="Decisions" decisions={decided} showTasks />
        </Part>
        <Part
          name={waitingName}
          empty={waiting.length === 0 && (isToday ? 'Nothing needs you.' : 'Nothing has waited since then.')}
        >
          <ul className={`${BOX} grid grid-cols-[minmax(0,4fr)_auto_minmax(0,3fr)_auto] gap-x-4 divide-y`}>
            {waiting.map((task) => (
              <li key={task.id} className={`${ROW} col-span-full grid grid-cols-subgrid`}>
                <TaskLink id={task.id} title={task.title} project={isOfAll && task.projectName} />
                <StateMark task={task} byReason />
                <span title={task.reason} className="truncate">
                  {task.reason}
                </span>
                <span className="text-right">
                  <Elapsed since={task.since} />
                </span>
              </li>
            ))}
          </ul>
        </Part>
        <Part name="Tokens" empty={usage.tasks.length === 0 && 'No agent reported any.'}>
          <div className={BOX}>
            <UsageTable
              of="Task"
              total={usage.total}
              rows={usage.tasks.map(({ taskId: id, title, projectName, ...figures }) => ({
                ...figures,
                id,
                name: <TaskLink id={id} title={title} project={isOfAll && projectName} />,
              }))}
            />
          </div>
        </Part>
      </div>
    </div>
  )
}
