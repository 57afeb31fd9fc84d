import { SquareTerminal } from 'lucide-react'
import { useId } from 'react'
import type { AgentRequest, ShownDetail } from '../../src-main/contract/agents.ts'
import { revealHidden } from '../../src-main/contract/reveal-hidden.ts'
import type { TaskCard } from '../../src-main/contract/tasks.ts'
import { showTerminal } from '../data/navigation.ts'
import { Button } from '../ui/button.tsx'
import { Markdown } from '../ui/markdown.tsx'
import { AnswerBar } from './answer-bar.tsx'
import { useAnswerDraft } from './answer-draft.ts'
import { CommandView } from './command-view.tsx'
import { KeepDecision } from './keep-decision.tsx'
import { PatchView } from './patch-view.tsx'
import { answersOf, Questions } from './questions.tsx'

function headingOf({ detail, summary }: AgentRequest) {
  // Their summaries would repeat what stands right below.
  if (detail?.type === 'command') return 'Run this command?'
  if (detail?.type === 'questions')
    return detail.questions.length > 1 ? 'Questions for you' : 'A question for you'
  return revealHidden(summary)
}

function Detail({ detail, task }: { detail: Exclude<ShownDetail, { type: 'questions' }>; task: TaskCard }) {
  switch (detail.type) {
    case 'command':
      return <CommandView {...detail} workspace={task.workspace?.path} />
    case 'patch':
      return <PatchView patch={detail.patch} />
    case 'plan':
      return <Markdown text={detail.plan} />
    case 'tool':
      return (
        <pre aria-label={`Input of ${detail.name}`} className="code-block">
          {revealHidden(detail.input)}
        </pre>
      )
  }
}

interface RequestPanelProps {
  task: TaskCard
  request: AgentRequest
  /** How many more of the task's requests are open. */
  others: number
  /** Not beside a terminal, where a letter may be meant for the agent. */
  withKeys?: boolean
}

/** What an agent asks, and the ways to answer. Key it by the request's id. */
export function RequestPanel({ task, request, others, withKeys = false }: RequestPanelProps) {
  const { detail, answerable } = request
  const formId = useId()
  const [{ choices, keeping }, change] = useAnswerDraft(request.id)
  return (
    <section aria-label="Request" className="flex min-h-0 flex-col rounded-lg border bg-surface shadow-card">
      <div className="flex shrink-0 items-baseline gap-3 px-4 py-3">
        <h3 className="max-h-24 flex-1 overflow-y-auto font-semibold wrap-anywhere select-text">
          {headingOf(request)}
        </h3>
        {others > 0 && <span className="text-sm text-faint">{others} more after this</span>}
      </div>
      {detail && (
        <div className="min-h-0 overflow-y-auto px-4 pb-4">
          {detail.type === 'questions' ? (
            <Questions
              formId={formId}
              questions={detail.questions}
              choices={choices}
              onChange={(next) => change({ choices: next })}
              disabled={!answerable}
            />
          ) : (
            <Detail detail={detail} task={task} />
          )}
          {detail.type === 'questions' && answerable && (
            <KeepDecision formId={formId} value={keeping} onChange={(next) => change({ keeping: next })} />
          )}
        </div>
      )}
      <div className="flex shrink-0 flex-col gap-2 border-t px-4 py-3">
        {answerable ? (
          <AnswerBar
            formId={formId}
            request={request}
            answers={detail?.type === 'questions' ? answersOf(detail.questions, choices) : undefined}
            keep={keeping.on ? { rationale: keeping.rationale.trim() } : undefined}
            withKeys={withKeys}
          />
        ) : (
          <div className="flex items-center gap-3">
            <Button variant="primary" icon={SquareTerminal} onClick={() => showTerminal(task.id)}>
              Open the terminal
            </Button>
            <span className="text-sm text-faint">This one can only be answered there.</span>
          </div>
        )}
      </div>
    </section>
  )
}
