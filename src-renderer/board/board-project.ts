import type { Project } from '../../src-main/contract/projects.ts'
import { navigate } from '../data/navigation.ts'
import { updatePreferences, usePreferences, useProjects } from '../data/queries.ts'

/** Undefined when the board shows all projects, or the remembered one has been removed. */
export function useBoardProject() {
  const { boardProject } = usePreferences()
  return useProjects().find((project) => project.id === boardProject)
}

/** Whether cards need their project's name to be told apart. */
export const useMixesProjects = (shown: Project | undefined) => useProjects().length > 1 && !shown

export async function showBoard(projectId: number | null) {
  try {
    await updatePreferences({ boardProject: projectId })
  } finally {
    navigate({ screen: 'board' })
  }
}
