import type { Terminal } from '@xterm/xterm'
import { FOREGROUND } from './appearance.ts'

const HINTS = { running: 'No output yet', ended: 'No output', lost: 'Its screen was not kept' }
export type Blank = keyof typeof HINTS

export function isBlank({ buffer: { active }, rows }: Terminal) {
  // Even empty lines are output, and a flood of them must not be searched again and again.
  if (active.length > rows) return false
  for (let row = 0; row < rows; row++) if (active.getLine(row)?.translateToString().trim()) return false
  return true
}

/** Lies over a terminal with nothing on it, which would look like one that has failed to load. */
export const BlankHint = ({ state }: { state: Blank }) => (
  <p
    className="pointer-events-none absolute inset-0 grid animate-appear-late place-items-center text-sm"
    style={{ color: `color-mix(in srgb, ${FOREGROUND} 65%, var(--color-terminal))` }}
  >
    {HINTS[state]}
  </p>
)
