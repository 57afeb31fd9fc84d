import { CircleCheck, ListFilter, X } from 'lucide-react'
import type { Project } from '../../src-main/contract/projects.ts'
import { statusHeading } from '../../src-main/contract/vocabulary.ts'
import { useCall } from '../data/queries.ts'
import { useStatusesOf } from '../data/statuses.ts'
import { IconButton } from '../ui/button.tsx'
import { FilterChip, ToggleChip } from '../ui/chips.tsx'
import { cx } from '../ui/class-names.ts'
import { blurOnEscape } from '../ui/keys.ts'
import { PRIORITIES, priorityName } from '../ui/words.ts'
import { isFiltered, useBoardChoices } from './filters.ts'

const URGENCIES = PRIORITIES.slice(0, -1).map((value) => ({
  value,
  label: value === 1 ? priorityName(value) : `P${value} or higher`,
}))

export function FilterBar({
  project,
  offersClosed,
}: {
  project: Project | undefined
  offersClosed: boolean
}) {
  const { choices, choose, clear } = useBoardChoices(project?.id)
  const { text = '', showClosed = false, ...chosen } = choices
  const statuses = useStatusesOf(project)
  const tags = useCall('tags.list', { project: project?.id }).data ?? []
  const agents = useCall('agents.list', {}).data ?? []
  return (
    <search aria-label="Filters" className="flex items-center gap-1.5">
      <label className={cx('chip', text && 'chip-active')}>
        <ListFilter className="size-3" />
        <input
          aria-label="Filter by title or number"
          placeholder="Filter"
          spellCheck={false}
          className="w-22 font-normal text-ink outline-none"
          value={text}
          onChange={(event) => choose({ text: event.target.value })}
          onKeyDown={blurOnEscape}
        />
      </label>
      <FilterChip
        name="Status"
        any="Any status"
        value={chosen.status}
        options={statuses.map(({ name }) => ({ value: name, label: statusHeading(name) }))}
        onChange={(status) => choose({ status })}
      />
      {(tags.length > 0 || chosen.tag) && (
        <FilterChip
          name="Tag"
          any="Any tag"
          value={chosen.tag}
          options={tags.map((tag) => ({ value: tag, label: tag }))}
          onChange={(tag) => choose({ tag })}
        />
      )}
      <FilterChip
        name="Agent"
        any="Any agent"
        value={chosen.agent}
        options={agents.map(({ id, label }) => ({ value: id, label }))}
        onChange={(agent) => choose({ agent })}
      />
      <FilterChip
        name="Priority"
        any="Any priority"
        value={chosen.priority}
        options={URGENCIES}
        onChange={(priority) => choose({ priority })}
      />
      {offersClosed && (
        <ToggleChip icon={CircleCheck} on={showClosed} onChange={(on) => choose({ showClosed: on })}>
          Closed
        </ToggleChip>
      )}
      {(text || isFiltered(chosen)) && (
        <IconButton small icon={X} label="Clear the filters" onClick={clear} />
      )}
    </search>
  )
}
