import { CircleAlert, Info, TriangleAlert, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Failure } from '../../src-main/contract/failure.ts'
import { IconButton } from './button.tsx'
import { cx } from './class-names.ts'

const TONES = {
  info: { Icon: Info, box: 'bg-hover', icon: 'text-muted' },
  attention: { Icon: TriangleAlert, box: 'border-attention-line bg-attention-soft', icon: 'text-attention' },
  danger: { Icon: CircleAlert, box: 'border-danger-line bg-danger-soft', icon: 'text-danger' },
}

interface NoticeProps {
  tone: keyof typeof TONES
  /** Line breaks are kept: a failure may list files. */
  message: string
  detail?: string
  onDismiss?: () => void
  /** Buttons. */
  children?: ReactNode
}

export function Notice({ tone, message, detail, onDismiss, children }: NoticeProps) {
  const { Icon, box, icon } = TONES[tone]
  return (
    <div
      role={tone === 'info' ? 'status' : 'alert'}
      className={cx('flex gap-2.5 rounded-lg border px-3 py-2.5 text-left', box)}
    >
      <Icon className={cx('mt-0.75', icon)} />
      {/* The buttons stand beside the text if both fit, and else below it. */}
      <div className="flex min-w-0 flex-1 flex-wrap items-start gap-x-4 gap-y-2.5">
        <div className="min-w-0 grow wrap-anywhere whitespace-pre-wrap">
          <p className="max-h-36 overflow-y-auto select-text">{message}</p>
          {detail && <p className="mt-0.5 text-muted select-text">{detail}</p>}
        </div>
        {children && <div className="-my-0.5 flex flex-wrap gap-2 empty:hidden">{children}</div>}
      </div>
      {onDismiss && <IconButton small icon={X} label="Dismiss" onClick={onDismiss} />}
    </div>
  )
}

export const FailureNotice = ({
  failure,
  ...rest
}: { failure: Failure } & Pick<NoticeProps, 'onDismiss' | 'children'>) => (
  <Notice tone="danger" message={failure.message} detail={failure.remedy} {...rest} />
)
