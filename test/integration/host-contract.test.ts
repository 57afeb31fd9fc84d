import { execFileSync } from 'node:child_process'
import { createHash, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { decodeName } from '../../src-main/base/file-names.ts'
import type { Host } from '../../src-main/hosts/host.ts'
import { createLocalHost } from '../../src-main/hosts/local-host.ts'
import { hostWithRunner } from '../support/command-runner.ts'
import { writeFiles } from '../support/files.ts'
import { createSandbox } from '../support/sandbox.ts'
import { reachSshHost, startSshHost } from '../support/sshd.ts'

const ODD_NAMES = [
  'two words',
  `it's "quoted"`,
  '$(echo x) `y` \\n *',
  '-rf',
  'line\nbreak\n',
  '..dots',
  'żółć 木',
  ...(process.platform === 'linux' ? [decodeName(Buffer.of(0x61, 0xff, 0x81, 0x88))] : []),
]
const ODD_WORDS = ODD_NAMES.filter((name) => name.isWellFormed())
const EVERY_BYTE = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte))
const sha256 = (bytes: Buffer | null) => bytes && createHash('sha256').update(bytes).digest('hex')

const sandbox = createSandbox()
afterAll(() => sandbox.dispose())
const local = createLocalHost(sandbox.env.TMPDIR!, sandbox.env)

async function throughRunner(): Promise<Host> {
  const { host, untilReady } = hostWithRunner(sandbox)
  await untilReady()
  return host
}

async function overSsh(tools: string[] = []): Promise<Host> {
  const server = await startSshHost(sandbox, `box${tools.length}`)
  for (const tool of tools) writeFiles(server.bin, { [tool]: { link: '/bin/busybox' } })
  return reachSshHost(sandbox, server)
}

const BUSYBOX_TOOLS =
  'sh base64 cat chmod cp dd env find grep head ln ls mkdir mkfifo mv readlink rm rmdir sha256sum sleep stat sync tail xargs'

const HOSTS: [string, () => Host | Promise<Host>][] = [
  ['this machine', () => local],
  ['this machine, through the command runner', throughRunner],
  ['a host over ssh', overSsh],
]
if (process.platform === 'linux') HOSTS.push(['a BusyBox host', () => overSsh(BUSYBOX_TOOLS.split(' '))])

