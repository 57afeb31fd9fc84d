import { SearchX } from 'lucide-react'
import { useEffect, useMemo, useState, type ReactNode } from 'react'
import type { ChangedFile } from '../../src-main/contract/review.ts'
import { useKeyedStore } from '../data/store.ts'
import { Notice } from '../ui/notice.tsx'
import { EmptyState } from '../ui/placeholders.tsx'
import { useKeys } from '../ui/use-keys.ts'
import { DraftForm } from './draft-form.tsx'
import { draftKey, drafts } from './drafts.ts'
import { FileList } from './file-list.tsx'
import { FileView } from './file-view.tsx'
import type { Review } from './review.ts'

/** Fewer than this are all in sight. */
const MIN_FILES_TO_FILTER = 8

interface FileBrowserProps {
  review: Review
  files: ChangedFile[]
  path: string | undefined
  onChoose: (path: string) => void
  empty: ReactNode
}

/** The tree of changed files, above the diff of the chosen one or, where there is room, beside it. */
export function FileBrowser({ review, files: all, path, onChoose, empty }: FileBrowserProps) {
  const [filter, setFilter] = useState('')
  const files = useMemo(() => {
    const wanted = filter.trim().toLowerCase()
    return wanted ? all.filter((file) => file.path.toLowerCase().includes(wanted)) : all
  }, [all, filter])
  const key = draftKey(review.compared.task, path ?? '')
  const draft = useKeyedStore(drafts, key)

  const isGone = !all.some((file) => file.path === path)
  const stranded = isGone ? draft : undefined
  const found = files.findIndex((file) => file.path === path || (isGone && file.oldPath === path))
  const index = Math.max(0, found)
  const file = stranded ? undefined : files[index]
  // The first file of the moment would change whenever the agent added one before it.
  const shown = file?.path
  useEffect(() => {
    if (shown !== undefined && shown !== path) onChoose(shown)
  }, [shown, path, onChoose])

  const step = (by: number) => {
    const next = files[index + by]
    return next && (() => onChoose(next.path))
  }
  useKeys({ previousFile: step(-1), nextFile: step(1) })
  if (all.length === 0 && !stranded) return empty

  return (
    <div className="flex min-h-0 flex-1 flex-col @4xl:flex-row">
      <div className="flex max-h-[min(12.5rem,32%)] shrink-0 flex-col border-b @4xl:max-h-none @4xl:w-64 @4xl:border-r @4xl:border-b-0">
        {(all.length >= MIN_FILES_TO_FILTER || filter) && (
          <input
            type="search"
            aria-label="Filter files"
            placeholder="Filter files"
            spellCheck={false}
            className="h-7 shrink-0 border-b px-4 text-sm -outline-offset-2"
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
          />
        )}
        <FileList review={review} files={files} selected={file?.path} onSelect={onChoose} />
      </div>
      {stranded && (
        <div className="flex min-w-0 flex-1 flex-col gap-1 overflow-y-auto p-1">
          <div className="px-2 pt-2">
            <Notice tone="info" message={`${stranded.path} is no longer among these changes.`} />
          </div>
          <DraftForm id={key} draft={stranded} lines={null} />
        </div>
      )}
      {file && <FileView review={review} file={file} onPrevious={step(-1)} onNext={step(1)} />}
      {!file && !stranded && <EmptyState icon={SearchX} title="No file matches" />}
    </div>
  )
}
