import '@xterm/xterm/css/xterm.css'
import { fontOptions, terminalColours } from './appearance.ts'
import type { Blank } from './blank-hint.tsx'
import { cleanPastes, copySelection, paste } from './clipboard.ts'
import { connect } from './connect.ts'
import { createTerminal } from './draw-session.ts'
import { zoom, type TerminalFont } from './font.ts'
import { addLinks } from './links.ts'
import { silenceQueries } from './silence-queries.ts'
import { takeKeys } from './terminal-keys.ts'

interface TerminalOptions {
  sessionId: number
  /** Paths in the output start from this task's folder. */
  taskId: number
  font: TerminalFont
  scrollback: number
  keepsSize: boolean
  onFind: () => void
  onBlank: (blank: Blank | undefined) => void
  onPointAtLink: (target: string | undefined) => void
}

export type OpenTerminal = ReturnType<typeof openTerminal>

/** Shows a session inside an element. React mounts and disposes it, and sees none of its traffic. */
export function openTerminal(element: HTMLElement, options: TerminalOptions) {
  const { sessionId, scrollback, keepsSize, onBlank } = options
  let { font } = options
  const terminal = createTerminal({
    ...terminalColours(),
    ...fontOptions(font),
    scrollback,
    cursorInactiveStyle: 'outline',
    macOptionClickForcesSelection: true,
  })
  silenceQueries(terminal)
  addLinks(terminal, options.taskId, options.onPointAtLink)
  takeKeys(terminal, {
    copy: () => copySelection(terminal),
    paste: () => paste(terminal),
    selectOutput: () => terminal.selectAll(),
    find: options.onFind,
    largerFont: () => zoom(1),
    smallerFont: () => zoom(-1),
    usualFont: () => zoom(),
  })
  terminal.open(element)
  cleanPastes(terminal)

  const { fit, close } = connect(terminal, sessionId, { keepsSize, onBlank, fontSize: () => font.fontSize })
  const paneSize = new ResizeObserver(fit)
  paneSize.observe(element)
  const listening = new AbortController()
  const { signal } = listening
  if (!keepsSize) {
    window.addEventListener('focus', fit, { signal })
    element.addEventListener('focusin', fit, { signal })
  }
  matchMedia('(prefers-color-scheme: dark)').addEventListener(
    'change',
    () => (terminal.options = terminalColours()),
    { signal },
  )

  return {
    terminal,
    setFont(next: TerminalFont) {
      font = next
      terminal.options = fontOptions(next)
      fit()
    },
    dispose: () => {
      listening.abort()
      paneSize.disconnect()
      close()
      terminal.dispose()
    },
  }
}
