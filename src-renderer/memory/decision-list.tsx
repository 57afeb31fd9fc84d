import type { Decision } from '../../src-main/contract/notes.ts'
import { call } from '../data/call.ts'
import { useKeyedStore } from '../data/store.ts'
import { Markdown } from '../ui/markdown.tsx'
import { AgentName } from '../ui/task-marks.tsx'
import { dayAndTime } from '../ui/words.ts'
import { createDecisionDrafts, DecisionEditor, type DecisionText } from './decision-editor.tsx'
import { RecordActions, TaskMention } from './record-parts.tsx'

/** By the decision's id. */
const corrections = createDecisionDrafts('decision-corrections', 'decision')

async function correct(record: Decision, draft: DecisionText) {
  for (const field of ['decision', 'rationale'] as const) {
    if (draft[field] !== record[field])
      await call('records.edit', { kind: 'decision', id: record.id, field, content: draft[field] })
  }
}

function DecisionCard({ record, showTask }: { record: Decision; showTask: boolean }) {
  const { id, decision, rationale, agent } = record
  const draft = useKeyedStore(corrections, id)
  return (
    <li className="group rounded-lg border bg-surface px-3.5 py-3 shadow-card">
      {draft ? (
        <DecisionEditor
          drafts={corrections}
          draftKey={id}
          draft={draft}
          original={record}
          submitLabel="Save"
          save={() => correct(record, draft)}
        />
      ) : (
        <>
          <div className="font-medium">
            <Markdown text={decision} />
          </div>
          {rationale && (
            <div className="mt-0.5 text-muted">
              <Markdown text={rationale} />
            </div>
          )}
          <div className="mt-2 flex h-4 items-center gap-2 text-xs text-faint">
            <span className="shrink-0">
              {agent ? <AgentName id={agent} /> : 'You'} · {dayAndTime(record.at)}
            </span>
            {showTask && <TaskMention id={record.taskId} name={record.taskTitle} tab="decisions" />}
            <RecordActions
              kind="decision"
              id={id}
              onCorrect={() => corrections.set(id, { decision, rationale })}
            />
          </div>
        </>
      )}
    </li>
  )
}

export function DecisionList({
  label,
  decisions,
  showTasks,
}: {
  label: string
  decisions: Decision[]
  showTasks: boolean
}) {
  return (
    <ul aria-label={label} className="flex flex-col gap-2">
      {decisions.map((record) => (
        <DecisionCard key={record.id} record={record} showTask={showTasks} />
      ))}
    </ul>
  )
}
