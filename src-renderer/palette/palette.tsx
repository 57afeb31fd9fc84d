import { Autocomplete } from '@base-ui/react/autocomplete'
import { Dialog } from '@base-ui/react/dialog'
import { useQuery } from '@tanstack/react-query'
import { Search } from 'lucide-react'
import { useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import type { TaskTitle } from '../../src-main/contract/outline.ts'
import { showTask } from '../data/navigation.ts'
import { callQuery } from '../data/queries.ts'
import { isKey } from '../ui/keys.ts'
import { useCommands } from './commands.ts'
import { findEntries, type CommandGroup, type Entry } from './entries.ts'
import { EntryRow } from './entry-row.tsx'
import { useOffers } from './offers.ts'
import { recentTasks } from './recent-tasks.ts'

interface EntryGroup {
  heading: string
  items: Entry[]
}

const NO_TASKS: TaskTitle[] = []

const listed = ({ heading, commands }: CommandGroup): EntryGroup => ({
  heading,
  items: commands.map((command) => ({ command, marked: [] })),
})

/** Before anything is typed. */
function suggestions(offers: CommandGroup[], commands: CommandGroup[], tasks: TaskTitle[]): EntryGroup[] {
  const recent = recentTasks().flatMap((id) => tasks.find((task) => task.id === id) ?? [])
  return [
    ...offers.map(listed),
    { heading: 'Recent tasks', items: recent.map((task) => ({ task, marked: [] })) },
    ...commands.filter(({ onlyWhenSought }) => !onlyWhenSought).map(listed),
  ]
}

export function Palette({ onClose }: { onClose: () => void }) {
  const [text, setText] = useState('')
  const [opener] = useState(document.activeElement)
  const hasChosen = useRef(false)
  const offers = useOffers()
  const commands = useCommands()
  // Read at each opening and searched here, so that Enter never acts on the results of an earlier letter.
  const titles = useQuery({ ...callQuery('tasks.titles', {}), staleTime: 0, refetchOnWindowFocus: false })
  const tasks = titles.data ?? NO_TASKS
  const sought = text.trim()
  const groups = (
    sought
      ? [{ heading: 'Best matches', items: findEntries(sought, [...offers, ...commands], tasks) }]
      : suggestions(offers, commands, tasks)
  ).filter(({ items }) => items.length > 0)

  function choose(entry: Entry) {
    // The focus goes back first, since the action may move it or open a dialog of its own.
    hasChosen.current = true
    flushSync(onClose)
    if (opener instanceof HTMLElement) opener.focus()
    if ('task' in entry) showTask(entry.task.id)
    else entry.command.run()
  }

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className="fixed inset-0 bg-scrim" />
        <Dialog.Popup
          aria-label="Palette"
          finalFocus={() => !hasChosen.current && opener !== document.body}
          onKeyDown={(event) => {
            if (!isKey('palette', event)) return
            event.preventDefault()
            onClose()
          }}
          className="fixed top-[9vh] left-1/2 flex max-h-[min(30rem,84vh)] w-160 max-w-[92vw] -translate-x-1/2 flex-col overflow-hidden rounded-xl border bg-raised shadow-popup outline-none dark:border-line-strong"
        >
          <Autocomplete.Root
            open
            inline
            items={groups}
            filter={null}
            autoHighlight="always"
            keepHighlight
            value={text}
            onValueChange={(next, { reason }) => reason !== 'item-press' && setText(next)}
            itemToStringValue={() => ''}
          >
            <div className="flex h-12 shrink-0 items-center gap-2.5 border-b px-4">
              <Search className="text-faint" />
              <Autocomplete.Input
                aria-label="Find a task or an action"
                placeholder="Find a task or an action…"
                spellCheck={false}
                className="h-full min-w-0 flex-1 text-lg outline-none"
              />
            </div>
            <Autocomplete.Empty className="px-4 py-6 text-center text-faint empty:hidden">
              {titles.isFetching ? 'Searching…' : 'No task or action matches'}
            </Autocomplete.Empty>
            <Autocomplete.List
              aria-label="Matches"
              className="min-h-0 scroll-pt-8 scroll-pb-2 overflow-y-auto px-2 pb-2 empty:hidden"
            >
              {(group: EntryGroup) => (
                <Autocomplete.Group key={group.heading} items={group.items}>
                  <Autocomplete.GroupLabel className="truncate px-2 pt-2.5 pb-1 text-xs font-medium text-faint">
                    {group.heading}
                  </Autocomplete.GroupLabel>
                  <Autocomplete.Collection>
                    {(entry: Entry, index: number) => (
                      <Autocomplete.Item
                        key={index}
                        value={entry}
                        className="popup-item h-8!"
                        onClick={() => choose(entry)}
                      >
                        <EntryRow entry={entry} />
                      </Autocomplete.Item>
                    )}
                  </Autocomplete.Collection>
                </Autocomplete.Group>
              )}
            </Autocomplete.List>
          </Autocomplete.Root>
          {titles.error && (
            <p role="alert" className="border-t px-4 py-2 text-sm text-danger">
              Cannot read the tasks: {titles.error.message}
            </p>
          )}
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  )
}
