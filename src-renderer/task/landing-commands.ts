import type { LandMethod } from '../../src-main/contract/vocabulary.ts'
import { call } from '../data/call.ts'
import { createDraftStore, ownedBy } from '../data/draft-store.ts'
import { toast } from '../ui/toasts.tsx'
import { shortCommit } from '../ui/words.ts'
import { run } from './commands.ts'

export interface LandingChoices {
  message: string
  method: LandMethod
}

/** Kept until the core has taken them, so closing the dialog does not cost the message. */
export const landingDrafts = createDraftStore<number, Partial<LandingChoices>>('landings', ownedBy('task'))

export const undoLanding = (task: number) =>
  run(task, async () => {
    const { baseBranch, commit, revertedBecause } = await call('landing.undo', { task })
    toast(
      revertedBecause
        ? `Reverted #${task} with a new commit, since ${revertedBecause}`
        : `Moved ${baseBranch} back to ${shortCommit(commit)}`,
    )
  })

export const landTask = (task: number, choices?: LandingChoices) =>
  run(task, async () => {
    const queued = await call('landing.enqueue', { task, ...choices })
    landingDrafts.set(task, undefined)
    call('landing.result', queued).then(
      ({ commit, baseBranch }) =>
        toast(`Landed #${task} on ${baseBranch} as ${shortCommit(commit)}`, {
          label: 'Undo',
          run: () => undoLanding(task),
        }),
      // Its card says why.
      () => undefined,
    )
  })
