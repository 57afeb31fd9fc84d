import { useQuery } from '@tanstack/react-query'
import { MessageSquare } from 'lucide-react'
import { callQuery, useCall } from '../data/queries.ts'
import { count } from '../ui/words.ts'

/** A reminder of the comments that the task's agent has never seen. */
export function UnsentComments({ task }: { task: number }) {
  const changes = useCall('changes.list', { task, since: 'base' }).data
  const comments = useQuery({
    ...callQuery('comments.list', { task, from: changes?.from ?? '', to: changes?.to ?? '' }),
    enabled: Boolean(changes),
    gcTime: 0,
  }).data
  const unsent = comments?.filter(({ sentAt }) => !sentAt).length
  if (!unsent) return null
  return (
    <span className="inline-flex items-center gap-1 font-medium text-attention">
      <MessageSquare className="size-3" />
      {count(unsent, 'unsent comment')}
    </span>
  )
}
