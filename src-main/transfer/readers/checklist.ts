import { sha256 } from '../../base/sha256.ts'
import { excerpt, oneLine, withoutMarkdown } from '../../base/text.ts'
import type { Bundle, Skipped, SourceStatus, SourceTask } from '../bundle.ts'
import { readBlocks, type Block } from './markdown-blocks.ts'

/** The last two are how note-taking apps mark work that is cancelled or under way. */
const BOX = /^\[([ xX/-]?)\](?:\s+|$)/
const STATUSES: Record<string, SourceStatus> = {
  x: { kind: 'closed', outcome: 'completed' },
  '-': { kind: 'closed', outcome: 'abandoned' },
  '/': { kind: 'active' },
}
const QUOTED_CHARS = 50

/** Null if the text has no checkbox. */
export function readChecklist(path: string, text: string): Bundle | null {
  const tasks: SourceTask[] = []
  const skipped: Skipped = []
  const repeats = new Map<string, number>()
  const headings: { depth: number; text: string }[] = []

  const openingOf = ({ children: [first] }: Block) => (first?.type === 'paragraph' ? first.source() : '')
  const holdsTasks = (node: Block): boolean =>
    (node.type === 'list_item' && BOX.test(openingOf(node))) || node.children.some(holdsTasks)

  /** Lines have no ids, so a task is known by its words and its place. Ticking it changes neither. */
  function keyOf(title: string, parent: SourceTask | null): string {
    const place = JSON.stringify([parent?.key ?? headings.map((heading) => heading.text), title])
    const repeat = (repeats.get(place) ?? 0) + 1
    repeats.set(place, repeat)
    return `checklist:${sha256(place.normalize()).slice(0, 24)}:${repeat}`
  }

  function addTask(item: Block, parent: SourceTask | null): void {
    const opening = openingOf(item)
    const mark = BOX.exec(opening)?.[1]?.toLowerCase()
    const [firstLine = '', ...moreLines] = opening.replace(BOX, '').split('\n')
    const title = oneLine(withoutMarkdown(firstLine))
    const rest = item.children.slice(opening ? 1 : 0)
    if (!title) {
      if (mark !== undefined) skipped.push({ what: lineOf(item), why: 'The checkbox has no text.' })
      for (const child of rest) visit(child, parent)
      return
    }
    const task: SourceTask = {
      key: keyOf(title, parent),
      label: lineOf(item),
      title,
      body: moreLines.join('\n'),
      status: STATUSES[mark ?? ''] ?? { kind: 'open' },
      parent: parent?.key,
      // A first-level heading is taken for the file's title.
      tags: headings.filter(({ depth }) => depth > 1).map((heading) => heading.text),
    }
    const descendantsFrom = tasks.push(task)
    for (const child of rest) visit(child, task)
    // A bullet that only groups checkboxes is done when they all are.
    if (mark === undefined && tasks.slice(descendantsFrom).every(({ status }) => status.kind === 'closed'))
      task.status = { kind: 'closed', outcome: 'completed' }
  }

  function visit(node: Block, parent: SourceTask | null): void {
    if (holdsTasks(node)) {
      if (node.type === 'list_item') addTask(node, parent)
      else for (const child of node.children) visit(child, parent)
    } else if (parent) {
      parent.body += `${parent.body && '\n\n'}${node.source()}`
    } else if (node.type === 'heading') {
      while ((headings.at(-1)?.depth ?? 0) >= node.depth) headings.pop()
      headings.push({ depth: node.depth, text: withoutMarkdown(node.title).trim() })
    } else if (node.type !== 'hr') {
      const what = `${lineOf(node)} "${excerpt(node.source(), QUOTED_CHARS)}"`
      skipped.push({ what, why: 'It is not a checkbox, nor under one.' })
    }
  }

  for (const block of readBlocks(path, text)) visit(block, null)
  return tasks.length ? { format: 'checklist', projects: [{ tasks }], skipped } : null
}

const lineOf = (node: Block) => `Line ${node.line}`
