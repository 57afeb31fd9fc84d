import { useEffect, useEffectEvent } from 'react'
import type { KeyName } from '../../src-main/contract/keys.ts'
import { IS_MAC, pressedChord } from './keys.ts'

const FIELDS = 'input:not([type=radio], [type=checkbox]), textarea, select:not([data-chip])'
const POPUPS = '[role=dialog], [role=menu]'

/** With Ctrl or Cmd, these edit the text in a field. */
const EDITING_CHORD = /^Mod\+(Shift\+)?([ACVXYZ]|\w{2,})$/

/** These only go from place to place. Any other would act on one thing after another for as long as it is held. */
const REPEATING = new Set<KeyName>([
  'cardAbove',
  'cardBelow',
  'cardLeft',
  'cardRight',
  'selectAbove',
  'selectBelow',
  'startSooner',
  'startLater',
  'previousFile',
  'nextFile',
  'previousChange',
  'nextChange',
  'dayBefore',
  'dayAfter',
])

/** A toast is a dialog too, but holds nothing up. */
export const isDialogOpen = () => document.querySelector('[role=dialog][data-open]') !== null

/** Whether the element with the focus has a use of its own for this chord. */
function keepsForItself(target: Element, chord: string) {
  // A dialog that is still loading its fields may not have the focus yet.
  if (target.closest(POPUPS) || isDialogOpen()) return true
  if (chord.startsWith('App+')) return false
  if (target.closest('.xterm') && !IS_MAC) return true
  return target.closest(FIELDS) !== null && (!chord.startsWith('Mod+') || EDITING_CHORD.test(chord))
}

/**
 * Binds keys of the table for as long as the component is mounted. A letter that is being typed runs nothing,
 * and a terminal gives up only `App` chords.
 */
export function useKeys(actions: { [Name in KeyName]?: (() => void) | undefined }) {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    for (const [name, run] of Object.entries(actions)) {
      if (run === undefined) continue
      const chord = pressedChord(name as KeyName, event)
      if (!chord || (event.target instanceof Element && keepsForItself(event.target, chord))) continue
      event.preventDefault()
      if (!event.repeat || REPEATING.has(name as KeyName)) run()
      return
    }
  })
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event)
    window.addEventListener('keydown', listener)
    return () => window.removeEventListener('keydown', listener)
  }, [])
}
