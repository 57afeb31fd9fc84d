import { call } from '../data/call.ts'
import { useSettings } from '../data/queries.ts'
import { LinesRow, NumberRow, Section, SwitchRow, TextRow } from './rows.tsx'
import { useGlobalSetting } from './use-global-setting.ts'

export function WorktreesTab() {
  const { worktreeRoot, editorCommand } = useSettings()
  const setting = useGlobalSetting()
  return (
    <>
      <Section title="Worktrees">
        <TextRow
          kind="folder"
          label="Worktree folder"
          hint="Where new worktrees are made."
          placeholder=".worktrees in each repository"
          value={worktreeRoot ?? ''}
          save={(path) => call('settings.update', { worktreeRoot: path || null })}
        />
        <TextRow
          kind="command"
          label="Editor command"
          hint="Its last argument is the task’s folder, or a file that you open from a terminal."
          placeholder="An editor on your PATH"
          value={editorCommand ?? ''}
          save={(command) => call('settings.update', { editorCommand: command || null })}
        />
        <NumberRow
          label="Script time limit, in minutes"
          hint="A check, or a set-up or teardown script, is ended after this long."
          {...setting('scriptTimeoutMinutes')}
        />
        <NumberRow
          label="Failed checks sent back"
          hint="How many in a row go back to the agent before you are called."
          {...setting('maxCheckRounds')}
        />
      </Section>
      <Section title="Pull requests">
        <SwitchRow
          label="Close a task when its pull request merges"
          hint="One with work that was not in the merge stays open."
          {...setting('closeOnMerge')}
        />
      </Section>
      <Section title="Archive and trash">
        <NumberRow
          label="Archive closed tasks after, in hours"
          hint="Unless something protects the worktree. 0 means never."
          {...setting('archiveClosedAfterHours')}
        />
        <SwitchRow
          label="Delete landed branches"
          hint="When a landed task is archived, the branch that Coppice made for it goes."
          {...setting('deleteLandedBranches')}
        />
        <NumberRow
          label="Keep the trash, in days"
          hint="0 keeps it for ever."
          {...setting('keepTrashDays')}
        />
        <LinesRow
          label="Rebuildable files"
          hint="Ignored files and folders that an archive may drop, with one name or pattern on each line. It keeps all other ignored files."
          {...setting('rebuildable')}
        />
      </Section>
    </>
  )
}
