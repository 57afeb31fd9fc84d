import type { Location } from '../hosts/host.ts'
import { gitFields } from './run.ts'

/** A folder ends in a slash, and is not looked into. Git also lists one that merely holds nothing but ignored files. */
export const ignoredPaths = (at: Location): Promise<string[]> =>
  gitFields(at, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'])
