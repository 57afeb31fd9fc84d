import { FileDiff, FolderPlus, RotateCw, SquareTerminal } from 'lucide-react'
import { useRef } from 'react'
import type { Task, TaskCard } from '../../src-main/contract/tasks.ts'
import { Results } from '../attempts/results.tsx'
import { showTask, showTerminal } from '../data/navigation.ts'
import { useAgent, useCall } from '../data/queries.ts'
import { useKeyedStore } from '../data/store.ts'
import { GroupButton } from '../groups/group-button.tsx'
import { RequestPanel } from '../requests/request-panel.tsx'
import { useRequests } from '../requests/use-requests.ts'
import { busyTasks, startTask } from '../task/commands.ts'
import { currentSummary } from '../task/last-message.tsx'
import { canRetry } from '../task/next-steps.ts'
import { ReplyBox } from '../task/reply-box.tsx'
import { hasOwnNotice, TaskNotices } from '../task/task-notices.tsx'
import { Button } from '../ui/button.tsx'
import { Markdown, SlugScope } from '../ui/markdown.tsx'
import { Notice } from '../ui/notice.tsx'
import { Loaded } from '../ui/placeholders.tsx'
import { DoneBy } from '../ui/progress-mark.tsx'
import { GuardMark, LineCounts } from '../ui/task-marks.tsx'
import { keyLabel } from '../ui/keys.ts'
import { useKeys } from '../ui/use-keys.ts'
import { count } from '../ui/words.ts'
import { InboxGate } from '../workflows/step-parts.tsx'

function OpenRequest({ task }: { task: Task }) {
  return (
    <Loaded query={useRequests(task.id)} what="the request">
      {({ request, others }) =>
        request && <RequestPanel key={request.id} task={task} request={request} others={others} withKeys />
      }
    </Loaded>
  )
}

function ReviewButton({ task: { id, changes } }: { task: Task }) {
  if (!changes?.files) return null
  return (
    <Button icon={FileDiff} className="self-start" onClick={() => showTask(id)}>
      Review {count(changes.files, 'file')}
      <LineCounts {...changes} />
    </Button>
  )
}

function FinishedTurn({ task }: { task: Task }) {
  const summary = currentSummary(task)
  return (
    <>
      <section
        aria-label={summary ? 'Summary' : 'Last message'}
        className="min-h-0 overflow-y-auto rounded-lg border bg-surface px-4 py-3 shadow-card"
      >
        <Markdown text={summary ?? task.lastMessage ?? task.reason} />
      </section>
      <ReviewButton task={task} />
    </>
  )
}

function Setback({ task }: { task: Task }) {
  const busy = useKeyedStore(busyTasks, task.id)
  const recreate = task.reasonCode === 'worktree_missing'
  const setupFailed = task.reasonCode === 'setup_failed'
  return (
    <>
      {!hasOwnNotice(task) && (
        <Notice tone={task.state === 'failed' ? 'danger' : 'attention'} message={task.reason} />
      )}
      <div className="flex gap-2">
        {canRetry(task) && (
          <Button
            variant="primary"
            icon={recreate ? FolderPlus : RotateCw}
            disabled={busy}
            onClick={() => startTask(task.id, { recreate })}
          >
            {recreate ? 'Recreate' : 'Retry'}
          </Button>
        )}
        {(setupFailed || task.agentSession) && (
          <Button icon={SquareTerminal} onClick={() => showTerminal(task.id)}>
            {setupFailed ? 'Open the log' : 'Open the terminal'}
          </Button>
        )}
      </div>
    </>
  )
}

function Matter({ task }: { task: Task }) {
  const reply = useRef<HTMLTextAreaElement>(null)
  const atGate = task.reasonCode === 'gate'
  const takesReplies =
    useAgent(task.agent)?.converses &&
    task.agentSession &&
    (task.state === 'review' || atGate || canRetry(task))
  useKeys({ replyToWaiting: () => reply.current?.focus() })
  return (
    <>
      <TaskNotices task={task} />
      {atGate && (
        <InboxGate task={task}>
          <ReviewButton task={task} />
        </InboxGate>
      )}
      {task.state === 'needs_input' && !atGate && <OpenRequest task={task} />}
      {task.reasonCode === 'compare' ? (
        <Results task={task} />
      ) : (
        task.state === 'review' && <FinishedTurn task={task} />
      )}
      {(canRetry(task) || task.state === 'unknown') && <Setback task={task} />}
      {takesReplies && <ReplyBox task={task} ref={reply} keys={keyLabel('replyToWaiting')} />}
    </>
  )
}

/** It mounts no terminal: a view of one would make Codex stop waiting for the answer given here. */
export function InboxItem({ card }: { card: TaskCard }) {
  const query = useCall('tasks.get', { task: card.id })
  const open = () => (card.state === 'needs_input' ? showTerminal(card.id) : showTask(card.id))
  useKeys({ openWaiting: open })
  return (
    <article
      aria-label={card.title}
      className="mx-auto flex max-w-240 min-w-0 flex-1 flex-col gap-3 px-6 py-5"
    >
      <header className="mb-1 flex items-start gap-4">
        <div className="min-w-0 flex-1">
          <h2 className="line-clamp-2 text-lg font-semibold wrap-anywhere select-text">{card.title}</h2>
          <p className="flex items-center gap-2 text-sm text-faint">
            <span className="truncate">
              #{card.id} · {card.projectName} · <DoneBy task={card} />
            </span>
            <GuardMark task={card} />
          </p>
        </div>
        <GroupButton task={card} />
        <Button keys={keyLabel('openWaiting')} onClick={open}>
          Open task
        </Button>
      </header>
      <Loaded query={query} what="this task">
        {(task) => (
          <SlugScope value={task.projectId}>
            <Matter task={task} />
          </SlugScope>
        )}
      </Loaded>
    </article>
  )
}
