import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'

// npm writes an entry with no version for another platform's binary that its registry lacks. `npm ci` then fails with
// "Invalid Version" on every machine whose registry has that binary.
test.each(['package-lock.json', 'test/agent-programs/package-lock.json'])('%s pins every package', (file) => {
  const { packages } = JSON.parse(readFileSync(new URL(`../../${file}`, import.meta.url), 'utf8'))
  const paths = Object.keys(packages).filter((path) => path !== '')

  expect(paths).not.toEqual([])
  expect(paths.filter((path) => !packages[path].version)).toEqual([])
})
