import type { PruneRow } from '../../src-main/contract/worktrees.ts'
import { inTurn, leftNote } from '../bulk/in-turn.ts'
import { call } from '../data/call.ts'
import { Row, Section, Sections } from '../settings/rows.tsx'
import { Button } from '../ui/button.tsx'
import { cancellable } from '../ui/cancellable.ts'
import { toast, toastFailure } from '../ui/toasts.tsx'
import { count } from '../ui/words.ts'
import { ResultRow, Results } from './result-row.tsx'
import { useWork } from './use-work.ts'

/** Given the ids of a preview, it removes those and no others, whatever became removable since. */
async function prune(previewed: number[] | undefined) {
  const ids = previewed ?? (await call('worktrees.list', {})).worktrees.map(({ id }) => id)
  const rows: PruneRow[] = []
  const title = `${previewed ? 'Removing' : 'Inspecting'} ${count(ids.length, 'worktree')}`
  const { failed, left } = await inTurn(title, ids, async (id) =>
    rows.push(...(await call('worktrees.prune', { worktrees: [id], apply: !!previewed }))),
  )
  for (const { failure } of failed) toastFailure(failure)
  const cancelled = leftNote(left, 'worktree')
  const removed = rows.filter(({ outcome }) => outcome === 'removed')
  if (previewed) toast(`Removed ${count(removed.length, 'worktree')}`, undefined, cancelled)
  else if (cancelled) toast(cancelled)
  return rows
}

// A button that applies comes before the one that previews, so a double click cannot reach it.
function Prune() {
  const { data: rows, isPending, variables, mutate } = useWork(prune)
  const removable = rows?.filter(({ outcome }) => outcome === 'removable').map(({ worktree }) => worktree.id)
  return (
    <Section title="Prune">
      <Row
        label="Remove worktrees that are done with"
        hint="Each is saved in a snapshot first. A task comes back from the archive, and any other from the log."
      >
        <div className="flex gap-2">
          {!!removable?.length && (
            <Button variant="primary" onClick={() => mutate(removable)}>
              Remove {count(removable.length, 'worktree')}
            </Button>
          )}
          <Button disabled={isPending} onClick={() => mutate(undefined)}>
            {isPending ? (variables ? 'Removing…' : 'Inspecting…') : 'Preview'}
          </Button>
        </div>
      </Row>
      {rows && (
        <Results label="Worktrees to prune" empty="There is nothing to prune.">
          {rows.map(({ worktree, outcome, reason }) => (
            <ResultRow key={worktree.id} verdict={outcome} path={worktree.path} reason={reason} />
          ))}
        </Results>
      )}
    </Section>
  )
}

/** The page holds it, as the notice of a half-made worktree reaps too. */
export const useReap = () =>
  useWork(() => cancellable('Reaping worktrees', (ticket) => call('worktrees.reap', { ticket })))
type Reaping = ReturnType<typeof useReap>

function Reap({ reaping: { data: outcomes, isPending, mutate } }: { reaping: Reaping }) {
  return (
    <Section title="Reap">
      <Row
        label="Finish what was left behind"
        hint="Settles half-made worktrees, and finishes those whose owner has exited. No work is deleted."
      >
        <Button disabled={isPending} onClick={() => mutate()}>
          {isPending ? 'Reaping…' : 'Reap'}
        </Button>
      </Row>
      {outcomes && (
        <Results label="Reaped worktrees" empty="Nothing was left behind.">
          {outcomes.map(({ path, outcome, reason }) => (
            <ResultRow key={path} verdict={outcome} path={path} reason={reason} />
          ))}
        </Results>
      )}
    </Section>
  )
}

function Audit() {
  const {
    data: findings,
    isPending,
    mutate,
  } = useWork((fix: boolean) =>
    cancellable('Auditing worktrees', (ticket) => call('worktrees.audit', { fix, ticket })),
  )
  return (
    <Section title="Audit">
      <Row
        label="Check the records"
        hint="Finds records that point at a main checkout or at nothing. Fixing clears them, and deletes no file."
      >
        <div className="flex gap-2">
          {findings?.some(({ fixed }) => !fixed) && (
            <Button variant="primary" onClick={() => mutate(true)}>
              Fix
            </Button>
          )}
          <Button disabled={isPending} onClick={() => mutate(false)}>
            {isPending ? 'Auditing…' : 'Audit'}
          </Button>
        </div>
      </Row>
      {findings && (
        <Results label="Findings" empty="Every record is sound.">
          {findings.map(({ worktree, fixed, reason }) => (
            <ResultRow
              key={worktree.id}
              verdict={fixed ? 'fixed' : 'broken'}
              path={worktree.path}
              reason={reason}
            />
          ))}
        </Results>
      )}
    </Section>
  )
}

function ClaudeConfig() {
  const {
    data: files,
    isPending,
    variables: applied,
    mutate,
  } = useWork((apply: boolean) => call('worktrees.cleanClaudeConfig', { apply }))
  const entries = files?.flatMap(({ file, paths }) => paths.map((path) => ({ file, path })))
  return (
    <Section title="Claude Code’s config">
      <Row
        label="Forget removed worktrees"
        hint="Claude Code keeps an entry for every folder it has run in. Transcripts are never deleted."
      >
        <div className="flex gap-2">
          {!!entries?.length && !applied && (
            <Button variant="primary" onClick={() => mutate(true)}>
              Remove {entries.length === 1 ? '1 entry' : `${entries.length} entries`}
            </Button>
          )}
          <Button disabled={isPending} onClick={() => mutate(false)}>
            Preview
          </Button>
        </div>
      </Row>
      {entries && (
        <Results label="Config entries" empty="It has no entry for a removed worktree.">
          {entries.map(({ file, path }) => (
            <ResultRow
              key={`${file} ${path}`}
              verdict={applied ? 'removed' : 'removable'}
              path={path}
              reason={file}
            />
          ))}
        </Results>
      )}
    </Section>
  )
}

export const CleanUpTab = ({ reaping }: { reaping: Reaping }) => (
  <Sections>
    <Prune />
    <Reap reaping={reaping} />
    <Audit />
    <ClaudeConfig />
  </Sections>
)
