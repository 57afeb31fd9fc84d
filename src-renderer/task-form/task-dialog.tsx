import { useRef, type ReactNode } from 'react'
import { AttachButton } from '../attachments/attach-button.tsx'
import { DropHint } from '../attachments/drop-hint.tsx'
import { useFileDrop } from '../attachments/use-file-drop.ts'
import { Button } from '../ui/button.tsx'
import { Dialog, DialogBody, DialogFooter } from '../ui/dialog.tsx'
import { TaskFields, type TaskFieldsProps } from './task-fields.tsx'

interface TaskDialogProps extends TaskFieldsProps {
  title: string
  notices: ReactNode
  buttons: ReactNode
  /** What the submit keys do. */
  onSubmit: () => void
  /** Given for a new task, which can be saved without starting it. */
  onCreateOnly?: () => void
  /** Given while there is a draft to discard. */
  onDiscard: (() => void) | undefined
  onClose: () => void
}

/** The form that both creates and edits a task. */
export function TaskDialog({
  title,
  notices,
  buttons,
  onSubmit,
  onCreateOnly,
  onDiscard,
  onClose,
  ...fields
}: TaskDialogProps) {
  const titleRef = useRef<HTMLInputElement>(null)
  const addFiles = (files: File[]) => fields.onChange({ files: [...fields.values.files, ...files] })
  const drop = useFileDrop(addFiles)

  return (
    <Dialog
      wide
      title={title}
      onClose={onClose}
      initialFocus={titleRef}
      onSubmit={onSubmit}
      onCreateOnly={onCreateOnly}
      {...drop.handlers}
    >
      <DialogBody>
        <TaskFields titleRef={titleRef} {...fields} />
      </DialogBody>
      <div className="flex flex-col gap-2 px-5 pb-4 empty:hidden">{notices}</div>
      <DialogFooter>
        <div className="mr-auto -ml-2.5 flex">
          <AttachButton onFiles={addFiles} />
          {onDiscard && (
            <Button variant="ghost" onClick={onDiscard}>
              Discard draft
            </Button>
          )}
        </div>
        {buttons}
      </DialogFooter>
      {drop.over && <DropHint />}
    </Dialog>
  )
}
