import { Tabs } from '@base-ui/react/tabs'
import { useEffect, useState } from 'react'
import { route, type SettingsTab } from '../data/navigation.ts'
import { useCall } from '../data/queries.ts'
import { HeaderTabs, PageHeader } from '../ui/page-header.tsx'
import { WorkspaceSettings } from '../workspaces/workspace-settings.tsx'
import { AgentsTab } from './agents-tab.tsx'
import { CliSection } from './cli-section.tsx'
import { GeneralTab } from './general-tab.tsx'
import { HealthTab } from './health-tab.tsx'
import { HooksTab } from './hooks-tab.tsx'
import { ModelsTab } from './models-tab.tsx'
import { ProjectsTab } from './projects-tab.tsx'
import { Sections } from './rows.tsx'
import { WorktreesTab } from './worktrees-tab.tsx'

const TABS = [
  { value: 'general', name: 'General', Content: GeneralTab },
  { value: 'agents', name: 'Agents', Content: AgentsTab },
  { value: 'models', name: 'Models', Content: ModelsTab },
  { value: 'worktrees', name: 'Worktrees', Content: WorktreesTab },
  { value: 'workspaces', name: 'Workspaces', Content: WorkspaceSettings },
  { value: 'projects', name: 'Projects', Content: ProjectsTab },
  { value: 'hooks', name: 'Hooks', Content: HooksTab },
  { value: 'health', name: 'Health', Content: HealthTab },
] satisfies { value: SettingsTab; name: string; Content: unknown }[]

export function SettingsPage({ firstTab }: { firstTab: SettingsTab }) {
  const status = useCall('app.status', {}).data
  const [tab, setTab] = useState(firstTab)
  // The palette may lead here again after another tab was picked.
  useEffect(() => route.subscribe(() => setTab(firstTab)), [firstTab])
  return (
    <Tabs.Root value={tab} onValueChange={setTab} className="flex min-h-0 flex-1 flex-col">
      <PageHeader title="Settings" after={<HeaderTabs label="Kinds of settings" tabs={TABS} />} />
      {TABS.map(({ value, Content }) => (
        <Tabs.Panel key={value} value={value} className="flex min-h-0 flex-1 flex-col -outline-offset-2">
          <Sections>
            <Content />
            {value === 'general' && <CliSection />}
            {status && (value === 'general' || value === 'health') && (
              <p className="text-sm wrap-anywhere text-faint select-text">
                Coppice {status.version} keeps its data in {status.home}
              </p>
            )}
          </Sections>
        </Tabs.Panel>
      ))}
    </Tabs.Root>
  )
}
