import { LAND_METHODS } from '../../src-main/contract/vocabulary.ts'
import { cautionAbout, useAgentOptions } from '../agents/agent-options.ts'
import { call } from '../data/call.ts'
import { updatePreferences, useAgent, usePreferences, useSettings } from '../data/queries.ts'
import { PlacementSection } from '../hosts/placement-section.tsx'
import { FontRows } from '../terminal/font-rows.tsx'
import { optionsOf } from '../ui/controls.tsx'
import { LAND_METHOD_NAMES } from '../ui/words.ts'
import { modeChoices, ModelRows } from './agent-default-rows.tsx'
import { BackgroundSection } from './background-section.tsx'
import { LimitRow, NumberRow, Section, SelectRow, SwitchRow } from './rows.tsx'
import { useGlobalSetting } from './use-global-setting.ts'

const THEMES = optionsOf(['system', 'light', 'dark'], {
  system: 'Follow the system',
  light: 'Light',
  dark: 'Dark',
})
const SESSION_MODES = optionsOf(['persistent', 'direct'], {
  persistent: 'Keep running',
  direct: 'End with the app',
})

export function GeneralTab() {
  const settings = useSettings()
  const { theme } = usePreferences()
  const agentOptions = useAgentOptions()
  const agent = useAgent(settings.defaultAgent)
  const setting = useGlobalSetting()

  return (
    <>
      <Section title="Appearance">
        <SelectRow
          label="Theme"
          options={THEMES}
          value={theme}
          save={(next) => updatePreferences({ theme: next })}
        />
      </Section>
      <BackgroundSection />
      <Section title="Queue">
        <NumberRow
          label="Agents at work"
          hint="The most that run at once on this machine. A task in review or at a prompt does not count."
          {...setting('maxRunning')}
        />
        <NumberRow
          label="Agents at a prompt"
          hint="While this many wait for your answer, nothing new starts."
          {...setting('maxWaiting')}
        />
        <LimitRow
          label="Tasks in review"
          hint="While this many await your review, nothing new starts."
          value={settings.maxReview || null}
          save={(limit) => call('settings.update', { maxReview: limit ?? 0 })}
        />
        <NumberRow
          label="Free memory, in MB"
          hint="With less than this, nothing new starts here. 0 turns the check off."
          {...setting('minFreeMemoryMb')}
        />
        <SwitchRow
          label="Pause the queue"
          hint="Running agents go on, and queued tasks wait."
          {...setting('queuePaused')}
        />
      </Section>
      <Section title="Task defaults">
        <SelectRow
          label="Agent"
          hint={cautionAbout(agent)}
          options={agentOptions}
          {...setting('defaultAgent')}
        />
        <SelectRow
          label="Permissions"
          {...modeChoices(agent, settings.defaultMode)}
          {...setting('defaultMode')}
        />
        <ModelRows agent={agent} model={setting('defaultModel')} effort={setting('defaultEffort')} />
        <SelectRow
          label="Landing method"
          options={optionsOf(LAND_METHODS, LAND_METHOD_NAMES)}
          {...setting('landMethod')}
        />
        <NumberRow
          label="Briefing size, in characters"
          hint="How much of the project’s instructions, earlier decisions and summaries a first prompt may hold."
          {...setting('briefingMaxChars')}
        />
      </Section>
      <PlacementSection />
      <Section title="Terminals">
        <FontRows />
        <NumberRow label="Scrollback" hint="Lines kept for each terminal." {...setting('scrollback')} />
        <SelectRow
          label="When Coppice quits"
          hint="Applies to terminals opened from now on."
          options={SESSION_MODES}
          {...setting('sessionMode')}
        />
      </Section>
    </>
  )
}
