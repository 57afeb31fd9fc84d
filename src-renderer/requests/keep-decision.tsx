import { Input } from '../ui/controls.tsx'
import { blurOnEscape } from '../ui/keys.ts'

export interface Keeping {
  on: boolean
  rationale: string
}

export function KeepDecision({
  formId,
  value,
  onChange,
}: {
  formId: string
  value: Keeping
  onChange: (value: Keeping) => void
}) {
  return (
    <div className="mt-3 flex min-h-8 flex-wrap items-center gap-x-3 gap-y-1">
      <label
        title="Agents that start on a task under this one are told"
        className="flex items-center gap-2 text-muted"
      >
        <input
          type="checkbox"
          form={formId}
          className="accent-accent-fill dark:scheme-dark"
          checked={value.on}
          onChange={(event) => onChange({ ...value, on: event.target.checked })}
        />
        Keep as a decision
      </label>
      {value.on && (
        <Input
          spellCheck
          form={formId}
          aria-label="Rationale"
          placeholder="Why? (optional)"
          className="flex-1 basis-48"
          value={value.rationale}
          onChange={(event) => onChange({ ...value, rationale: event.target.value })}
          onKeyDown={blurOnEscape}
        />
      )}
    </div>
  )
}
