import { useQuery } from '@tanstack/react-query'
import type { Project } from '../../src-main/contract/projects.ts'
import { callQuery } from '../data/queries.ts'
import { Field } from '../ui/controls.tsx'
import { SuggestInput } from '../ui/suggest-input.tsx'

interface BranchFieldProps {
  project: Project
  value: string
  onChange: (branch: string) => void
}

export function BranchField({ project, value, onChange }: BranchFieldProps) {
  const folder = useQuery({ ...callQuery('projects.inspect', { path: project.path }), gcTime: 0 })
  const branches = folder.data?.branches.filter((branch) => branch !== project.baseBranch) ?? []
  return (
    <Field label="Existing branch">
      {(id) => (
        <SuggestInput id={id} placeholder="None" value={value} suggestions={branches} onChange={onChange} />
      )}
    </Field>
  )
}
