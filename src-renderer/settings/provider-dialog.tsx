import { useMutation } from '@tanstack/react-query'
import { useState, type ChangeEvent } from 'react'
import {
  DEFAULT_CONTEXT_WINDOW,
  PROVIDER_KINDS,
  providerSchema,
  vendorOf,
  type Provider,
  type ProviderKind,
} from '../../src-main/contract/models.ts'
import { call, failureOf } from '../data/call.ts'
import { useCall } from '../data/queries.ts'
import { Button } from '../ui/button.tsx'
import { Field, Input, optionsOf, Select } from '../ui/controls.tsx'
import { Dialog, DialogBody, DialogFooter, DialogForm } from '../ui/dialog.tsx'
import { FailureNotice, Notice } from '../ui/notice.tsx'
import { changeModels } from './model-settings.ts'

const KINDS = optionsOf(PROVIDER_KINDS, {
  anthropic: 'Anthropic',
  openai: 'OpenAI',
  google: 'Google',
  'openai-compatible': 'OpenAI-compatible server',
})
const TONES = { works: 'info', no_tools: 'attention', failed: 'danger' } as const

type Texts = Record<'name' | 'model' | 'baseUrl' | 'keyVariable' | 'contextWindow' | 'key', string>
type Form = Texts & { kind: ProviderKind; keyInKeychain: boolean }

function toProvider({ key: _key, ...form }: Form): Provider {
  const parsed = providerSchema.safeParse({
    ...form,
    name: form.name.trim(),
    baseUrl: form.baseUrl.trim() || undefined,
    keyVariable: form.keyVariable.trim() || undefined,
    contextWindow: form.contextWindow ? Number(form.contextWindow) : undefined,
  })
  if (parsed.success) return parsed.data
  throw new Error(parsed.error.issues.map(({ message }) => message).join('\n'))
}

export function ProviderDialog({ saved, onClose }: { saved: Provider | undefined; onClose: () => void }) {
  const hasKeychain = useCall('models.hasKeychain', {}).data ?? true
  const [edits, setEdits] = useState<Partial<Form>>({})
  const kind = edits.kind ?? saved?.kind ?? 'anthropic'
  const vendor = vendorOf(kind)
  const form: Form = {
    kind,
    name: saved?.name ?? (vendor ? kind : 'local'),
    model: saved?.model ?? vendor?.model ?? '',
    baseUrl: saved?.baseUrl ?? '',
    keyVariable: saved?.keyVariable ?? '',
    contextWindow: String(saved?.contextWindow ?? ''),
    keyInKeychain: saved?.keyInKeychain ?? false,
    key: '',
    ...edits,
  }
  const key = form.key.trim() || undefined

  const test = useMutation({
    mutationFn: async () => call('models.test', { provider: toProvider(form), key }),
  })
  const save = useMutation({
    mutationFn: async () =>
      changeModels('models.save', {
        provider: toProvider(form),
        key: key ?? (form.keyInKeychain ? undefined : null),
        isNew: !saved,
      }),
    onSuccess: onClose,
  })
  const error = save.error ?? test.error

  function change(next: Partial<Form>) {
    setEdits({ ...edits, ...next })
    test.reset()
    save.reset()
  }
  const field = (name: keyof Texts) => ({
    value: form[name],
    spellCheck: false,
    onChange: ({ target }: ChangeEvent<HTMLInputElement>) => change({ [name]: target.value }),
  })

  return (
    <Dialog title={saved ? `Edit ${saved.name}` : 'Add a provider'} onClose={onClose}>
      <DialogForm onSubmit={() => save.mutate()}>
        <DialogBody>
          <div className="grid grid-cols-2 gap-3">
            <Field label="Kind">
              {(id) => (
                <Select id={id} options={KINDS} value={kind} onChange={(next) => change({ kind: next })} />
              )}
            </Field>
            <Field label="Name">{(id) => <Input id={id} disabled={!!saved} {...field('name')} />}</Field>
          </div>
          <Field
            label="Address"
            hint={vendor ? undefined : 'Of Ollama, llama.cpp, OpenRouter, xAI or the like.'}
          >
            {(id) => (
              <Input
                id={id}
                placeholder={vendor?.baseUrl ?? 'http://localhost:11434/v1'}
                {...field('baseUrl')}
              />
            )}
          </Field>
          <div className="grid grid-cols-2 gap-3">
            <Field label="Model">{(id) => <Input id={id} {...field('model')} />}</Field>
            <Field label="Context window, in tokens">
              {(id) => (
                <Input
                  id={id}
                  type="number"
                  placeholder={String(DEFAULT_CONTEXT_WINDOW)}
                  {...field('contextWindow')}
                />
              )}
            </Field>
            <Field
              label="API key"
              hint={
                hasKeychain ? 'It goes in the system’s keychain.' : 'This system has no keychain to keep it.'
              }
            >
              {(id) => (
                <div className="flex gap-2">
                  <Input
                    id={id}
                    type="password"
                    disabled={!hasKeychain}
                    placeholder={form.keyInKeychain ? 'Stored' : undefined}
                    {...field('key')}
                  />
                  {form.keyInKeychain && (
                    <Button onClick={() => change({ keyInKeychain: false, key: '' })}>Forget</Button>
                  )}
                </div>
              )}
            </Field>
            <Field label="Key variable" hint="From your login shell, if no key is stored.">
              {(id) => (
                <Input id={id} placeholder={vendor?.keyVariable ?? 'None'} {...field('keyVariable')} />
              )}
            </Field>
          </div>
          {error && <FailureNotice failure={failureOf(error)} />}
          {test.data && <Notice tone={TONES[test.data.outcome]} message={test.data.message} />}
        </DialogBody>
        <DialogFooter>
          <Button className="mr-auto" disabled={test.isPending} onClick={() => test.mutate()}>
            {test.isPending ? 'Testing…' : 'Test'}
          </Button>
          <Button variant="ghost" onClick={onClose}>
            Cancel
          </Button>
          <Button type="submit" variant="primary" disabled={save.isPending}>
            {saved ? 'Save' : 'Add provider'}
          </Button>
        </DialogFooter>
      </DialogForm>
    </Dialog>
  )
}
