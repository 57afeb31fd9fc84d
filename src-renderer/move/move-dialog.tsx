import { ArrowRightLeft } from 'lucide-react'
import { useId, useState } from 'react'
import { NOTE_WAIT_MS } from '../../src-main/contract/limits.ts'
import type { Task } from '../../src-main/contract/tasks.ts'
import { useAgent } from '../data/queries.ts'
import { Button } from '../ui/button.tsx'
import { Field, Select, Switch } from '../ui/controls.tsx'
import { Dialog, DialogBody, DialogFooter } from '../ui/dialog.tsx'
import { SUBMIT_KEYS } from '../ui/keys.ts'
import { useDestinations } from './actions.ts'
import { moveTask } from './commands.ts'

function whatHappens({ workspace }: Task, converses: boolean): string {
  if (!workspace) return 'It has not started, so only the machine that it will start on changes.'
  const then = converses
    ? 'A new agent starts there with a hand-off note.'
    : 'A script that is running starts again there.'
  return `Its commits, uncommitted work and checkpoints go with it. Files that git ignores stay behind, and are listed. ${then}`
}

/** Closes as soon as the move is asked for. The page shows how it goes. */
export function MoveDialog({ task, onClose }: { task: Task; onClose: () => void }) {
  const destinations = useDestinations(task)
  const [chosen, choose] = useState<string>()
  const [askForNote, setAskForNote] = useState(true)
  const askId = useId()
  const converses = useAgent(task.agent)?.converses ?? true
  const host = chosen ?? destinations[0]?.value

  function submit() {
    if (!host) return
    onClose()
    moveTask(task.id, host, askForNote)
  }

  return (
    <Dialog title="Move to another machine" onClose={onClose} onSubmit={submit}>
      <DialogBody>
        <Field label="Destination" hint={whatHappens(task, converses)}>
          {(id) => <Select id={id} value={host ?? ''} options={destinations} onChange={choose} />}
        </Field>
        {converses && task.agentSession?.running && (
          <div className="flex items-center gap-2">
            <Switch id={askId} checked={askForNote} onChange={setAskForNote} />
            <label htmlFor={askId}>Ask its agent for the note, and wait up to {NOTE_WAIT_MS / 1000} s</label>
          </div>
        )}
      </DialogBody>
      <DialogFooter>
        <Button variant="ghost" onClick={onClose}>
          Cancel
        </Button>
        <Button variant="primary" icon={ArrowRightLeft} keys={SUBMIT_KEYS} disabled={!host} onClick={submit}>
          Move
        </Button>
      </DialogFooter>
    </Dialog>
  )
}
