import type { Project } from '../../src-main/contract/projects.ts'
import { call } from '../data/call.ts'
import { cancellable } from '../ui/cancellable.ts'
import { toast } from '../ui/toasts.tsx'

/** Exports one project, or else all. */
export async function exportToFile(project: Project | undefined) {
  const text = await cancellable('Exporting tasks', async (ticket, signal) => {
    const exported = await call('export.run', { project: project?.id, ticket })
    // A large one is long on its way here, when it is too late for the core to end it.
    return signal.aborted ? null : exported
  })
  if (text === null) return toast('Cancelled')
  const path = await call('window.saveFile', { name: `${project?.name ?? 'coppice'}-tasks.json`, text })
  if (path) toast(`Exported to ${path}`)
}
