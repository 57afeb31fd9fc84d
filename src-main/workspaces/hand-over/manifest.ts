import { basename, join, posix } from 'node:path'
import { z } from 'zod'
import { CoppiceError, missingFolder } from '../../base/errors.ts'
import { isUnderAny } from '../../base/paths.ts'
import { sha256 } from '../../base/sha256.ts'
import type { FileChanges } from '../../contract/hand-over.ts'
import { ignoredPaths } from '../../git/ignored.ts'
import type { Location, ScannedFile } from '../../hosts/host.ts'
import { NOTES_FILE } from '../folders/built-in-template.ts'
import { namesHiddenBy } from '../own-ignore-file.ts'

/** A plain folder can be anything, even a whole disk, and a start must not wait on that. */
const MAX_ENTRIES = 20_000
const MAX_READ_BYTES = 64 * 1024 * 1024
const MAX_FILE_BYTES = 2 * 1024 * 1024
/** Sync tools and file systems round a file's time. */
const TIME_TOLERANCE_MS = 1000

/** At any depth: what tools keep for themselves. */
const SKIPPED_NAMES = ['.git', '.coppice', '.ctask', '.DS_Store', 'node_modules', '.venv', '__pycache__']
/** In a folder workspace, what changes without anyone having worked. */
export const FOLDER_METADATA = ['task.yaml', 'logs/sessions.log']

const entryShape = z.object({
  path: z.string(),
  size: z.number(),
  modifiedAt: z.number(),
  /** SHA-256, or null for a file that was not read. */
  digest: z.hash('sha256').nullable(),
  /** Absent for an ordinary file. A sync may lose it, so it is not compared. */
  kind: z.enum(['executable', 'link']).optional().catch(undefined),
})

export const manifestShape = z.object({
  files: z.array(entryShape),
  /** Paths that were left out, with all that is under them. */
  skipped: z.array(z.string()),
})

export type Entry = z.infer<typeof entryShape>
export type Manifest = z.infer<typeof manifestShape>

interface Capturing {
  skipped: string[]
  /** What earlier captures read, by stamp. It is updated in place. */
  known: Map<string, Entry>
  onRead?: (digest: string, content: Buffer) => Promise<void>
}

/** A link counts as a file that holds its target. */
export async function readEntry({ host, path }: Location, name: string): Promise<Buffer | null> {
  const file = join(path, name)
  const kind = (await host.files.stat(file))?.kind
  if (kind === 'link') return Buffer.from(await host.files.readLink(file))
  return kind === 'file' ? host.files.read(file, { maxBytes: MAX_FILE_BYTES }) : null
}

/** Lists a folder's files by content where it can, so that a sync which only resets times changes nothing. */
export async function captureManifest(
  at: Location,
  { known, onRead, ...more }: Capturing,
): Promise<Manifest> {
  const skipped = new Set([...more.skipped, ...(await ignoredByGit(at))])
  const found = await listFiles(at, skipped)
  const earlier = new Map(known)
  known.clear()

  let budget = MAX_READ_BYTES
  async function describe({ path, bytes: size, stamp, kind, mode }: ScannedFile): Promise<Entry | null> {
    const isRead = size <= MAX_FILE_BYTES && (budget -= size) >= 0
    const cached = earlier.get(stamp)
    // It can go between the scan and the reading.
    if (!(await at.host.files.stat(join(at.path, path)))) return null
    if (cached?.path === path) return cached
    const modifiedAt = await at.host.files.modifiedAt(join(at.path, path)).catch(() => 0)
    const content = isRead ? await readEntry(at, path).catch(() => null) : null
    const digest = content && sha256(content)
    if (content && digest) await onRead?.(digest, content)
    const special = kind === 'link' ? kind : mode & 0o100 ? 'executable' : undefined
    return { path, size, modifiedAt: Math.round(modifiedAt), digest, kind: special }
  }

  const files: Entry[] = []
  // The smallest first, so that notes and code are read before the budget goes on media.
  for (const file of found.sort((a, b) => a.bytes - b.bytes)) {
    const entry = await describe(file)
    if (!entry) continue
    known.set(file.stamp, entry)
    files.push(entry)
  }
  return { files, skipped: [...skipped] }
}

async function listFiles({ host, path }: Location, skipped: Set<string>): Promise<ScannedFile[]> {
  if (!(await host.files.realPath(path))) throw missingFolder(path)
  let entries = 0
  const has = (name: string) => {
    if (++entries <= MAX_ENTRIES) return skipped.has(name) || SKIPPED_NAMES.includes(basename(name))
    throw new CoppiceError(
      'too_many_files',
      `${path} holds more than ${MAX_ENTRIES} files, which is too many to compare without git.`,
    )
  }
  const scanned = await host.files.scan(path, { has }, (unreadable) => skipped.add(unreadable))
  const ours = await hiddenByUs({ host, path }, scanned)
  return scanned.filter((file) => ['file', 'link'].includes(file.kind) && !ours.has(file.path))
}

/** What an agent was given for the length of its session. */
async function hiddenByUs(at: Location, scanned: ScannedFile[]): Promise<Set<string>> {
  const hidden = new Set<string>()
  for (const { path } of scanned.filter((file) => basename(file.path) === '.gitignore')) {
    const text = String(await readEntry(at, path).catch(() => null))
    for (const name of namesHiddenBy(text)) hidden.add(posix.join(path, '..', name))
  }
  return hidden
}

async function ignoredByGit(at: Location): Promise<string[]> {
  if (!(await at.host.files.stat(join(at.path, '.git')))) return []
  const ignored = await ignoredPaths(at).catch(() => [])
  return ignored.map((path) => path.replace(/\/$/, '')).filter((path) => path !== NOTES_FILE)
}

const isSame = (a: Entry, b: Entry) =>
  a.digest && b.digest
    ? a.digest === b.digest
    : a.size === b.size && Math.abs(a.modifiedAt - b.modifiedAt) < TIME_TOLERANCE_MS

export function compareManifests(before: Manifest, after: Manifest): FileChanges {
  // What only one side left out has been neither added nor deleted.
  const skipped = new Set([...before.skipped, ...after.skipped])
  const isCompared = ({ path }: Entry) =>
    !isUnderAny(skipped, path) && !path.split('/').some((name) => SKIPPED_NAMES.includes(name))
  // Macs and other systems spell one accented name differently.
  const remaining = new Map(before.files.filter(isCompared).map((entry) => [entry.path.normalize(), entry]))

  const [added, changed]: [string[], string[]] = [[], []]
  for (const entry of after.files.filter(isCompared)) {
    const earlier = remaining.get(entry.path.normalize())
    remaining.delete(entry.path.normalize())
    if (!earlier) added.push(entry.path)
    else if (!isSame(earlier, entry)) changed.push(entry.path)
  }
  const deleted = [...remaining.values()].map(({ path }) => path)
  return { added: added.sort(), changed: changed.sort(), deleted: deleted.sort() }
}
