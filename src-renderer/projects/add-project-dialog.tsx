import { useMutation, useQuery } from '@tanstack/react-query'
import { FolderOpen } from 'lucide-react'
import { useEffect, useState } from 'react'
import type { FolderInspection } from '../../src-main/contract/projects.ts'
import { PERMISSION_MODES, type PermissionMode } from '../../src-main/contract/vocabulary.ts'
import { useAgentOptions } from '../agents/agent-options.ts'
import { DropHint } from '../attachments/drop-hint.tsx'
import { showBoard } from '../board/board-project.ts'
import { call, failureOf } from '../data/call.ts'
import { callQuery, useSettings } from '../data/queries.ts'
import { useStore } from '../data/store.ts'
import { Button } from '../ui/button.tsx'
import { Field, Input, optionsOf, Select } from '../ui/controls.tsx'
import { Dialog, DialogBody, DialogFooter, DialogForm } from '../ui/dialog.tsx'
import { FailureNotice, Notice } from '../ui/notice.tsx'
import { attempt } from '../ui/toasts.tsx'
import { useSettled } from '../ui/use-settled.ts'
import { MODE_MEANINGS, MODE_NAMES } from '../ui/words.ts'
import { folderToAdd, useFolderDrop } from './folder-drop.ts'
import { confirmed, ProposalFields, type ProposalEdits } from './proposal-fields.tsx'
import { hasScripts, ScriptList } from './script-list.tsx'
import { useStandIn } from './use-stand-in.ts'

/** What the person changed. The core works out the rest, as it did for the inspection. */
interface Choices {
  name?: string
  baseBranch?: string
}

function Findings({
  found,
  choices,
  onChange,
}: {
  found: FolderInspection
  choices: Choices
  onChange: (choices: Choices) => void
}) {
  return (
    <>
      {found.kind === 'git' ? (
        <Notice
          tone="info"
          message={`Git repository at ${found.path}`}
          detail="Each task gets its own worktree, and lands on the base branch."
        />
      ) : (
        <Notice
          tone="info"
          message={`Plain folder at ${found.path}`}
          detail="Without git, tasks run in the folder itself, one at a time, and show no diff."
        />
      )}
      <div className="grid auto-cols-fr grid-flow-col gap-3">
        <Field label="Name">
          {(id) => (
            <Input
              id={id}
              value={choices.name ?? found.name}
              onChange={(event) => onChange({ ...choices, name: event.target.value })}
            />
          )}
        </Field>
        {found.kind === 'git' && (
          <Field label="Base branch">
            {(id) => (
              <Select
                id={id}
                value={choices.baseBranch ?? found.baseBranch ?? ''}
                options={found.branches.map((branch) => ({ value: branch, label: branch }))}
                onChange={(baseBranch) => onChange({ ...choices, baseBranch })}
              />
            )}
          </Field>
        )}
      </div>
      {found.kind === 'git' && hasScripts(found.scripts) && (
        <section aria-label="Scripts" className="flex flex-col gap-1">
          <h3 className="text-sm font-medium text-muted">
            What the repository runs in each worktree, with your rights
          </h3>
          <div className="rounded-lg border">
            <ScriptList scripts={found.scripts} />
          </div>
        </section>
      )}
    </>
  )
}

export function AddProjectDialog({ onClose }: { onClose: () => void }) {
  const typed = useStore(folderToAdd)
  useEffect(() => () => folderToAdd.set(''), [])
  const [edits, setEdits] = useState<ProposalEdits>({})
  const [choices, setChoices] = useState<Choices>({})
  const { defaultMode } = useSettings()
  // Left alone, the project goes on following the settings.
  const [chosenMode, setMode] = useState<PermissionMode>()
  const mode = chosenMode ?? defaultMode
  const agentOptions = useAgentOptions()
  const standIn = useStandIn()
  const [chosenAgent, setAgent] = useState<string>()
  const agent = chosenAgent ?? standIn
  const path = typed.trim()
  const settledPath = useSettled(path)
  const inspection = useQuery({
    ...callQuery('projects.inspect', { path: settledPath }),
    enabled: settledPath !== '',
    gcTime: 0,
    // The person may have gone to mend the project file.
    refetchOnWindowFocus: 'always',
  })
  // Only what is on screen for this very folder counts as confirmed.
  const found = settledPath === path ? inspection.data : undefined
  const isInspected = settledPath === path && inspection.isFetched
  const add = useMutation({
    mutationFn: () =>
      call('projects.add', {
        path,
        mode: chosenMode,
        agent,
        ...choices,
        ...(found && confirmed(found, edits)),
      }),
    onSuccess: (project) => {
      onClose()
      attempt(showBoard(project.id))
    },
  })
  const error = add.error ?? inspection.error

  function setPath(next: string) {
    folderToAdd.set(next)
    setEdits({})
    setChoices({})
    add.reset()
  }

  const drop = useFolderDrop(setPath)

  async function pickFolder() {
    const picked = await call('window.pickFolder', {})
    if (picked) setPath(picked)
  }

  return (
    <Dialog wide title="Add project" onClose={onClose} {...drop.handlers}>
      <DialogForm onSubmit={() => add.mutate()}>
        <DialogBody>
          <Field
            label="Folder"
            hint={!path && 'A git repository or any other folder. You can drop one here.'}
          >
            {(id) => (
              <div className="flex items-center gap-2">
                <Input
                  id={id}
                  className="font-mono text-sm"
                  placeholder="/path/to/repository"
                  value={typed}
                  onChange={(event) => setPath(event.target.value)}
                />
                <Button icon={FolderOpen} className="min-h-8" onClick={() => attempt(pickFolder())}>
                  Browse…
                </Button>
              </div>
            )}
          </Field>
          {inspection.data && <Findings found={inspection.data} choices={choices} onChange={setChoices} />}
          {inspection.data && <ProposalFields found={inspection.data} edits={edits} onChange={setEdits} />}
          <div className="grid auto-cols-fr grid-flow-col gap-3">
            {agent && (
              <Field label="Agent" hint="Your default agent is not ready.">
                {(id) => <Select id={id} value={agent} options={agentOptions} onChange={setAgent} />}
              </Field>
            )}
            <Field label="Permissions" hint={MODE_MEANINGS[mode]}>
              {(id) => (
                <Select
                  id={id}
                  value={mode}
                  options={optionsOf(PERMISSION_MODES, MODE_NAMES)}
                  onChange={setMode}
                />
              )}
            </Field>
          </div>
        </DialogBody>
        {error && (
          <div className="px-5 pb-4">
            <FailureNotice failure={failureOf(error)} />
          </div>
        )}
        <DialogFooter>
          <Button variant="ghost" onClick={onClose}>
            Cancel
          </Button>
          <Button type="submit" variant="primary" disabled={!isInspected || add.isPending}>
            Add project
          </Button>
        </DialogFooter>
      </DialogForm>
      {drop.over && <DropHint icon={FolderOpen} text="Drop to add it" />}
    </Dialog>
  )
}
