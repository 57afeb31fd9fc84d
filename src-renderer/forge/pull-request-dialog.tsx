import { useQuery } from '@tanstack/react-query'
import { GitPullRequestCreate } from 'lucide-react'
import { useId } from 'react'
import type { Task } from '../../src-main/contract/tasks.ts'
import { failureOf } from '../data/call.ts'
import { callQuery } from '../data/queries.ts'
import { useKeyedStore } from '../data/store.ts'
import { Button } from '../ui/button.tsx'
import { Field, Input, Switch, TextArea } from '../ui/controls.tsx'
import { Dialog, DialogBody, DialogFooter } from '../ui/dialog.tsx'
import { takeFocus } from '../ui/editor-form.tsx'
import { SUBMIT_KEYS } from '../ui/keys.ts'
import { FailureNotice, Notice } from '../ui/notice.tsx'
import { Loading } from '../ui/placeholders.tsx'
import { count } from '../ui/words.ts'
import { createPullRequest, pullRequestDrafts, type PullRequestChoices } from './commands.ts'

/** Closes as soon as the pull request is asked for. The page shows it, or why it failed. */
export function PullRequestDialog({ task, onClose }: { task: Task; onClose: () => void }) {
  const query = useQuery({ ...callQuery('pullRequests.propose', { task: task.id }), gcTime: 0 })
  const proposal = query.data
  const written = useKeyedStore(pullRequestDrafts, task.id)
  const choices = proposal && { title: proposal.title, body: proposal.body, draft: false, ...written }
  const ready = !!choices?.title.trim()
  const draftId = useId()
  const change = (values: Partial<PullRequestChoices>) =>
    pullRequestDrafts.set(task.id, { ...written, ...values })

  function submit() {
    if (!choices || !ready) return
    onClose()
    createPullRequest(task.id, choices)
  }

  return (
    <Dialog
      title={`Open a pull request${proposal ? ` into ${proposal.target}` : ''}`}
      onClose={onClose}
      onSubmit={submit}
    >
      <DialogBody>
        {query.isPending && <Loading />}
        {query.error && (
          <FailureNotice failure={failureOf(query.error)}>
            <Button small onClick={() => void query.refetch()}>
              Try again
            </Button>
          </FailureNotice>
        )}
        {choices && (
          <>
            {proposal.baseCommits > 0 && (
              <Notice
                tone="attention"
                message={`It will also hold ${count(proposal.baseCommits, 'commit')} of ${task.workspace?.baseBranch} that ${proposal.target} lacks.`}
              />
            )}
            <Field label="Title">
              {(id) => (
                <Input
                  id={id}
                  ref={takeFocus}
                  value={choices.title}
                  onChange={(event) => change({ title: event.target.value })}
                />
              )}
            </Field>
            <Field
              label="Description"
              hint="Pending work is committed under the title, and the branch is pushed."
            >
              {(id) => (
                <TextArea
                  id={id}
                  className="max-h-64 min-h-32"
                  value={choices.body}
                  onChange={(event) => change({ body: event.target.value })}
                />
              )}
            </Field>
          </>
        )}
      </DialogBody>
      <DialogFooter>
        {choices && (
          <div className="mr-auto flex items-center gap-2">
            <Switch id={draftId} checked={choices.draft} onChange={(draft) => change({ draft })} />
            <label htmlFor={draftId}>Draft</label>
          </div>
        )}
        <Button variant="ghost" onClick={onClose}>
          Cancel
        </Button>
        <Button
          variant="primary"
          icon={GitPullRequestCreate}
          keys={SUBMIT_KEYS}
          disabled={!ready}
          onClick={submit}
        >
          Push and open
        </Button>
      </DialogFooter>
    </Dialog>
  )
}
