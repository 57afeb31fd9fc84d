import { app, dialog } from 'electron'
import { openHome } from '../base/home.ts'
import { restoreBackup } from '../core/restore-backup.ts'
import { newestSoundBackup } from '../store/backups.ts'

/** Asks whether to go back to a backup. If so, the app starts again once this process has exited. */
export async function offerBackup(): Promise<void> {
  const home = openHome()
  const backup = newestSoundBackup(home) ?? null
  const offer = backup
    ? `You can go back to the backup of ${backup.day}. Later changes to tasks will be missing, and agents started since will be ended. The queue will be paused.`
    : 'There is no backup. You can start afresh, with no projects or tasks. Running agents will be ended.'
  const { response } = await dialog.showMessageBox({
    type: 'warning',
    title: 'Coppice',
    message: 'Coppice’s database is damaged',
    detail: `${offer}\n\nYour repositories and worktrees are not touched. The damaged file will be kept in ${home.backups}.`,
    buttons: ['Quit', backup ? 'Restore backup' : 'Start afresh'],
    // It comes up unasked, perhaps under someone's typing.
    defaultId: 0,
    cancelId: 0,
  })
  if (response === 0) return
  restoreBackup(home, backup)
  app.relaunch()
}
