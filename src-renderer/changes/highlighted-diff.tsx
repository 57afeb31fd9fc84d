import {
  parseDiffFromFile,
  processFile,
  type DiffLineAnnotation,
  type SelectedLineRange,
  type VirtualizedFileDiff,
} from '@pierre/diffs'
import { FileDiff, Virtualizer, WorkerPoolContext, type FileDiffOptions } from '@pierre/diffs/react'
import { getOrCreateWorkerPoolSingleton } from '@pierre/diffs/worker'
import workerUrl from '@pierre/diffs/worker/worker-portable.js?url'
import { useLayoutEffect, useMemo, useRef, useState } from 'react'
import type { Comment } from '../../src-main/contract/changes.ts'
import { followLines, linesOf } from '../../src-main/contract/follow-lines.ts'
import type { ChangedFile } from '../../src-main/contract/review.ts'
import { usePreferences } from '../data/queries.ts'
import { useKeyedStore } from '../data/store.ts'
import { useKeys } from '../ui/use-keys.ts'
import { CommentCard } from './comment-card.tsx'
import { makeButtonsAccessible } from './diff-buttons.ts'
import { asSelection, changeBlocks, columnOf, linesSelected } from './diff-lines.ts'
import { createPlaceKeeper, scrollToNewLine } from './diff-scrolling.ts'
import { DraftForm } from './draft-form.tsx'
import { draftKey, drafts, rewordings, typedDraft } from './drafts.ts'
import { FloatingForm } from './floating-form.tsx'
import './highlighted-diff.css'
import { nameOn, type Review } from './review.ts'

const theme = { light: 'github-light-default', dark: 'github-dark-default' }

// Highlighting a long file takes seconds. In a worker, it cannot delay typing in the terminal.
const highlighter = getOrCreateWorkerPoolSingleton({
  poolOptions: { workerFactory: () => new Worker(workerUrl, { type: 'module' }), poolSize: 1 },
  highlighterOptions: { theme },
})

/** What stands under a line: a comment, or the form for a new one. */
type Note = { comment: Comment | null }

const LOOKS: FileDiffOptions<Note, undefined> = {
  theme,
  diffIndicators: 'classic',
  overflow: 'wrap',
  disableFileHeader: true,
  hunkSeparators: 'line-info-basic',
  expansionLineCount: 20,
  // The themes' colours are made for a plain background, and need more contrast on a tinted line.
  unsafeCSS: `
    :host { --diffs-bg: var(--color-surface); background: var(--color-surface); }
    [data-code] { overflow: clip; scrollbar-gutter: auto; }
    [data-line] span {
      color: light-dark(
        oklch(from var(--diffs-token-light, var(--diffs-light)) min(l, 0.45) c h),
        oklch(from var(--diffs-token-dark, var(--diffs-dark)) max(l, 0.82) c h)
      );
    }
    [data-line][data-selected-line] { --mix-selection-light: 88%; --mix-selection-dark: 88%; }
    [data-column-number][data-selected-line] { --mix-selection-dark: 84%; }`,
}

interface TextDiff {
  patch: string
  before: string
  after: string
}

function parse(path: string, { patch, before, after }: TextDiff) {
  const oldFile = { name: path, contents: before }
  const newFile = { name: path, contents: after }
  // Git writes a file that became a link or a folder as several patches.
  if (patch.includes('\ndiff --git ')) return parseDiffFromFile(oldFile, newFile)
  // The hunks are git's. The whole files let context expand, and colour code that starts outside a hunk.
  // A submodule has a patch but no content.
  const parsed = processFile(patch, {
    isGitDiff: true,
    throwOnError: true,
    ...((before || after) && { oldFile, newFile }),
  })
  if (!parsed) throw new Error(`The diff of ${path} could not be read.`)
  return parsed
}

function InlineComment({ task, comment, layer }: { task: number; comment: Comment; layer: HTMLElement }) {
  const isEdited = useKeyedStore(rewordings, comment.id) !== undefined
  const card = <CommentCard task={task} comment={comment} />
  return isEdited ? <FloatingForm layer={layer}>{card}</FloatingForm> : card
}

interface HighlightedDiffProps {
  review: Review
  file: ChangedFile
  diff: TextDiff
  onPrevious: (() => void) | undefined
  onNext: (() => void) | undefined
}

