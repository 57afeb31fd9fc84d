/** One line of at most `maxChars`, for a card or a notification. */
export function excerpt(text: string, maxChars: number): string {
  const chars = Array.from(
    text
      .trimStart()
      .slice(0, maxChars * 8)
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim(),
  )
  return cut(chars, maxChars)
}

const cut = (chars: string[], maxChars: number) =>
  chars.length <= maxChars ? chars.join('') : `${chars.slice(0, maxChars - 1).join('')}…`

/** Drops the control characters with which text could drive a terminal. Tabs and newlines stay. */
export const withoutControls = (text: string) => text.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '')

export const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim()

export const plural = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`

/** An item of a Markdown list, however many lines it has. */
export const bullet = (text: string) => `- ${text.replaceAll('\n', '\n  ')}`

/** Leaves out the blank ones. */
export const paragraphs = (...parts: (string | null)[]) => parts.filter((part) => part?.trim()).join('\n\n')

export const lastLine = (text: string) => text.trimEnd().split('\n').at(-1)?.trim() ?? ''

/** One word for a POSIX shell. */
export const shellQuote = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`

/** Reads text as editors save it: UTF-8 or UTF-16, with or without a byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder('utf-16le').decode(bytes)
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder('utf-16be').decode(bytes)
  try {
    // Streaming, so that text which was cut inside a character still counts as UTF-8.
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes, { stream: true })
  } catch {
    return new TextDecoder('windows-1252').decode(bytes)
  }
}

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** The start of a text, with its lines and their indents, on which Markdown depends. */
export function opening(text: string, maxChars: number): string {
  const chars = Array.from(
    text
      .trim()
      .slice(0, maxChars * 8)
      .replace(/\r\n?/g, '\n')
      .replace(/(?![\t\n])\p{Cc}/gu, ' '),
  )
  return cut(chars, maxChars)
}

/** Drops the marks that only clutter Markdown once it is on one line: fences, headings, bold and code. */
export const withoutMarkdown = (text: string) =>
  text
    .replace(/^ {0,3}(```.*|#{1,6} +)/gm, '')
    .replace(/^ *[-*] +/gm, '• ')
    .replace(/\*\*([^*\n]+)\*\*|`([^`\n]+)`/g, '$1$2')

/** A short Markdown text as it reads on one line: a heading leads in, a link is its label, and a table has no rule. */
export const asRunningText = (markdown: string) =>
  withoutMarkdown(
    markdown
      .replace(/^( {0,3}#{1,6} .*[\p{L}\p{N}])$/gmu, '$1:')
      .replace(/(?<![\w\])])!?\[([^[\]\n]+)\]\([^()\s]+\)/g, '$1')
      .replace(/^\|[ |:-]+$/gm, ''),
  )
