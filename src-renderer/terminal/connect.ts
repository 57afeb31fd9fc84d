import { FitAddon } from '@xterm/addon-fit'
import type { Terminal } from '@xterm/xterm'
import { FONT_SIZES } from '../../src-main/contract/vocabulary.ts'
import { isBlank, type Blank } from './blank-hint.tsx'
import { drawSession } from './draw-session.ts'
import { onInput } from './terminal-keys.ts'

interface ConnectOptions {
  /** Leaves the program's terminal as it is, and shrinks the font until that fits the pane. */
  keepsSize: boolean
  fontSize: () => number
  /** Told while nothing has been printed, and once more when something is. */
  onBlank: (blank: Blank | undefined) => void
}

/** Streams a session into a terminal that is already on screen, and its keys back. */
export function connect(
  terminal: Terminal,
  sessionId: number,
  { keepsSize, fontSize, onBlank }: ConnectOptions,
) {
  const fitAddon = new FitAddon()
  terminal.loadAddon(fitAddon)
  let state: 'opening' | 'live' | 'ended' = 'opening'
  let hasPrinted = false

  const { send, close } = drawSession(terminal, sessionId, { screenFirst: true }, (drawn) => {
    if (!hasPrinted) {
      hasPrinted = !isBlank(terminal)
      // A terminal that was lost, as in a reboot, ends without a snapshot.
      const ending = state === 'opening' ? 'lost' : 'ended'
      onBlank(hasPrinted ? undefined : drawn === 'ended' ? ending : 'running')
    }
    if (drawn === 'ended') {
      state = 'ended'
      terminal.options.disableStdin = true
      fit()
    } else if (state === 'opening') {
      state = 'live'
      fit()
    } else if (keepsSize && drawn === 'resized') fit()
  })
  onInput(terminal, (text) => send({ type: 'input', text }))

  function room() {
    const size = fitAddon.proposeDimensions()
    return size && Number.isFinite(size.cols + size.rows) ? size : undefined
  }

  const scrollInPane = () => terminal.element?.setAttribute('data-fixed-size', '')

  function shrinkFont() {
    for (let size = fontSize(); size >= FONT_SIZES.least; size--) {
      terminal.options.fontSize = size
      const { cols, rows } = room() ?? terminal
      if (cols >= terminal.cols && rows >= terminal.rows) break
    }
    scrollInPane()
  }

  /** Asks for the size that fills the pane. The screen follows once the program's terminal has it. */
  function fit() {
    const size = room()
    if (!size || state === 'opening') return
    if (keepsSize) return shrinkFont()
    if (state === 'live' && document.hasFocus()) send({ type: 'resize', ...size })
    if (state !== 'ended') return
    // A full-screen program's last picture cannot be rewrapped, only cut off, so its pane scrolls instead.
    if (terminal.buffer.active.type === 'normal') terminal.resize(size.cols, size.rows)
    else scrollInPane()
  }

  return { fit, close }
}
