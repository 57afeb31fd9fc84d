import { useQuery } from '@tanstack/react-query'
import { EyeOff, File as FileIcon, Image, X } from 'lucide-react'
import { useId, useState } from 'react'
import type { Attachment, AttachmentPreview } from '../../src-main/contract/attachments.ts'
import { call } from '../data/call.ts'
import { IconButton } from '../ui/button.tsx'
import { Dialog, DialogBody } from '../ui/dialog.tsx'
import { EmptyState, Loaded } from '../ui/placeholders.tsx'
import { fileSize } from '../ui/words.ts'
import { removeAttachment } from './attach.ts'
import { previewOf } from './local-files.ts'

/** A saved attachment or a file in a draft: the list shows both alike. */
interface Item {
  key: string
  name: string
  bytes: number
  preview: () => Promise<AttachmentPreview>
  remove: () => void
}

export const savedItems = (task: number, attachments: Attachment[]): Item[] =>
  attachments.map((attachment) => ({
    key: `saved-${attachment.id}`,
    name: attachment.name,
    bytes: attachment.bytes,
    preview: () => call('attachments.preview', { task, attachment: attachment.id }),
    remove: () => removeAttachment(task, attachment),
  }))

export const draftItems = (files: File[], onChange: (files: File[]) => void): Item[] =>
  files.map((file, index) => ({
    key: `draft-${index}`,
    name: file.name,
    bytes: file.size,
    preview: () => previewOf(file),
    remove: () => onChange(files.toSpliced(index, 1)),
  }))

function Preview({ preview, name }: { preview: AttachmentPreview; name: string }) {
  switch (preview.kind) {
    case 'image':
      return (
        <img
          src={preview.dataUrl}
          alt={name}
          className="mx-auto max-h-[68vh] rounded-md border object-contain"
        />
      )
    case 'text':
      return (
        <>
          <pre className="rounded-md border bg-sunken p-3 font-mono text-sm wrap-anywhere whitespace-pre-wrap select-text">
            {preview.text}
          </pre>
          {preview.truncated && (
            <p className="text-sm text-faint">This is the start of the file. The agent gets all of it.</p>
          )}
        </>
      )
    case 'none':
      return (
        <EmptyState
          icon={EyeOff}
          title="No preview"
          text="Coppice cannot show this file, but the agent still gets it."
        />
      )
  }
}

function PreviewDialog({ item, onClose }: { item: Item; onClose: () => void }) {
  const query = useQuery({ queryKey: ['preview', useId()], queryFn: item.preview, gcTime: 0 })
  return (
    <Dialog wide title={item.name} onClose={onClose}>
      <DialogBody tabIndex={0}>
        <Loaded query={query} what="this file">
          {(preview) => <Preview preview={preview} name={item.name} />}
        </Loaded>
      </DialogBody>
    </Dialog>
  )
}

export function AttachmentList({ label, items }: { label: string; items: Item[] }) {
  const [previewed, setPreviewed] = useState<Item | null>(null)
  if (items.length === 0) return null
  return (
    <>
      <ul aria-label={label} className="flex flex-wrap gap-1.5">
        {items.map((item) => (
          <li
            key={item.key}
            className="flex h-7 max-w-64 items-center rounded-md border bg-surface pr-1 text-sm"
          >
            <button
              type="button"
              title={`${item.name}, ${fileSize(item.bytes)}`}
              onClick={() => setPreviewed(item)}
              className="group relative flex h-full min-w-0 items-center gap-1.5 rounded-md pr-1 pl-2 text-faint"
            >
              {/\.(png|jpe?g|gif|webp|svg)$/i.test(item.name) ? <Image /> : <FileIcon />}
              <span className="sr-only">Preview </span>
              <span className="truncate text-ink group-hover:underline">{item.name}</span>
              <span aria-hidden className="shrink-0 text-xs">
                {fileSize(item.bytes)}
              </span>
            </button>
            <IconButton small icon={X} label={`Remove ${item.name}`} onClick={item.remove} />
          </li>
        ))}
      </ul>
      {previewed && <PreviewDialog item={previewed} onClose={() => setPreviewed(null)} />}
    </>
  )
}
