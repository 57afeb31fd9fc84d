import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import type { AgentRequest, Answer } from '../../src-main/contract/agents.ts'
import type { KeyName } from '../../src-main/contract/keys.ts'
import { revealHidden } from '../../src-main/contract/reveal-hidden.ts'
import { call, failureOf } from '../data/call.ts'
import { Button } from '../ui/button.tsx'
import { TextArea } from '../ui/controls.tsx'
import { takeFocus } from '../ui/editor-form.tsx'
import { isEnter, isEscape, keyLabel } from '../ui/keys.ts'
import { toastFailure } from '../ui/toasts.tsx'
import { useKeys } from '../ui/use-keys.ts'
import { dropAnswerDraft, useAnswerDraft } from './answer-draft.ts'
import { useArmed } from './use-armed.ts'

function wordsFor({ detail }: AgentRequest) {
  if (detail?.type === 'questions') return { allow: 'Send answer', deny: 'Decline' }
  if (detail?.type === 'plan') return { allow: 'Approve the plan', deny: 'Ask for changes' }
  return { allow: 'Allow once', deny: 'Deny' }
}

interface AnswerBarProps {
  request: AgentRequest
  /** For questions. One that has no answer yet is empty. */
  answers: string[] | undefined
  /** Given when the answers are to be kept as decisions. */
  keep: { rationale: string } | undefined
  /** The form that holds the questions. */
  formId: string
  withKeys: boolean
}

export function AnswerBar({ request, answers, keep, formId, withKeys }: AnswerBarProps) {
  const [denying, setDenying] = useState(false)
  const [{ message }, change] = useAnswerDraft(request.id)
  const send = useMutation({
    mutationFn: (answer: Answer) =>
      call('requests.answer', {
        request: request.id,
        answer,
        keep: answer.decision === 'allow' ? keep : undefined,
      }),
    onSuccess: () => dropAnswerDraft(request.id),
    // A toast, because the request that it was about is usually gone.
    onError: (error) => toastFailure(failureOf(error)),
  })
  const ready = useArmed() && !send.isPending && !send.isSuccess
  const canAllow = ready && !denying && !answers?.includes('')
  const words = wordsFor(request)
  const keys = (name: KeyName) => (withKeys ? keyLabel(name) : undefined)

  const allow = () => send.mutate({ decision: 'allow', answers })
  const remember = () => send.mutate({ decision: 'allow', remember: true })
  const deny = () => send.mutate({ decision: 'deny', message: message.trim() || undefined })
  useKeys(
    withKeys
      ? {
          allow: canAllow ? allow : undefined,
          allowAndRemember: canAllow && request.canRemember ? remember : undefined,
          deny: ready ? () => setDenying(true) : undefined,
        }
      : {},
  )

  if (denying) {
    return (
      <>
        <TextArea
          ref={takeFocus}
          aria-label="Message for the agent"
          placeholder="Say why, or what to do instead (optional)"
          className="max-h-32"
          value={message}
          onChange={(event) => change({ message: event.target.value })}
          onKeyDown={(event) => {
            if (isEscape(event)) setDenying(false)
            if (!isEnter(event) || event.shiftKey) return
            event.preventDefault()
            if (ready) deny()
          }}
        />
        <div className="flex justify-end gap-2">
          <Button variant="ghost" keys="Esc" onClick={() => setDenying(false)}>
            Back
          </Button>
          <Button variant="danger" keys="↵" disabled={!ready} onClick={deny}>
            {words.deny}
          </Button>
        </div>
      </>
    )
  }
  return (
    <div className="flex flex-wrap gap-2">
      <Button
        type="submit"
        form={formId}
        variant="primary"
        keys={keys('allow')}
        disabled={!canAllow}
        onClick={allow}
      >
        {words.allow}
      </Button>
      {request.canRemember && (
        <Button keys={keys('allowAndRemember')} disabled={!canAllow} onClick={remember}>
          {request.rule ? 'Allow always' : 'Allow for the session'}
        </Button>
      )}
      <Button keys={keys('deny')} className="ml-auto" disabled={!ready} onClick={() => setDenying(true)}>
        {words.deny}…
      </Button>
      {request.rule && (
        <p className="w-full text-sm wrap-anywhere text-muted">
          Allow always keeps the rule{' '}
          <code className="font-mono select-text">{revealHidden(request.rule)}</code> for this project.
        </p>
      )}
    </div>
  )
}
