import { FileInput } from 'lucide-react'
import { useRef, useState } from 'react'
import { Button } from '../ui/button.tsx'
import { cx } from '../ui/class-names.ts'
import { Field, Input } from '../ui/controls.tsx'
import { isEnter } from '../ui/keys.ts'
import { baseName } from '../ui/words.ts'

interface FileSourceProps {
  path: string | undefined
  /** True while a file hovers on the dialog. */
  over: boolean
  onFiles: (files: File[]) => void
}

export function FileSource({ path, over, onFiles }: FileSourceProps) {
  const input = useRef<HTMLInputElement>(null)
  return (
    <div
      className={cx(
        'flex items-center gap-3 rounded-lg border border-dashed',
        path ? 'py-2 pr-2 pl-3' : 'flex-col px-6 py-8 text-center',
        over ? 'border-accent bg-accent-soft' : 'border-line-strong',
      )}
    >
      <FileInput className={cx('text-faint', !path && 'size-5')} />
      {path ? (
        <span title={path} className="flex-1 truncate font-medium">
          {baseName(path)}
        </span>
      ) : (
        <div>
          <p className="font-medium">Drop a file here</p>
          <p className="mt-0.5 max-w-96 text-sm text-balance text-faint">
            A Markdown checklist, beads’ issues.jsonl, a worklog or TaskYou database, or a Coppice export. It
            is only read.
          </p>
        </div>
      )}
      <Button onClick={() => input.current?.click()}>{path ? 'Choose another…' : 'Choose a file…'}</Button>
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])])
          // Or picking the same file again would not count as a change.
          target.value = ''
        }}
      />
    </div>
  )
}

/** Nothing is fetched until the person asks. `onChange` gets undefined while the name is being typed. */
export function GitHubSource({
  onChange,
}: {
  onChange: (source: { github: string | null } | undefined) => void
}) {
  const [name, setName] = useState('')
  const preview = () => onChange({ github: name.trim() || null })
  return (
    <Field label="Repository" hint="Its issues are read with the gh command, which must be signed in.">
      {(id) => (
        <div className="flex items-center gap-2">
          <Input
            id={id}
            placeholder="owner/name, or empty for the project’s own"
            value={name}
            onChange={(event) => {
              setName(event.target.value)
              onChange(undefined)
            }}
            onKeyDown={(event) => isEnter(event) && preview()}
          />
          <Button onClick={preview}>Preview</Button>
        </div>
      )}
    </Field>
  )
}
