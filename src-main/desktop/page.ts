import { readFile } from 'node:fs/promises'
import { extname, join } from 'node:path'
import { app, protocol } from 'electron'
import { isWithin } from '../base/paths.ts'
import { PAGE_FOLDER } from './files.ts'

const SCHEME = 'app'
const HOST = 'coppice'

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // xterm writes style elements.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ')

/** Those that Chromium insists on. It knows a font or an image by its content. */
const MEDIA_TYPES: Partial<Record<string, string>> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
}

/** Set by `npm run dev`. */
const devServer = app.isPackaged ? undefined : process.env.ELECTRON_RENDERER_URL

export const PAGE_URL = new URL('/', devServer ?? `${SCHEME}://${HOST}`).href

export const isPageUrl = (url: string) => url.startsWith(PAGE_URL)

/** Must run before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ])
}

/** Serves the built page, and no other file. */
export function servePage(): void {
  protocol.handle(SCHEME, async (request) => {
    const file = await readPageFile(new URL(request.url)).catch(() => null)
    if (!file) return new Response(null, { status: 404 })
    const headers = {
      'Content-Type': MEDIA_TYPES[extname(file.path)] ?? 'application/octet-stream',
      'Content-Security-Policy': CONTENT_SECURITY_POLICY,
      'X-Content-Type-Options': 'nosniff',
    }
    return new Response(file.bytes, { headers })
  })
}

/** Not through `net.fetch`, whose round trips hold up the launch. */
async function readPageFile({ host, pathname }: URL) {
  const path = join(PAGE_FOLDER, pathname === '/' ? 'index.html' : decodeURIComponent(pathname))
  return host === HOST && isWithin(PAGE_FOLDER, path) ? { path, bytes: await readFile(path) } : null
}
