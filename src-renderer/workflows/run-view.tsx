import { ListChecks, RotateCw, SquareTerminal, Workflow } from 'lucide-react'
import { useEffect, useRef } from 'react'
import type { Task } from '../../src-main/contract/tasks.ts'
import type { RunStep, WorkflowRun } from '../../src-main/contract/workflow-runs.ts'
import { ChangesPane } from '../changes/changes-pane.tsx'
import { showTask } from '../data/navigation.ts'
import { useAgent, useCall } from '../data/queries.ts'
import { useKeyedStore } from '../data/store.ts'
import { RequestPanel } from '../requests/request-panel.tsx'
import { useRequests } from '../requests/use-requests.ts'
import { CheckMark } from '../review/marks.tsx'
import { busyTasks, startTask } from '../task/commands.ts'
import { canRetry, isOpen } from '../task/next-steps.ts'
import { Panes } from '../task/panes.tsx'
import { ReplyBox } from '../task/reply-box.tsx'
import { hasOwnNotice, TaskNotices } from '../task/task-notices.tsx'
import { Button } from '../ui/button.tsx'
import { EmptyState, Loaded } from '../ui/placeholders.tsx'
import { StateMark } from '../ui/task-marks.tsx'
import { chosenSteps } from './page-state.ts'
import { GateBar } from './gate.tsx'
import { StepGraph } from './step-graph.tsx'
import { artifactsOf, StepResult } from './step-result.tsx'

interface StepProps {
  run: WorkflowRun
  step: RunStep
}

/** The reasons that only repeat its result or its state. */
const PLAIN_REASONS = ['gate', 'ready', 'turn_finished', 'closed']

function Details({ run, step, task }: StepProps & { task: Task }) {
  const reply = useRef<HTMLTextAreaElement>(null)
  const busy = useKeyedStore(busyTasks, task.id)
  const converses = useAgent(task.agent)?.converses
  const { request, others = 0 } = useRequests(task.id).data ?? {}
  const atGate = task.reasonCode === 'gate'
  const failsCheck = task.reasonCode === 'check_failed'
  const awaitsPerson = atGate || canRetry(task) || failsCheck || task.state === 'review'
  // A script takes no reply, so it can only be run again.
  const offersRetry = canRetry(task) || (failsCheck && converses === false)
  const takesReplies = converses && task.agentSession && awaitsPerson
  const isBare = !step.result && artifactsOf(run, task.id).length === 0
  const isTold = PLAIN_REASONS.includes(task.reasonCode) || hasOwnNotice(task) || request?.answerable

  return (
    <section aria-label={`Step ${step.name}`} className="flex min-h-0 flex-1 flex-col">
      <div className="flex h-9 shrink-0 items-center gap-2.5 border-b pr-2 pl-4 text-sm">
        <h2 className="truncate text-base font-medium">{step.name}</h2>
        <StateMark task={task} byReason />
        <CheckMark task={task} />
        <Button
          small
          variant="ghost"
          icon={SquareTerminal}
          className="ml-auto"
          onClick={() => showTask(task.id)}
        >
          Open #{task.id}
        </Button>
      </div>
      <div className="flex min-h-0 flex-1 flex-col gap-3 overflow-y-auto p-3">
        <TaskNotices task={task} />
        {!isTold && <p className="px-1 wrap-anywhere text-muted select-text">{task.reason}</p>}
        {request?.answerable && (
          <RequestPanel key={request.id} task={task} request={request} others={others} />
        )}
        <StepResult run={run} step={step} />
        {isBare && PLAIN_REASONS.includes(task.reasonCode) && (
          <p className="px-1 text-faint">It left no summary and no artifact.</p>
        )}
        {step.verify && (
          <p className="flex gap-1.5 px-1 text-sm text-faint">
            <ListChecks className="mt-0.5" />
            <span className="min-w-0 wrap-anywhere">
              Must pass <code className="font-mono text-xs text-muted select-text">{step.verify}</code>
            </span>
          </p>
        )}
      </div>
      {isOpen(task) && (
        <div className="flex shrink-0 flex-col gap-2.5 border-t p-2.5 empty:hidden">
          {atGate && <GateBar key={task.since} run={run} step={step} />}
          {offersRetry && (
            <Button
              variant="primary"
              icon={RotateCw}
              className="self-start"
              disabled={busy}
              onClick={() => startTask(task.id, { recreate: task.reasonCode === 'worktree_missing' })}
            >
              Retry this step
            </Button>
          )}
          {takesReplies && <ReplyBox task={task} ref={reply} />}
        </div>
      )}
    </section>
  )
}

function Step(props: StepProps) {
  return (
    <Loaded query={useCall('tasks.get', { task: props.step.card.id })} what="this step">
      {(task) => (
        <Panes
          left={<Details {...props} task={task} />}
          right={<ChangesPane task={task} checkpoint={undefined} onLeaveCheckpoint={() => undefined} />}
        />
      )}
    </Loaded>
  )
}

function Run({ task, run }: { task: Task; run: WorkflowRun }) {
  const pickedId = useKeyedStore(chosenSteps, task.id)
  const step =
    [pickedId, task.progress?.focusId, run.resultId]
      .map((id) => run.steps.find(({ card }) => card.id === id))
      .find(Boolean) ?? run.steps[0]
  if (!step) return <EmptyState icon={Workflow} title="All of its steps are in the trash" />
  return (
    <>
      <StepGraph run={run} chosenId={step.card.id} onChoose={(id) => chosenSteps.set(task.id, id)} />
      <Step key={step.card.id} run={run} step={step} />
    </>
  )
}

/** The graph of a run's steps, above one step's result and changes. */
export function RunView({ task }: { task: Task }) {
  // The next visit starts at the step that matters then.
  useEffect(() => () => chosenSteps.set(task.id, undefined), [task.id])
  return (
    <Loaded query={useCall('runs.get', { task: task.id })} what="its steps">
      {(run) => <Run task={task} run={run} />}
    </Loaded>
  )
}
