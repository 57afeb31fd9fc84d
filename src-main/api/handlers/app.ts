import { checkAgentSettings } from '../../agents/catalog.ts'
import { CoppiceError, fromFailure } from '../../base/errors.ts'
import type { Home } from '../../base/home.ts'
import { VERSION } from '../../base/version.ts'
import type { ParsedInput } from '../../contract/calls.ts'
import { parseLink } from '../../contract/links.ts'
import type { Host } from '../../hosts/host.ts'
import type { FolderIndex } from '../../scheduler/folders/folder-index.ts'
import type { Queue } from '../../scheduler/queue.ts'
import { readQuitOutlook } from '../../scheduler/quit-outlook.ts'
import { readSettings, updateSettings } from '../../settings/settings.ts'
import type { Store } from '../../store/store.ts'
import type { Terminals } from '../../terminals/terminals.ts'
import type { Cancellations } from '../cancellations.ts'
import type { Handlers } from '../router.ts'
import { readStamp } from '../row-stamps.ts'

interface Parts {
  store: Store
  host: Host
  home: Home
  queue: Queue
  terminals: Terminals
  folders: FolderIndex
  cancellations: Cancellations
  showWindow: ((link: string | undefined) => void) | undefined
  backupProblem: () => string | null
  quit: (options: ParsedInput<'app.quit'>) => Promise<void>
}

export function appHandlers(parts: Parts) {
  const { store, host, home, queue, terminals, folders, showWindow, backupProblem, quit } = parts
  return {
    'settings.get': () => readSettings(store),

    async 'settings.update'(changes) {
      const settings = store.transaction(() => {
        // One agent's model and effort mean nothing to another.
        const switches = changes.defaultAgent && changes.defaultAgent !== readSettings(store).defaultAgent
        const updated = updateSettings(store, {
          ...(switches && { defaultModel: null, defaultEffort: null }),
          ...changes,
        })
        checkAgentSettings(store, updated)
        return updated
      })
      queue.advance()
      if (changes.workspaceRoot !== undefined || changes.extraWorkspaceRoots) await folders.scan()
      return settings
    },

    async 'app.status'() {
      const { warning } = await host.environment()
      return {
        version: VERSION,
        home: home.root,
        pid: process.pid,
        hasWindow: !!showWindow,
        warnings: [warning, backupProblem()].flatMap((each) => each || []),
      }
    },

    'app.open'({ link }, caller) {
      const destination = link === undefined ? undefined : parseLink(link)
      if (destination && !destination.ok) throw fromFailure(destination.error)
      if (destination?.value.to === 'task') caller.task(destination.value.taskId)
      if (!showWindow) throw new CoppiceError('no_window', 'Coppice is running without a window.')
      showWindow(link)
      return null
    },

    'app.cancel'({ ticket }) {
      parts.cancellations.cancel(ticket)
      return null
    },

    'app.stamp': (row) => readStamp(store, row),

    'app.quitOutlook': () => readQuitOutlook(store, terminals),

    async 'app.quit'(options) {
      await quit(options)
      return null
    },
  } satisfies Partial<Handlers>
}
