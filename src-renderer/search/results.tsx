import { History, Gavel } from 'lucide-react'
import type { ReactNode } from 'react'
import type { SearchResults } from '../../src-main/contract/notes.ts'
import { statusHeading } from '../../src-main/contract/vocabulary.ts'
import { showTask } from '../data/navigation.ts'
import { Author } from '../memory/journal.tsx'
import { StatusIcon, Tags } from '../ui/status-marks.tsx'
import { dayAndTime } from '../ui/words.ts'
import { Marked } from './marked.tsx'

function Group({ name, limit, children }: { name: string; limit: number; children: ReactNode[] }) {
  const found = children.length
  return (
    <section aria-label={name}>
      <h2 className="mb-1.5 flex gap-2 text-sm font-semibold">
        {name}
        <span className="font-normal text-faint tabular-nums">
          {found === 0 ? 'None' : found < limit ? found : `The newest ${found}`}
        </span>
      </h2>
      {found > 0 && (
        <ul className="divide-y overflow-hidden rounded-lg border bg-surface shadow-card">{children}</ul>
      )}
    </section>
  )
}

interface ResultProps {
  icon: ReactNode
  title: ReactNode
  detail?: ReactNode
  aside: ReactNode
  onOpen: (() => void) | undefined
}

const Result = ({ icon, title, detail, aside, onOpen }: ResultProps) => (
  <li>
    <button
      type="button"
      data-result
      disabled={!onOpen}
      onClick={onOpen}
      className="flex w-full items-start gap-2.5 px-3.5 py-2 text-left -outline-offset-2 enabled:hover:bg-hover"
    >
      <span className="mt-0.75 text-faint">{icon}</span>
      <span className="min-w-0 flex-1 wrap-anywhere">
        <span className="line-clamp-2">{title}</span>
        {detail && <span className="line-clamp-2 text-sm text-muted">{detail}</span>}
      </span>
      <span className="flex h-5 max-w-[45%] items-center gap-1 pl-2 text-sm text-faint">{aside}</span>
    </button>
  </li>
)

export function Results({ results, query, limit }: { results: SearchResults; query: string; limit: number }) {
  const marked = (text: string | null) => text && <Marked text={text} query={query} />
  return (
    <>
      <Group name="Tasks" limit={limit}>
        {results.tasks.map((task) => (
          <Result
            key={task.id}
            icon={<StatusIcon kind={task.statusKind} />}
            title={<span className="font-medium">{marked(task.title)}</span>}
            detail={marked(task.excerpt)}
            aside={
              <>
                <Tags tags={task.tags} />
                <span className="truncate">
                  #{task.id} · {task.projectName} · {statusHeading(task.status)}
                </span>
              </>
            }
            onOpen={() => showTask(task.id, 'description')}
          />
        ))}
      </Group>
      <Group name="Decisions" limit={limit}>
        {results.decisions.map(({ id, taskId, taskTitle, at, decision, rationale }) => (
          <Result
            key={id}
            icon={<Gavel />}
            title={<span className="font-medium">{marked(decision)}</span>}
            detail={marked(rationale)}
            aside={
              <>
                <span className="truncate">
                  #{taskId} {taskTitle}
                </span>
                <span className="shrink-0">· {dayAndTime(at)}</span>
              </>
            }
            onOpen={() => showTask(taskId, 'decisions')}
          />
        ))}
      </Group>
      <Group name="Journal" limit={limit}>
        {results.journal.map((entry) => {
          const { id, taskId, taskSlug, at, text } = entry
          return (
            <Result
              key={id}
              icon={<History />}
              title={marked(text)}
              aside={
                <>
                  <span className="truncate">{taskSlug ?? 'Project note'}</span>
                  <span className="shrink-0">
                    · <Author entry={entry} /> · {dayAndTime(at)}
                  </span>
                </>
              }
              onOpen={taskId === null ? undefined : () => showTask(taskId, 'activity')}
            />
          )
        })}
      </Group>
    </>
  )
}
