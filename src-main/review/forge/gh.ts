import { CoppiceError } from '../../base/errors.ts'
import { GH_ENVIRONMENT } from '../../base/gh-environment.ts'
import { excerpt } from '../../base/text.ts'
import type { Host, Location } from '../../hosts/host.ts'

const TIMEOUT_MS = 60_000
const EXIT_NEEDS_LOGIN = 4
const MAX_REPORTED_CHARS = 600

export async function requireGh(host: Host): Promise<string> {
  const file = await host.which('gh')
  if (file) return file
  throw new CoppiceError(
    'no_gh',
    'The GitHub CLI, gh, is not installed.',
    'Install it from https://cli.github.com to use pull requests.',
  )
}

/** Runs the GitHub CLI and returns its output. */
export async function gh({ host, path }: Location, args: string[], input?: string): Promise<string> {
  const command = { file: await requireGh(host), args, cwd: path, input }
  const { exitCode, stdout, stderr } = await host.run({
    ...command,
    env: GH_ENVIRONMENT,
    timeoutMs: TIMEOUT_MS,
  })
  if (exitCode === 0) return stdout.toString()
  if (exitCode === EXIT_NEEDS_LOGIN || /HTTP 401|not logged in/.test(stderr))
    throw new CoppiceError(
      'no_login',
      'The GitHub CLI is not signed in.',
      'Run "gh auth login" in a terminal.',
    )
  if (stderr.includes('none of the git remotes')) {
    throw new CoppiceError(
      'not_on_github',
      'No remote of the repository is on a GitHub host that gh knows.',
      'You can still push. For GitHub Enterprise, run "gh auth login --hostname HOST".',
    )
  }
  const cause = exitCode === null ? 'it did not answer in time.' : excerpt(stderr, MAX_REPORTED_CHARS)
  throw new CoppiceError(
    'gh_failed',
    `gh ${args.slice(0, 2).join(' ')} failed: ${cause || 'it gave no reason.'}`,
  )
}
