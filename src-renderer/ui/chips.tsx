import { ChevronDown, type LucideIcon } from 'lucide-react'
import type { KeyboardEvent, ReactNode } from 'react'
import { cx } from './class-names.ts'
import type { Option } from './controls.tsx'

interface ChipSelectProps<Value> {
  label: string
  /** What the chip reads, if not the chosen option. */
  text?: string
  icon?: ReactNode
  value: Value
  options: readonly Option<Value>[]
  /** Marks a filter that is in force. */
  active?: boolean
  onChange: (value: Value) => void
}

/** A closed select would change its value at a letter or an arrow, and a chip saves each change at once. */
function chooseOnlyFromList(event: KeyboardEvent<HTMLSelectElement>) {
  if (event.ctrlKey || event.metaKey || event.altKey) return
  if (/^(\S|Arrow.*|Page.*|Home|End)$/.test(event.key)) event.preventDefault()
  if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return
  event.stopPropagation()
  event.currentTarget.showPicker()
}

/** A select that is only as wide as its value. The real one lies on top, unseen. */
export function ChipSelect<Value extends string | number | undefined>({
  label,
  text,
  icon,
  value,
  options,
  active,
  onChange,
}: ChipSelectProps<Value>) {
  const chosen = options.find((option) => option.value === value)
  const shown = chosen ? options : [{ value, label: String(value) }, ...options]
  return (
    <span className={cx('chip relative', active && 'chip-active')}>
      {icon}
      <span aria-hidden className="max-w-36 truncate">
        {text ?? chosen?.label ?? value}
      </span>
      <ChevronDown className="size-3 text-faint" />
      <select
        data-chip
        onKeyDown={chooseOnlyFromList}
        aria-label={label}
        className="absolute inset-0 w-full bg-surface text-ink opacity-0"
        value={value ?? ''}
        onChange={(event) => {
          const next = shown[event.target.selectedIndex]
          if (next) onChange(next.value)
        }}
      >
        {shown.map((option) => (
          <option key={option.value ?? ''} value={option.value ?? ''}>
            {option.label}
          </option>
        ))}
      </select>
    </span>
  )
}

/** It reads as its name until a value is chosen. */
export function FilterChip<Value extends string | number>({
  name,
  any,
  options,
  ...rest
}: {
  name: string
  /** The option that lifts the filter. */
  any: string
  value: Value | undefined
  options: readonly Option<Value>[]
  onChange: (value: Value | undefined) => void
}) {
  const active = rest.value !== undefined
  return (
    <ChipSelect<Value | undefined>
      label={`Filter by ${name.toLowerCase()}`}
      text={active ? undefined : name}
      active={active}
      options={[{ value: undefined, label: any }, ...options]}
      {...rest}
    />
  )
}

interface ToggleChipProps {
  icon: LucideIcon
  on: boolean
  onChange: (on: boolean) => void
  children: string
}

export const ToggleChip = ({ icon: Icon, on, onChange, children }: ToggleChipProps) => (
  <button
    type="button"
    aria-pressed={on}
    className={cx('chip', on && 'chip-active')}
    onClick={() => onChange(!on)}
  >
    <Icon className="size-3" />
    {children}
  </button>
)

interface SegmentsProps<Value> {
  label: string
  value: Value
  options: readonly Option<Value>[]
  onChange: (value: Value) => void
}

/** A choice among a few, all in sight. */
export function Segments<Value extends string>({ label, value, options, onChange }: SegmentsProps<Value>) {
  return (
    <fieldset aria-label={label} className="flex shrink-0 self-start rounded-lg bg-hover p-0.5">
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
          className="h-6 rounded-md px-2.5 text-sm font-medium text-muted hover:text-ink aria-pressed:bg-surface aria-pressed:text-ink aria-pressed:shadow-card dark:aria-pressed:bg-selected"
        >
          {option.label}
        </button>
      ))}
    </fieldset>
  )
}
