import { waitFor } from '../processes.ts'
import type { Sandbox } from '../sandbox.ts'

/** Presses keys in a dialog of the system's own, which Playwright cannot see. */
export async function answerDialog(sandbox: Sandbox, title: string, keys: string[]) {
  const xdotool = async (...args: string[]) => (await sandbox.start('xdotool', args).finished).stdout.trim()
  const find = () => xdotool('search', '--onlyvisible', '--name', `^${title}$`)
  await xdotool('windowfocus', '--sync', await waitFor('the dialog', find), 'key', ...keys)
  return { closed: () => waitFor('the dialog to close', async () => (await find()) === '') }
}

export async function answerQuitDialog(sandbox: Sandbox, ...keys: string[]) {
  await (await answerDialog(sandbox, 'Quit Coppice', keys)).closed()
}
