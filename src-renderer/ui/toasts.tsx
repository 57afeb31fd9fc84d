import { Toast } from '@base-ui/react/toast'
import { CircleAlert, CircleCheck, X } from 'lucide-react'
import type { Failure } from '../../src-main/contract/failure.ts'
import { failureOf } from '../data/call.ts'
import { Button } from './button.tsx'
import { LongWork } from './long-work.tsx'
import { useKeys } from './use-keys.ts'

/** Long enough to read it and reach Undo. Hovering holds a toast open. */
const TOAST_MS = 7000
const FAILURE_TOAST_MS = 20_000

const manager = Toast.createToastManager()

interface ToastAction {
  label: string
  run: () => void
}

function show(toast: Parameters<typeof manager.add>[0], action?: ToastAction) {
  function act() {
    manager.close(id)
    action?.run()
  }
  const id = manager.add({
    ...toast,
    actionProps: action && { children: action.label, onClick: act },
    data: { undo: action?.label === 'Undo' ? act : undefined },
  })
}

export const toast = (title: string, action?: ToastAction, detail?: string) =>
  show({ title, description: detail || undefined, timeout: TOAST_MS }, action)

export const toastFailure = (failure: Failure, action?: ToastAction) =>
  failure.code === 'cancelled'
    ? toast('Cancelled')
    : show(
        { title: failure.message, description: failure.remedy, type: 'failure', timeout: FAILURE_TOAST_MS },
        action,
      )

/** Lets work run on, and shows its failure if it has one. */
export function attempt(work: Promise<unknown>) {
  work.catch((error: unknown) => toastFailure(failureOf(error)))
}

export const toastUndo = (title: string, undo: () => Promise<unknown>, detail?: string) =>
  toast(title, { label: 'Undo', run: () => attempt(undo()) }, detail)

function ToastList() {
  const { toasts } = Toast.useToastManager<{ undo?: () => void }>()
  const newest = toasts.find(({ transitionStatus }) => transitionStatus !== 'ending')
  useKeys({ undo: newest?.data?.undo })
  return toasts.map((item) => (
    <Toast.Root
      key={item.id}
      toast={item}
      swipeDirection={[]}
      className="popup focus-visible:outline-solid flex items-start gap-2.5 py-2 pr-2 pl-3 transition-opacity data-ending-style:opacity-0 data-limited:hidden data-starting-style:opacity-0"
    >
      {item.type === 'failure' ? (
        <CircleAlert className="mt-1.25 text-danger" />
      ) : (
        <CircleCheck className="mt-1.25 text-accent" />
      )}
      <div className="min-w-0 flex-1 py-0.5 wrap-anywhere whitespace-pre-line select-text">
        <Toast.Title className="line-clamp-6" />
        <Toast.Description className="max-h-60 overflow-y-auto text-muted" />
      </div>
      <Toast.Action render={<Button small />} />
      <Toast.Close
        aria-label="Dismiss"
        className="grid size-6 shrink-0 place-items-center rounded-md text-faint hover:bg-hover"
      >
        <X />
      </Toast.Close>
    </Toast.Root>
  ))
}

export function Toasts() {
  return (
    <Toast.Provider toastManager={manager}>
      <Toast.Portal>
        <Toast.Viewport className="fixed right-4 bottom-4 z-40 flex w-88 flex-col-reverse gap-2 outline-none">
          <LongWork />
          <ToastList />
        </Toast.Viewport>
      </Toast.Portal>
    </Toast.Provider>
  )
}
