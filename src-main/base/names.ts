import { extname } from 'node:path'
import { sha256 } from './sha256.ts'

const MAX_SLUG_CHARS = 60
/** A slug is part of a folder's name, which may have 255 bytes. */
const MAX_SLUG_BYTES = 180

/** A random name that is unique across homes and machines. */
export const newUid = () => Buffer.from(crypto.getRandomValues(new Uint8Array(8))).toString('hex')

/** The same for values whose JSON is the same. */
export const digestOf = (value: unknown) => sha256(JSON.stringify(value))

/** Lower-case letters of any script and digits, joined by dashes. Safe in a branch or folder name. */
export function slugify(title: string): string {
  const words = title
    .normalize('NFKD')
    .replace(/(?<=\p{Script=Latin})\p{M}+|\p{Variation_Selector}|['’]/gu, '')
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu)
  const whole = Array.from(words?.join('-') ?? '')
  let length = MAX_SLUG_CHARS
  while (Buffer.byteLength(whole.slice(0, length).join('')) > MAX_SLUG_BYTES) length--
  let slug = whole.slice(0, length).join('')
  if (whole.length > length && whole[length] !== '-') slug = slug.replace(/-[^-]*$/, '')
  // Digits alone would be read as an id.
  return /^\d*$/.test(slug) ? ['task', slug].filter(Boolean).join('-') : slug
}

/** `name`, then `name-2`, `name-3`… */
export const numbered = (name: string, attempt: number) => (attempt === 1 ? name : `${name}-${attempt}`)

export function firstFreeName(candidate: (attempt: number) => string, isTaken: (name: string) => boolean) {
  let attempt = 1
  while (isTaken(candidate(attempt))) attempt++
  return candidate(attempt)
}

/** File systems allow 255. The rest is room for a number. */
const MAX_FILE_NAME_BYTES = 245
const MAX_EXTENSION_CHARS = 10

/** A name that stays inside its folder. `taken` is in lower case, since some file systems ignore case. */
export function freeFileName(wanted: string, taken: ReadonlySet<string>): string {
  const safe = wanted.replace(/[/\\\p{Cc}]/gu, '_').replace(/^\.*$/, 'file')
  const extension = extname(safe).length <= MAX_EXTENSION_CHARS ? extname(safe) : ''
  const stem = Array.from(safe.slice(0, safe.length - extension.length)).slice(0, MAX_FILE_NAME_BYTES)
  while (Buffer.byteLength(stem.join('') + extension) > MAX_FILE_NAME_BYTES) stem.pop()
  return firstFreeName(
    (attempt) => numbered(stem.join(''), attempt) + extension,
    (name) => taken.has(name.toLowerCase()),
  )
}
