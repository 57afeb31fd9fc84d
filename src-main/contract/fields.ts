import { z } from 'zod'
import { MAX_TEXT_CHARS, MAX_TITLE_CHARS } from './limits.ts'

export const id = z.int('must be a whole number').positive('must be above 0')

/** A NUL cannot travel in an argument or an environment variable, so it is refused at the door. */
export const text = z
  .string()
  .max(MAX_TEXT_CHARS, `must be at most ${MAX_TEXT_CHARS} characters`)
  .refine((value) => !value.includes('\0'), 'must not hold a NUL character')

export const line = text
  .transform((value) => value.replace(/\s+/g, ' ').trim())
  .pipe(
    z
      .string()
      .min(1, 'must not be empty')
      .max(MAX_TITLE_CHARS, `must be at most ${MAX_TITLE_CHARS} characters`),
  )

/** Any number of lines, but not none. */
export const prose = text.trim().min(1, 'must not be empty')

export const absolutePath = text.regex(/^(\/|[A-Za-z]:[\\/]|\\\\)/, 'must be an absolute path')

/** An id, a slug or `project/slug`. Digits always mean an id. */
export const taskRef = z.union([id, line])

/** An id, a name or an absolute path. */
export const projectRef = z.union([id, text.min(1, 'must not be empty')])

/** Any name that the caller makes up for a long call. `app.cancel` ends it early, and it fails with `cancelled`. */
export const ticket = z.string().max(100).optional()

export type TaskRef = z.infer<typeof taskRef>
export type ProjectRef = z.infer<typeof projectRef>
