import { useMutation, useQuery } from '@tanstack/react-query'
import type { CliOnPath } from '../../src-main/contract/cli-on-path.ts'
import { call } from '../data/call.ts'
import { callQuery, queryClient } from '../data/queries.ts'
import { Button } from '../ui/button.tsx'
import { Row, Section } from './rows.tsx'

const STATUS = callQuery('cli.status', {})

function describe({ state, path, folderOnPath }: CliOnPath): string {
  if (state === 'missing') return `Use Coppice from any terminal. This writes one small script, ${path}.`
  if (state === 'other') return `There is one already, at ${path}.`
  if (folderOnPath) return `It is on your PATH, at ${path}.`
  return `It is at ${path}. Add that folder to the PATH in your shell’s start-up file, which Coppice never edits.`
}

function useCli() {
  // The file can change outside Coppice, so it is looked for again on coming back to the window.
  const { data: cli, error } = useQuery({ ...STATUS, staleTime: 0 })
  const change = useMutation({
    mutationFn: (name: 'cli.add' | 'cli.remove') => call(name, {}),
    onSuccess: (changed) => queryClient.setQueryData(STATUS.queryKey, changed),
  })
  return { cli, change, error: change.error ?? error }
}

function CliRow({ cli, change, error }: ReturnType<typeof useCli>) {
  const isAdded = cli?.state === 'added'
  return (
    <Row label="The coppice command" hint={cli && describe(cli)} error={error}>
      {cli && cli.state !== 'other' && (
        <Button onClick={() => change.mutate(isAdded ? 'cli.remove' : 'cli.add')}>
          {isAdded ? 'Remove' : 'Add to PATH'}
        </Button>
      )}
    </Row>
  )
}

export const CliSection = () => (
  <Section title="Command line">
    <CliRow {...useCli()} />
  </Section>
)

/** For the first screen. It shows only where the command is missing, and stays to say how adding it went. */
export function CliOffer() {
  const state = useCli()
  if (state.cli?.state !== 'missing' && state.change.isIdle) return null
  return (
    <section aria-label="Command line" className="col-span-full rounded-lg border bg-surface shadow-card">
      <CliRow {...state} />
    </section>
  )
}
