import type { KeyboardEvent as ReactKeyboardEvent } from 'react'
import { isChord, KEYS, keysOfChord, type KeyName } from '../../src-main/contract/keys.ts'

export const IS_MAC = navigator.userAgent.includes('Macintosh')

const SIGNS: Record<string, string> = {
  Enter: '↵',
  Escape: 'Esc',
  Delete: 'Del',
  PageUp: 'PgUp',
  PageDown: 'PgDn',
  ArrowUp: '↑',
  ArrowDown: '↓',
  ArrowLeft: '←',
  ArrowRight: '→',
  ...(IS_MAC && { Cmd: '⌘', Ctrl: '⌃', Alt: '⌥', Shift: '⇧' }),
}

export const chordLabel = (chord: string) =>
  keysOfChord(chord, IS_MAC)
    .map((key) => SIGNS[key] ?? key)
    .join(IS_MAC ? '' : ' ')

/** The hint for a button or a menu. */
export const keyLabel = (name: KeyName) => chordLabel(KEYS[name].chords[0])

export const SUBMIT_KEYS = keyLabel('submit')

/** Which of its chords was pressed, if any. What an input method is composing is never a command. */
export function pressedChord(name: KeyName, event: KeyboardEvent | ReactKeyboardEvent) {
  const press = 'nativeEvent' in event ? event.nativeEvent : event
  return press.isComposing ? undefined : KEYS[name].chords.find((chord) => isChord(chord, press, IS_MAC))
}

export const isKey = (name: KeyName, event: KeyboardEvent | ReactKeyboardEvent) =>
  pressedChord(name, event) !== undefined

/** The Enter that commits an input method's text is not a command. */
export const isEnter = (event: ReactKeyboardEvent) => event.key === 'Enter' && !event.nativeEvent.isComposing

export const isEscape = (event: ReactKeyboardEvent) => isKey('leaveForm', event)

/** As a field's `onKeyDown`: Escape gives the keys back to the page. */
export function blurOnEscape(event: ReactKeyboardEvent<HTMLElement>) {
  if (isEscape(event)) event.currentTarget.blur()
}

export const isSubmit = (event: ReactKeyboardEvent) => isKey('submit', event)
