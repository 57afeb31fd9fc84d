import { useMutation } from '@tanstack/react-query'
import { useState, type ChangeEvent } from 'react'
import type { HostSummary } from '../../src-main/contract/hosts.ts'
import { DEFAULT_CAPACITY } from '../../src-main/contract/vocabulary.ts'
import { call, failureOf } from '../data/call.ts'
import { useProjects } from '../data/queries.ts'
import { Button } from '../ui/button.tsx'
import { Field, Input } from '../ui/controls.tsx'
import { Dialog, DialogBody, DialogFooter, DialogForm } from '../ui/dialog.tsx'
import { FailureNotice } from '../ui/notice.tsx'
import { checkHost } from './checks.ts'

type Form = Record<'name' | 'destination' | 'capacity', string>

/** `paths` holds only the folders that were edited, by project id. */
function saveHost(isNew: boolean, form: Form, paths: Record<number, string>) {
  const { name } = form
  const settings = { name, destination: form.destination.trim() || name, capacity: Number(form.capacity) }
  const folders = Object.entries(paths).map(([id, path]) => ({ project: Number(id), path: path.trim() }))
  if (isNew) return call('hosts.add', { ...settings, folders: folders.filter(({ path }) => path) })
  return call('hosts.update', {
    ...settings,
    folders: folders.map(({ project, path }) => ({ project, path: path || null })),
  })
}

export function HostDialog({ host, onClose }: { host: HostSummary | undefined; onClose: () => void }) {
  const projects = useProjects().filter(({ kind }) => kind === 'git')
  const [form, setForm] = useState<Form>({
    name: host?.name ?? '',
    destination: host?.destination ?? '',
    capacity: String(host?.capacity ?? DEFAULT_CAPACITY),
  })
  const [paths, setPaths] = useState<Record<number, string>>({})
  const save = useMutation({
    mutationFn: () => saveHost(!host, form, paths),
    onSuccess: ({ name }) => {
      void checkHost(name)
      onClose()
    },
  })
  const field = (key: keyof Form) => ({
    value: form[key],
    onChange: ({ target }: ChangeEvent<HTMLInputElement>) => setForm({ ...form, [key]: target.value }),
  })

  return (
    <Dialog title={host ? `Edit ${host.name}` : 'Add a host'} onClose={onClose}>
      <DialogForm onSubmit={() => save.mutate()}>
        <DialogBody>
          <div className="grid grid-cols-[1fr_8rem] gap-3">
            <Field label="Name">{(id) => <Input id={id} disabled={!!host} {...field('name')} />}</Field>
            <Field label="Tasks at once">
              {(id) => <Input id={id} type="number" {...field('capacity')} />}
            </Field>
          </div>
          <Field
            label="Destination"
            hint="A name from your ssh config, or user@host. It must log in with a key."
          >
            {(id) => (
              <Input
                id={id}
                className="font-mono text-sm"
                placeholder={form.name}
                {...field('destination')}
              />
            )}
          </Field>
          {projects.map((project) => (
            <Field
              key={project.id}
              label={`Folder of ${project.name}`}
              hint={
                project === projects.at(-1) &&
                'A clone on the host, or a new folder for Coppice to seed. ~ is the home there.'
              }
            >
              {(id) => (
                <Input
                  id={id}
                  className="font-mono text-sm"
                  placeholder="None: its tasks do not run there"
                  value={
                    paths[project.id] ??
                    host?.folders.find(({ projectId }) => projectId === project.id)?.path ??
                    ''
                  }
                  onChange={({ target }) => setPaths({ ...paths, [project.id]: target.value })}
                />
              )}
            </Field>
          ))}
          {save.error && <FailureNotice failure={failureOf(save.error)} />}
        </DialogBody>
        <DialogFooter>
          <Button variant="ghost" onClick={onClose}>
            Cancel
          </Button>
          <Button type="submit" variant="primary" disabled={!form.name.trim() || save.isPending}>
            {host ? 'Save and check' : 'Add and check'}
          </Button>
        </DialogFooter>
      </DialogForm>
    </Dialog>
  )
}
