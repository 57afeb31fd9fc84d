import { ContextMenu } from '@base-ui/react/context-menu'
import type { Terminal } from '@xterm/xterm'
import { TextCursorInput } from 'lucide-react'
import { useEffect, useEffectEvent, useImperativeHandle, useRef, useState, type Ref } from 'react'
import { flushSync } from 'react-dom'
import type { TaskCard } from '../../src-main/contract/tasks.ts'
import { LOCAL } from '../../src-main/contract/vocabulary.ts'
import { DropHint } from '../attachments/drop-hint.tsx'
import { useFileDrop } from '../attachments/use-file-drop.ts'
import { attachFiles } from '../attachments/attach.ts'
import { useSettings } from '../data/queries.ts'
import { useKeys } from '../ui/use-keys.ts'
import { BlankHint, type Blank } from './blank-hint.tsx'
import { FindBar } from './find-bar.tsx'
import { useTerminalFont } from './font.ts'
import { LINK_CLICK } from './links.ts'
import { openTerminal, type OpenTerminal } from './open-terminal.ts'
import { quotePath } from './quote-path.ts'
import { TerminalMenu } from './terminal-menu.tsx'

export interface TerminalHandle {
  focus: () => void
}

interface TerminalViewProps {
  label: string
  task: Pick<TaskCard, 'id' | 'host'>
  sessionId: number
  /** As it is mounted. */
  takesFocus?: boolean
  /** Never resizes the program's terminal. */
  keepsSize?: boolean
  ref?: Ref<TerminalHandle>
}

/** Streams for as long as it is mounted, so mount it only while it can be seen. */
export function TerminalView({
  label,
  task,
  sessionId,
  takesFocus,
  keepsSize = false,
  ref,
}: TerminalViewProps) {
  const element = useRef<HTMLDivElement>(null)
  const view = useRef<OpenTerminal>(null)
  const findField = useRef<HTMLInputElement>(null)
  const [searched, setSearched] = useState<Terminal>()
  const [link, setLink] = useState<string>()
  const [blank, setBlank] = useState<Blank>()
  const { fontFamily, fontSize } = useTerminalFont()
  const { scrollback } = useSettings()
  const focus = () => view.current?.terminal.focus()

  function find() {
    flushSync(() => setSearched(view.current?.terminal))
    findField.current?.select()
  }

  const open = useEffectEvent((parent: HTMLElement, session: { sessionId: number; scrollback: number }) =>
    openTerminal(parent, {
      ...session,
      taskId: task.id,
      font: { fontFamily, fontSize },
      keepsSize,
      onFind: find,
      onBlank: setBlank,
      onPointAtLink: setLink,
    }),
  )
  // The terminal of a new session gets the keyboard only from the one that it replaces.
  const isOwedFocus = useRef(takesFocus)
  useEffect(() => {
    const parent = element.current
    if (!parent) return undefined
    const { terminal, dispose } = (view.current = open(parent, { sessionId, scrollback }))
    if (isOwedFocus.current) terminal.focus()
    return () => {
      isOwedFocus.current = parent.contains(document.activeElement)
      setSearched(undefined)
      setLink(undefined)
      setBlank(undefined)
      dispose()
    }
  }, [sessionId, scrollback])
  useEffect(() => view.current?.setFont({ fontFamily, fontSize }), [fontFamily, fontSize])
  useImperativeHandle(ref, () => ({ focus }), [])

  // Tab belongs to the program, so this is the keyboard's way out.
  useKeys({
    leaveTerminal: () => element.current?.closest<HTMLElement>('[role=tabpanel][tabindex="0"]')?.focus(),
  })

  // A path means nothing on another machine, or to a program that has ended.
  const typesPaths = () => task.host === LOCAL && !view.current?.terminal.options.disableStdin
  const [dropTypes, setDropTypes] = useState(true)
  const drop = useFileDrop((files) => {
    const paths = files.map((file) => window.coppice.pathOfFile(file))
    if (!typesPaths() || paths.includes('')) return attachFiles(task.id, files)
    view.current?.terminal.paste(paths.map((path) => `${quotePath(path)} `).join(''))
    focus()
  })

  return (
    <TerminalMenu terminal={() => view.current?.terminal} onFind={find}>
      <section
        aria-label={label}
        className="relative isolate flex min-h-0 min-w-0 flex-1 flex-col"
        {...drop.handlers}
        onDragEnterCapture={() => setDropTypes(typesPaths())}
      >
        <ContextMenu.Trigger className="min-h-0 flex-1 border-t-2 border-terminal bg-terminal py-1.5 pl-3 scheme-dark focus-within:border-accent">
          <div
            ref={element}
            className="h-full overflow-hidden has-data-fixed-size:overflow-auto [&_.xterm-viewport]:hidden"
          />
        </ContextMenu.Trigger>
        {blank && <BlankHint state={blank} />}
        {searched && (
          <FindBar
            ref={findField}
            terminal={searched}
            onClose={() => {
              setSearched(undefined)
              focus()
            }}
          />
        )}
        {link && (
          <p
            role="tooltip"
            className="popup pointer-events-none absolute right-2 bottom-2 z-20 line-clamp-3 max-w-[calc(100%-1rem)] px-2 py-0.5 text-sm wrap-anywhere"
          >
            <span className="text-faint">{LINK_CLICK} to open</span> {link}
          </p>
        )}
        {drop.over &&
          (dropTypes ? <DropHint icon={TextCursorInput} text="Drop to type its path" /> : <DropHint />)}
      </section>
    </TerminalMenu>
  )
}
