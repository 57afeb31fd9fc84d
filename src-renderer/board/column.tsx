import { useState, type ComponentProps, type ReactNode } from 'react'
import { MAX_CARDS_PER_LANE } from '../../src-main/contract/limits.ts'
import { Button } from '../ui/button.tsx'
import { cx } from '../ui/class-names.ts'

export const CARDS_PER_STEP = 50

export function useCardLimit() {
  const [perLane, setPerLane] = useState(CARDS_PER_STEP)
  return {
    perLane,
    showMore: perLane < MAX_CARDS_PER_LANE ? () => setPerLane(perLane + CARDS_PER_STEP) : undefined,
  }
}

export const Columns = ({ children }: { children: ReactNode }) => (
  <div className="grid min-h-0 flex-1 auto-cols-[minmax(10rem,1fr)] grid-flow-col grid-rows-1 gap-1.5 overflow-x-auto p-2.5">
    {children}
  </div>
)

interface ColumnProps extends ComponentProps<'section'> {
  name: string
  icon: ReactNode
  total: number
  /** Drawn at the end of the heading. */
  aside?: ReactNode
  empty: string
  onShowMore: (() => void) | undefined
  /** The cards. */
  children: ReactNode[]
}

export function Column({
  name,
  icon,
  total,
  aside,
  empty,
  onShowMore,
  className,
  children,
  ...section
}: ColumnProps) {
  const hidden = total - children.length
  return (
    <section
      aria-label={name}
      className={cx('flex min-h-0 flex-col rounded-lg bg-sunken', className)}
      {...section}
    >
      <div className="group flex h-9 shrink-0 items-center gap-1.5 pr-1.5 pl-2.5 text-sm">
        {icon}
        <h2 className="truncate font-semibold">{name}</h2>
        <span className="flex-1 text-faint tabular-nums">{total}</span>
        {aside}
      </div>
      <div className="flex min-h-0 flex-col gap-1.5 overflow-y-auto px-1 pb-1">
        {children}
        {total === 0 && <p className="py-6 text-center text-sm text-faint">{empty}</p>}
        {hidden > 0 && (
          <Button small variant="ghost" disabled={!onShowMore} onClick={onShowMore}>
            Show more ({hidden})
          </Button>
        )}
      </div>
    </section>
  )
}
