import { waitFor } from '../processes.ts'
import type { Sandbox } from '../sandbox.ts'

/** Presses keys in the system's own dialog that Quit opens, which Playwright cannot see, and waits for it to go. */
export async function answerQuitDialog(sandbox: Sandbox, ...keys: string[]) {
  const xdotool = async (...args: string[]) => (await sandbox.start('xdotool', args).finished).stdout.trim()
  const find = () => xdotool('search', '--onlyvisible', '--name', '^Quit Coppice$')
  await xdotool('windowfocus', '--sync', await waitFor('the dialog', find), 'key', ...keys)
  await waitFor('the dialog to close', async () => (await find()) === '')
}
