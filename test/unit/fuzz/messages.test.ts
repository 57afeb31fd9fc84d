import { duplexPair } from 'node:stream'
import { Terminal } from '@xterm/headless'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseStatusReport } from '../../../src-main/agents/status-report.ts'
import { openChannel } from '../../../src-main/base/channel.ts'
import { CoppiceError } from '../../../src-main/base/errors.ts'
import { frameDecoder } from '../../../src-main/base/frames.ts'
import { clipboardFilter } from '../../../src-main/cli/clipboard-filter.ts'
import { parseLink } from '../../../src-main/contract/links.ts'
import { createMirror } from '../../../src-main/terminals/mirror.ts'
import { HOSTILE, mutated, textFrom } from '../../support/fuzz.ts'

const chunksOf = (text: string, size: number) => text.match(new RegExp(`[^]{1,${size}}`, 'gu')) ?? []

/** By hand, since `encodeFrame` writes only what is sound. */
function frameOf(json: string): Buffer {
  const prefix = Buffer.alloc(8)
  prefix.writeUInt32BE(Buffer.byteLength(json))
  return Buffer.concat([prefix, Buffer.from(json)])
}

test('after any frames, a channel answers the next request or hangs up', async () => {
  const error = { code: 'a', message: 'b' }
  const envelope = mutated([{ request: 1, body: {} }, { reply: 1, error }, { notice: {} }, { fatal: error }])
  const frame = fc.oneof(
    { weight: 6, arbitrary: envelope.map((value) => frameOf(JSON.stringify(value))) },
    fc.string().map(frameOf),
    fc.uint8Array({ minLength: 8 }).map((bytes) => Buffer.of(0xff, ...bytes)),
  )
  const deep = frameOf(`{"request":${'['.repeat(50_000)}${']'.repeat(50_000)}}`)
  const property = fc.asyncProperty(fc.array(frame, { maxLength: 3 }), async (frames) => {
    const [theirs, ours] = duplexPair()
    openChannel(ours, { onRequest: () => 'pong', lost: () => new CoppiceError('lost', 'Lost.') })
    const decode = frameDecoder()
    theirs.write(Buffer.concat([...frames, frameOf('{"request":777}')]))
    let last: object | undefined
    for await (const chunk of theirs) {
      last = Array.from(decode(chunk), ({ header }) => header).at(-1)
      if (last && Reflect.get(last, 'reply') === 777) break
    }
    expect(last).toBeOneOf([{ reply: 777, body: 'pong' }, { fatal: expect.anything() }])
  })
  await fc.assert(property, { seed: 21, numRuns: 300, examples: [[[deep]]] })
})

test('any link is refused with its cause, or leads to a place that starts nothing', async () => {
  const pieces = [
    'task',
    'new',
    'inbox',
    '/',
    '?',
    '&',
    '#',
    '12',
    '0',
    '%',
    '%1b',
    '%00',
    '%E2%80%AE',
    '%F3%A0%81%81',
    'title=',
    '@',
    ':',
  ]
  const rest = fc.tuple(fc.constantFrom('', 'task/', 'new?body='), textFrom([...pieces, ...HOSTILE], 4))
  const property = fc.property(rest, (parts) => {
    const visible = expect.not.stringMatching(/[^\P{Cc}\n\t]|[\u202e\u{e0041}]/u)
    const result = parseLink(`coppice://${parts.join('')}`)
    expect(result.ok ? result.value : result.error.code).toBeOneOf([
      'bad_link',
      { to: 'inbox' },
      { to: 'task', taskId: expect.toSatisfy((id) => Number.isSafeInteger(id) && id > 0) },
      { to: 'new', title: visible, body: visible, project: visible },
    ])
  })
  await fc.assert(property, { seed: 22, numRuns: 1000 })
  expect(parseLink(`coppice://new?body=${'x'.repeat(100_000)}`)).toMatchObject({
    error: { message: expect.stringMatching(/^.{1,250}over 100000 characters\.$/) },
  })
})

test('a status report gets through whatever was printed before it, however it is cut', async () => {
  const pieces = [
    '\x1b]7501;',
    'state=',
    'blocked',
    ':',
    '=',
    'msg=',
    'kind=',
    'id=',
    '\x07',
    '\x1b',
    '\x1bP',
  ]
  const counts = Array.from('ILMSTZb@PX', (final) => `a\x1b[2000000000${final}`)
  const noise = textFrom([...pieces, ...counts, ...HOSTILE])
  const message = fc.string({ unit: 'grapheme' })
  const property = fc.asyncProperty(
    noise,
    message,
    fc.integer({ min: 1, max: 40 }),
    async (before, msg, size) => {
      const reports: ReturnType<typeof parseStatusReport>[] = []
      const onReport = (body: string) => reports.push(parseStatusReport(body))
      const mirror = createMirror({ cols: 20, rows: 5, scrollback: 10, onReply() {}, onReport })
      const output = `${before}\x1b]7501;state=done:msg=${Buffer.from(msg).toString('base64')}\x1b\\`
      for (const chunk of chunksOf(output, size)) mirror.write(chunk, () => {})
      await new Promise<void>((resolve) => mirror.write('', resolve))
      mirror.dispose()
      expect(reports.at(-1)).toMatchObject({ state: 'done', message: msg.trim() || null })
    },
  )
  await fc.assert(property, { seed: 23, numRuns: 200, examples: [[counts.join(''), 'Done', 40]] })
})

test('no clipboard command reaches an attached terminal, and all else does', async () => {
  async function commandsIn(output: string) {
    const terminal = new Terminal({ allowProposedApi: true, logLevel: 'off' })
    let commands = 0
    for (const code of [52, 5522]) terminal.parser.registerOscHandler(code, () => ++commands > 0)
    await new Promise<void>((resolve) => terminal.write(`${output}\x07`, resolve))
    terminal.dispose()
    return commands
  }
  const pieces = [
    '\x1b]',
    '\x9d',
    '\x1b',
    ']',
    '52',
    '5',
    '2',
    '0',
    '\n',
    '\0',
    ';c;?',
    '\x07',
    '\x1b]52',
    '”',
  ]
  let armed = 0
  const property = fc.asyncProperty(textFrom(pieces), fc.integer({ min: 1, max: 9 }), async (text, size) => {
    const output = `${text};`
    const safe = chunksOf(output, size).map(clipboardFilter()).join('')
    armed += await commandsIn(output)
    expect(await commandsIn(safe)).toBe(0)
    expect(safe.replaceAll('999', '')).toBe(output)
  })
  await fc.assert(property, { seed: 24, numRuns: 300 })
  expect(armed).toBeGreaterThan(20)
  expect(clipboardFilter()('\x1b]8;;52;\x07[52;”52;')).toBe('\x1b]8;;52;\x07[52;”52;')
})
