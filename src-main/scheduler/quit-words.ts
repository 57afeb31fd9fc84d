import { plural } from '../base/text.ts'
import type { QuitOutlook, TerminalCount } from '../contract/app.ts'

function terminals({ agents, others }: TerminalCount): string {
  const otherNoun = agents ? 'other terminal' : 'terminal'
  return [agents && plural(agents, 'agent'), others && plural(others, otherNoun)]
    .filter(Boolean)
    .join(' and ')
}

/** What goes on, what ends and what waits, a sentence for each. None if quitting changes nothing. */
export function describeQuit({ lasting, ending, queued }: QuitOutlook): string[] {
  return [
    terminals(lasting) && `${terminals(lasting)} will keep running.`,
    terminals(ending) && `${terminals(ending)} in direct mode will end.`,
    queued > 0 && `${plural(queued, 'queued task')} will not start until Coppice does.`,
  ].flatMap((sentence) => sentence || [])
}
