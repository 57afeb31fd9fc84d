/** The headings of the help sheet, in order. */
export const KEY_PLACES = [
  'Anywhere',
  'Board',
  'Tree',
  'Inbox',
  'Task',
  'Changes',
  'Summary',
  'Terminal',
  'Forms',
  'Window',
] as const

export interface KeyBinding {
  place: (typeof KEY_PLACES)[number]
  does: string
  /**
   * Any of these: modifiers and a `KeyboardEvent.key`, joined by `+`. `Mod` is Ctrl. `App` is Ctrl+Shift, which
   * programs in a terminal have no use for. On macOS both are Cmd.
   */
  chords: [string, ...string[]]
}

const key = (place: KeyBinding['place'], does: string, ...chords: KeyBinding['chords']): KeyBinding => ({
  place,
  does,
  chords,
})

/**
 * Every key of the window. The page binds them by name, with `useKeys` or in an element's own handler with
 * `isKey`. The help sheet, the hints on buttons and the application menu are drawn from here.
 */
export const KEYS = {
  palette: key('Anywhere', 'Find a task or an action', 'Mod+K', 'App+K'),
  help: key('Anywhere', 'Show the keys', '?'),
  newTask: key('Anywhere', 'New task', 'N'),
  inbox: key('Anywhere', 'Inbox', 'I'),
  board: key('Anywhere', 'Board', 'B'),
  wall: key('Anywhere', 'The wall of live terminals', 'W'),
  nextWaiting: key('Anywhere', 'The next task that needs you', 'J'),
  search: key('Anywhere', 'Search', '/'),
  settings: key('Anywhere', 'Settings', 'Mod+,'),
  summary: key('Anywhere', 'The day’s summary', 'Y'),
  undo: key('Anywhere', 'Undo what the newest toast says', 'Mod+Z'),
  // Base UI binds this one.
  toasts: key('Anywhere', 'Go to the toasts', 'F6'),

  cardAbove: key('Board', 'The card above', 'ArrowUp'),
  cardBelow: key('Board', 'The card below', 'ArrowDown'),
  cardLeft: key('Board', 'The lane to the left', 'ArrowLeft'),
  cardRight: key('Board', 'The lane to the right', 'ArrowRight'),
  selectCard: key('Board', 'Select the card, or unselect it', 'X'),
  selectAbove: key('Board', 'Select upwards', 'Shift+ArrowUp'),
  selectBelow: key('Board', 'Select downwards', 'Shift+ArrowDown'),
  selectLane: key('Board', 'Select its whole lane', 'Mod+A'),
  clearSelection: key('Board', 'Clear the selection', 'Escape'),
  startSooner: key('Board', 'Move up the queue or backlog', 'Alt+ArrowUp'),
  startLater: key('Board', 'Move down the queue or backlog', 'Alt+ArrowDown'),
  queueCards: key('Board', 'Queue', 'Q'),
  stopCards: key('Board', 'Stop, or take off the queue', 'S'),
  landCards: key('Board', 'Land…', 'L'),
  closeCards: key('Board', 'Close', 'C'),
  reopenCards: key('Board', 'Reopen', 'R'),
  archiveCards: key('Board', 'Archive', 'A'),
  deleteCards: key('Board', 'Delete', 'Delete', 'Backspace'),

  treeSelect: key('Tree', 'Select', 'ArrowUp', 'ArrowDown'),
  treeLeap: key('Tree', 'Further', 'PageUp', 'PageDown', 'Home', 'End'),
  treeFold: key('Tree', 'Fold, unfold', 'ArrowLeft', 'ArrowRight'),
  treeOpen: key('Tree', 'Open', 'Enter'),
  treeReorder: key('Tree', 'Move among its siblings', 'Alt+ArrowUp', 'Alt+ArrowDown'),
  treeNest: key('Tree', 'Move a level out or in', 'Alt+ArrowLeft', 'Alt+ArrowRight'),

  previousWaiting: key('Inbox', 'The one before', 'K'),
  openWaiting: key('Inbox', 'Open its task', 'O'),
  replyToWaiting: key('Inbox', 'Reply', 'R'),
  allow: key('Inbox', 'Allow once, or approve a gate', 'A'),
  allowAndRemember: key('Inbox', 'Allow for the session, or always', 'S'),
  deny: key('Inbox', 'Deny with a message', 'D'),

  toTerminal: key('Task', 'Type in the agent’s terminal', 'T'),
  message: key('Task', 'Write the agent a message', 'M'),
  editTask: key('Task', 'Edit', 'E'),
  land: key('Task', 'Land…', 'L'),
  back: key('Task', 'Back to the list', 'Alt+ArrowLeft'),

  previousFile: key('Changes', 'Previous file', '['),
  nextFile: key('Changes', 'Next file', ']'),
  previousChange: key('Changes', 'Previous change', ','),
  nextChange: key('Changes', 'Next change', '.'),
  comment: key('Changes', 'Comment on that change', 'C'),
  markViewed: key('Changes', 'Mark as viewed and go on, or unmark', 'V'),
  diffStyle: key('Changes', 'Unified or split', 'U'),
  fullWidth: key('Changes', 'Full width', 'F'),
  finishReview: key('Changes', 'Finish review', 'R'),

  copy: key('Terminal', 'Copy', 'App+C'),
  paste: key('Terminal', 'Paste', 'App+V'),
  selectOutput: key('Terminal', 'Select all', 'App+A'),
  find: key('Terminal', 'Find', 'App+F'),
  newLine: key('Terminal', 'A new line', 'Shift+Enter'),
  largerFont: key('Terminal', 'Larger font', 'Mod+=', 'Mod++'),
  smallerFont: key('Terminal', 'Smaller font', 'Mod+-'),
  usualFont: key('Terminal', 'The usual font size', 'Mod+0'),
  leaveTerminal: key('Terminal', 'Leave the terminal', 'App+E'),

  dayBefore: key('Summary', 'The day before', '['),
  dayAfter: key('Summary', 'The day after', ']'),

  submit: key('Forms', 'Create and start, save, or land', 'Mod+Enter'),
  createOnly: key('Forms', 'Create a task in the backlog', 'Mod+Shift+Enter'),
  leaveForm: key('Forms', 'Leave, keeping the draft', 'Escape'),

  zoomIn: key('Window', 'Zoom in', 'Mod+=', 'Mod++'),
  zoomOut: key('Window', 'Zoom out', 'Mod+-'),
  resetZoom: key('Window', 'Actual size', 'Mod+0'),
  closeWindow: key('Window', 'Close the window', 'App+W'),
  quit: key('Window', 'Quit', 'App+Q'),
} satisfies Record<string, KeyBinding>

