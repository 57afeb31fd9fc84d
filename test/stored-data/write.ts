// Uses each part of Coppice that stores something, then keeps the data and what the CLI read from it.

import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { addScriptedProvider } from '../support/agents/builtin.ts'
import { writeFiles } from '../support/files.ts'
import { installForge } from '../support/forge.ts'
import { callTool, say } from '../support/model/replies.ts'
import { startModelServer } from '../support/model/server.ts'
import { createRepository } from '../support/repositories.ts'
import { createSandbox } from '../support/sandbox.ts'
import { archiveOf, pack, readingsOf, ROOT_MARK, TIME_ZONE } from './folder.ts'

const [name] = process.argv.slice(2)
if (!name || existsSync(archiveOf(name))) {
  console.error('Name a new folder for it, such as the version. One that a release wrote is never replaced.')
  process.exit(2)
}

const WORKFLOW = `name: two-steps
steps:
  - { name: Plan, agent: shell, gate: true, prompt: 'coppice workflow artifact set plan "Do {{goal}}"' }
  - { name: Build, agent: shell, deps: [Plan], verify: test -s plan, prompt: 'coppice workflow artifact get plan > plan; git add plan; git commit -qm Build' }
`

const sandbox = createSandbox()
const model = await startModelServer(say('Prices are kept in pence.'))
try {
  sandbox.exportVariables(TIME_ZONE)
  addScriptedProvider(sandbox, model)
  const repo = createRepository(sandbox, {
    files: {
      'README.md': '# Shop\n',
      '.gitignore': '.env*\n',
      '.coppice/workflows/two-steps.yaml': WORKFLOW,
    },
  })
  const run = (...args: string[]) => sandbox.json(args, { cwd: repo.path })
  const until = (task: string, state: string) => run('wait', task, '--state', state, '--timeout', '60')
  async function chore(title: string, script: string) {
    const { slug } = await run('add', title, '--agent', 'shell', '--body', script, '--start')
    await until(slug, 'review')
  }
  writeFiles(sandbox.root, { 'brief.txt': 'Keep it small.\n' })
  repo.write({ '.env.local': 'COLOUR=green\n' })
  writeFiles(sandbox.coppiceHome, { 'hooks/task.created': { script: 'echo Heard' } })
  await sandbox.serve()
  // Otherwise what the folder holds would depend on the day that it is opened.
  await run('config', 'set', 'archiveClosedAfterHours', '0')
  await run('config', 'set', 'keepTrashDays', '0')
  await run('project', 'add', repo.path, '--verify', 'test -f README.md')
  await run('project', 'set', '--setup', 'echo Ready > .env.setup', '--include', '.env.local')
  await run('project', 'instructions', '--set', 'Write tests first.')
  await run('config', 'set', 'maxRunning', '7')

  await run(
    'add',
    'Checkout ✓',
    '--body',
    '## Goal\nOne page.',
    '--tag',
    'web',
    '--attach',
    join(sandbox.root, 'brief.txt'),
  )
  await run('add', 'Basket', '--parent', 'checkout', '--priority', '1')
  await run('add', 'Payment', '--parent', 'checkout', '--after', 'basket')
  await run('decide', 'checkout', 'Prices are in pence', '--rationale', 'Fractions round badly')
  await run('note', 'The bank answers slowly.', '-t', 'payment')
  await run('link', 'payment', 'https://example.com/issues/1')
  await run('ask', 'Cards only?', '--option', 'Yes', '-t', 'payment')

  await chore('Landed', 'echo landed > landed.txt')
  await run('land', 'landed')
  await chore('In review', 'echo one > review.txt; echo two > extra.txt; echo Printed')
  await run('revert', 'in-review', 'extra.txt')
  await run('viewed', 'in-review', 'review.txt')
  await run('reviewed', 'in-review')
  await run('comment', 'add', 'in-review', 'review.txt:1', 'Say why.')
  await chore('Archived', 'echo staged > a.txt; git add a.txt; echo later >> a.txt; echo KEY=1 > .env')
  await run('archive', 'archived')
  await run('add', 'Trashed')
  await run('delete', 'trashed')
  await run('workflow', 'run', 'two-steps', 'Gated')
  await until('gated', 'needs_input')
  await run(
    'add',
    'Best',
    '--body',
    'echo "$COPPICE_TASK_ID" > best.txt',
    '--attempt',
    'shell',
    '--attempt',
    'shell',
    '--start',
  )
  await until('best', 'review')
  await run('workspace', 'new', 'Notes', '--no-launch')
  await run('agent', '--print', 'How are prices kept?')
  model.script('Look into it', [
    callTool('task_get', { slug: 'checkout' }),
    callTool('task_log', { slug: 'asked', entry: 'Looked.' }),
  ])
  await run('add', 'Asked', '--agent', 'builtin', '--body', 'Look into it.', '--start')
  await until('asked', 'review')

  // These wait for a blocker, in an order that is not that of their arrival.
  for (const title of ['Sooner', 'Later'].toReversed())
    await run('add', title, '--agent', 'shell', '--body', 'cat .env.*', '--after', 'in-review', '--start')
  await run('queue', 'sooner', '--before', 'later')

  const site = createRepository(sandbox, { name: 'site' })
  const forge = installForge(sandbox, site)
  await run('project', 'add', site.path)
  await run('add', 'Merged', '-p', 'site', '--agent', 'shell', '--body', 'echo page > page.txt', '--start')
  await until('merged', 'review')
  await run('pr', 'create', 'merged')
  forge.merge(1, 'squash')
  await run('pr', 'show', 'merged')
  await until('merged', 'idle')
  await run('host', 'add', 'far', 'builder.invalid', '-p', 'site', '--dir', '~/site')

  const commands = [
    ['project', 'list'],
    ['config', 'get', 'maxRunning'],
    ['list', '--all'],
    ['list', '--trash'],
    ['inbox'],
    ['journal'],
    ['decisions'],
    ['search', 'pence'],
    ['queue'],
    ['summary', '--all', '--day', new Date().toISOString().slice(0, 10)],
    ['usage', 'asked'],
    ['sessions', 'asked'],
    ['prompt', 'asked'],
    ['host', 'list'],
    ['hooks', 'list'],
    ['viewed', 'in-review'],
    ...['checkout', 'payment', 'merged'].map((task) => ['show', task]),
    ['output', 'in-review'],
    ['comment', 'list', 'in-review'],
    ['checkpoints', 'archived'],
    ['workflow', 'show', 'gated'],
    ['workspace', 'list', '--names'],
    ['agent', 'conversation', 'list'],
  ]
  // As the next core finds it, which is how the test will.
  await sandbox.cli(['quit', '--stop-agents'])
  await sandbox.serve()
  const readings = []
  for (const args of commands) readings.push({ args, json: await run(...args) })
  await sandbox.cli(['quit', '--stop-agents'])

  mkdirSync(dirname(archiveOf(name)), { recursive: true })
  writeFileSync(
    readingsOf(name),
    `${JSON.stringify(readings, null, 2).replaceAll(sandbox.root, ROOT_MARK)}\n`,
  )
  pack(sandbox, name)
} finally {
  await model.close()
  await sandbox.dispose()
}
