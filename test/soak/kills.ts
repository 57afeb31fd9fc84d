import { setTimeout as delay } from 'node:timers/promises'
import { CORE_LOST } from '../../src-main/client/connect.ts'
import { taskLink } from '../../src-main/contract/links.ts'
import { appCommand } from '../support/desktop/app-command.ts'
import { isHelperOf } from '../support/own-processes.ts'
import { waitFor } from '../support/processes.ts'
import type { Job } from './person.ts'
import type { Random } from './random.ts'
import type { Stage } from './stage.ts'

export const VICTIMS = ['core', 'helper', 'renderer', 'agent'] as const
export type VictimName = (typeof VICTIMS)[number]

export interface Victim {
  /** Null while there is no such process. */
  find: () => Promise<{ pid: number; harms: Job[] } | null>
  /** How a call that was under way may fail. */
  excuses: string[]
  recover?: () => Promise<unknown>
}

/** The app gives up on a page that dies three times within ten seconds. */
const RENDERER_REST_MS = 6000
/** A page that dies again within this long comes back at the board. */
const RELAPSE_MS = 60_000
const LONGEST_START_MS = 2500

export function createVictims(stage: Stage, random: Random, jobs: Job[]): Record<VictimName, Victim> {
  const { sandbox, call } = stage
  const open = () => jobs.filter((job) => job.id && !job.retired)
  let watched: Job
  let rendererKilledAt = -Infinity

  async function anyRunning() {
    for (const job of random.shuffle(open())) {
      const { agentSession } = await call('tasks.get', { task: job.id! })
      if (agentSession?.running && agentSession.pid) return { job, pid: agentSession.pid }
    }
    return null
  }

  async function pageShowing({ title }: Job) {
    const page = await stage.app().readPage()
    return page?.text.startsWith(`${title}|`) && page.text.includes(`${title} is waiting`) ? page : null
  }

  const isMidTurn = (job: Job) =>
    !job.isHeld && !job.mayBeCut && !job.toldToFinish && job.agent.evidence(job.title).isWaiting

  let renderer = 0
  let mayBeRelapse = false

  return {
    core: {
      find: () => Promise.resolve({ pid: stage.app().pid, harms: [] }),
      excuses: [CORE_LOST],
      async recover() {
        await stage.app().ended()
        if (random.below(3) === 0) {
          const recovering = sandbox.start(...appCommand())
          await delay(random.below(LONGEST_START_MS))
          stage.trace('kill the core again, as it starts')
          await recovering.kill('SIGKILL')
        }
        await stage.launch()
      },
    },

    helper: {
      async find() {
        // Not by its socket: a new helper that loses its first client takes itself for unused, and exits.
        const helper = (await stage.processes()).find((each) => isHelperOf(sandbox, each))
        return helper ? { pid: helper.pid, harms: jobs } : null
      },
      excuses: ['terminal_gone', 'not_running', 'helper_failed'],
    },

    agent: {
      async find() {
        const found = await anyRunning()
        return found && { pid: found.pid, harms: [found.job] }
      },
      excuses: ['not_running'],
    },

    renderer: {
      async find() {
        if (performance.now() - rendererKilledAt < RENDERER_REST_MS) return null
        const job = open().find(isMidTurn)
        if (!job) return null
        job.isHeld = true
        await call('app.open', { link: taskLink(job.id!) })
        watched = job
        renderer = (await waitFor(`the terminal of ${job.title}`, () => pageShowing(job))).pid
        mayBeRelapse = performance.now() - rendererKilledAt < RELAPSE_MS + RENDERER_REST_MS
        rendererKilledAt = performance.now()
        return { pid: renderer, harms: [] }
      },
      excuses: [],
      async recover() {
        await waitFor('the page to come back', async () => {
          const page = await stage.app().readPage()
          return page?.text && page.pid !== renderer
        })
        if (mayBeRelapse) await call('app.open', { link: taskLink(watched.id!) })
        await waitFor(`the terminal of ${watched.title} again`, () => pageShowing(watched)).catch(
          async (error: unknown) => {
            stage.trace(`the page reads ${JSON.stringify(await stage.app().readPage())}`)
            throw error
          },
        )
        watched.isHeld = false
      },
    },
  }
}
