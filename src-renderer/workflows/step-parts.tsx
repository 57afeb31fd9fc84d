import type { ReactNode } from 'react'
import type { Task } from '../../src-main/contract/tasks.ts'
import type { RunStep, WorkflowRun } from '../../src-main/contract/workflow-runs.ts'
import { useCall } from '../data/queries.ts'
import { cx } from '../ui/class-names.ts'
import { Loaded } from '../ui/placeholders.tsx'
import { Artifact } from './artifact.tsx'
import { GateBar } from './gate.tsx'
import { artifactsOf, StepResult } from './step-result.tsx'

// What a step's own page and the inbox show of its run.

function InItsRun({
  task,
  children,
}: {
  task: Task
  children: (run: WorkflowRun, step: RunStep) => ReactNode
}) {
  return (
    <Loaded query={useCall('runs.get', { task: task.id })} what="its workflow">
      {(run) => {
        const step = run.steps.find(({ card }) => card.id === task.id)
        return step && children(run, step)
      }}
    </Loaded>
  )
}

/** `children` come between its result and the buttons. */
export function InboxGate({ task, children }: { task: Task; children: ReactNode }) {
  return (
    <InItsRun task={task}>
      {(run, step) => (
        <>
          <p className="text-muted">This step has finished. Its workflow goes on once you approve it.</p>
          <div className="flex min-h-0 flex-col gap-3 overflow-y-auto empty:hidden">
            <StepResult run={run} step={step} />
          </div>
          {children}
          <GateBar key={task.since} run={run} step={step} withKeys />
        </>
      )}
    </InItsRun>
  )
}

/** Above the changes on a step's page: its gate, or else just its artifacts. */
export function StepPanel({ task }: { task: Task }) {
  const atGate = task.reasonCode === 'gate'
  return (
    <div
      className={cx(
        'flex shrink-0 flex-col gap-3 border-b p-3 empty:hidden',
        atGate ? 'max-h-[65%] bg-attention-soft' : 'max-h-[32%]',
      )}
    >
      <InItsRun task={task}>
        {(run, step) => {
          const artifacts = artifactsOf(run, task.id)
          if (!atGate && artifacts.length === 0) return null
          return (
            <>
              <div className="flex min-h-0 flex-col gap-3 overflow-y-auto empty:hidden">
                {atGate ? (
                  <StepResult run={run} step={step} />
                ) : (
                  artifacts.map((artifact) => (
                    <Artifact key={artifact.name} runId={run.taskId} artifact={artifact} />
                  ))
                )}
              </div>
              {atGate && <GateBar key={task.since} run={run} step={step} />}
            </>
          )
        }}
      </InItsRun>
    </div>
  )
}
