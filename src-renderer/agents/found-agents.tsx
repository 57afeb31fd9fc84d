import { useQuery } from '@tanstack/react-query'
import { CircleCheck, CircleDashed } from 'lucide-react'
import { useState } from 'react'
import type { AgentInfo } from '../../src-main/contract/agents.ts'
import { call } from '../data/call.ts'
import { callQuery, useSettings } from '../data/queries.ts'
import { ProviderDialog } from '../settings/provider-dialog.tsx'
import { Button } from '../ui/button.tsx'
import { cx } from '../ui/class-names.ts'
import { Loaded } from '../ui/placeholders.tsx'
import { attempt } from '../ui/toasts.tsx'
import { byReadiness } from './agent-options.ts'
import { InstallButton, installWayOf } from './install-hint.tsx'
import { LookAgain } from './look-again.tsx'

/** The person may be installing one in a terminal beside the window. Looking starts no process. */
const LOOK_EVERY_MS = 2000

function aboutAgent(agent: AgentInfo): string {
  const { id, executable, ready, installHint } = agent
  if (id === 'builtin') return ready ? 'Comes with Coppice' : 'Needs only a key or a local server'
  if (id === 'shell' && ready) return 'Runs commands, with no model'
  const { command, url } = installWayOf(agent)
  return executable ?? command ?? url ?? installHint
}

function AgentLine({ agent, isDefault }: { agent: AgentInfo; isDefault: boolean }) {
  const [addsModel, setAddsModel] = useState(false)
  const { id, label, ready, executable } = agent
  const Mark = ready ? CircleCheck : CircleDashed
  const about = aboutAgent(agent)
  return (
    <li aria-label={label} className="flex h-10 items-center gap-2.5 pr-2 pl-3.5">
      <Mark className={ready ? 'text-accent-ink' : 'text-faint'} />
      <span className={cx('w-24 shrink-0 truncate font-medium', !ready && 'text-muted')}>{label}</span>
      <span className="sr-only">{ready ? 'Ready' : 'Not ready'}</span>
      <span
        title={about}
        className={cx('flex-1 truncate text-faint select-text', executable ? 'text-sm' : 'font-mono text-xs')}
      >
        {about}
      </span>
      {ready && isDefault && <span className="px-2 text-sm font-medium text-accent-ink">Default</span>}
      {ready && !isDefault && (
        <Button small variant="ghost" onClick={() => attempt(call('settings.update', { defaultAgent: id }))}>
          Make default
        </Button>
      )}
      {!ready && id === 'builtin' && (
        <Button small onClick={() => setAddsModel(true)}>
          Add a model
        </Button>
      )}
      {!executable && <InstallButton agent={agent} />}
      {addsModel && <ProviderDialog saved={undefined} onClose={() => setAddsModel(false)} />}
    </li>
  )
}

function AgentList({ agents }: { agents: AgentInfo[] }) {
  const { defaultAgent } = useSettings()
  if (agents.length === 0) return null
  return (
    <ul className="divide-y">
      {agents.toSorted(byReadiness).map((agent) => (
        <AgentLine key={agent.id} agent={agent} isDefault={agent.id === defaultAgent} />
      ))}
    </ul>
  )
}

export function FoundAgents() {
  const agents = useQuery({ ...callQuery('agents.list', {}), staleTime: 0, refetchInterval: LOOK_EVERY_MS })
  return (
    <section aria-label="Your agents" className="min-w-0">
      <div className="mb-2 flex h-6 items-center justify-between">
        <h2 className="font-semibold">Your agents</h2>
        <LookAgain />
      </div>
      <div className="min-h-107.5 rounded-lg border bg-surface shadow-card">
        <Loaded query={agents} what="the agents">
          {(found) => {
            const missing = found.filter(({ executable }) => !executable)
            return (
              <>
                <AgentList agents={found.filter(({ executable }) => executable)} />
                {missing.length > 0 && (
                  <h3 className="border-y bg-page px-3.5 py-1.5 text-xs font-medium text-faint">
                    Not installed
                  </h3>
                )}
                <AgentList agents={missing} />
              </>
            )
          }}
        </Loaded>
      </div>
    </section>
  )
}
