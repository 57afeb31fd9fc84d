import { useMutation } from '@tanstack/react-query'
import { useState, type ChangeEvent } from 'react'
import type { CustomAgent } from '../../src-main/contract/settings.ts'
import { failureOf } from '../data/call.ts'
import { Button } from '../ui/button.tsx'
import { Field, Input, TextArea } from '../ui/controls.tsx'
import { Dialog, DialogBody, DialogFooter, DialogForm } from '../ui/dialog.tsx'
import { FailureNotice } from '../ui/notice.tsx'
import { addCustomAgent, replaceCustomAgent } from './agent-settings.ts'

type Form = Record<'label' | 'id' | 'command' | 'args' | 'env', string>

const linesOf = (text: string) => text.split('\n').filter((line) => line.trim())

const idFor = (label: string) =>
  label
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^[^a-z]+|-$/g, '')

function readVariable(line: string): [string, string] {
  const equals = line.indexOf('=')
  if (equals < 1) throw new Error(`The environment line "${line}" is not of the form NAME=value.`)
  return [line.slice(0, equals).trim(), line.slice(equals + 1)]
}

export function CustomAgentDialog({
  agent,
  onClose,
}: {
  agent: CustomAgent | undefined
  onClose: () => void
}) {
  const [edits, setEdits] = useState<Partial<Form>>({})
  const form: Form = {
    label: agent?.label ?? '',
    id: agent?.id ?? idFor(edits.label ?? ''),
    command: agent?.command ?? '',
    args: agent?.args.join('\n') ?? '',
    env: Object.entries(agent?.env ?? {})
      .map(([name, value]) => `${name}=${value}`)
      .join('\n'),
    ...edits,
  }
  const save = useMutation({
    mutationFn: async () =>
      (agent ? replaceCustomAgent : addCustomAgent)({
        id: form.id.trim(),
        label: form.label.trim() || undefined,
        command: form.command.trim(),
        // An untouched list is kept as it is: one set from the command line may hold line breaks.
        args: agent && edits.args === undefined ? agent.args : linesOf(form.args),
        env:
          agent && edits.env === undefined
            ? agent.env
            : Object.fromEntries(linesOf(form.env).map(readVariable)),
      }),
    onSuccess: onClose,
  })
  const field = (key: keyof Form) => ({
    value: form[key],
    spellCheck: false,
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      setEdits({ ...edits, [key]: target.value }),
  })

  return (
    <Dialog title={agent ? 'Edit custom agent' : 'Add a custom agent'} onClose={onClose}>
      <DialogForm onSubmit={() => save.mutate()}>
        <DialogBody>
          <div className="grid grid-cols-2 gap-3">
            <Field label="Name">{(id) => <Input id={id} {...field('label')} />}</Field>
            <Field label="Id, for the command line">
              {(id) => <Input id={id} className="font-mono text-sm" disabled={!!agent} {...field('id')} />}
            </Field>
          </div>
          <Field label="Command" hint="A program on your PATH, or its full path.">
            {(id) => <Input id={id} className="font-mono text-sm" {...field('command')} />}
          </Field>
          <Field
            label="Arguments"
            hint="One to a line, without quotes. {prompt} stands for the prompt, which is otherwise typed in."
          >
            {(id) => <TextArea id={id} className="max-h-40 min-h-16 font-mono text-sm" {...field('args')} />}
          </Field>
          <Field label="Environment" hint="One NAME=value to a line. It is stored as plain text.">
            {(id) => <TextArea id={id} className="max-h-40 min-h-16 font-mono text-sm" {...field('env')} />}
          </Field>
          {save.error && <FailureNotice failure={failureOf(save.error)} />}
        </DialogBody>
        <DialogFooter>
          <Button variant="ghost" onClick={onClose}>
            Cancel
          </Button>
          <Button
            type="submit"
            variant="primary"
            disabled={!form.id.trim() || !form.command.trim() || save.isPending}
          >
            {agent ? 'Save' : 'Add agent'}
          </Button>
        </DialogFooter>
      </DialogForm>
    </Dialog>
  )
}
