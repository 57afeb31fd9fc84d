// The small process that starts commands for the desktop's core. It lives as long as its channel to that core.

import { errorCode } from '../../base/errors.ts'
import { STOP_SIGNALS } from '../../base/stop-signals.ts'
import { runPiped } from '../run-piped.ts'
import type { FromRunner, ToRunner } from './messages.ts'

const running = new Map<number, AbortController>()

/** It fails only once the core has gone. */
const tell = (message: FromRunner) => process.send?.(message, () => {})

process.on('message', (message: ToRunner) => {
  const { id } = message
  if ('abort' in message) return running.get(id)?.abort()
  const controller = new AbortController()
  running.set(id, controller)
  void runPiped({ ...message.run, signal: controller.signal })
    .then((result) => tell({ id, result }))
    .catch((error: Error) => tell({ id, error: { code: errorCode(error), message: error.message } }))
    .finally(() => running.delete(id))
})

// A logout signals the core too, which needs commands to finish what is under way.
for (const signal of STOP_SIGNALS) process.on(signal, () => {})
process.on('disconnect', () => process.exit())
tell({ ready: true })
