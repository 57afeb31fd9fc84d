import { execFileSync } from 'node:child_process'
import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { shellQuote } from '../../../src-main/base/text.ts'
import { expect } from '../../support/desktop/fixtures.ts'
import { writeFiles } from '../../support/files.ts'
import type { Sandbox } from '../../support/sandbox.ts'

/** Makes the git commands whose arguments match a shell pattern wait, while the hold is on. Call it before the app starts. */
export function holdGit({ root, bin }: Pick<Sandbox, 'root' | 'bin'>, pattern: string) {
  const [held, reached] = [join(root, 'git held'), join(root, 'git reached')]
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim()
  writeFiles(bin, {
    git: {
      script: [
        '#!/bin/sh',
        `case "$*" in ${pattern}) while [ -e ${shellQuote(held)} ]; do touch ${shellQuote(reached)}; sleep 0.05; done; esac`,
        `exec ${shellQuote(git)} "$@"`,
      ].join('\n'),
    },
  })
  return {
    begin: () => writeFileSync(held, ''),
    reached: () => expect.poll(() => existsSync(reached)).toBe(true),
    release: () => rmSync(held),
  }
}