export function HighlightedDiff({ review, file, diff, onPrevious, onNext }: HighlightedDiffProps) {
  const { patch, before, after } = diff
  const { path } = file
  const oldPath = nameOn('old', file)
  const preferred = usePreferences().diffStyle
  // With nothing on one side, half of a split view would be blank.
  const diffStyle = before && after && !review.isColumn ? preferred : 'unified'
  const fileDiff = useMemo(() => parse(path, { patch, before, after }), [path, patch, before, after])
  const view = useRef<VirtualizedFileDiff<Note>>(null)
  const [selection, setSelection] = useState<SelectedLineRange | null>(null)
  const [layer, setLayer] = useState<HTMLElement | null>(null)
  const block = useRef(-1)
  const [stepped, setStepped] = useState<SelectedLineRange | null>(null)
  const [placeKeeper] = useState(createPlaceKeeper<Note>)

  const key = draftKey(review.compared.task, path)
  const draft = useKeyedStore(drafts, review.isColumn ? '' : key)
  const draftPlace = useMemo(() => {
    if (!draft) return null
    const content = draft.side === 'old' ? before : after
    const lines = followLines(draft.content, content)(draft)
    // If its lines have gone, it stays where the person is typing.
    return { side: draft.side, lines, under: lines?.end ?? Math.min(draft.end, linesOf(content).length) }
  }, [draft, before, after])

  const notes = useMemo(
    (): DiffLineAnnotation<Note>[] => [
      // The library keys these by position. As the first, the form keeps its focus while comments come and go.
      ...(draftPlace
        ? [{ side: columnOf(draftPlace.side), lineNumber: draftPlace.under, metadata: { comment: null } }]
        : []),
      ...review.comments
        .filter((comment) => !comment.outdated && comment.path === (comment.side === 'old' ? oldPath : path))
        .map((comment) => ({ side: columnOf(comment.side), lineNumber: comment.end, metadata: { comment } })),
    ],
    [draftPlace, review.comments, path, oldPath],
  )

  function beginComment(selected: SelectedLineRange | null) {
    setSelection(null)
    setStepped(null)
    if (!selected) return
    const rowOf: Parameters<typeof linesSelected>[1] = (line, side) =>
      view.current?.getLineIndex(line, side)?.[diffStyle === 'split' ? 1 : 0]
    const lines = linesSelected(selected, rowOf, linesOf(after).length)
    const content = lines.side === 'old' ? before : after
    if (!content) return
    typedDraft.set(key)
    drafts.set(key, { ...lines, compared: review.compared, path: nameOn(lines.side, file), content })
  }

  function stepChange(by: 1 | -1) {
    const next = changeBlocks(fileDiff)[block.current + by]
    if (!next) return (by > 0 ? onNext : onPrevious)?.()
    block.current += by
    setStepped(next.lines)
    if (view.current) scrollToNewLine(view.current, next.above - 1)
  }

  useKeys({
    nextChange: () => stepChange(1),
    previousChange: () => stepChange(-1),
    comment() {
      const current = changeBlocks(fileDiff)[Math.max(block.current, 0)]
      if (!current || review.isColumn) return
      beginComment(current.lines)
      if (view.current) scrollToNewLine(view.current, current.last, 'nearest')
    },
  })

  // The library draws everything again when an option changes, so its callbacks must stay the same.
  const latest = useRef({ beginComment, notes })
  useLayoutEffect(() => {
    latest.current = { beginComment, notes }
  })
  const { isColumn } = review
  const hasLines = Boolean(before || after)
  const options = useMemo(
    (): FileDiffOptions<Note, undefined> => ({
      ...LOOKS,
      diffStyle,
      enableLineSelection: !isColumn,
      enableGutterUtility: hasLines && !isColumn,
      // Pressing + selects lines, as pressing their numbers does. The library only shows it if this is set.
      onGutterUtilityClick: setSelection,
      onLineSelectionStart: setSelection,
      onLineSelectionChange: setSelection,
      onLineSelectionEnd: (selected) => latest.current.beginComment(selected),
      // While lines are selected, the + stays with them and does not follow the pointer.
      onLineEnter: () => setStepped(null),
      onPostRender(element, instance, phase) {
        if (phase === 'unmount') return
        makeButtonsAccessible(element)
        view.current = instance as VirtualizedFileDiff<Note>
        placeKeeper.drawn(view.current)
        // A comment on a folded line would be out of sight.
        queueMicrotask(() =>
          latest.current.notes.some(({ lineNumber, side }) => instance.revealLine(lineNumber, side)),
        )
      },
    }),
    [diffStyle, hasLines, isColumn, placeKeeper],
  )

  const drafted = draftPlace?.lines ? asSelection({ side: draftPlace.side, ...draftPlace.lines }) : null
  return (
    <WorkerPoolContext value={highlighter}>
      <div ref={setLayer} className="relative flex min-h-0 flex-1 flex-col overflow-clip">
        <Virtualizer className="highlighted-diff min-h-0 flex-1 overflow-auto select-text">
          <FileDiff<Note>
            fileDiff={fileDiff}
            options={options}
            selectedLines={selection ?? stepped ?? drafted}
            lineAnnotations={notes}
            renderAnnotation={({ metadata: { comment } }) =>
              layer &&
              (comment ? (
                <InlineComment key={comment.id} task={review.compared.task} comment={comment} layer={layer} />
              ) : (
                draft && (
                  <FloatingForm layer={layer}>
                    <DraftForm id={key} draft={draft} lines={draftPlace?.lines ?? null} />
                  </FloatingForm>
                )
              ))
            }
          />
        </Virtualizer>
      </div>
    </WorkerPoolContext>
  )
}
