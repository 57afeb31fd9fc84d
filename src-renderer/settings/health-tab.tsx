import { useMutation } from '@tanstack/react-query'
import { CircleCheck, CircleX, Info } from 'lucide-react'
import type { Finding } from '../../src-main/contract/agents.ts'
import { call } from '../data/call.ts'
import { Button } from '../ui/button.tsx'
import { cx } from '../ui/class-names.ts'
import { CopyDiagnostics } from '../ui/copy-diagnostics.tsx'
import { count } from '../ui/words.ts'
import { Row, Section } from './rows.tsx'

const STATUSES = {
  fail: { name: 'Fail', Icon: CircleX, colour: 'text-danger' },
  info: { name: 'Info', Icon: Info, colour: 'text-muted' },
  pass: { name: 'Pass', Icon: CircleCheck, colour: 'text-accent-ink' },
}

export function FindingRow({ status, subject, message, remedy }: Finding) {
  const { name, Icon, colour } = STATUSES[status]
  return (
    <li className="grid grid-cols-[3.5rem_9rem_minmax(0,1fr)] items-start gap-2 px-4 py-2 text-sm wrap-anywhere select-text">
      <span className={cx('flex items-center gap-1.5 font-medium', colour)}>
        <Icon />
        {name}
      </span>
      <span className="font-medium">{subject}</span>
      <span className="text-muted">
        {message}
        {remedy && <span className="block text-faint">{remedy}</span>}
      </span>
    </li>
  )
}

const failuresFirst = (a: Finding, b: Finding) => Number(b.status === 'fail') - Number(a.status === 'fail')

export function HealthTab() {
  const check = useMutation({ mutationFn: () => call('doctor.run', {}) })
  const failures = check.data?.filter(({ status }) => status === 'fail').length
  const verdict = failures ? `${count(failures, 'check')} failed` : 'Nothing failed'
  return (
    <Section title="Health">
      <Row label="Diagnostics" hint="Versions, checks and logs for a bug report, with secrets taken out.">
        <CopyDiagnostics />
      </Row>
      <Row
        label={check.data ? verdict : 'Health check'}
        hint="Looks at git, agents, logins, hooks, hosts, terminals and the database."
        error={check.error}
      >
        <Button disabled={check.isPending} onClick={() => check.mutate()}>
          {check.isPending ? 'Checking…' : 'Run the check'}
        </Button>
      </Row>
      {check.data && (
        <ul aria-label="Findings" className="divide-y rounded-b-lg bg-sunken">
          {check.data.toSorted(failuresFirst).map((finding) => (
            <FindingRow key={finding.subject} {...finding} />
          ))}
        </ul>
      )}
    </Section>
  )
}
