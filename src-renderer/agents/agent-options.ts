import type { AgentInfo } from '../../src-main/contract/agents.ts'
import type { TaskCard } from '../../src-main/contract/tasks.ts'
import { useCall } from '../data/queries.ts'
import type { Option } from '../ui/controls.tsx'
import { EFFORT_NAMES } from '../ui/words.ts'

export type AgentChoices = Pick<TaskCard, 'agent' | 'mode' | 'model' | 'effort'>

export const AGENT_DECIDES = 'Agent’s default'

export function useAgentOptions() {
  const agents = useCall('agents.list', {}).data ?? []
  return agents.map(({ id, label, executable }) => ({
    value: id,
    label: executable ? label : `${label} (not installed)`,
  }))
}

export const effortName = (effort: string) => EFFORT_NAMES[effort] ?? effort

export const effortOptions = ({ efforts }: AgentInfo, unset = AGENT_DECIDES): Option<string | null>[] => [
  { value: null, label: unset },
  ...efforts.map((effort) => ({ value: effort, label: effortName(effort) })),
]

/** The safety that someone might count on and this agent lacks, or nothing. */
export function cautionAbout(agent: AgentInfo | undefined): string | undefined {
  if (!agent?.converses) return undefined
  const { label, custom, modes, guarded } = agent
  const asking = custom
    ? `Coppice cannot make ${label} ask for permission.`
    : `${label} never asks for permission.`
  const sentences = [
    modes.length === 0 && asking,
    !guarded && `The write guard cannot see what ${label} does, so writes outside its workspace go uncaught.`,
  ]
  return sentences.filter(Boolean).join(' ') || undefined
}

const rank = ({ ready, executable }: AgentInfo) => (ready ? 0 : executable ? 1 : 2)

/** Those that can start come first, then the built-in agent, then those to install. */
export const byReadiness = (a: AgentInfo, b: AgentInfo) => rank(a) - rank(b)
