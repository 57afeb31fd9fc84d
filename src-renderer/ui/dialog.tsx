import { Dialog as Base } from '@base-ui/react/dialog'
import { X } from 'lucide-react'
import { useState, type ComponentProps, type ReactNode } from 'react'
import { cx } from './class-names.ts'
import { isKey, isSubmit } from './keys.ts'

interface DialogProps extends Omit<
  ComponentProps<typeof Base.Popup>,
  'className' | 'children' | 'onSubmit' | 'onKeyDown'
> {
  title: string
  onClose: () => void
  /** What the submit keys do. */
  onSubmit?: () => void
  /** What the keys for saving without starting do. */
  onCreateOnly?: () => void
  wide?: boolean
  children: ReactNode
}

/** Open for as long as it is mounted. */
export function Dialog({ title, onClose, onSubmit, onCreateOnly, wide, children, ...popup }: DialogProps) {
  // With nothing to return to, Base UI would focus whatever opened an earlier dialog, on another screen.
  const [hasOpener] = useState(document.activeElement !== document.body)
  return (
    // A click outside does not close it: the click may be on a toast's Undo.
    <Base.Root open disablePointerDismissal onOpenChange={onClose}>
      <Base.Portal>
        <Base.Backdrop className="fixed inset-0 bg-scrim" />
        <Base.Popup
          className={cx(
            'fixed top-[9vh] left-1/2 flex max-h-[84vh] max-w-[92vw] -translate-x-1/2 flex-col rounded-xl border bg-raised shadow-popup outline-none dark:border-line-strong',
            wide ? 'w-170' : 'w-130',
          )}
          onKeyDown={(event) => {
            const run = isSubmit(event) ? onSubmit : isKey('createOnly', event) && onCreateOnly
            if (!run) return
            event.preventDefault()
            run()
          }}
          finalFocus={hasOpener}
          {...popup}
        >
          <Base.Title className="truncate py-4 pr-12 pl-5 text-lg font-semibold shrink-0">{title}</Base.Title>
          {children}
          <Base.Close
            aria-label="Close dialog"
            className="absolute top-3.5 right-3.5 grid size-7 place-items-center rounded-md text-muted hover:bg-hover"
          >
            <X />
          </Base.Close>
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  )
}

/** Goes around the body and the footer, so that Enter in a field presses the submit button. */
export const DialogForm = ({ onSubmit, children }: { onSubmit: () => void; children: ReactNode }) => (
  <form
    className="contents"
    onSubmit={(event) => {
      event.preventDefault()
      onSubmit()
    }}
  >
    {children}
  </form>
)

/** One that holds no field or button needs a `tabIndex`, so that the arrow keys can scroll it. */
export const DialogBody = ({ tabIndex, children }: { tabIndex?: 0; children: ReactNode }) => (
  <div
    tabIndex={tabIndex}
    className="flex min-h-0 flex-col gap-3.5 overflow-y-auto px-5 pt-0.5 pb-5 -outline-offset-2 *:shrink-0 focus-visible:rounded-b-xl"
  >
    {children}
  </div>
)

export const DialogFooter = ({ children }: { children: ReactNode }) => (
  <div className="flex shrink-0 items-center justify-end gap-2 border-t px-5 py-3">{children}</div>
)
