import { z } from 'zod'
import { call } from './call.ts'
import { absolutePath, line, projectRef, ticket } from './fields.ts'

export type ImportFormat = 'coppice' | 'worklog' | 'taskyou' | 'beads' | 'checklist' | 'github'

export interface ImportCounts {
  tasks: number
  blockers: number
  decisions: number
  journal: number
  links: number
}

export interface ImportReport {
  format: ImportFormat
  /** False for a preview. */
  applied: boolean
  /** The names of the projects that the tasks go to. */
  projects: string[]
  added: ImportCounts
  /** Tasks that an earlier import brought, which are left as they are. */
  alreadyThere: number
  /** The first of the new tasks, in tree order. */
  sample: { title: string; status: string; depth: number }[]
  /** Everything that was left out or changed, and why. */
  skipped: { what: string; why: string }[]
}

export const transferCalls = {
  /** All or nothing. The format of a file is detected, and the file is only read. */
  'import.run': call('person', {
    project: projectRef.optional(),
    source: z.union([
      z.strictObject({ path: absolutePath }),
      /** `owner/name`, or null for the project's own repository. */
      z.strictObject({ github: line.nullable() }),
    ]),
    dryRun: z.boolean().default(false),
    ticket,
  })<ImportReport>(),
  /** The text of a JSON file that imports back whole. */
  'export.run': call('person', { project: projectRef.optional(), ticket })<string>(),
}
