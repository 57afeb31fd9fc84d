import { chmodSync, cpSync, existsSync, readFileSync, renameSync, rmSync, utimesSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { isAlive, serveCore } from '../support/core-harness.ts'
import { writeFiles } from '../support/files.ts'
import { createRepository } from '../support/repositories.ts'
import { createSandbox } from '../support/sandbox.ts'

const LEASE = '.coppice/hand-over/lease.json'
const NO_FILES = { added: [], changed: [], deleted: [] }

// Two homes on one computer, which share the first one's root of workspaces.
const sandboxes = [createSandbox(), createSandbox()] as const
const [sandbox] = sandboxes
let core: Awaited<ReturnType<typeof serveCore>>
let other: typeof core

beforeAll(async () => {
  ;[core, other] = await Promise.all([serveCore(sandboxes[0]), serveCore(sandboxes[1])])
  const args = ['-c', 'printf %s "$1" > "$HOME/prompt"; . "$HOME/script"', 'bash', '{prompt}']
  const customAgents = [{ id: 'mine', label: 'Mine', command: 'bash', args }]
  for (const each of [core, other]) await each.call('settings.update', { customAgents })
})
afterAll(() => Promise.all(sandboxes.map((each) => each.dispose())))

const handOver = (task: number, on = core) => on.call('handOver.get', { task })
const leaseIn = (path: string) => JSON.parse(readFileSync(join(path, LEASE), 'utf8'))
const enterDirect = (folder: number, { on = core, pid = process.pid, force = false } = {}) =>
  on.call('folders.enterDirect', { folder, pid, force, agent: 'mine' })
const sleeper = () => sandbox.start('sleep', ['600'])

async function newFolder(title: string, body = 'sleep 600', agent = 'shell') {
  const { id, workspace } = await core.call('tasks.create', { title, body, agent, folder: {} })
  return { id, path: workspace!.path }
}

/** The same folder's task in the other home. */
async function seenByOther(id: number) {
  const { root, name } = await core.call('folders.get', { folder: id })
  await other.call('settings.update', { extraWorkspaceRoots: [root] })
  return (await other.call('folders.get', { folder: name })).taskId
}

/** Runs the custom agent once, and returns the prompt that it got. */
async function runMine(task: number, script: string) {
  writeFiles(sandbox.home, { script })
  await core.call('tasks.start', { task })
  await core.reach(task, 'review')
  return readFileSync(join(sandbox.home, 'prompt'), 'utf8')
}

const FILES = { 'kept.txt': 'kept\n', 'old.txt': 'old\n', 'notes.md': 'one\n' }

async function taskIn(path: string, inPlace = false) {
  const project = (await core.call('projects.add', { path })).id
  return (await core.call('tasks.create', { title: 'Work', project, agent: 'mine', inPlace })).id
}

function repository(name: string) {
  const repo = createRepository(sandbox, { name })
  repo.commit('Add the files', FILES)
  return repo.path
}

test.each(
  Object.entries({
    'a worktree': () => taskIn(repository('apart')),
    'a checkout': () => taskIn(repository('together'), true),
    'a plain project'() {
      writeFiles(join(sandbox.root, 'plain'), FILES)
      return taskIn(join(sandbox.root, 'plain'))
    },
    async 'a folder workspace'() {
      const { id, path } = await newFolder('Reading', 'Read.', 'mine')
      writeFiles(path, FILES)
      return id
    },
  }),
)('in %s, the next session first hears of the last, and of what changed between', async (_, makeTask) => {
  const task = await makeTask()
  const work = 'echo two >> notes.md; rm old.txt; echo new > "new file.txt"; touch kept.txt'
  expect(await runMine(task, work)).toMatch(/^Task: /)
  expect(await handOver(task)).toMatchObject({
    lease: null,
    drift: null,
    last: {
      agent: 'mine',
      files: { added: ['new file.txt'], changed: ['notes.md'], deleted: ['old.txt'] },
      notesChanged: true,
      endReason: 'exited',
      exitCode: 0,
      detectedVia: 'terminal',
      adoptedAt: null,
    },
  })

  writeFiles((await core.get(task)).workspace!.path, { 'kept.txt': 'by hand\n' })
  expect((await handOver(task)).drift).toEqual({ ...NO_FILES, changed: ['kept.txt'] })
  expect(await runMine(task, 'true')).toMatch(
    /^Last session: mine[^]*- added: new file\.txt[^]*between sessions\.\n- changed: kept\.txt\n\nTask: /,
  )
  expect(await handOver(task)).toMatchObject({ drift: null, last: { files: NO_FILES, notesChanged: false } })
  expect(await core.call('handOver.history', { task })).toHaveLength(2)
})

test('of two homes that race for a folder one gets in, and the other only by force', async () => {
  const { id, path } = await newFolder('Race')
  const racers = [
    { on: core, task: id, pid: sleeper().pid },
    { on: other, task: await seenByOther(id), pid: sleeper().pid },
  ]
  const begin = ({ task, ...who }: (typeof racers)[number], force = false) =>
    enterDirect(task, { ...who, force })

  for (let round = 0; round < 5; round++) {
    const results = await Promise.allSettled(racers.map((racer) => begin(racer)))
    expect(results.filter(({ status }) => status === 'rejected')).toMatchObject([
      { reason: { code: 'workspace_in_use' } },
    ])
    const winner = racers[results.findIndex(({ status }) => status === 'fulfilled')]!
    expect(leaseIn(path).processes).toMatchObject([{ pid: winner.pid }])
    await winner.on.call('handOver.end', { session: leaseIn(path).session, exitCode: 0 })
    expect(existsSync(join(path, LEASE))).toBe(false)
  }

  const first = await begin(racers[0]!)
  const second = await begin(racers[1]!, true)
  expect(second.notice).toContain(`on this computer (mine, process ${racers[0]!.pid})`)
  await other.call('handOver.end', { session: second.session, exitCode: 3 })
  expect(leaseIn(path).session).toBe(first.session)
  expect((await handOver(id)).last).toMatchObject({ exitCode: 3, detectedVia: 'parent' })
})

test('a live session is joined, not doubled', async () => {
  const { id, path } = await newFolder('Join')
  const enter = () => core.call('folders.enter', { folder: id })
  const entered = await Promise.all([enter(), enter()])
  expect(entered.filter(({ joined }) => joined)).toHaveLength(1)
  expect(entered[0].session.id).toBe(entered[1].session.id)
  await expect(enterDirect(id)).rejects.toMatchObject({
    code: 'workspace_in_use',
    remedy: 'Attach to it.',
  })

  await core.call('tasks.openShell', { task: id })
  expect(leaseIn(path).processes).toHaveLength(2)
  await core.call('tasks.stop', { task: id })
  expect(await core.call('handOver.history', { task: id })).toMatchObject([{ endReason: 'stopped' }])
  expect(existsSync(join(path, LEASE))).toBe(false)
})

test('a session follows a folder that is renamed, and does not hold a copy of it', async () => {
  const { id, path } = await newFolder('Roaming')
  const { session } = await enterDirect(id)
  cpSync(path, `${path}-copy`, { recursive: true })
  const copy = await core.call('folders.get', { folder: 'roaming-copy' })
  expect((await handOver(copy.taskId)).lease).toBeNull()

  writeFiles(path, { 'late.md': '' })
  renameSync(path, `${path}-2`)
  expect((await core.call('changes.list', { task: id })).files).toMatchObject([{ path: 'late.md' }])
  renameSync(`${path}-2`, `${path}-3`)
  expect((await core.call('handOver.end', { session, exitCode: 0 })).files!.added).toEqual(['late.md'])
  expect(existsSync(join(`${path}-3`, LEASE))).toBe(false)
})

test('after SIGKILL of its core, an agent still holds its folder, and the next core adopts it', async () => {
  const { id, path } = await newFolder('Survivor', 'echo draft > output/draft.md; sleep 600')
  const elsewhere = await seenByOther(id)
  await core.call('folders.enter', { folder: id })
  await expect.poll(() => existsSync(join(path, 'output/draft.md'))).toBe(true)
  await core.kill()
  const [{ pid }] = leaseIn(path).processes
  expect((await handOver(elsewhere, other)).lease).toMatchObject({ state: 'live', pid })

  await core.start()
  expect((await handOver(id)).lease).toMatchObject({ state: 'live', pid, adoptedAt: expect.any(Number) })
  await sandbox.cli(['quit'])
  expect(leaseIn(path).unattended).toBe(true)
  await core.start()
  await expect.poll(() => leaseIn(path).unattended).toBeUndefined()
  await core.call('tasks.stop', { task: id })
  expect(isAlive(pid)).toBe(false)
  const summary = { adoptedAt: expect.any(Number), files: { added: ['output/draft.md'] } }
  expect((await handOver(id)).last).toMatchObject(summary)
  expect((await handOver(elsewhere, other)).last).toMatchObject(summary)
})

test('a killed session holds its folder while its child runs, and is then summarised and adopted', async () => {
  const { id, path } = await newFolder('Orphan')
  const elsewhere = await seenByOther(id)
  const [parent, child] = [sleeper(), sleeper()]
  const { session } = await enterDirect(id, { pid: parent.pid })
  await core.call('handOver.spawned', { session, pid: child.pid })
  writeFiles(path, { 'half.md': 'half done' })
  const begin = () => enterDirect(elsewhere, { on: other })

  await parent.kill('SIGKILL')
  await expect(begin()).rejects.toMatchObject({ code: 'workspace_in_use' })
  await child.kill('SIGKILL')
  const next = await begin()
  const lost = { session, endReason: 'lost', files: { added: ['half.md'] } }
  expect((await handOver(elsewhere, other)).last).toMatchObject({ ...lost, detectedVia: 'stale_lease' })
  expect(await core.call('handOver.history', { task: id })).toMatchObject([
    { ...lost, detectedVia: 'process_check' },
  ])
  expect(leaseIn(path).session).toBe(next.session)
  expect((await other.call('handOver.end', { session: next.session, exitCode: 0 })).adoptedAt).not.toBeNull()
  expect((await other.journal(elsewhere)).at(-1)!.text).toContain('Adopted the workspace from mine')
})

function leaseText(ageMs: number, more: object = {}) {
  const at = new Date(Date.now() - ageMs).toISOString()
  const processes = [{ pid: process.pid, started: 'long ago' }]
  const lease = {
    session: 'a1',
    agent: 'codex',
    hostname: 'attic',
    processes,
    startedAt: at,
    heartbeatAt: at,
  }
  return JSON.stringify({ format: 1, ...lease, ...more })
}

test('a fresh lease from another computer refuses a start, and is left as it is by a forced one', async () => {
  const { id, path } = await newFolder('Foreign', 'echo ran > ran')
  const text = leaseText(0)
  writeFiles(path, { [LEASE]: text })
  expect(await sandbox.cli(['start', `${id}`])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/attic[^]*--force/),
  })
  await expect(core.call('tasks.openShell', { task: id })).rejects.toMatchObject({ code: 'foreign_lease' })

  await sandbox.json(['start', `${id}`, '--force'])
  await core.reach(id, 'review')
  const time = expect.stringMatching(/Z$/)
  expect(await sandbox.json(['handover', `${id}`])).toEqual({
    lease: {
      state: 'foreign',
      agent: 'codex',
      hostname: 'attic',
      pid: process.pid,
      startedAt: time,
      heartbeatAt: time,
      adoptedAt: null,
    },
    lastSession: {
      agent: 'shell',
      hostname: hostname(),
      startedAt: time,
      endedAt: time,
      durationSeconds: expect.any(Number),
      files: { ...NO_FILES, added: ['ran'] },
      notesChanged: false,
      endReason: 'exited',
      exitCode: 0,
      detectedVia: 'terminal',
      adoptedAt: null,
    },
    changedSince: null,
  })
  expect(readFileSync(join(path, LEASE), 'utf8')).toBe(text)
})

