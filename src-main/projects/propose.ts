import { basename, join } from 'node:path'
import { EDITED_RANGE } from '../base/edited-files.ts'
import { decodeText } from '../base/text.ts'
import type { FolderInspection, Proposal } from '../contract/projects.ts'
import { ignoredPaths } from '../git/ignored.ts'
import type { Host, Location } from '../hosts/host.ts'
import { FILES_READ, usualSetup, usualTest, type TopFiles } from './usual-commands.ts'

const ENV_FILE = /^(\.env(\..+)?|\.envrc|\.dev\.vars)$/
/** More than a person would read through. */
const MAX_ENV_FILES = 20

/** Guesses from a folder's files, and runs none of them. What the repository settles itself is left out. */
export async function propose(host: Host, { path, kind, scripts }: FolderInspection): Promise<Proposal> {
  const at = { host, path }
  const files = await readTopFiles(at)
  const hasWorktrees = kind === 'git' && !scripts.mistake
  return {
    setup: hasWorktrees && !scripts.setup ? usualSetup(files) : null,
    verify: usualTest(files),
    include: hasWorktrees && scripts.include.length === 0 ? await findEnvFiles(at) : [],
  }
}

async function readTopFiles({ host, path }: Location): Promise<TopFiles> {
  const names = new Set(await host.files.list(path).catch(() => []))
  const texts = new Map<string, string>()
  for (const name of FILES_READ) {
    const bytes = await host.files.read(join(path, name), EDITED_RANGE).catch(() => null)
    if (bytes) texts.set(name, decodeText(bytes))
  }
  return { has: (name) => names.has(name), textOf: (name) => texts.get(name) ?? '' }
}

/** As patterns. An ignored folder, such as node_modules, is not looked into. */
async function findEnvFiles(at: Location): Promise<string[]> {
  const ignored = await ignoredPaths(at)
  return ignored
    .filter((path) => !path.endsWith('/') && ENV_FILE.test(basename(path)) && !/\p{Cc}/u.test(path))
    .slice(0, MAX_ENV_FILES)
    .map((path) => path.replace(/[\\*?[]|^[#!]/g, '\\$&'))
}
