import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTools, installClaude } from '../support/claude.ts'
import { serveCore, testSandbox } from '../support/core-harness.ts'
import { writeFiles } from '../support/files.ts'
import { say } from '../support/model/replies.ts'
import { startModelServer } from '../support/model/server.ts'
import { createRepository } from '../support/repositories.ts'
import { CLI, PROJECT_ROOT } from '../support/sandbox.ts'

test('the README’s commands, as written, take a task from an idea to the base branch', async () => {
  const sandbox = testSandbox()
  const model = await startModelServer()
  sandbox.defer(() => model.close())
  const shop = createRepository(sandbox)
  writeFiles(sandbox.home, { shop: { link: shop.path }, 'bin/coppice': { link: CLI } })
  installClaude(sandbox, model, { trust: [shop.path] })
  model.script('Fix the rounding', [claudeTools.write('totals.txt', 'Rounded\n'), say('It is fixed.')])
  const { reach } = await serveCore(sandbox)

  const printed: string[] = []
  for (const line of readFileSync(join(PROJECT_ROOT, 'README.md'), 'utf8').match(/^coppice .*/gm)!) {
    // Where a person would wait for the agent.
    if (line.includes('inbox')) await reach(1, 'needs_input')
    if (line.includes('diff')) await reach(1, 'review')
    const result = await sandbox.start('bash', ['-c', line]).finished
    expect({ line, ...result }).toMatchObject({ status: 0 })
    printed.push(result.stdout)
  }

  expect(printed.join('')).toMatch(/Approve Write: totals\.txt[^]*\+Rounded/)
  expect(shop.git('show', 'main:totals.txt')).toBe('Rounded')
})
