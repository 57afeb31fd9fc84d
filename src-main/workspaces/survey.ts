import { basename, dirname, join } from 'node:path/posix'
import picomatch from 'picomatch'
import { foldersAbove, isUnderAny } from '../base/paths.ts'
import { SUBMODULE_MODE } from '../git/diff.ts'
import { ignoredPaths } from '../git/ignored.ts'
import { listIndex, type IndexEntry } from '../git/index-state.ts'
import { asFields, gitFields } from '../git/run.ts'
import type { Environment, Location, ScannedFile } from '../hosts/host.ts'

/** Where git's sight ends: a file or folder that it ignores, another repository, or something it cannot store. */
export interface BlindSpot {
  path: string
  kind: 'ignored' | 'repository' | 'submodule' | 'other'
  isFolder: boolean
}

/** What is on disk. It starts from the disk and not from git, so nothing is missed for being unknown to git. */
export interface Survey {
  /** The files and links that git tracks, or would add. */
  visible: ScannedFile[]
  /** Those in the blind spots that were looked into. */
  hidden: ScannedFile[]
  folders: ScannedFile[]
  /** Pipes and devices. Sockets are left out, since one holds nothing once its process has gone. */
  special: string[]
  /** The blind spots that were not looked into. */
  unseen: string[]
  submodules: string[]
}

export type Scope = (spot: BlindSpot) => boolean

/** Everything that could not be built or fetched again. `rebuildable` holds patterns for an ignored name. */
export function valuableScope(rebuildable: string[]): Scope {
  const isRebuildable = picomatch(rebuildable.map((pattern) => pattern.replace(/\/$/, '')).filter(Boolean), {
    dot: true,
  })
  return ({ path, kind }) => kind !== 'submodule' && !(kind === 'ignored' && isRebuildable(basename(path)))
}

export async function survey(at: Location, looksInto: Scope): Promise<Survey> {
  const [index, untracked, ignored] = await Promise.all([
    listIndex(at),
    gitFields(at, ['ls-files', '-z', '--others', '--exclude-standard']),
    listIgnored(at),
  ])
  // Git lists an untracked repository, unlike any other folder, by its name alone.
  const inner = await findInnerRepositories(at, [
    ...index.filter(({ mode }) => mode === SUBMODULE_MODE).map(({ path }) => path),
    ...untracked.filter((path) => path.endsWith('/')),
  ])
  const spots = [...ignored, ...inner]
  const unseen = new Set(spots.filter((spot) => !looksInto(spot)).map(({ path }) => path))
  const entered = new Set(spots.map(({ path }) => path).filter((path) => !unseen.has(path)))
  const known = new Set([...index.map(({ path }) => path), ...untracked])

  const submodules = inner.filter(({ kind }) => kind === 'submodule').map(({ path }) => path)
  const found: Survey = { visible: [], hidden: [], folders: [], special: [], unseen: [], submodules }
  for (const file of await at.host.files.scan(at.path, new Set(['.git', ...unseen]))) {
    const { path, kind } = file
    if (kind === 'folder') found.folders.push(file)
    else if (kind === 'socket') unseen.add(path)
    else if (kind !== 'other' && known.has(path)) found.visible.push(file)
    else if (!isUnderAny(entered, path) && !looksInto({ path, kind: 'other', isFolder: false }))
      unseen.add(path)
    else if (kind === 'other') found.special.push(path)
    else found.hidden.push(file)
  }
  return { ...found, unseen: [...unseen].sort() }
}

/** The outermost files and folders that an ignore rule names. */
export async function listIgnored(at: Location): Promise<BlindSpot[]> {
  const listed = await ignoredPaths(at)
  const folders = await whichAreIgnored(
    at,
    listed.filter((path) => path.endsWith('/')),
  )
  const roots = new Set(folders.map((path) => path.slice(0, -1)))
  return [
    ...[...roots].map((path) => ({ path, isFolder: true })),
    ...listed.filter((path) => !path.endsWith('/')).map((path) => ({ path, isFolder: false })),
  ]
    .filter(({ path }) => !foldersAbove(path).some((folder) => roots.has(folder)))
    .map((spot) => ({ ...spot, kind: 'ignored' }))
}

export async function whichAreIgnored(at: Location, paths: string[], env?: Environment): Promise<string[]> {
  if (paths.length === 0) return []
  // With "./" in front, a name that starts with a colon is not read as a pattern.
  const input = asFields(paths.map((path) => `./${path}`))
  const ignored = await gitFields(at, ['check-ignore', '-z', '--stdin', '--no-index'], {
    input,
    env,
    allow: [1],
  })
  return ignored.map((path) => path.slice('./'.length))
}

async function findInnerRepositories(
  { host, path: root }: Location,
  candidates: string[],
): Promise<BlindSpot[]> {
  const spots: BlindSpot[] = []
  for (const candidate of new Set(candidates)) {
    const path = candidate.replace(/\/$/, '')
    if ((await host.files.stat(join(root, path)))?.kind !== 'folder') continue
    const marker = await host.files.stat(join(root, path, '.git'))
    // A submodule's history is kept in the worktree's git folder, which its `.git` file points to.
    const isSubmodule = marker?.kind === 'file' && path === candidate
    if (marker) spots.push({ path, kind: isSubmodule ? 'submodule' : 'repository', isFolder: true })
  }
  return spots
}

/** A sparse checkout flags the files that it leaves out, and those hide nothing. */
export function overlookedFiles(index: IndexEntry[], { visible }: Survey): string[] {
  const onDisk = new Set(visible.map(({ path }) => path))
  return index
    .filter((entry) => entry.assumeUnchanged || (entry.skipWorktree && onDisk.has(entry.path)))
    .map(({ path }) => path)
}

/** The folders among what was looked into that are repositories of their own. */
export const repositoriesIn = ({ hidden, folders }: Survey): string[] =>
  [...hidden, ...folders].filter(({ path }) => basename(path) === '.git').map(({ path }) => dirname(path))
