import { useQuery } from '@tanstack/react-query'
import { callQuery, queryClient } from '../data/queries.ts'
import { withProgress } from '../ui/long-work.tsx'

const checkQuery = (name: string) => callQuery('hosts.check', { name })

/** A check logs in, so it runs only when the person asks for it. */
export const useHostCheck = (name: string) => useQuery({ ...checkQuery(name), enabled: false })

export async function checkHost(name: string): Promise<void> {
  const stopWaiting = () => queryClient.cancelQueries(checkQuery(name))
  await stopWaiting()
  await withProgress(`Checking ${name}`, ({ signal }) => {
    // The login is shared with the host's tasks, and has a time limit, so it is left to finish.
    signal.addEventListener('abort', () => void stopWaiting())
    return queryClient.prefetchQuery({ ...checkQuery(name), staleTime: 0 })
  })
}

export const forgetCheck = (name: string) => queryClient.removeQueries(checkQuery(name))
