import { Circle, OctagonAlert, TriangleAlert } from 'lucide-react'
import type { ShownDetail } from '../../src-main/contract/agents.ts'
import { revealHidden } from '../../src-main/contract/reveal-hidden.ts'
import { cx } from '../ui/class-names.ts'
import { Notice } from '../ui/notice.tsx'

const RISKS = {
  none: { name: 'Not flagged', Icon: Circle, mark: 'text-faint', row: '' },
  caution: { name: 'Caution', Icon: TriangleAlert, mark: 'text-attention', row: 'bg-attention-soft' },
  destructive: { name: 'Destructive', Icon: OctagonAlert, mark: 'text-danger', row: 'bg-danger-soft' },
}

type CommandViewProps = Extract<ShownDetail, { type: 'command' }> & { workspace: string | undefined }

export function CommandView({ command, cwd, why, segments, warning, workspace }: CommandViewProps) {
  const saysMore = segments.length > 1 || segments.some(({ risk }) => risk !== 'none')
  return (
    <div className="flex flex-col gap-2.5">
      {warning && <Notice tone="attention" message={revealHidden(warning)} />}
      <pre aria-label="Command" className="code-block break-all">
        {revealHidden(command)}
      </pre>
      {saysMore && (
        <ol aria-label="Parts of the command" className="divide-y overflow-hidden rounded-md border text-sm">
          {segments.map(({ text, risk }, index) => {
            const { name, Icon, mark, row } = RISKS[risk]
            return (
              <li key={index} className={cx('flex items-start gap-3 px-3 py-1.5', row)}>
                <span className={cx('flex w-23 shrink-0 items-center gap-1.5 font-medium', mark)}>
                  <Icon />
                  {name}
                </span>
                <code className="min-w-0 font-mono break-all whitespace-pre-wrap select-text">
                  {revealHidden(text)}
                </code>
              </li>
            )
          })}
        </ol>
      )}
      <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-0.5 text-sm wrap-anywhere text-muted select-text empty:hidden">
        {why && (
          <>
            <dt className="text-faint">Agent’s reason</dt>
            <dd>{revealHidden(why)}</dd>
          </>
        )}
        {cwd && cwd !== workspace && (
          <>
            <dt className="text-faint">Folder</dt>
            <dd>{revealHidden(cwd)}</dd>
          </>
        )}
      </dl>
    </div>
  )
}
