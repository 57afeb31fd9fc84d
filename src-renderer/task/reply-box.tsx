import { useMutation } from '@tanstack/react-query'
import { Clock } from 'lucide-react'
import type { Ref } from 'react'
import type { Task } from '../../src-main/contract/tasks.ts'
import { AttachButton } from '../attachments/attach-button.tsx'
import { attachFiles } from '../attachments/attach.ts'
import { AttachmentList, savedItems } from '../attachments/attachment-list.tsx'
import { call, failureOf } from '../data/call.ts'
import { createDraftStore, ownedBy } from '../data/draft-store.ts'
import { useKeyedStore } from '../data/store.ts'
import { StartFailure } from '../projects/start-failure.tsx'
import { Button } from '../ui/button.tsx'
import { blurOnEscape, isEnter } from '../ui/keys.ts'
import { count } from '../ui/words.ts'
import { startTask } from './commands.ts'
import { canRetry } from './next-steps.ts'

/** A half-written reply survives a look at another task. */
const replyDrafts = createDraftStore<number, string>('replies', ownedBy('task'))

function PendingMessages({ messages }: { messages: Task['pendingMessages'] }) {
  if (messages.length === 0) return null
  return (
    <ul aria-label="Messages not yet delivered" className="max-h-20 overflow-y-auto px-1 text-sm">
      {messages.map(({ id, text }) => (
        <li key={id} className="flex h-6 items-center gap-1.5 text-faint">
          <Clock />
          <span className="flex-1 truncate text-muted select-text">{text || 'Attachments'}</span>
          Not delivered yet
        </li>
      ))}
    </ul>
  )
}

interface ReplyBoxProps {
  task: Task
  ref: Ref<HTMLTextAreaElement>
  /** The shortcut that leads here. */
  keys?: string
}

export function ReplyBox({ task, ref, keys }: ReplyBoxProps) {
  const text = useKeyedStore(replyDrafts, task.id) ?? ''
  const unsent = task.attachments.filter((attachment) => !attachment.sent)
  const send = useMutation({
    mutationFn: (message: string) => call('tasks.send', { task: task.id, text: message }),
    onSuccess: (_task, message) => {
      // What was typed while it was being sent stays.
      const current = replyDrafts.get(task.id) ?? ''
      if (current.startsWith(message)) replyDrafts.set(task.id, current.slice(message.length) || undefined)
    },
  })
  const hasText = text.trim() !== ''
  const atGate = task.reasonCode === 'gate'
  const invitation = atGate
    ? 'Or say what to change'
    : canRetry(task)
      ? 'Retry with feedback'
      : 'Reply to the agent'
  const verb = atGate ? 'Send back' : 'Send'
  const ready = (hasText || unsent.length > 0) && !send.isPending

  return (
    <div className="flex shrink-0 flex-col gap-2">
      {send.error && (
        <StartFailure
          failure={failureOf(send.error)}
          projectId={task.projectId}
          onDismiss={send.reset}
          onRetry={(options) => {
            send.reset()
            startTask(task.id, options)
          }}
        />
      )}
      <PendingMessages messages={task.pendingMessages} />
      <AttachmentList label="Attachments to send" items={savedItems(task.id, unsent)} />
      <div className="control flex items-end gap-1 py-1 pr-1! -outline-offset-1 outline-accent has-[textarea:focus]:outline-2">
        <textarea
          ref={ref}
          aria-label="Reply to the agent"
          placeholder={keys ? `${invitation} (${keys})` : invitation}
          className="field-sizing-content max-h-40 min-w-0 flex-1 resize-none py-1 leading-5 outline-none"
          value={text}
          onChange={(event) => replyDrafts.set(task.id, event.target.value)}
          onKeyDown={(event) => {
            blurOnEscape(event)
            if (!isEnter(event) || event.shiftKey) return
            event.preventDefault()
            if (ready) send.mutate(text)
          }}
        />
        <AttachButton iconOnly onFiles={(files) => attachFiles(task.id, files)} />
        <Button disabled={!ready} onClick={() => send.mutate(text)}>
          {!hasText && unsent.length > 0 ? `Send ${count(unsent.length, 'attachment')}` : verb}
        </Button>
      </div>
    </div>
  )
}
