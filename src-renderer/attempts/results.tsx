import { Columns3 } from 'lucide-react'
import { workedTime } from '../../src-main/contract/attempt-words.ts'
import type { Task } from '../../src-main/contract/tasks.ts'
import { showTask } from '../data/navigation.ts'
import { useCall } from '../data/queries.ts'
import { CheckMark } from '../review/marks.tsx'
import { Button } from '../ui/button.tsx'
import { Loaded } from '../ui/placeholders.tsx'
import { AgentName, LineCounts, StateMark } from '../ui/task-marks.tsx'

/** A best-of-N in the inbox: a line for each attempt, and the way to the comparison. */
export const Results = ({ task }: { task: Task }) => (
  <Loaded query={useCall('attempts.list', { task: task.id })} what="the attempts">
    {(attempts) => (
      <>
        <ul
          aria-label="Attempts"
          className="divide-y overflow-y-auto rounded-lg border bg-surface shadow-card"
        >
          {attempts.map((attempt) => (
            <li key={attempt.id} className="flex h-10 items-center gap-3 px-4 text-sm whitespace-nowrap">
              <span className="row-number">#{attempt.id}</span>
              <span className="text-base font-medium">
                <AgentName id={attempt.agent} />
              </span>
              <span className="flex-1 truncate text-muted">{attempt.model}</span>
              {attempt.state === 'review' ? (
                <CheckMark task={attempt} />
              ) : (
                <StateMark task={attempt} byReason />
              )}
              {attempt.changes && <LineCounts {...attempt.changes} />}
              {attempt.workedMs > 0 && (
                <span className="text-faint tabular-nums">{workedTime(attempt.workedMs)}</span>
              )}
            </li>
          ))}
        </ul>
        <Button variant="primary" icon={Columns3} className="self-start" onClick={() => showTask(task.id)}>
          Compare the attempts
        </Button>
      </>
    )}
  </Loaded>
)
