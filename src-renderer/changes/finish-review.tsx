import { useMutation } from '@tanstack/react-query'
import { useRef, useState } from 'react'
import type { ChangedFile } from '../../src-main/contract/review.ts'
import type { Task } from '../../src-main/contract/tasks.ts'
import { call, failureOf } from '../data/call.ts'
import { useAgent } from '../data/queries.ts'
import { createDraftStore, ownedBy } from '../data/draft-store.ts'
import { useKeyedStore } from '../data/store.ts'
import { isOpen } from '../task/next-steps.ts'
import { Button } from '../ui/button.tsx'
import { TextArea } from '../ui/controls.tsx'
import { Dialog, DialogBody, DialogFooter } from '../ui/dialog.tsx'
import { isSubmit, keyLabel, SUBMIT_KEYS } from '../ui/keys.ts'
import { FailureNotice } from '../ui/notice.tsx'
import { toast } from '../ui/toasts.tsx'
import { useKeys } from '../ui/use-keys.ts'
import { count } from '../ui/words.ts'
import { CommentCard } from './comment-card.tsx'
import { isOn, type Review } from './review.ts'

const notes = createDraftStore<number, string>('review-notes', ownedBy('task'))

interface FinishReviewProps {
  task: Task
  review: Review
  files: ChangedFile[]
  onShow: (path: string) => void
}

function ReviewDialog({ task, review, files, onShow, onClose }: FinishReviewProps & { onClose: () => void }) {
  const note = useKeyedStore(notes, task.id) ?? ''
  const box = useRef<HTMLTextAreaElement>(null)
  const canSend = useAgent(task.agent)?.converses && isOpen(task)
  const unsent = review.comments.filter(({ sentAt }) => !sentAt)
  // What the agent writes while this is open has not been seen.
  const [seen] = useState(review.compared.to)

  const finish = useMutation({
    async mutationFn(sending: boolean) {
      if (!sending)
        return call('review.markReviewed', { task: task.id, seen }).then(() => 'Marked as reviewed')
      const sent = await call('review.send', { task: task.id, seen, note })
      notes.set(task.id, undefined)
      return `Sent ${sent.length > 0 ? count(sent.length, 'comment') : 'the note'} to the agent`
    },
    onSuccess(outcome) {
      onClose()
      toast(outcome)
    },
  })
  const ready = (unsent.length > 0 || note.trim() !== '') && !finish.isPending

  function show(path: string) {
    onShow(path)
    onClose()
  }

  return (
    <Dialog wide title="Finish review" initialFocus={canSend ? box : undefined} onClose={onClose}>
      <DialogBody>
        {canSend && (
          <TextArea
            ref={box}
            aria-label="Note"
            placeholder="A note to go with the comments (optional)"
            className="max-h-48 min-h-16"
            value={note}
            onChange={(event) => notes.set(task.id, event.target.value)}
            onKeyDown={(event) => isSubmit(event) && ready && finish.mutate(true)}
          />
        )}
        {finish.error && <FailureNotice failure={failureOf(finish.error)} />}
        {review.comments.length === 0 && (
          <p className="text-muted">
            No comments yet. Point at a line and press its +, or drag over the line numbers.
          </p>
        )}
        {review.comments.length > 0 && (
          <div className="-m-2">
            {[...unsent, ...review.comments.filter(({ sentAt }) => sentAt)].map((comment) => {
              const file = files.find((changed) => isOn(changed, comment))
              return (
                <CommentCard key={comment.id} task={task.id} comment={comment} quoted>
                  <button
                    type="button"
                    disabled={!file}
                    className="truncate font-mono text-ink enabled:hover:underline"
                    onClick={() => file && show(file.path)}
                  >
                    {comment.path}
                  </button>
                </CommentCard>
              )
            })}
          </div>
        )}
      </DialogBody>
      <DialogFooter>
        <p className="flex-1 text-sm text-faint">
          {canSend
            ? 'Either way, you can then compare with this review.'
            : 'This task has no agent to send comments to.'}
        </p>
        <Button disabled={finish.isPending} onClick={() => finish.mutate(false)}>
          Mark as reviewed
        </Button>
        {canSend && (
          <Button variant="primary" keys={SUBMIT_KEYS} disabled={!ready} onClick={() => finish.mutate(true)}>
            {unsent.length > 0 ? `Send ${count(unsent.length, 'comment')}` : 'Send'}
          </Button>
        )}
      </DialogFooter>
    </Dialog>
  )
}

export function FinishReview(props: FinishReviewProps) {
  const [open, setOpen] = useState(false)
  const unsent = props.review.comments.filter(({ sentAt }) => !sentAt).length
  useKeys({ finishReview: () => setOpen(true) })
  return (
    <>
      <Button
        small
        aria-description={count(unsent, 'unsent comment')}
        title={`Finish review (${keyLabel('finishReview')})`}
        className="mr-1"
        onClick={() => setOpen(true)}
      >
        Finish review
        {unsent > 0 && (
          <span aria-hidden className="rounded-full bg-accent-fill px-1.5 text-xs text-on-accent">
            {unsent}
          </span>
        )}
      </Button>
      {open && <ReviewDialog {...props} onClose={() => setOpen(false)} />}
    </>
  )
}
