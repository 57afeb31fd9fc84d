import { CircleCheck, CircleHelp, CircleX, ShieldCheck, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { cx } from '../ui/class-names.ts'
import { baseName } from '../ui/words.ts'

const VERDICTS = {
  removable: { name: 'Removable', Icon: Trash2, colour: 'text-ink' },
  removed: { name: 'Removed', Icon: Trash2, colour: 'text-muted' },
  finished: { name: 'Finished', Icon: CircleCheck, colour: 'text-accent-ink' },
  retained: { name: 'Retained', Icon: ShieldCheck, colour: 'text-muted' },
  unconfirmed: { name: 'Unconfirmed', Icon: CircleHelp, colour: 'text-attention' },
  broken: { name: 'Broken', Icon: CircleX, colour: 'text-danger' },
  fixed: { name: 'Fixed', Icon: CircleCheck, colour: 'text-accent-ink' },
}

interface ResultRowProps {
  verdict: keyof typeof VERDICTS
  path: string
  reason: string
  /** Drawn at the end of the row. */
  children?: ReactNode
}

/** What became of one worktree, or what would. */
export function ResultRow({ verdict, path, reason, children }: ResultRowProps) {
  const { name, Icon, colour } = VERDICTS[verdict]
  return (
    <li className="flex items-start gap-3 px-4 py-2 text-sm">
      <span className={cx('flex w-25 shrink-0 items-center gap-1.5 font-medium', colour)}>
        <Icon />
        {name}
      </span>
      <span title={path} className="w-44 shrink-0 truncate font-medium select-text">
        {baseName(path)}
      </span>
      <span className="min-w-0 flex-1 wrap-anywhere whitespace-pre-line text-muted select-text">
        {reason}
      </span>
      {children}
    </li>
  )
}

export function Results({ label, empty, children }: { label: string; empty: string; children: ReactNode[] }) {
  if (children.length === 0) return <output className="block px-4 py-2 text-sm text-muted">{empty}</output>
  return (
    <ul aria-label={label} className="divide-y">
      {children}
    </ul>
  )
}
