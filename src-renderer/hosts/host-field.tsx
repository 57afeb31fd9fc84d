import type { HostSummary } from '../../src-main/contract/hosts.ts'
import { AUTO, LOCAL } from '../../src-main/contract/vocabulary.ts'
import { useCall, useSettings } from '../data/queries.ts'
import { Field, Select, type Option } from '../ui/controls.tsx'

export const hostOption = ({ name, running, capacity, problem }: HostSummary) => ({
  value: name,
  label: `${name} (${problem ? 'unreachable' : `${running} of ${capacity} running`})`,
})

interface HostFieldProps {
  projectId: number
  value: string | null
  onChange: (host: string | null) => void
}

/** Shown only where there is a choice. */
export function HostField({ projectId, value, onChange }: HostFieldProps) {
  const { defaultHost, placementExecutable } = useSettings()
  const hosts = (useCall('hosts.list', {}).data ?? []).filter(({ folders }) =>
    folders.some((folder) => folder.projectId === projectId),
  )
  if (hosts.length === 0 && !placementExecutable && value === null) return null
  const options: Option<string | null>[] = [
    {
      value: null,
      label: `Default (${placementExecutable || defaultHost === AUTO ? 'automatic' : 'this machine'})`,
    },
    { value: LOCAL, label: 'This machine' },
    {
      value: AUTO,
      label: placementExecutable ? 'Automatic: your executable decides' : 'Automatic: the least loaded host',
    },
    ...hosts.map(hostOption),
  ]
  return (
    <Field label="Host">
      {(id) => <Select id={id} value={value} options={options} onChange={onChange} />}
    </Field>
  )
}
