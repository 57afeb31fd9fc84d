import {
  Archive,
  BookOpen,
  Command,
  CalendarCheck,
  Folder,
  HardDrive,
  Inbox,
  NotebookText,
  Plus,
  Search,
  Server,
  Settings,
  SquareKanban,
  SquarePen,
  type LucideIcon,
} from 'lucide-react'
import { Fragment, useEffect, useRef, type ReactNode } from 'react'
import type { KeyName } from '../../src-main/contract/keys.ts'
import { showBoard, useBoardProject } from '../board/board-project.ts'
import { lastList, navigate, openDialog, route } from '../data/navigation.ts'
import { useCall, useProjects } from '../data/queries.ts'
import { useStore } from '../data/store.ts'
import { cx } from '../ui/class-names.ts'
import { KeyCap } from '../ui/key-cap.tsx'
import { keyLabel } from '../ui/keys.ts'
import { Logo } from '../ui/logo.tsx'
import { attempt } from '../ui/toasts.tsx'

interface ItemProps {
  icon: LucideIcon
  label: string
  current?: boolean
  onClick: () => void
  children?: ReactNode
}

function Item({ icon: Icon, label, current, onClick, children }: ItemProps) {
  const button = useRef<HTMLButtonElement>(null)
  // After a key or the palette has led elsewhere, a focus ring here would look like the current place.
  useEffect(() => {
    if (!current) button.current?.blur()
  }, [current])
  return (
    <button
      ref={button}
      type="button"
      aria-current={current ? 'page' : undefined}
      onClick={onClick}
      className={cx(
        'flex h-7.5 w-full shrink-0 items-center gap-2 rounded-md px-2 text-left font-medium -outline-offset-2',
        current ? 'bg-selected' : 'text-muted hover:bg-hover hover:text-ink',
      )}
    >
      <Icon />
      <span className="flex-1 truncate">{label}</span>
      {children}
    </button>
  )
}

const Key = ({ name }: { name: KeyName }) => <KeyCap aria-hidden>{keyLabel(name)}</KeyCap>

export function Sidebar() {
  const at = useStore(route)
  const list = useStore(lastList)
  // A task belongs to the list it was opened from.
  const screen = at.screen === 'task' ? list : at.screen
  const projects = useProjects()
  const boardProject = useBoardProject()
  const waiting = useCall('inbox.list', {}).data?.length ?? 0

  return (
    <nav aria-label="Main" className="flex w-46 shrink-0 flex-col gap-px border-r bg-sunken px-2 pb-2">
      <div className="flex h-12 shrink-0 items-center gap-2 px-1.5 font-semibold">
        <Logo className="size-5" />
        Coppice
      </div>
      <Item icon={SquarePen} label="New task" onClick={() => openDialog.set('new-task')}>
        <Key name="newTask" />
      </Item>
      <Item icon={Command} label="Go to…" onClick={() => openDialog.set('palette')}>
        <Key name="palette" />
      </Item>
      <Item
        icon={Search}
        label="Search"
        current={screen === 'search'}
        onClick={() => navigate({ screen: 'search' })}
      >
        <Key name="search" />
      </Item>
      <Item
        icon={Inbox}
        label="Inbox"
        current={screen === 'inbox'}
        onClick={() => navigate({ screen: 'inbox' })}
      >
        {waiting > 0 && (
          <span className="min-w-4.5 rounded-full bg-accent-fill px-1.25 py-px text-center text-xs text-on-accent tabular-nums">
            {waiting}
          </span>
        )}
      </Item>
      <Item
        icon={SquareKanban}
        label="All tasks"
        current={screen === 'board' && !boardProject}
        onClick={() => attempt(showBoard(null))}
      />
      <Item
        icon={CalendarCheck}
        label="Summary"
        current={screen === 'summary'}
        onClick={() => navigate({ screen: 'summary' })}
      />
      <Item
        icon={NotebookText}
        label="Workspaces"
        current={screen === 'workspaces'}
        onClick={() => navigate({ screen: 'workspaces' })}
      />

      <h2 className="mt-4 mb-1 px-2 text-xs font-medium text-faint">Projects</h2>
      <div className="flex min-h-0 flex-1 flex-col gap-px overflow-y-auto">
        {projects.map((project) => (
          <Fragment key={project.id}>
            <Item
              icon={Folder}
              label={project.name}
              current={screen === 'board' && project.id === boardProject?.id}
              onClick={() => attempt(showBoard(project.id))}
            />
            {project.id === boardProject?.id && (
              <div className="ml-3.75 border-l pl-1.5">
                <Item
                  icon={BookOpen}
                  label="Memory"
                  current={screen === 'memory'}
                  onClick={() => navigate({ screen: 'memory' })}
                />
              </div>
            )}
          </Fragment>
        ))}
        <Item icon={Plus} label="Add project" onClick={() => openDialog.set('add-project')} />
      </div>
      <Item
        icon={Archive}
        label="Archive"
        current={screen === 'archive'}
        onClick={() => navigate({ screen: 'archive' })}
      />
      <Item
        icon={HardDrive}
        label="Storage"
        current={screen === 'storage'}
        onClick={() => navigate({ screen: 'storage' })}
      />
      <Item
        icon={Server}
        label="Hosts"
        current={screen === 'hosts'}
        onClick={() => navigate({ screen: 'hosts' })}
      />
      <Item
        icon={Settings}
        label="Settings"
        current={screen === 'settings' || screen === 'project-settings'}
        onClick={() => navigate({ screen: 'settings' })}
      />
    </nav>
  )
}
