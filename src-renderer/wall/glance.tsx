import { memo, useEffect, useRef, useState } from 'react'
import { FOREGROUND } from '../terminal/appearance.ts'
import { BlankHint, isBlank } from '../terminal/blank-hint.tsx'
import { createTerminal, drawSession } from '../terminal/draw-session.ts'
import { useTerminalFont } from '../terminal/font.ts'
import { screenRows, type Row } from './screen-rows.ts'

/** The font shrinks to show the whole width, but no further than can be read. Beyond that, the right is cut off. */
const [LEAST_FONT_PX, MOST_FONT_PX] = [9, 12]
const CELL_WIDTH_EM = 0.6

function nodesOf(row: Row) {
  const runs = row.map(({ text, style }) => {
    if (!style) return text
    const span = document.createElement('span')
    span.style.cssText = style
    span.textContent = text
    return span
  })
  return [...runs, '\n']
}

/** xterm only reads the output here. Twenty of its own renderers, each with a style sheet, would stall the window. */
function showGlances(element: HTMLElement, sessionId: number, onBlank: (blank: boolean) => void) {
  const terminal = createTerminal({ scrollback: 0 })
  let frame = 0
  let hasPrinted = false
  function paint() {
    frame = 0
    element.style.fontSize = `clamp(${LEAST_FONT_PX}px, ${100 / (terminal.cols * CELL_WIDTH_EM)}cqw, ${MOST_FONT_PX}px)`
    const rows = document.createElement('div')
    rows.append(...screenRows(terminal).flatMap(nodesOf))
    element.replaceChildren(rows)
    hasPrinted ||= !isBlank(terminal)
    onBlank(!hasPrinted)
  }
  const { close } = drawSession(terminal, sessionId, { glance: true }, () => {
    frame ||= requestAnimationFrame(paint)
  })
  return () => {
    close()
    cancelAnimationFrame(frame)
    terminal.dispose()
  }
}

/** The last rows of a session's screen. It follows them only while it is scrolled into view. */
export const Glance = memo(function Glance({ sessionId }: { sessionId: number }) {
  const frame = useRef<HTMLDivElement>(null)
  const text = useRef<HTMLPreElement>(null)
  const [blank, setBlank] = useState(false)
  const { fontFamily } = useTerminalFont()

  useEffect(() => {
    const element = text.current
    if (!frame.current || !element) return undefined
    let stop: (() => void) | undefined
    const inView = new IntersectionObserver((entries) => {
      stop?.()
      stop = entries.at(-1)?.isIntersecting ? showGlances(element, sessionId, setBlank) : undefined
    })
    inView.observe(frame.current)
    return () => {
      inView.disconnect()
      stop?.()
    }
  }, [sessionId])

  return (
    <div aria-hidden className="relative min-h-0 flex-1 bg-terminal px-2.5 py-2">
      <div ref={frame} className="h-full contain-strict [container-type:size]">
        {/* As many whole rows as fit, counted from the last. */}
        <pre
          ref={text}
          className="flex max-h-[round(down,100cqh,1lh)] flex-col justify-end overflow-hidden leading-[1.3]"
          style={{ fontFamily, color: FOREGROUND }}
        />
      </div>
      {blank && <BlankHint state="running" />}
    </div>
  )
})
