import { useState } from 'react'
import { takeFocus } from '../ui/editor-form.tsx'
import { isEnter, isEscape } from '../ui/keys.ts'
import { SuggestInput } from '../ui/suggest-input.tsx'
import { attempt } from '../ui/toasts.tsx'

interface InlineInputProps {
  label: string
  placeholder?: string
  initial?: string
  suggestions?: readonly string[]
  save: (text: string) => Promise<unknown>
  onClose: () => void
}

/** One line that Enter saves and Esc drops. A refused text stays, to be corrected. */
export function InlineInput({
  label,
  placeholder,
  initial = '',
  suggestions = [],
  save,
  onClose,
}: InlineInputProps) {
  const [text, setText] = useState(initial)
  const isUntouched = (value: string) => value.trim() === '' || value.trim() === initial
  const commit = (value: string) =>
    isUntouched(value) ? onClose() : attempt(save(value.trim()).then(onClose))
  return (
    <SuggestInput
      ref={takeFocus}
      aria-label={label}
      placeholder={placeholder}
      className="h-6.5! text-sm"
      value={text}
      suggestions={suggestions}
      onChange={(next, picked) => (picked ? commit(next) : setText(next))}
      onBlur={() => isUntouched(text) && onClose()}
      onKeyDown={(event) => {
        if (isEscape(event)) onClose()
        // With a suggestion marked, Enter picks that.
        if (isEnter(event) && !event.currentTarget.getAttribute('aria-activedescendant')) commit(text)
      }}
    />
  )
}
