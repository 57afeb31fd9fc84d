import { join } from 'node:path'
import { dropFiles } from '../../support/desktop/drop-files.ts'
import { expect, test } from '../../support/desktop/fixtures.ts'
import { launchApp } from '../../support/desktop/launch.ts'
import { agentTerminal, pageTitle } from '../../support/desktop/screens.ts'
import { writeFiles } from '../../support/files.ts'
import { say } from '../../support/model/replies.ts'
import { startModelServer } from '../../support/model/server.ts'
import { createRepository } from '../../support/repositories.ts'
import { button, call, openTask, region, state } from './steps.ts'

const PROGRAM = { script: '#!/bin/sh\n' }

// The `launch` fixture would install Claude Code, and a key.
test.beforeEach(({ sandbox }) => sandbox.exportVariables({ PATH: `${sandbox.bin}:/usr/bin:/bin` }))

test('with no agent, a dropped repository has its proposals confirmed and runs a script', async ({
  sandbox,
}) => {
  const repository = createRepository(sandbox, {
    branch: 'trunk',
    files: { 'package-lock.json': '{}', Makefile: 'test:\n\ttrue\n', '.gitignore': '.env\n' },
  })
  repository.write({ '.env': 'KEY=1\n' })
  const page = await (await launchApp(sandbox)).page()
  const agent = (name: string) => region(page, 'Your agents').getByRole('listitem', { name, exact: true })
  const dialog = page.getByRole('dialog', { name: 'Add project', exact: true })
  const form = page.getByRole('dialog', { name: 'New task', exact: true })

  await expect(region(page, 'Your agents')).toContainText(/Shell script.*Not installed.*Codex/)
  await expect(agent('Codex')).toContainText('npm install -g @openai/codex')
  writeFiles(sandbox.bin, { codex: PROGRAM })
  await expect(agent('Codex')).toContainText(join(sandbox.bin, 'codex'))
  writeFiles(sandbox.home, { 'bin/codex': null, 'new/pi': PROGRAM })
  sandbox.exportVariables({ PATH: `${join(sandbox.home, 'new')}:${sandbox.env.PATH}` })
  await button(page, 'Look again').click()
  await expect(agent('Pi')).toContainText(join(sandbox.home, 'new', 'pi'))
  writeFiles(sandbox.home, { 'new/pi': null })
  await expect(agent('Pi')).toContainText('Not ready')

  await dropFiles(region(page, 'Your code'), [repository.path])
  await expect(dialog.getByLabel('Base branch')).toHaveValue('trunk')
  await expect(dialog.getByLabel('Set-up command')).toHaveValue('npm ci')
  await expect(dialog.getByLabel('Check command')).toHaveValue('make test')
  await expect(dialog.getByLabel('Ignored files to copy')).toHaveValue('.env')
  await dialog.getByLabel('Set-up command').fill('cp .env installed')
  await dialog.getByLabel('Check command').clear()
  await button(dialog, 'Add project').click()
  await expect(pageTitle(page)).toHaveText('shop')
  expect(await call(page, 'projects.list', {})).toMatchObject([{ agent: null, verify: null }])

  await button(page, 'Try an example').click()
  await expect(form.getByLabel('Agent')).toHaveValue('shell')
  await button(form, 'Create and start').click()
  await openTask(page, 'Look around')
  await expect(agentTerminal(page)).toContainText('installed')
  await expect(state(page)).toHaveText('Review')
  expect(repository.git('status', '--porcelain')).toBe('')

  await button(page, 'New task').click()
  await button(form.getByRole('alert'), 'Use Shell script').click()
  await expect(form.getByLabel('Agent')).toHaveValue('shell')
})

test('a local model server is all that the first task needs', async ({ sandbox, repository }) => {
  const model = await startModelServer()
  sandbox.defer(model.close)
  model.script('Explain this project', [say('It is a shop.')])
  const app = await launchApp(sandbox)
  const page = await app.page()
  const dialog = page.getByRole('dialog')

  await button(page, 'Add a model').click()
  await dialog.getByLabel('Kind').selectOption('openai-compatible')
  await dialog.getByLabel('Address').fill(`${model.url}/v1`)
  await dialog.getByLabel('Model').fill('small')
  await button(dialog, 'Add provider').click()
  await expect(region(page, 'Your agents')).toContainText('Coppice AgentReady')

  // The picker is the system's own, out of Playwright's reach.
  await app.electron.evaluate(({ dialog }, path) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] })
  }, repository.path)
  await button(page, 'Add your first project').click()
  await button(dialog, 'Browse…').click()
  await expect(dialog.getByLabel('Name')).toHaveValue('shop')
  await expect(dialog.getByLabel('Agent')).toHaveValue('builtin')
  await button(dialog, 'Add project').click()
  await button(page, 'Try an example').click()
  await button(dialog, 'Create and start').click()
  await openTask(page, 'Explain this project')
  await expect(agentTerminal(page)).toContainText('It is a shop.')
})
