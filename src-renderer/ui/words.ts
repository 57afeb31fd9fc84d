import type { Lane, LandMethod, PermissionMode } from '../../src-main/contract/vocabulary.ts'

export const LANE_NAMES: Record<Lane, string> = {
  backlog: 'Backlog',
  queued: 'Queued',
  working: 'Working',
  needs_you: 'Needs you',
  review: 'Review',
  done: 'Done',
}

export const MODE_NAMES: Record<PermissionMode, string> = {
  ask: 'Ask first',
  'accept-edits': 'Accept edits',
  auto: 'Auto',
  dangerous: 'Never ask (dangerous)',
}

export const MODE_MEANINGS: Record<PermissionMode, string> = {
  ask: 'Agents ask before they edit a file or run a command.',
  'accept-edits': 'Agents edit files freely, and ask before they run a command.',
  auto: 'Agents judge each step themselves, and ask only about risky ones.',
  dangerous: 'Agents run any command with your rights, without asking.',
}

export const EFFORT_NAMES: Record<string, string> = {
  off: 'Off',
  minimal: 'Minimal',
  low: 'Low',
  medium: 'Medium',
  high: 'High',
  xhigh: 'Extra high',
  max: 'Max',
}

export const LAND_METHOD_NAMES: Record<LandMethod, string> = {
  merge: 'Merge',
  squash: 'Squash',
  rebase: 'Rebase',
}

export const RECREATE_MEANING =
  'Recreate makes it again from its last checkpoint, or else from its branch, and starts the task.'

const PRIORITY_NAMES = ['Urgent', 'High', 'Normal', 'Low', 'Lowest']
export const PRIORITIES = [1, 2, 3, 4, 5]
export const NORMAL_PRIORITY = 3
export const priorityName = (priority: number) => `P${priority} ${PRIORITY_NAMES[priority - 1]}`

export const count = (amount: number, noun: string) =>
  `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`

export function fileSize(bytes: number) {
  if (bytes < 1000) return `${bytes} B`
  if (bytes < 999_500) return `${Math.round(bytes / 1000)} kB`
  return bytes < 999_950_000 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`
}

export function duration(milliseconds: number) {
  const minutes = Math.round(milliseconds / 60_000)
  if (minutes < 1) return 'under a minute'
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`
}

export const shortCommit = (commit: string) => commit.slice(0, 7)

const DAY_AND_TIME = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
})
export const dayAndTime = (at: number) => DAY_AND_TIME.format(at)

export const baseName = (path: string) => path.split(/[/\\]/).at(-1) ?? path
