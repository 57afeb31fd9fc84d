import { useMutation } from '@tanstack/react-query'
import { FolderOpen } from 'lucide-react'
import { useId, useState, type ReactNode } from 'react'
import { call, failureOf } from '../data/call.ts'
import { IconButton } from '../ui/button.tsx'
import { Select, Switch, TextArea, type Option } from '../ui/controls.tsx'
import { isEnter } from '../ui/keys.ts'
import { FailureNotice } from '../ui/notice.tsx'
import { SuggestInput } from '../ui/suggest-input.tsx'
import { attempt } from '../ui/toasts.tsx'

export const Sections = ({ children }: { children: ReactNode }) => (
  <div className="overflow-y-auto [scrollbar-gutter:stable]">
    <div className="mx-auto flex max-w-180 flex-col gap-7 px-6 pt-6 pb-12">{children}</div>
  </div>
)

export const Section = ({ title, children }: { title: string; children: ReactNode }) => (
  <section aria-label={title}>
    <h2 className="mb-2 font-semibold">{title}</h2>
    <div className="divide-y rounded-lg border bg-surface shadow-card">{children}</div>
  </section>
)

interface RowProps {
  label: string
  hint?: string
  /** The id of the control that the label names. */
  controlId?: string
  error?: Error | null
  children?: ReactNode
}

export function Row({ label, hint, controlId, error, children }: RowProps) {
  const Name = controlId ? 'label' : 'span'
  return (
    <div className="flex flex-col gap-2 px-4 py-2.5">
      <div className="flex min-h-8 items-center gap-6">
        <div className="min-w-0 flex-1 wrap-anywhere">
          <Name htmlFor={controlId} className="font-medium">
            {label}
          </Name>
          {hint && <p className="text-sm text-pretty text-faint select-text">{hint}</p>}
        </div>
        {children}
      </div>
      {error && <FailureNotice failure={failureOf(error)} />}
    </div>
  )
}

export interface Setting<Value> {
  value: Value
  save: (value: Value) => Promise<unknown>
}

/** Each of these rows saves by itself, and shows a refusal right below. */
interface SettingProps<Value> extends Setting<Value> {
  label: string
  hint?: string
}

function useSetting<Value>(save: SettingProps<Value>['save']) {
  const { mutate, reset, error } = useMutation({ mutationFn: (value: Value) => save(value) })
  return { id: useId(), mutate, reset, error }
}

export function SwitchRow({ value, save, ...row }: SettingProps<boolean>) {
  const { id, mutate, error } = useSetting(save)
  return (
    <Row {...row} controlId={id} error={error}>
      <Switch id={id} checked={value} onChange={mutate} />
    </Row>
  )
}

export function SelectRow<Value extends string | null>({
  value,
  save,
  options,
  ...row
}: SettingProps<Value> & { options: readonly Option<NoInfer<Value>>[] }) {
  const { id, mutate, error } = useSetting(save)
  return (
    <Row {...row} controlId={id} error={error}>
      <div className="w-56">
        <Select id={id} value={value} options={options} onChange={mutate} />
      </div>
    </Row>
  )
}

const WIDTHS = { text: 'w-56', number: 'w-26', folder: 'w-96', command: 'w-80 font-mono text-sm' }

/** Saves on Enter or on leaving the box. A refused value stays there, to be corrected. */
export function TextRow({
  value,
  save,
  kind = 'text',
  placeholder,
  suggestions = [],
  ...row
}: SettingProps<string> & {
  kind?: keyof typeof WIDTHS
  placeholder?: string
  suggestions?: readonly string[]
}) {
  const { id, mutate, reset, error } = useSetting(save)
  const [edit, setEdit] = useState<{ of: string; text: string }>()
  const text = edit?.of === value ? edit.text : value
  // An edit is spent once the saved value has moved on.
  if (edit && edit.of !== value) setEdit(undefined)

  const commit = (next: string) => (next.trim() === value ? reset() : mutate(next.trim()))

  async function pickFolder() {
    const picked = await call('window.pickFolder', {})
    if (picked) commit(picked)
  }

  return (
    <Row {...row} controlId={id} error={error}>
      <div className={`flex items-center gap-1 ${WIDTHS[kind]}`}>
        <SuggestInput
          id={id}
          type={kind === 'number' ? 'number' : 'text'}
          aria-invalid={!!error}
          placeholder={placeholder}
          value={text}
          suggestions={suggestions}
          onChange={(next, picked) => {
            setEdit({ of: value, text: next })
            if (picked) commit(next)
          }}
          onBlur={() => commit(text)}
          onKeyDown={(event) => isEnter(event) && commit(text)}
        />
        {kind === 'folder' && (
          <IconButton icon={FolderOpen} label="Browse…" onClick={() => attempt(pickFolder())} />
        )}
      </div>
    </Row>
  )
}

/** A list, with an item on each line. Saves on leaving the box. */
export function LinesRow({ value, save, ...row }: SettingProps<string[]>) {
  const { id, mutate, error } = useSetting(save)
  const saved = value.join('\n')
  function commit(text: string) {
    const lines = text.split('\n').map((line) => line.trim())
    if (text !== saved) mutate(lines.filter(Boolean))
  }
  return (
    <Row {...row} controlId={id} error={error}>
      <div className="flex w-80">
        <TextArea
          key={saved}
          id={id}
          spellCheck={false}
          className="max-h-34 min-h-13 font-mono text-sm"
          placeholder="None"
          defaultValue={saved}
          onBlur={(event) => commit(event.target.value)}
        />
      </div>
    </Row>
  )
}

export const NumberRow = ({ value, save, ...row }: SettingProps<number>) => (
  <TextRow
    {...row}
    kind="number"
    value={String(value)}
    save={(text) => (text ? save(Number(text)) : Promise.reject(new Error('Enter a number.')))}
  />
)

/** A number that may be left empty. */
export const LimitRow = ({ value, save, ...row }: SettingProps<number | null>) => (
  <TextRow
    {...row}
    kind="number"
    placeholder="No limit"
    value={String(value ?? '')}
    save={(text) => save(text ? Number(text) : null)}
  />
)
