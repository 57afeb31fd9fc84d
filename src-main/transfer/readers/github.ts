import { z } from 'zod'
import { CoppiceError } from '../../base/errors.ts'
import { GH_ENVIRONMENT } from '../../base/gh-environment.ts'
import { parseJson } from '../../base/text.ts'
import type { Location } from '../../hosts/host.ts'
import {
  oldestFirst,
  unreadable,
  type Bundle,
  type Skipped,
  type SourceEntry,
  type SourceTask,
} from '../bundle.ts'
import { describeFault, looseId, looseList, looseText, looseTime } from './fields.ts'

/** gh must be given a limit. */
const MAX_ISSUES = 1_000_000
/** gh lists only the first page of an issue's comments. */
const COMMENTS_PER_PAGE = 100
const TIMEOUT_MS = 15 * 60_000

const related = z.object({ url: looseText })
const ISSUE = z.object({
  id: looseId,
  number: z.int(),
  url: z.string(),
  title: looseText,
  body: looseText,
  state: looseText,
  stateReason: looseText,
  labels: looseList(z.object({ name: looseText })),
  milestone: z.object({ title: looseText }).nullish(),
  assignees: looseList(z.unknown()),
  comments: looseList(
    z.object({ author: z.object({ login: looseText }).nullish(), body: looseText, createdAt: looseTime }),
  ),
  parent: related.nullish(),
  blockedBy: z.object({ nodes: looseList(related) }).nullish(),
  createdAt: looseTime,
  updatedAt: looseTime,
  closedAt: looseTime,
})
/** Older versions of gh, and of GitHub Enterprise, lack these. */
const NEWER_FIELDS = ['stateReason', 'parent', 'blockedBy']

/** A null `repository` is the one that gh finds in the folder. */
export async function readGitHub(
  folder: Location,
  repository: string | null,
  signal?: AbortSignal,
): Promise<Bundle> {
  const skipped: Skipped = []
  const issues = (await listIssues(folder, repository, skipped, signal)).sort((a, b) => a.number - b.number)
  // The id outlasts a renaming of the repository, which the address does not.
  const keys = new Map(issues.map(({ url, id }) => [url, `github:${id}`]))
  const keyOf = (url: string) => keys.get(url) ?? url

  const tasks = issues.map((issue): SourceTask => {
    const label = `#${issue.number}`
    if (issue.comments.length === COMMENTS_PER_PAGE)
      skipped.push({
        what: `Any later comments of ${label}`,
        why: `gh lists the first ${COMMENTS_PER_PAGE}.`,
      })
    const outcome = ['NOT_PLANNED', 'DUPLICATE'].includes(issue.stateReason) ? 'abandoned' : 'completed'
    return {
      key: keyOf(issue.url),
      label,
      title: issue.title,
      body: issue.body,
      status: issue.state === 'CLOSED' ? { kind: 'closed', outcome } : { kind: 'open' },
      parent: issue.parent && keyOf(issue.parent.url),
      blockers: issue.blockedBy?.nodes.map(({ url }) => ({ key: keyOf(url) })),
      tags: [...issue.labels.map(({ name }) => name), issue.milestone?.title ?? ''],
      links: [{ url: issue.url, kind: 'github_issue', label }],
      createdAt: issue.createdAt,
      updatedAt: issue.updatedAt,
      statusAt: issue.closedAt,
    }
  })
  const comments = issues.flatMap((issue) =>
    issue.comments.map(({ author, body, createdAt }): SourceEntry => ({
      task: keyOf(issue.url),
      at: createdAt,
      actor: 'person',
      kind: 'note',
      text: author?.login ? `${author.login}: ${body}` : body,
    })),
  )
  if (issues.some(({ assignees }) => assignees.length))
    skipped.push({ what: 'Assignees', why: 'A task has no such field.' })
  return { format: 'github', projects: [{ tasks, journal: oldestFirst(comments) }], skipped }
}

async function listIssues(
  { host, path }: Location,
  repository: string | null,
  skipped: Skipped,
  signal?: AbortSignal,
) {
  const place = `the issues of ${repository ?? path}`
  if (!(await host.which('gh'))) {
    throw new CoppiceError(
      'missing_program',
      'Importing from GitHub needs gh, which is not on your PATH.',
      'Install it, then run "gh auth login".',
    )
  }
  const fields = new Set(Object.keys(ISSUE.shape))
  const args = ['issue', 'list', '--state=all', `--limit=${MAX_ISSUES}`]
  if (repository) args.push(`--repo=${repository}`)

  for (;;) {
    const { exitCode, stdout, stderr } = await host.run({
      file: 'gh',
      args: [...args, `--json=${[...fields].join(',')}`],
      cwd: path,
      env: GH_ENVIRONMENT,
      timeoutMs: TIMEOUT_MS,
      signal,
    })
    signal?.throwIfAborted()
    if (exitCode === 0) {
      const result = z.array(ISSUE).safeParse(parseJson(stdout.toString()))
      if (result.success) return result.data
      throw unreadable(place, `gh printed no list of issues (${describeFault(result.error)})`)
    }
    const unknown = /Unknown JSON field: "(\w+)"|Field '(\w+)' doesn't exist/.exec(stderr)?.slice(1).join('')
    if (!unknown || !NEWER_FIELDS.includes(unknown) || !fields.delete(unknown)) {
      const said = stderr.trim().replace(/\.$/, '')
      throw unreadable(place, exitCode === null ? 'gh did not finish' : `gh failed: ${said}`)
    }
    skipped.push({ what: `The field ${unknown}`, why: 'This version of gh, or of GitHub, does not have it.' })
  }
}
