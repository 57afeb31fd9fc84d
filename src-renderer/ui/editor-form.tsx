import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { failureOf } from '../data/call.ts'
import { Button } from './button.tsx'
import { isEscape, isSubmit, SUBMIT_KEYS } from './keys.ts'
import { FailureNotice } from './notice.tsx'
import { toast } from './toasts.tsx'

/** As a `ref`: the box that has just appeared takes the keyboard. */
export const takeFocus = (element: HTMLElement | null) => element?.focus()

export const toastDiscarded = (restore: () => void) =>
  toast('Discarded the draft', { label: 'Undo', run: restore })

interface EditorFormProps {
  label: string
  submitLabel?: string
  /** False while there is nothing that could be saved. */
  ready?: boolean
  /** Whether cancelling would cost any text. Escape then only leaves the field. */
  changed: boolean
  /** A failure is shown in the form, which keeps its text. */
  save: () => Promise<unknown>
  onCancel: () => void
  /** The fields. */
  children: ReactNode
}

/** Edits text where it stands. */
export function EditorForm({
  label,
  submitLabel = 'Save',
  ready = true,
  changed,
  save,
  onCancel,
  children,
}: EditorFormProps) {
  const { mutate, isPending, error } = useMutation({ mutationFn: save })
  const submit = () => ready && !isPending && mutate()
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- the keys come from its fields
    <form
      aria-label={label}
      className="flex flex-col gap-2"
      // What was typed now would be dropped with the draft.
      onBeforeInput={(event) => isPending && event.preventDefault()}
      onSubmit={(event) => {
        event.preventDefault()
        submit()
      }}
      onKeyDown={(event) => {
        if (isEscape(event)) {
          if (!changed) onCancel()
          else if (event.target instanceof HTMLElement) event.target.blur()
        }
        if (!isSubmit(event)) return
        event.preventDefault()
        submit()
      }}
    >
      {children}
      {error && <FailureNotice failure={failureOf(error)} />}
      <div className="flex justify-end gap-2">
        <Button variant="ghost" onClick={onCancel}>
          Cancel
        </Button>
        <Button type="submit" variant="primary" keys={SUBMIT_KEYS} disabled={!ready || isPending}>
          {submitLabel}
        </Button>
      </div>
    </form>
  )
}
