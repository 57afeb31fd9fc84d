import { Plus, Gavel } from 'lucide-react'
import { call } from '../data/call.ts'
import { useKeyedStore } from '../data/store.ts'
import { usePages } from '../data/use-pages.ts'
import { createDecisionDrafts, DecisionEditor } from '../memory/decision-editor.tsx'
import { DecisionList } from '../memory/decision-list.tsx'
import { Button } from '../ui/button.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { EmptyState } from '../ui/placeholders.tsx'

const BLANK = { decision: '', rationale: '' }
const MEANING = 'Agents that start on a task under this one are told its decisions.'

/** By the task's id. */
const newDecisions = createDecisionDrafts('decisions', 'task')

export function DecisionsTab({ taskId }: { taskId: number }) {
  const query = usePages('decisions.list', { task: taskId, inherited: true })
  const draft = useKeyedStore(newDecisions, taskId)
  const addButton = (
    <Button icon={Plus} onClick={() => newDecisions.set(taskId, BLANK)}>
      Record a decision
    </Button>
  )
  return (
    <div className="flex min-h-0 flex-1 flex-col gap-3 overflow-y-auto p-4">
      {draft && (
        <DecisionEditor
          drafts={newDecisions}
          draftKey={taskId}
          draft={draft}
          original={BLANK}
          submitLabel="Record"
          save={() => call('decisions.add', { task: taskId, ...draft })}
        />
      )}
      <PagedList
        query={query}
        what="the decisions"
        empty={
          !draft && (
            <EmptyState icon={Gavel} title="Nothing is decided yet" text={MEANING}>
              {addButton}
            </EmptyState>
          )
        }
      >
        {(decisions) => {
          const { own, inherited } = Object.groupBy(decisions, (one) =>
            one.taskId === taskId ? 'own' : 'inherited',
          )
          return (
            <>
              {!draft && (
                <div className="flex items-center justify-between gap-4">
                  <p className="text-sm text-faint">{MEANING}</p>
                  {addButton}
                </div>
              )}
              {own && <DecisionList label="Its own decisions" decisions={own} showTasks={false} />}
              {inherited && (
                <>
                  <h3 className="mt-2 text-sm font-medium text-muted">From the tasks above it</h3>
                  <DecisionList label="Inherited decisions" decisions={inherited} showTasks />
                </>
              )}
            </>
          )
        }}
      </PagedList>
    </div>
  )
}
