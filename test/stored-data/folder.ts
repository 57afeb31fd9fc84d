import { isUtf8 } from 'node:buffer'
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import type { Sandbox } from '../support/sandbox.ts'

/** Stands for the sandbox in a stored folder, which is unpacked somewhere else each time. */
export const ROOT_MARK = '/SANDBOX'

/** A day's summary is read in local time. */
export const TIME_ZONE = { TZ: 'UTC' }

const KEPT = ['coppice home', 'my projects']
/** A core makes these again. Git's sample hooks are not ours to keep. */
const LEFT_OUT = [
  'bin',
  'cache',
  'logs',
  'mailboxes',
  'scratch',
  'backups',
  'install.json',
  'core.lock*',
  '*.sock',
]

export const archiveOf = (name: string) => join(import.meta.dirname, name, 'data.tar.gz')
export const readingsOf = (name: string) => join(import.meta.dirname, name, 'readings.json')

/** With plain SQL, so that it works on any schema and migrates nothing. */
function replaceInDatabase(path: string, from: string, to: string): void {
  const database = new Sqlite(path)
  const columns = database.prepare<[], { owner: string; name: string }>(
    `select list.name as owner, info.name from pragma_table_list as list, pragma_table_info(list.name) as info
    where list.type = 'table' and list.name not like 'sqlite_%' and info.type = 'TEXT'`,
  )
  for (const { owner, name } of columns.all())
    database
      .prepare(
        `update "${owner}" set "${name}" = replace("${name}", @from, @to) where instr("${name}", @from)`,
      )
      .run({ from, to })
  database.exec('vacuum')
  database.close()
}

function replaceRoot({ root, coppiceHome }: Sandbox, from: string, to: string): void {
  replaceInDatabase(join(coppiceHome, 'coppice.db'), from, to)
  for (const entry of KEPT.flatMap((name) =>
    readdirSync(join(root, name), { recursive: true, withFileTypes: true }),
  )) {
    const path = join(entry.parentPath, entry.name)
    const bytes = entry.isFile() && readFileSync(path)
    if (bytes && bytes.includes(from) && isUtf8(bytes))
      writeFileSync(path, bytes.toString().replaceAll(from, to))
  }
}

/** Its core must have quit. The sandbox is of no further use. */
export function pack(sandbox: Sandbox, name: string): void {
  replaceRoot(sandbox, sandbox.root, ROOT_MARK)
  const excludes = [...LEFT_OUT.map((one) => `coppice home/${one}`), '*.sample'].map(
    (one) => `--exclude=${one}`,
  )
  execFileSync('tar', ['-czf', archiveOf(name), '--numeric-owner', ...excludes, ...KEPT], {
    cwd: sandbox.root,
  })
}

export function unpack(sandbox: Sandbox, name: string): void {
  execFileSync('tar', ['-xzf', archiveOf(name), '--no-same-owner'], { cwd: sandbox.root })
  replaceRoot(sandbox, ROOT_MARK, sandbox.root)
}