test('a lease is judged by its heartbeat elsewhere, and by its process here', async () => {
  const { id, path } = await newFolder('Leases')
  const ctask = JSON.stringify({ hostname: 'attic', pid: 1 })
  for (const [name, text, state] of [
    [LEASE, leaseText(40_000), 'foreign'],
    [LEASE, `\uFEFF${leaseText(-300_000)}`, 'foreign'],
    [LEASE, leaseText(61_000), 'orphaned'],
    [LEASE, leaseText(23 * 3_600_000, { unattended: true }), 'foreign'],
    [LEASE, leaseText(25 * 3_600_000, { unattended: true }), 'orphaned'],
    // The id is that of a running process, which began at another time.
    [LEASE, leaseText(0, { hostname: hostname() }), 'orphaned'],
    [LEASE, '{"session": ', undefined],
    ['.ctask/session.json', ctask, 'foreign'],
  ]) {
    writeFiles(path, { [name!]: text! })
    expect([text, (await core.call('handOver.lease', { task: id }))?.state]).toEqual([text, state])
  }
  utimesSync(join(path, '.ctask/session.json'), 0, 0)
  const { session } = await enterDirect(id)
  expect(leaseIn(path).session).toBe(session)
})

test("ctask's last summary is handed over, with what changed after it", async () => {
  const { id, path } = await newFolder('Inherited')
  const mtime = '2026-04-22T20:22:00.123456789-04:00'
  const summary = {
    hostname: 'attic',
    agent: 'claude',
    started_at: '2026-04-23T00:00:00Z',
    ended_at: '2026-04-23T00:30:00Z',
    files_added: ['same.md'],
    files_modified: null,
    notes_updated: true,
    end_manifest: ['same.md', 'gone.md', '.git/HEAD'].map((file) => ({ path: file, size: 4, mtime })),
  }
  writeFiles(path, { 'same.md': 'same', '.ctask/last-session-summary.json': JSON.stringify(summary) })
  utimesSync(join(path, 'same.md'), new Date(mtime), new Date(mtime))
  expect(await handOver(id)).toMatchObject({
    last: { hostname: 'attic', notesChanged: true, files: { ...NO_FILES, added: ['same.md'] } },
    drift: { changed: [], deleted: ['gone.md'] },
  })
})

