import { app, dialog, type BrowserWindow, type MessageBoxOptions } from 'electron'
import { describeError } from '../base/errors.ts'
import type { Log } from '../base/log.ts'
import type { Core } from '../core/core.ts'
import { describeQuit } from '../scheduler/quit-words.ts'

const [CANCEL, STOP_TOO, QUIT] = ['Cancel', 'Stop agents and quit', 'Quit']

/** For the menus. A signal, a logout and `coppice quit` have no one to ask, and do not come here. */
export function createQuitQuestion(call: Core['call'], currentWindow: () => BrowserWindow | null, log: Log) {
  let isAsking = false

  async function ask(): Promise<string | undefined> {
    const outlook = await call('app.quitOutlook', {})
    const sentences = describeQuit(outlook)
    if (sentences.length === 0) return QUIT
    const somethingLasts = outlook.lasting.agents + outlook.lasting.others > 0
    const buttons = somethingLasts ? [CANCEL, STOP_TOO, QUIT] : [CANCEL, QUIT]
    const afterwards = somethingLasts
      ? '\n\nYou get no notifications meanwhile. The next start picks up all that happened.'
      : ''
    const options: MessageBoxOptions = {
      type: 'question',
      title: 'Quit Coppice',
      message: 'Quit Coppice?',
      detail: sentences.join('\n') + afterwards,
      buttons,
      defaultId: buttons.indexOf(QUIT),
      cancelId: buttons.indexOf(CANCEL),
      noLink: true,
    }
    const window = currentWindow()
    const shown = window?.isVisible()
      ? dialog.showMessageBox(window, options)
      : dialog.showMessageBox(options)
    return buttons[(await shown).response]
  }

  async function warnOfAgents(error: unknown): Promise<void> {
    log('Could not stop the agents', error)
    const message = 'Some agents may still be running'
    await dialog.showMessageBox({
      type: 'warning',
      title: 'Quit Coppice',
      message,
      detail: describeError(error),
    })
    app.quit()
  }

  async function askAndQuit(): Promise<void> {
    isAsking = true
    const answer = await ask().finally(() => (isAsking = false))
    if (answer === STOP_TOO) await call('app.quit', { stopAgents: true }).catch(warnOfAgents)
    else if (answer === QUIT) app.quit()
  }

  return (): void => {
    if (isAsking) return
    askAndQuit().catch((error: unknown) => {
      log('Could not ask before quitting', error)
      app.quit()
    })
  }
}
