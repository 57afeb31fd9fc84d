import { Code, Folder, GitBranch, Globe } from 'lucide-react'
import type { Task, TaskWorkspace } from '../../src-main/contract/tasks.ts'
import { LOCAL } from '../../src-main/contract/vocabulary.ts'
import { THIS_TASK, usePaletteActions } from '../palette/offers.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { copyText } from '../ui/desktop.ts'
import { baseName } from '../ui/words.ts'
import { openEditor, openPort } from './commands.ts'

/** The ways from a task to its workspace outside Coppice. */
export function WorkspaceButtons({ task, workspace }: { task: Task; workspace: TaskWorkspace }) {
  const taskId = task.id
  const host = task.host === LOCAL ? null : task.host
  const { path, port } = workspace
  const branch = workspace.kind === 'worktree' ? workspace.branch : null
  const place = workspace.kind === 'folder' ? baseName(path) : 'in place'
  const portLabel = `Open ${host ?? 'localhost'}:${port} in the browser`
  const copyPath = () => copyText(path, 'folder’s path')
  usePaletteActions(THIS_TASK, [
    { label: 'Open in the editor', icon: Code, run: () => openEditor(taskId) },
    { label: portLabel, icon: Globe, disabled: port === null, run: () => openPort(taskId) },
    { label: 'Copy the folder’s path', icon: Folder, run: copyPath },
  ])
  return (
    <div className="flex items-center">
      <Button
        small
        variant="ghost"
        icon={branch ? GitBranch : Folder}
        title={`Copy ${path}`}
        onClick={copyPath}
      >
        <span className="max-w-40 truncate font-mono text-xs font-normal 2xl:max-w-96">
          {branch ?? place}
        </span>
      </Button>
      {port !== null && (
        <Button
          small
          variant="ghost"
          icon={Globe}
          aria-label={portLabel}
          title={portLabel}
          onClick={() => openPort(taskId)}
        >
          <span className="font-mono text-xs font-normal">{port}</span>
        </Button>
      )}
      <IconButton icon={Code} label="Open in the editor" onClick={() => openEditor(taskId)} />
    </div>
  )
}