test('a plain folder has a diff, whose patch applies, and gains no git', async () => {
  const [path, copy] = [join(sandbox.root, 'essay'), join(sandbox.root, 'essay copy')]
  const large = Buffer.alloc(3_000_000)
  const odd = 'a "quoted"\nnäme'
  for (const folder of [path, copy]) writeFiles(folder, { ...FILES, 'film.bin': large })
  const task = await taskIn(path)
  await runMine(
    task,
    'echo two >> notes.md; mkdir node_modules; echo x > node_modules/x; ln -s notes.md link',
  )
  writeFiles(path, { [odd]: 'odd\r\n', 'run.sh': 'true\n' })
  chmodSync(join(path, 'run.sh'), 0o755)
  rmSync(join(path, 'old.txt'))

  const { from, to, files } = await core.call('changes.list', { task })
  expect(files.map((file) => [file.path, file.status, file.added, file.deleted])).toEqual([
    [odd, 'added', 1, 0],
    ['link', 'added', 1, 0],
    ['notes.md', 'modified', 1, 0],
    ['old.txt', 'deleted', 0, 1],
    ['run.sh', 'added', 1, 0],
  ])
  expect(await core.call('changes.file', { task, from, to, path: 'notes.md', oldPath: null })).toMatchObject({
    before: 'one\n',
    after: 'one\ntwo\n',
  })
  const input = (await sandbox.cli(['diff', `${task}`])).stdout
  expect(input).toMatch(/mode 120000[^]*mode 100755/)
  expect(await sandbox.start('git', ['apply'], { cwd: copy, input }).finished).toMatchObject({ status: 0 })
  expect(readFileSync(join(copy, odd), 'utf8')).toBe('odd\r\n')
  expect(existsSync(join(path, '.git'))).toBe(false)

  await core.call('review.markReviewed', { task })
  await expect(core.call('changes.revert', { task, path: 'notes.md' })).rejects.toMatchObject({
    code: 'cannot_revert',
  })
  writeFiles(path, { 'film.bin': Buffer.concat([large, large]) })
  expect((await core.call('changes.list', { task, since: 'review' })).files).toMatchObject([
    { path: 'film.bin', status: 'modified' },
  ])
})