export type KeyName = keyof typeof KEYS

/** The keys whose actions the application menu asks the page for. */
export type MenuShortcut = 'palette' | 'help' | 'board' | 'search' | 'settings' | 'nextWaiting'

/** Replaces `Mod` and `App` with this system's modifiers, and splits the chord into its keys. */
export function keysOfChord(chord: string, isMac: boolean): string[] {
  const own: Record<string, string[]> = isMac
    ? { Mod: ['Cmd'], App: ['Cmd'] }
    : { Mod: ['Ctrl'], App: ['Ctrl', 'Shift'] }
  return chord.split(/\+(?=.)/).flatMap((part) => own[part] ?? part)
}

export interface KeyPress {
  key: string
  code: string
  ctrlKey: boolean
  shiftKey: boolean
  altKey: boolean
  metaKey: boolean
}

/** On a layout without Latin letters, a letter key's position stands for the letter. */
function nameOf({ key: typed, code }: KeyPress): string {
  if (typed === ' ') return 'Space'
  if (/^[a-z]$/i.test(typed)) return typed.toUpperCase()
  return /^\p{L}$/u.test(typed) && code.startsWith('Key') ? code.slice('Key'.length) : typed
}

export function isChord(chord: string, press: KeyPress, isMac: boolean): boolean {
  const keys = keysOfChord(chord, isMac)
  const name = nameOf(press)
  // Which signs and digits take Shift depends on the layout.
  const ignoresShift = /^[^A-Z]$/.test(name) && !keys.includes('Shift')
  return (
    name === keys.at(-1) &&
    press.ctrlKey === keys.includes('Ctrl') &&
    press.metaKey === keys.includes('Cmd') &&
    press.altKey === keys.includes('Alt') &&
    (ignoresShift || press.shiftKey === keys.includes('Shift'))
  )
}
