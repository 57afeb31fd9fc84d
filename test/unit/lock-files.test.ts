import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { PROJECT_ROOT } from '../support/sandbox.ts'

// npm writes an entry with no version for another platform's binary that its registry lacks. `npm ci` then fails with
// "Invalid Version" on every machine whose registry has that binary.
test.each(['package-lock.json', 'test/agent-programs/package-lock.json'])('%s pins every package', (file) => {
  const { packages } = JSON.parse(readFileSync(join(PROJECT_ROOT, file), 'utf8'))
  const paths = Object.keys(packages).filter((path) => path !== '')

  expect(paths).not.toEqual([])
  expect(paths.filter((path) => !packages[path].version)).toEqual([])
})
