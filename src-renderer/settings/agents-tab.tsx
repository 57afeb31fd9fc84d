import { useQuery } from '@tanstack/react-query'
import { Pencil, Plus, Trash2 } from 'lucide-react'
import { useState } from 'react'
import type { AgentInfo } from '../../src-main/contract/agents.ts'
import type { CustomAgent } from '../../src-main/contract/settings.ts'
import { byReadiness } from '../agents/agent-options.ts'
import { InstallButton } from '../agents/install-hint.tsx'
import { LookAgain } from '../agents/look-again.tsx'
import { callQuery, useSettings } from '../data/queries.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { Loaded } from '../ui/placeholders.tsx'
import { attempt } from '../ui/toasts.tsx'
import { removeCustomAgent, setAgentLimit } from './agent-settings.ts'
import { CustomAgentDialog } from './custom-agent-dialog.tsx'
import { LimitRow, NumberRow, Row, Section } from './rows.tsx'
import { useGlobalSetting } from './use-global-setting.ts'

// The person may have just installed one.
const FRESH = { refetchOnMount: 'always', refetchOnWindowFocus: 'always' } as const

function AgentRow({ agent, onEdit }: { agent: AgentInfo; onEdit: (agent: CustomAgent) => void }) {
  const { id, label, executable, version, installHint } = agent
  const custom = useSettings().customAgents.find((candidate) => candidate.id === id)
  const missing = custom ? `There is no "${custom.command}" on your PATH.` : installHint
  return (
    <Row label={label} hint={executable ?? missing}>
      {custom && (
        <div className="-mr-3 flex">
          <IconButton icon={Pencil} label={`Edit ${label}`} onClick={() => onEdit(custom)} />
          <IconButton
            icon={Trash2}
            label={`Remove ${label}`}
            onClick={() => attempt(removeCustomAgent(custom))}
          />
        </div>
      )}
      {!executable && (
        <div className="-mr-3 flex empty:hidden">
          <InstallButton agent={agent} />
        </div>
      )}
      {executable ? (
        <span className="text-sm font-medium text-accent-ink tabular-nums select-text">
          {version ?? 'Found'}
        </span>
      ) : (
        <span className="text-sm text-faint">Not installed</span>
      )}
    </Row>
  )
}

export function AgentsTab() {
  const { maxRunningPerAgent: limits } = useSettings()
  const setting = useGlobalSetting()
  const [editing, setEditing] = useState<CustomAgent | 'new'>()
  const agents = useQuery({ ...callQuery('agents.list', {}), ...FRESH })
  const versions = useQuery({
    ...callQuery('agents.list', { withVersions: true }),
    ...FRESH,
    enabled: agents.isSuccess,
  }).data
  const versionOf = (id: string) => versions?.find((agent) => agent.id === id)?.version ?? null

  return (
    <>
      <Section title="Agents">
        <Loaded query={agents} what="the agents">
          {(found) =>
            found
              .toSorted(byReadiness)
              .map((agent) => (
                <AgentRow
                  key={agent.id}
                  agent={{ ...agent, version: versionOf(agent.id) }}
                  onEdit={setEditing}
                />
              ))
          }
        </Loaded>
        <Row label="Just installed one?" hint="Coppice reads your login shell’s PATH and keys as it starts.">
          <LookAgain />
        </Row>
        <Row label="Another program" hint="Any agent that runs in a terminal.">
          <Button icon={Plus} onClick={() => setEditing('new')}>
            Add a custom agent
          </Button>
        </Row>
      </Section>
      <Section title="Most at work, by agent">
        {agents.data
          ?.filter(({ id, executable }) => executable || Object.hasOwn(limits, id))
          .map(({ id, label }) => (
            <LimitRow
              key={id}
              label={label}
              value={Object.hasOwn(limits, id) ? (limits[id] ?? null) : null}
              save={(limit) => setAgentLimit(id, limit)}
            />
          ))}
      </Section>
      <Section title="Idle time">
        <NumberRow
          label="Suspend after, in minutes"
          hint="An idle agent’s process ends, and opening its task resumes it. 0 means never."
          {...setting('suspendIdleAfterMinutes')}
        />
        <NumberRow
          label="End after closing, in minutes"
          hint="How long a closed task’s agent lives on, in case you reopen it."
          {...setting('endClosedAfterMinutes')}
        />
      </Section>
      {editing && (
        <CustomAgentDialog
          agent={editing === 'new' ? undefined : editing}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  )
}
