import { expect, test } from 'vitest'
import { asRunningText, excerpt, opening } from '../../src-main/base/text.ts'

test('an opening keeps lines and indents, loses control characters, and is cut between characters', () => {
  expect(opening('\n- a\r\n  - b\x1b[2J\n', 100)).toBe('- a\n  - b [2J')
  expect(opening('🌱'.repeat(5), 3)).toBe('🌱🌱…')
})

test.for([
  ['## Done\n\n**All** of `it`', 'Done: All of it'],
  ['# Why?\nBecause', 'Why? Because'],
  ['- [a test](https://example.com)\n- ![a picture](a.png)', '• a test • a picture'],
  ['```ts\nconst a = 1\n```', 'const a = 1'],
  ['| a |\n|:--|\n| 1 |', '| a | | 1 |'],
  ['Call `handlers[name](event)`', 'Call handlers[name](event)'],
  ['2 * 3 in a_b_c, list[0] (first)', '2 * 3 in a_b_c, list[0] (first)'],
])('%j runs on as %j', ([markdown, text]) => {
  expect(excerpt(asRunningText(markdown!), 100)).toBe(text)
})
