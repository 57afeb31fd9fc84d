import { call } from '../data/call.ts'
import { createDraftStore, ownedBy } from '../data/draft-store.ts'
import { run } from '../task/commands.ts'
import { cancellable } from '../ui/cancellable.ts'
import { openUrl } from '../ui/desktop.ts'
import { toast } from '../ui/toasts.tsx'
import { shortCommit } from '../ui/words.ts'

export interface PullRequestChoices {
  title: string
  body: string
  draft: boolean
}

/** Kept until the pull request is open, so a failed push does not cost the text. */
export const pullRequestDrafts = createDraftStore<number, Partial<PullRequestChoices>>(
  'pull-requests',
  ownedBy('task'),
)

export const pushTask = (task: number) =>
  run(task, async () => {
    const { commit, remote } = await cancellable(`Pushing #${task}`, (ticket) =>
      call('tasks.push', { task, ticket }),
    )
    toast(`Pushed ${shortCommit(commit)} to ${remote}`)
  })

export const createPullRequest = (task: number, choices: PullRequestChoices) =>
  run(task, async () => {
    const { pullRequest, adopted } = await cancellable(`Opening a pull request for #${task}`, (ticket) =>
      call('pullRequests.create', { task, ticket, ...choices }),
    )
    pullRequestDrafts.set(task, undefined)
    const done = adopted ? 'Pushed to the existing' : 'Opened'
    toast(`${done} pull request #${pullRequest.number}`, {
      label: 'View',
      run: () => openUrl(pullRequest.url),
    })
  })

export const refreshPullRequest = (task: number) => run(task, () => call('pullRequests.refresh', { task }))

export const sendFailingLog = (task: number) =>
  run(task, async () => {
    await call('pullRequests.sendLog', { task })
    toast('Sent the CI log to the agent')
  })
