import type { CommandResult } from '../host.ts'
import type { PipedCommand } from '../run-piped.ts'

export type ToRunner = { id: number; run: Omit<PipedCommand, 'signal'> } | { id: number; abort: true }

export type FromRunner =
  | { ready: true }
  | { id: number; result: CommandResult }
  | { id: number; error: { code: string | undefined; message: string } }
