import { CoppiceError } from '../../base/errors.ts'
import type { Home } from '../../base/home.ts'
import type { ParsedInput } from '../../contract/calls.ts'
import type { Project } from '../../contract/projects.ts'
import type { Host } from '../../hosts/host.ts'
import { listProjects, projectAround } from '../../projects/find.ts'
import type { StatusFiles } from '../../projects/status-files.ts'
import type { Store } from '../../store/store.ts'
import { inspectFolders } from '../../transfer/destinations.ts'
import { exportProjects } from '../../transfer/export.ts'
import { importBundle } from '../../transfer/import.ts'
import { readFile } from '../../transfer/read-file.ts'
import { readGitHub } from '../../transfer/readers/github.ts'
import { defaultsOf } from '../agent-choices.ts'
import type { Cancellations } from '../cancellations.ts'
import type { Handlers } from '../router.ts'

type Source = ParsedInput<'import.run'>['source']

interface Parts {
  store: Store
  host: Host
  home: Home
  statusFiles: StatusFiles
  cancellations: Cancellations
}

export function transferHandlers({ store, host, home, statusFiles, cancellations }: Parts) {
  const withFreshStatuses = (projects: Project[]) =>
    Promise.all(projects.map(({ id }) => statusFiles.refresh(id)))

  function read(source: Source, project: Project | undefined, signal?: AbortSignal) {
    if ('path' in source) return readFile(host.files, source.path)
    if (source.github) return readGitHub({ host, path: home.root }, source.github, signal)
    if (project) return readGitHub({ host, path: project.path }, null, signal)
    throw new CoppiceError(
      'no_such_project',
      'The current folder is in no project.',
      'Name the project, or the repository as OWNER/NAME.',
    )
  }

  async function projectOfFile(source: Source): Promise<Project | undefined> {
    const path = 'path' in source && (await host.files.realPath(source.path))
    return path ? projectAround(store, path) : undefined
  }

  return {
    'import.run': ({ project: ref, source, dryRun, ticket }, caller) =>
      cancellations.during(ticket, async (signal) => {
        const chosen = await caller.project(ref)
        const bundle = await read(source, chosen, signal)
        const folders = await inspectFolders(host, bundle)
        const aroundId = (chosen ?? (await projectOfFile(source)))?.id
        const projects = await withFreshStatuses(listProjects(store))
        const around = projects.find(({ id }) => id === aroundId)
        signal?.throwIfAborted()
        return importBundle(store, home, bundle, {
          dryRun,
          named: ref === undefined ? undefined : around,
          around,
          personalPath: home.personal,
          folders,
          defaultsOf: (destination) => defaultsOf(store, destination),
        })
      }),

    'export.run': ({ project, ticket }, caller) =>
      cancellations.during(ticket, async (signal) =>
        exportProjects(store, home, await withFreshStatuses(await caller.projects(project)), signal),
      ),
  } satisfies Partial<Handlers>
}
