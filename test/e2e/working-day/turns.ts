// All that the model says in the day.
import { claudeTools } from '../../support/claude.ts'
import { callTool, hold, say, type Reply } from '../../support/model/replies.ts'
import type { ModelServer } from '../../support/model/server.ts'
import { CART, CHEAPER, CHECKOUT, FIRST, NIGHT, PAYMENT, TOTALS } from './day.ts'

const { bash, edit, read, write } = claudeTools

const CURRENCY = {
  question: 'Which currency?',
  header: 'Currency',
  multiSelect: false,
  options: ['Euros', 'Pounds'].map((label) => ({ label, description: `Price in ${label}.` })),
}

export type Turns = ReturnType<typeof scriptTurns>

/** Returns the replies that are held back until the day has come to them. */
export function scriptTurns(model: ModelServer) {
  const script = (title: string, ...replies: Reply[]) => model.script(`Task: ${title}`, replies)
  const turns = {
    cartAsks: hold(bash('sh check.sh', 'Run the tests')),
    totalsAsks: hold(bash('sh set-up.sh', 'Install again')),
    checkoutAsks: hold(callTool('AskUserQuestion', { questions: [CURRENCY] })),
    checkoutRambles: hold(say('Never heard.')),
    totalsClaims: hold(callTool('mcp__coppice__task-ready', { summary: 'All done' })),
    cheaperEdits: hold(edit('src/prices.txt', 'tea 1', 'tea 0')),
    nightWorks: hold(say('Never heard.')),
  }

  script(FIRST, write('notes.md', 'It sells tea.\n'), say('It is a tea shop.'), say('Still tea.'))
  script(
    `Plan: ${CHECKOUT}`,
    callTool('task-create', { title: CART, parent: 'build-the-checkout' }),
    callTool('task-create', { title: PAYMENT, parent: 'build-the-checkout', blocked_by: ['add-the-cart'] }),
    say('Two steps, the cart first.'),
  )
  script(
    CHECKOUT,
    read('src/prices.txt'),
    turns.checkoutAsks,
    say('Euros it is.'),
    read('check.sh', 'Thinking aloud.'),
    turns.checkoutRambles,
  )
  script(
    CART,
    ...['cart', 'line', 'sum'].map((name) => write(`src/${name}.ts`, `export const ${name} = 1\n`)),
    turns.cartAsks,
    say('The cart is in place.'),
    edit('src/sum.ts', '= 1', '= 100'),
    say('The sum is in cents.'),
  )
  script(PAYMENT, read('src/sum.ts'), say('Payment can build on the sum.'))
  script(
    TOTALS,
    write('src/totals.ts', '// BROKEN\n'),
    turns.totalsAsks,
    turns.totalsClaims,
    say('Done.'),
    ...[1, 2, 3].flatMap((round) => [write('src/totals.ts', `// BROKEN ${round}\n`), say(`Try ${round}.`)]),
    write('src/totals.ts', 'export const round = Math.round\n'),
    say('The totals are rounded.'),
    write('src/totals.ts', 'export const round = Math.ceil\n'),
    say('They round up now.'),
  )
  script(
    CHEAPER,
    read('src/prices.txt'),
    turns.cheaperEdits,
    say('Tea is free.'),
    read('src/prices.txt'),
    write('src/prices.txt', 'tea 2\n'),
    bash('git commit -qam Merge', 'Settle the conflict'),
    say('We met halfway.'),
  )
  script(NIGHT, write('src/index.ts', 'export {}\n'), turns.nightWorks, say('Search is quick.'))
  return turns
}
