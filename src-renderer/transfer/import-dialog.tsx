import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import type { BridgeInput } from '../../src-main/contract/bridge.ts'
import { useFileDrop } from '../attachments/use-file-drop.ts'
import { useBoardProject } from '../board/board-project.ts'
import { call, failureOf } from '../data/call.ts'
import { openDialog } from '../data/navigation.ts'
import { useProjects } from '../data/queries.ts'
import { Button } from '../ui/button.tsx'
import { cancellable } from '../ui/cancellable.ts'
import { Segments } from '../ui/chips.tsx'
import { Select } from '../ui/controls.tsx'
import { Dialog, DialogBody, DialogFooter } from '../ui/dialog.tsx'
import { FailureNotice } from '../ui/notice.tsx'
import { Loading } from '../ui/placeholders.tsx'
import { toast, toastFailure } from '../ui/toasts.tsx'
import { count } from '../ui/words.ts'
import { addsAnything, ImportPreview } from './import-preview.tsx'
import { FileSource, GitHubSource } from './import-sources.tsx'

type Request = BridgeInput<'import.run'>

const KINDS = [
  { value: 'file', label: 'A file' },
  { value: 'github', label: 'GitHub issues' },
] as const

export function ImportDialog({ onClose }: { onClose: () => void }) {
  const projects = useProjects()
  const obvious = useBoardProject() ?? (projects.length === 1 ? projects[0] : undefined)
  const [projectId, setProjectId] = useState(obvious?.id ?? null)
  const [kind, setKind] = useState<'file' | 'github'>('file')
  const [source, setSource] = useState<Request['source']>()
  // Not a query: a file may have changed by the time it is chosen again.
  const preview = useMutation({
    mutationFn: (request: Request) =>
      cancellable('Reading the tasks to import', (ticket) =>
        call('import.run', { ...request, dryRun: true, ticket }),
      ),
  })
  // These callbacks run even if the dialog was closed meanwhile.
  const run = useMutation({
    mutationFn: (request: Request) =>
      cancellable('Importing tasks', (ticket) => call('import.run', { ...request, ticket })),
    onSuccess: ({ added }) => toast(`Imported ${count(added.tasks, 'task')}`),
    onError: (error) => {
      if (openDialog.get() !== 'import') toastFailure(failureOf(error))
    },
  })

  function choose(next: Request['source'] | undefined, project = projectId) {
    setSource(next)
    setProjectId(project)
    run.reset()
    if (next) preview.mutate({ source: next, project: project ?? undefined })
    else preview.reset()
  }

  function takeFiles([file, ...others]: File[]) {
    if (!file) return
    const path = window.coppice.pathOfFile(file)
    if (others.length > 0)
      return toastFailure({ code: 'several_files', message: 'Import one file at a time.' })
    if (!path)
      return toastFailure({
        code: 'not_on_disk',
        message: 'That file is not on disk.',
        remedy: 'Save it first.',
      })
    setKind('file')
    choose({ path })
  }
  const drop = useFileDrop(takeFiles)

  const { data: report, variables: request } = preview
  const error = run.error ?? preview.error
  return (
    <Dialog wide title="Import tasks" onClose={onClose} {...drop.handlers}>
      <DialogBody>
        <Segments
          label="Source"
          options={KINDS}
          value={kind}
          onChange={(next) => {
            setKind(next)
            if (next !== kind) choose(undefined)
          }}
        />
        {kind === 'file' ? (
          <FileSource
            path={source && 'path' in source ? source.path : undefined}
            over={drop.over}
            onFiles={takeFiles}
          />
        ) : (
          <GitHubSource onChange={choose} />
        )}
        {preview.isPending && <Loading />}
        {error && failureOf(error).code !== 'cancelled' && <FailureNotice failure={failureOf(error)} />}
        {report && <ImportPreview report={report} />}
      </DialogBody>
      <DialogFooter>
        <label htmlFor="import-project" className="text-sm font-medium text-muted">
          Into
        </label>
        <div className="mr-auto w-56">
          <Select
            id="import-project"
            value={projectId}
            options={[
              ...projects.map(({ id, name }) => ({ value: id, label: name })),
              { value: null, label: 'The projects that it names' },
            ]}
            onChange={(project) => choose(source, project)}
          />
        </div>
        <Button
          variant="primary"
          disabled={!report || !addsAnything(report) || run.isPending}
          onClick={() => request && run.mutate(request, { onSuccess: onClose })}
        >
          {run.isPending
            ? 'Importing…'
            : report?.added.tasks
              ? `Import ${count(report.added.tasks, 'task')}`
              : 'Import'}
        </Button>
      </DialogFooter>
    </Dialog>
  )
}
