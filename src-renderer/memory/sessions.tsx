import { Bot } from 'lucide-react'
import type { WorkSession } from '../../src-main/contract/notes.ts'
import { usePages } from '../data/use-pages.ts'
import { Markdown } from '../ui/markdown.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { EmptyState } from '../ui/placeholders.tsx'
import { AgentName } from '../ui/task-marks.tsx'
import { dayAndTime, duration } from '../ui/words.ts'
import { TaskOfRecord } from './record-parts.tsx'

function Session({ session, showTask }: { session: WorkSession; showTask: boolean }) {
  const { agent, taskId, startedAt, endedAt, summary } = session
  return (
    <li className="flex flex-col gap-1 px-3.5 py-2.5">
      <div className="flex items-baseline gap-2 text-sm text-faint">
        <span className="shrink-0 text-base font-medium text-ink">
          <AgentName id={agent} />
        </span>
        {showTask && taskId !== null && <TaskOfRecord id={taskId} />}
        <span className="ml-auto shrink-0 tabular-nums">
          {dayAndTime(startedAt)} · {endedAt === null ? 'not ended' : duration(endedAt - startedAt)}
        </span>
      </div>
      {summary && (
        <div className="text-muted">
          <Markdown text={summary} />
        </div>
      )}
    </li>
  )
}

export function Sessions({ of }: { of: { task: number } | { project: number } }) {
  return (
    <PagedList
      query={usePages('sessions.list', of)}
      what="the sessions"
      empty={
        <EmptyState
          icon={Bot}
          title="No sessions yet"
          text="Each run of an agent is listed here, with the summary that it leaves."
        />
      }
    >
      {(sessions) => (
        <ul aria-label="Sessions, newest first" className="divide-y rounded-lg border bg-surface shadow-card">
          {sessions.map((session) => (
            <Session key={session.id} session={session} showTask={'project' in of} />
          ))}
        </ul>
      )}
    </PagedList>
  )
}
