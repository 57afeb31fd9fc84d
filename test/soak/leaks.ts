import assert from 'node:assert/strict'
import { readdirSync, statSync } from 'node:fs'
import { connectSocket } from '../../src-main/base/channel.ts'
import { withDescendants } from '../../src-main/hosts/local-processes.ts'
import { openConnection } from '../../src-main/terminals/connection.ts'
import { childrenOf, descriptorsOf, isZombie, watchedBy } from '../support/process-facts.ts'
import { readDatabase } from './checks.ts'
import type { Stage } from './stage.ts'

/** Chromium opens and closes a few of its own, and Node opens some on first use. */
const SPARE_DESCRIPTORS = 20

/** The terminal helper's own account of itself. Null if none runs. */
async function askHelper({ home }: Stage) {
  const socket = await connectSocket(home.terminalSocket)
  const connection = socket && (await openConnection(socket, () => {}).catch(() => null))
  connection?.close()
  return connection && { pid: connection.server.pid, terminals: [...connection.held.values()] }
}

/** Chromium's shared memory and caches come and go with what it draws. */
const heldBy = ({ home }: Stage, pid: number) =>
  descriptorsOf(pid).filter(
    (path) => !/^\/(dev\/shm|memfd:)|\.org\.chromium\./.test(path) && !path.startsWith(home.window),
  )

const finishedTranscripts = (stage: Stage) =>
  readDatabase(stage, (database) =>
    database
      .prepare<[], string>(
        'SELECT transcript FROM sessions WHERE transcript NOTNULL GROUP BY 1 HAVING count(endedAt) = count(*)',
      )
      .pluck()
      .all(),
  )

/** Call it while the app has no task. Returns the check that nothing has been left over since. */
export async function watchForLeaks(stage: Stage) {
  const core = () => stage.app().pid
  const atFirst = heldBy(stage, core()).length
  const desktop = (await stage.processes()).filter(
    ({ pid, parent }) => parent === process.pid && pid !== core(),
  )

  return async function checkLeaks() {
    const live = readDatabase(stage, (database) => {
      assert.deepEqual(database.prepare('SELECT * FROM operations').all(), [], 'Operations are unsettled')
      return database
        .prepare<[], string>('SELECT uid FROM sessions WHERE endedAt IS NULL')
        .pluck()
        .all()
        .sort()
    })
    const helper = await askHelper(stage)
    const held = helper?.terminals.map(({ id }) => id).sort() ?? []
    assert.deepEqual(held, live, 'The helper holds other terminals than the live sessions')
    const mailboxes = readdirSync(stage.home.mailboxes, { withFileTypes: true }).filter((each) =>
      each.isDirectory(),
    )
    assert.deepEqual(mailboxes.map(({ name }) => name).sort(), live, 'Mailboxes outlive their sessions')

    const all = await stage.processes()
    const app = withDescendants(all, ({ pid }) => pid === core())
    const runner = app.find(({ command }) => command.endsWith('command-runner.js'))
    const owners = [core(), helper?.pid, runner?.pid, ...desktop.map(({ pid }) => pid)]
    const strays = all.filter((each) => {
      if (owners.includes(each.pid) || live.includes(each.terminal ?? '')) return false
      return !(app.includes(each) && each.command.includes('--type='))
    })
    assert.deepEqual(strays, [], 'Processes belong to no live session')
    const parents = [core(), helper?.pid, runner?.pid].filter((pid) => pid !== undefined)
    assert.deepEqual(parents.flatMap(childrenOf).filter(isZombie), [], 'Processes were not reaped')

    const ptys = helper ? descriptorsOf(helper.pid).filter((path) => path.endsWith('/ptmx')) : []
    assert.equal(ptys.length, live.length, 'The helper has other ptys than terminals')
    const descriptors = heldBy(stage, core())
    assert(
      descriptors.length <= atFirst + SPARE_DESCRIPTORS,
      `The core began with ${atFirst} descriptors, and has ${descriptors.length}:\n${descriptors.join('\n')}`,
    )
    // A mailbox's watches end with its files, but a transcript stays.
    const watched = watchedBy(core())
    const isWatched = (path: string) => watched.includes(statSync(path, { throwIfNoEntry: false })?.ino ?? -1)
    assert.deepEqual(finishedTranscripts(stage).filter(isWatched), [], 'Watches outlive their sessions')
    stage.trace(`at rest: ${live.length} sessions, ${descriptors.length} descriptors (${atFirst} at first)`)
  }
}
