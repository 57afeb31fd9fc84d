import { useId } from 'react'
import type { Question } from '../../src-main/contract/agents.ts'
import { Input } from '../ui/controls.tsx'
import { blurOnEscape } from '../ui/keys.ts'

export interface Choice {
  picked: string[]
  typed: string
}

const NO_CHOICE: Choice = { picked: [], typed: '' }

export const answersOf = (questions: Question[], choices: Record<number, Choice>) =>
  questions.map((_question, index) => {
    const { picked, typed } = choices[index] ?? NO_CHOICE
    return [...picked, typed.trim()].filter(Boolean).join(', ')
  })

interface OneQuestionProps extends Question {
  choice: Choice
  onChange: (choice: Choice) => void
}

function OneQuestion({ question, options, multiple, choice, onChange }: OneQuestionProps) {
  const name = useId()
  const { picked, typed } = choice

  function pick(label: string, checked: boolean) {
    if (!multiple) onChange({ picked: [label], typed: '' })
    else onChange({ typed, picked: checked ? [...picked, label] : picked.filter((other) => other !== label) })
  }

  return (
    <fieldset className="flex min-w-0 flex-col gap-1.5 wrap-anywhere">
      <legend className="mb-2 whitespace-pre-wrap select-text">{question}</legend>
      {options.map(({ label, description }) => (
        <label
          key={label}
          className="grid grid-cols-[auto_minmax(0,1fr)] items-center gap-x-2.5 rounded-md border px-3 py-2 font-medium hover:bg-hover has-checked:border-accent has-checked:bg-accent-soft"
        >
          <input
            type={multiple ? 'checkbox' : 'radio'}
            name={name}
            className="accent-accent-fill dark:scheme-dark"
            checked={picked.includes(label)}
            onChange={(event) => pick(label, event.target.checked)}
          />
          {label}
          {description && <span className="col-start-2 text-sm font-normal text-muted">{description}</span>}
        </label>
      ))}
      <Input
        spellCheck
        aria-label="Your own answer"
        placeholder={options.length > 0 ? 'Something else' : 'Your answer'}
        value={typed}
        onChange={(event) => onChange({ picked: multiple ? picked : [], typed: event.target.value })}
        onKeyDown={blurOnEscape}
      />
    </fieldset>
  )
}

interface QuestionsProps {
  /** Enter presses the submit button that names this form. */
  formId: string
  questions: Question[]
  /** By the question's index. */
  choices: Record<number, Choice>
  onChange: (choices: Record<number, Choice>) => void
  disabled: boolean
}

export function Questions({ formId, questions, choices, onChange, disabled }: QuestionsProps) {
  return (
    <form id={formId} onSubmit={(event) => event.preventDefault()}>
      <fieldset disabled={disabled} className="flex min-w-0 flex-col gap-5">
        {questions.map((question, index) => (
          <OneQuestion
            key={index}
            {...question}
            choice={choices[index] ?? NO_CHOICE}
            onChange={(choice) => onChange({ ...choices, [index]: choice })}
          />
        ))}
      </fieldset>
    </form>
  )
}
