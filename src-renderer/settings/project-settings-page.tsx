import { useQuery } from '@tanstack/react-query'
import { ArrowLeft, FolderX } from 'lucide-react'
import type { BridgeInput } from '../../src-main/contract/bridge.ts'
import type { Project } from '../../src-main/contract/projects.ts'
import { LAND_METHODS } from '../../src-main/contract/vocabulary.ts'
import { cautionAbout, useAgentOptions } from '../agents/agent-options.ts'
import { call } from '../data/call.ts'
import { navigate } from '../data/navigation.ts'
import { callQuery, useAgent, useProjects, useSettings } from '../data/queries.ts'
import { hasScripts, ScriptList } from '../projects/script-list.tsx'
import { Button, IconButton } from '../ui/button.tsx'
import { optionsOf, type Option } from '../ui/controls.tsx'
import { PageHeader } from '../ui/page-header.tsx'
import { EmptyState } from '../ui/placeholders.tsx'
import { attempt, toastUndo } from '../ui/toasts.tsx'
import { LAND_METHOD_NAMES, MODE_NAMES } from '../ui/words.ts'
import { ProjectUsage } from '../usage/project-usage.tsx'
import { modeChoices, ModelRows } from './agent-default-rows.tsx'
import { LimitRow, LinesRow, Row, Section, Sections, SelectRow, TextRow } from './rows.tsx'
import { StatusSection } from './status-section.tsx'

const withDefault = <Value extends string>(
  options: Option<Value>[],
  name: string,
): Option<Value | null>[] => [{ value: null, label: `Default: ${name}` }, ...options]

async function remove({ id, name, path, baseBranch }: Project) {
  await call('projects.remove', { project: id })
  navigate({ screen: 'settings', tab: 'projects' })
  toastUndo(`Removed ${name}`, () =>
    call('projects.add', { path, name, baseBranch: baseBranch ?? undefined }),
  )
}

function ProjectSettings({ project }: { project: Project }) {
  const settings = useSettings()
  const agentOptions = useAgentOptions()
  const globalAgent = useAgent(settings.defaultAgent)
  const agent = useAgent(project.agent ?? settings.defaultAgent)
  const modes = modeChoices(agent, project.mode)
  const folder = useQuery({
    ...callQuery('projects.inspect', { path: project.path }),
    gcTime: 0,
    refetchOnWindowFocus: 'always',
  })
  const update = (change: BridgeInput<'projects.update'>) =>
    call('projects.update', { project: project.id, ...change })

  return (
    <Sections>
      <Section title="Project">
        <TextRow label="Name" value={project.name} save={(name) => update({ name })} />
        <TextRow
          kind="folder"
          label="Folder"
          hint={folder.error?.message ?? 'Change it if you moved the folder.'}
          value={project.path}
          save={(path) => update({ path })}
        />
        {project.kind === 'git' && (
          <SelectRow
            label="Base branch"
            hint="New tasks start from it and land on it."
            options={folder.data?.branches.map((branch) => ({ value: branch, label: branch })) ?? []}
            value={project.baseBranch ?? ''}
            save={(baseBranch) => update({ baseBranch })}
          />
        )}
      </Section>
      {project.kind === 'git' && folder.data && (
        <Section title="Scripts">
          {hasScripts(folder.data.scripts) && <ScriptList scripts={folder.data.scripts} />}
          {!folder.data.scripts.setup && (
            <TextRow
              kind="command"
              label="Set-up command"
              hint="Runs in each new worktree, before its agent starts."
              placeholder={`Such as ${folder.data.proposal.setup ?? 'npm ci'}`}
              value={project.setup ?? ''}
              save={(command) => update({ setup: command || null })}
            />
          )}
          <LinesRow
            label="Ignored files to copy"
            hint="Each new worktree gets them. One name or pattern on each line, such as .env."
            value={project.include}
            save={(include) => update({ include })}
          />
          <p className="px-4 py-2.5 text-sm text-faint">
            To share them, name the scripts in .coppice.yml, and the ignored files in .worktreeinclude. Both
            are read from the project’s folder, never from a task’s worktree.
          </p>
        </Section>
      )}
      <Section title="Check">
        <TextRow
          kind="command"
          label="Check command"
          hint="Runs in a task’s workspace when its agent is done. A failure goes back to the agent."
          placeholder={`Such as ${folder.data?.proposal.verify ?? 'npm test'}`}
          value={project.verify ?? ''}
          save={(command) => update({ verify: command || null })}
        />
      </Section>
      <StatusSection project={project} />
      <Section title="Task defaults">
        <SelectRow
          label="Agent"
          hint={cautionAbout(agent)}
          options={withDefault(agentOptions, globalAgent?.label ?? settings.defaultAgent)}
          value={project.agent}
          save={(next) => update({ agent: next })}
        />
        <SelectRow
          label="Permissions"
          hint={modes.hint}
          options={withDefault(modes.options, MODE_NAMES[settings.defaultMode])}
          value={project.mode}
          save={(mode) => update({ mode })}
        />
        <ModelRows
          agent={agent}
          model={{ value: project.model, save: (model) => update({ model }) }}
          effort={{ value: project.effort, save: (effort) => update({ effort }) }}
          inherited={
            agent === globalAgent
              ? { model: settings.defaultModel, effort: settings.defaultEffort }
              : undefined
          }
        />
        {project.kind === 'git' && (
          <SelectRow
            label="Landing method"
            options={withDefault(
              optionsOf(LAND_METHODS, LAND_METHOD_NAMES),
              LAND_METHOD_NAMES[settings.landMethod],
            )}
            value={project.landMethod}
            save={(landMethod) => update({ landMethod })}
          />
        )}
      </Section>
      <Section title="Running">
        <LimitRow
          label="Tasks at work"
          hint="The most that run at once in this project. The global limit holds too."
          value={project.maxRunning}
          save={(maxRunning) => update({ maxRunning })}
        />
        <TextRow
          kind="folder"
          label="Claude Code’s config"
          hint="Such as a second account’s."
          placeholder="~/.claude"
          value={project.claudeConfigDir ?? ''}
          save={(path) => update({ claudeConfigDir: path || null })}
        />
      </Section>
      <Section title="Usage">
        <ProjectUsage project={project.id} />
      </Section>
      <Section title="Removal">
        <Row
          label="Remove from Coppice"
          hint="Hides the project and its tasks. No file is deleted, and adding the folder again brings them back."
        >
          <Button variant="danger" onClick={() => attempt(remove(project))}>
            Remove project
          </Button>
        </Row>
      </Section>
    </Sections>
  )
}

export function ProjectSettingsPage({ projectId }: { projectId: number }) {
  const project = useProjects().find(({ id }) => id === projectId)
  return (
    <>
      <PageHeader
        title={project ? `Settings for ${project.name}` : 'Project settings'}
        before={
          <IconButton
            icon={ArrowLeft}
            label="Back to settings"
            className="-ml-1.5"
            onClick={() => navigate({ screen: 'settings', tab: 'projects' })}
          />
        }
      />
      {project ? (
        <ProjectSettings project={project} />
      ) : (
        <EmptyState
          icon={FolderX}
          title="This project was removed"
          text="Add its folder again to bring it back."
        />
      )}
    </>
  )
}
