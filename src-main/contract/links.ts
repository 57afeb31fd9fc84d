import type { Result } from './failure.ts'

export const LINK_SCHEME = 'coppice'

/** Linux passes a link to the app as one argument, which holds 128 KiB. */
const MAX_LINK_CHARS = 100_000

/** The form would not show these, and so could not be checked by eye. Joiners stay, for emoji and some scripts. */
const UNSEEN = /(?![\n\t]|\p{Join_Control})[\p{Cc}\p{Cf}]/gu

/** Where a link leads. No link can start an agent: `new` only fills in the form. */
export type Destination =
  | { to: 'task'; taskId: number }
  | { to: 'inbox' }
  | { to: 'new'; title: string; body: string; project: string }

export const isLink = (value: string) => value.toLowerCase().startsWith(`${LINK_SCHEME}:`)

export const taskLink = (taskId: number) => `${LINK_SCHEME}://task/${taskId}`
export const INBOX_LINK = `${LINK_SCHEME}://inbox`
export const NEW_TASK_LINK = `${LINK_SCHEME}://new`

export function parseLink(link: string): Result<Destination> {
  const refuse = (cause: string): Result<Destination> => ({
    ok: false,
    error: {
      code: 'bad_link',
      message: `Cannot open "${link.slice(0, 200)}": ${cause}.`,
      remedy: 'Links look like coppice://task/12, coppice://inbox or coppice://new?title=…',
    },
  })
  if (link.length > MAX_LINK_CHARS) return refuse(`it is over ${MAX_LINK_CHARS} characters`)
  const url = isLink(link) ? URL.parse(link) : null
  if (!url) return refuse('it is not a coppice:// link')

  const place = url.host.toLowerCase()
  const rest = url.pathname.replace(/^\/|\/$/g, '')
  if (place === 'task') {
    if (!/^[1-9]\d{0,14}$/.test(rest)) return refuse('the task id must be a number')
    return { ok: true, value: { to: 'task', taskId: Number(rest) } }
  }
  if (place === 'inbox' && !rest) return { ok: true, value: { to: 'inbox' } }
  if (place === 'new' && !rest) {
    const field = (name: string) =>
      (url.searchParams.get(name) ?? '').replace(/\r\n?/g, '\n').replace(UNSEEN, '')
    return {
      ok: true,
      value: { to: 'new', title: field('title'), body: field('body'), project: field('project') },
    }
  }
  return refuse('there is no such place')
}
