import { BellRing, FolderPlus, GitBranch, GitMerge } from 'lucide-react'
import { FoundAgents } from '../agents/found-agents.tsx'
import { CliOffer } from '../settings/cli-section.tsx'
import { Button } from '../ui/button.tsx'
import { cx } from '../ui/class-names.ts'
import { Logo } from '../ui/logo.tsx'
import { addProjectAt, useFolderDrop } from './folder-drop.ts'

const STEPS = [
  { Icon: GitBranch, title: 'Queue tasks', text: 'Each agent gets its own worktree and a live terminal.' },
  { Icon: BellRing, title: 'Get called', text: 'Coppice tells you when one asks, fails or finishes.' },
  { Icon: GitMerge, title: 'Review and land', text: 'Read the diff, then put it on your base branch.' },
]

export function Welcome() {
  const drop = useFolderDrop(addProjectAt)
  return (
    <div
      className="flex flex-1 flex-col items-center justify-center-safe overflow-y-auto p-8 *:shrink-0"
      {...drop.handlers}
    >
      <Logo className="size-12" />
      <h1 className="mt-4 text-xl font-semibold tracking-tight">Welcome to Coppice</h1>
      <p className="mt-1.5 text-center text-lg text-muted">
        Run many coding agents at once. It needs no account, and changes none of their settings.
      </p>
      <div className="mt-8 grid w-full max-w-4xl grid-cols-[2fr_3fr] gap-6">
        <section aria-label="Your code" className="flex flex-col">
          <h2 className="mb-2 flex h-6 items-center font-semibold">Your code</h2>
          <div
            className={cx(
              'flex flex-1 flex-col items-center justify-center gap-3 rounded-lg border border-dashed p-6 text-center transition-colors',
              drop.over ? 'border-accent bg-accent-soft' : 'border-line-strong bg-surface',
            )}
          >
            <Button variant="primary" icon={FolderPlus} onClick={() => addProjectAt('')}>
              Add your first project
            </Button>
            <p className="text-muted">
              {drop.over ? 'Drop to add it' : 'Or drop a repository or a folder here.'}
            </p>
          </div>
          <ol className="mt-5 flex flex-col gap-3">
            {STEPS.map(({ Icon, title, text }) => (
              <li key={title} className="flex gap-2.5">
                <Icon className="mt-0.5 size-4 text-faint" />
                <div>
                  <h3 className="font-medium">{title}</h3>
                  <p className="text-sm text-muted">{text}</p>
                </div>
              </li>
            ))}
          </ol>
        </section>
        <FoundAgents />
        <CliOffer />
      </div>
    </div>
  )
}