describe.each(HOSTS)('%s', (_, reach) => {
  let host: Host
  beforeAll(async () => void (host = await reach()))
  const newFolder = () => fs.mkdtempSync(join(sandbox.root, "it's "))
  const shell = (script: string, more = {}) =>
    host.run({ file: 'sh', args: ['-c', script], cwd: sandbox.root, ...more })

  test.each(ODD_NAMES)('keeps a file named %j', async (name) => {
    const { files } = host
    const folder = newFolder()
    const path = join(folder, 'new', name)
    await files.write(path, EVERY_BYTE, 0o700)
    expect(await files.read(path)).toEqual(EVERY_BYTE)
    expect(await files.stat(path)).toMatchObject({ kind: 'file', bytes: 256, mode: 0o700 })
    expect(await files.digest(path)).toBe(sha256(EVERY_BYTE))
    await files.makeLink(join(folder, 'link'), name)
    expect(await files.readLink(join(folder, 'link'))).toBe(name)
    await files.copy(path, join(folder, 'copies', name))
    await files.rename(path, join(folder, name))
    expect((await files.scan(folder, new Set(['link']))).map((each) => each.path).sort()).toEqual(
      [name, 'copies', `copies/${name}`, 'new'].sort(),
    )
    await files.remove(join(folder, name))
    expect(await files.stat(join(folder, name))).toBeNull()
  })

  test('lists and resolves odd names', async () => {
    const folder = newFolder()
    for (const name of ODD_WORDS) writeFiles(folder, { [`real/${name}`]: '' })
    writeFiles(folder, { link: { link: 'real' } })
    expect(await host.files.list(join(folder, 'link'))).toEqual(ODD_WORDS.toSorted())
    for (const name of ODD_WORDS)
      expect(await host.files.realPath(join(folder, 'link', name))).toBe(join(folder, 'real', name))
  })

  test('tells what is missing from what is wrong', async () => {
    const { files } = host
    const folder = newFolder()
    writeFiles(folder, { file: 'x', 'full/file': 'x', dangling: { link: 'nowhere' } })
    for (const path of [join(folder, 'none'), join(folder, 'file', 'below')]) {
      expect([await files.stat(path), await files.read(path), await files.realPath(path)]).toEqual([
        null,
        null,
        null,
      ])
      expect([await files.list(path), await files.scan(path, new Set())]).toEqual([[], []])
      await files.removeEmptyFolder(path)
    }
    expect(await files.realPath(join(folder, 'dangling'))).toBeNull()
    await files.remove(join(folder, 'none'))
    await files.removeEmptyFolder(join(folder, 'full'))
    await expect(files.read(folder)).rejects.toMatchObject({ code: 'EISDIR' })
    await expect(files.write(join(folder, 'full'), 'x')).rejects.toMatchObject({ code: 'EISDIR' })
    await expect(files.readLink(join(folder, 'file'))).rejects.toMatchObject({ code: 'EINVAL' })
    for (const call of [files.digest, files.modifiedAt, files.flush, files.readLink])
      await expect(call(join(folder, 'none'))).rejects.toMatchObject({ code: 'ENOENT' })
    expect(await files.list(folder)).toEqual(['dangling', 'file', 'full'])
    expect(await files.list(join(folder, 'full'))).toEqual(['file'])
  })

  test('reads and writes large files, whole and in part', async () => {
    const { files } = host
    const path = join(newFolder(), 'large')
    const content = randomBytes(5_000_000)
    await files.write(path, content)
    expect(sha256(await files.read(path))).toBe(sha256(content))
    expect(await files.read(path, { from: 70_000, maxBytes: 9 })).toEqual(content.subarray(70_000, 70_009))
    expect(await files.read(path, { maxBytes: 0 })).toHaveLength(0)
    await files.append(path, 'end\n')
    expect(String(await files.read(path, { from: content.length }))).toBe('end\n')
    expect(await files.read(path, { from: 6_000_000 })).toHaveLength(0)
    await files.write(path, '')
    expect(await files.read(path)).toHaveLength(0)
  })

  test('replaces links without following them, and keeps modes and times', async () => {
    const { files } = host
    const folder = newFolder()
    const at = (name: string) => join(folder, name)
    writeFiles(folder, { 'real/kept': 'x', link: { link: 'real' }, gone: { link: 'real' }, old: 'x' })
    expect(await files.stat(at('link'))).toMatchObject({ kind: 'link' })
    await files.write(at('link'), 'now a file')
    await files.remove(at('gone'))
    expect(fs.readdirSync(at('real'))).toEqual(['kept'])

    fs.utimesSync(at('old'), 1_000_000, 1_000_000)
    await files.setMode(at('old'), 0o751)
    await files.copy(at('old'), at('copy'))
    await files.flush(at('copy'))
    expect(await files.modifiedAt(at('copy'))).toBe(1_000_000_000)
    expect(await files.stat(at('copy'))).toMatchObject({ mode: 0o751 })
    expect(await files.hardLink(at('old'), at('twin'))).toBe(true)
    expect(await files.hardLink(at('old'), at('real'))).toBe(false)
    await files.makeFolder(at('a/b'))
    await files.rename(at('real'), at('a/b'))
    expect(fs.readdirSync(at('a/b'))).toEqual(['kept'])
  })

  test('scans parents first, and leaves out what is skipped', async () => {
    const folder = newFolder()
    writeFiles(folder, { 'a/b/c': '', 'a/*/d': '', 'a.txt': '', '.git/x': '', z: { link: 'a' } })
    const skipped = new Set(['.git', 'a/*'])
    for (const skip of [skipped, { has: (path: string) => skipped.has(path) }]) {
      const found = await host.files.scan(folder, skip)
      expect(found.map(({ kind, path }) => `${kind} ${path}`)).toEqual([
        'folder a',
        'file a.txt',
        'link z',
        'folder a/b',
        'file a/b/c',
      ])
      expect(found[1]).toEqual({ path: 'a.txt', ...(await host.files.stat(join(folder, 'a.txt'))) })
    }
  })

  test('wakes a FIFO only if something reads it', async () => {
    const fifo = join(newFolder(), 'wake')
    expect(await host.files.wake(fifo, 'missing')).toBe(false)
    execFileSync('mkfifo', [fifo])
    expect(await host.files.wake(fifo, 'unheard')).toBe(false)
    const reader = fs.openSync(fifo, 'r+')
    expect(await host.files.wake(fifo, 'heard')).toBe(true)
    const buffer = Buffer.alloc(20)
    expect(buffer.toString('utf8', 0, fs.readSync(reader, buffer))).toBe('heard\n')
    fs.closeSync(reader)
  })

  test('follows a file', async () => {
    const path = join(newFolder(), "odd 'log\n")
    fs.writeFileSync(path, '')
    let seen = ''
    const stop = host.files.follow(path, () => (seen = fs.readFileSync(path, 'utf8')))
    for (const expected of ['a', 'aa']) {
      fs.appendFileSync(path, 'a')
      await expect.poll(() => seen).toBe(expected)
    }
    stop()
  })

  test('passes arguments, variables and bytes through unchanged', async () => {
    const words = [...ODD_WORDS, '']
    const cwd = newFolder()
    const printed = await host.run({ file: 'printf', args: ['%s\\0', ...words], cwd })
    expect(printed.stdout.toString().split('\0').slice(0, -1)).toEqual(words)

    const input = Buffer.concat([EVERY_BYTE, randomBytes(300_000)])
    const env = { ODD: words.join() }
    const result = await shell('cat; printf "%s %s %s" "$ODD" "$PWD" "$LC_ALL" >&2; exit 128', {
      cwd,
      env,
      input,
    })
    expect(sha256(result.stdout)).toBe(sha256(input))
    expect(result).toMatchObject({ exitCode: 128, stderr: `${env.ODD} ${cwd} ` })
    expect(await shell('exit 0', { input })).toMatchObject({ exitCode: 0, stderr: '' })
  })

  test('says how a command ended', async () => {
    const cwd = sandbox.root
    await expect(host.run({ file: 'no-such', args: [], cwd })).rejects.toMatchObject({
      code: 'missing_program',
    })
    await expect(shell('', { cwd: join(cwd, 'none') })).rejects.toMatchObject({ code: 'missing_folder' })
    expect(await shell('exit 127')).toMatchObject({ exitCode: 127 })
    expect(await shell('exec sleep 600', { timeoutMs: 50 })).toMatchObject({ exitCode: null, stderr: '' })
    expect(await shell('echo a; echo b >&2', { detached: true, timeoutMs: 60_000 })).toEqual({
      exitCode: 0,
      stdout: Buffer.alloc(0),
      stderr: 'a\nb\n',
    })
    expect(await host.which('git')).toMatch(/^\/.*\/git$/)
    expect([await host.which('no-such'), await host.which('/tmp')]).toEqual([null, null])
  })

  test('finds processes and ports', async () => {
    const cwd = newFolder()
    const text = `mentioned ${cwd}`
    const other = sandbox.start('sh', ['-c', 'echo up; kill -STOP $$', text], {
      cwd,
      env: { COPPICE_TERMINAL: 't1' },
    })
    await other.printed('up')
    const ours = shell('touch up; until [ -e stop ]; do sleep 0.1; done', { cwd })
    await expect.poll(() => fs.existsSync(join(cwd, 'up'))).toBe(true)
    const expected = await local.findProcess(other.pid)
    expect(await host.findProcess(other.pid)).toEqual(expected)
    expect(await host.processesIn(cwd)).toEqual([expected])
    expect(await host.hasProcessMentioning(text)).toBe(true)
    writeFiles(cwd, { stop: '' })
    await Promise.all([ours, other.kill('SIGKILL')])
    expect([await host.findProcess(other.pid), await host.hasProcessMentioning(text)]).toEqual([null, false])

    const server = createServer().listen(0, '127.0.0.1')
    await once(server, 'listening')
    const { port } = server.address() as AddressInfo
    expect(await host.isPortFree(port)).toBe(false)
    await once(server.close(), 'close')
    expect(await host.isPortFree(port)).toBe(true)
  })
})
