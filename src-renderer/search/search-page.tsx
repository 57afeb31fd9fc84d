import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { Search, SearchX, Gavel } from 'lucide-react'
import { useEffect, useRef, type KeyboardEvent } from 'react'
import { statusHeading } from '../../src-main/contract/vocabulary.ts'
import { call } from '../data/call.ts'
import { useProjects } from '../data/queries.ts'
import { useStatusesOf } from '../data/statuses.ts'
import { createStore, useStore } from '../data/store.ts'
import { FilterChip, ToggleChip } from '../ui/chips.tsx'
import { blurOnEscape } from '../ui/keys.ts'
import { EmptyState, Loaded } from '../ui/placeholders.tsx'
import { useKeys } from '../ui/use-keys.ts'
import { useSettled } from '../ui/use-settled.ts'
import { Results } from './results.tsx'

const RESULTS_PER_GROUP = 50
const DAY_MS = 24 * 60 * 60 * 1000
const PERIODS = [
  { value: 1, label: 'Past day' },
  { value: 7, label: 'Past week' },
  { value: 30, label: 'Past month' },
  { value: 365, label: 'Past year' },
]

interface SearchChoices {
  text: string
  projectId?: number
  status?: string
  days?: number
  hasDecisions: boolean
}

/** Kept, so that the way back from a result leads to the others. */
const lastSearch = createStore<SearchChoices>({ text: '', hasDecisions: false })

/** Up and down walk from the box through the results. */
function moveFocus(event: KeyboardEvent) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('input, [data-result]:enabled')]
  const index = stops.findIndex((stop) => stop === event.target)
  if (!step || index < 0 || event.nativeEvent.isComposing) return
  event.preventDefault()
  stops[index + step]?.focus()
}

export function SearchPage() {
  const choices = useStore(lastSearch)
  const choose = (change: Partial<SearchChoices>) => lastSearch.set({ ...choices, ...change })
  const { text, status, days, hasDecisions } = choices
  const projects = useProjects()
  const project = projects.find(({ id }) => id === choices.projectId)
  const statuses = useStatusesOf(project)
  const query = useSettled(text.trim())
  const asked = query !== '' || status !== undefined || days !== undefined || hasDecisions
  const input = { project: project?.id, query, status, hasDecisions, limit: RESULTS_PER_GROUP }
  const found = useQuery({
    queryKey: ['search.find', input, days],
    queryFn: () => call('search.find', { ...input, since: days && Date.now() - days * DAY_MS }),
    placeholderData: keepPreviousData,
    enabled: asked,
  })

  const box = useRef<HTMLInputElement>(null)
  useEffect(() => box.current?.select(), [])
  useKeys({ search: () => box.current?.select() })

  return (
    // oxlint-disable-next-line jsx-a11y/no-static-element-interactions -- the keys come from the box and the results
    <div className="flex min-h-0 flex-1 flex-col" onKeyDown={moveFocus}>
      <header className="flex h-12 shrink-0 items-center gap-2.5 border-b px-4">
        <h1 className="sr-only">Search</h1>
        <Search className="text-faint" />
        <input
          ref={box}
          aria-label="Search for"
          placeholder="Search tasks, decisions and the journal"
          spellCheck={false}
          maxLength={1000}
          className="h-full min-w-0 flex-1 text-lg outline-none"
          value={text}
          onChange={(event) => choose({ text: event.target.value })}
          onKeyDown={blurOnEscape}
        />
      </header>
      <search
        aria-label="Filters"
        className="flex shrink-0 items-center gap-1.5 border-b px-4 py-1.5 text-sm text-faint"
      >
        <FilterChip
          name="Project"
          any="All projects"
          value={project?.id}
          options={projects.map(({ id, name }) => ({ value: id, label: name }))}
          onChange={(projectId) => choose({ projectId })}
        />
        <span className="mr-0.5 ml-3">Tasks</span>
        <FilterChip
          name="Status"
          any="Any status"
          value={status}
          options={statuses.map(({ name }) => ({ value: name, label: statusHeading(name) }))}
          onChange={(next) => choose({ status: next })}
        />
        <ToggleChip icon={Gavel} on={hasDecisions} onChange={(on) => choose({ hasDecisions: on })}>
          Has decisions
        </ToggleChip>
        <span className="mr-0.5 ml-3">Decisions and journal</span>
        <FilterChip
          name="Date"
          any="Any time"
          value={days}
          options={PERIODS}
          onChange={(next) => choose({ days: next })}
        />
      </search>
      {asked ? (
        <Loaded query={found} what="the results">
          {(results) =>
            results.tasks.length + results.decisions.length + results.journal.length === 0 ? (
              <EmptyState
                icon={SearchX}
                title="Nothing was found"
                text="Every word must occur. Try fewer words, or lift a filter."
              />
            ) : (
              <div className="overflow-y-auto">
                <div className="mx-auto flex max-w-220 flex-col gap-5 p-6">
                  <Results results={results} query={query} limit={RESULTS_PER_GROUP} />
                </div>
              </div>
            )
          }
        </Loaded>
      ) : (
        <EmptyState
          icon={Search}
          title="Search all that was written down"
          text="Titles, descriptions, links, decisions and the journal, of closed tasks too."
        />
      )}
    </div>
  )
}
