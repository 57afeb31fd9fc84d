import type { Command } from 'commander'
import { VERSION } from '../base/version.ts'
import { projectOption } from './arguments.ts'
import { addBuiltinAgentCommand } from './commands/agent.ts'
import { addAgentCommands } from './commands/agents.ts'
import { addAppCommands } from './commands/app.ts'
import { addArchiveCommands } from './commands/archive.ts'
import { addCompareCommand } from './commands/attempts.ts'
import { addBackupCommands } from './commands/backups.ts'
import { addBriefingCommands } from './commands/briefing.ts'
import { addChangeCommands } from './commands/changes.ts'
import { addCheckpointCommands } from './commands/checkpoints.ts'
import { addCommentCommands } from './commands/comments.ts'
import { addConfigCommands } from './commands/config.ts'
import { addEventHookCommands } from './commands/event-hooks.ts'
import { addGuardCommands } from './commands/guard.ts'
import { addHandOverCommands } from './commands/hand-over.ts'
import { addHostCommands } from './commands/hosts.ts'
import { addInboxCommands } from './commands/inbox.ts'
import { addLandingCommands } from './commands/landing.ts'
import { addLauncherCommands } from './commands/launchers.ts'
import { addInstallCliCommand } from './commands/install-cli.ts'
import { addMcpCommand } from './commands/mcp.ts'
import { addMergingCommands } from './commands/merging.ts'
import { addMoveCommands } from './commands/move.ts'
import { addNoteCommands } from './commands/notes.ts'
import { addOrderingCommands } from './commands/ordering.ts'
import { addOutlineCommands } from './commands/outline.ts'
import { addProjectCommands } from './commands/projects.ts'
import { addPullRequestCommands, addUpstreamCommands } from './commands/pull-requests.ts'
import { addRunCommands } from './commands/run.ts'
import { addSearchCommands } from './commands/search.ts'
import { addSectionCommands } from './commands/sections.ts'
import { addSummaryCommand } from './commands/summary.ts'
import { addTaskCommands } from './commands/tasks.ts'
import { addTransferCommands } from './commands/transfer.ts'
import { addWorkflowCommands } from './commands/workflows.ts'
import { addWorkspaceCommands } from './commands/workspace.ts'
import { addWorktreeCommands } from './commands/worktrees.ts'
import { addCompletionCommands } from './completion/commands.ts'
import type { CoreAccess } from './core-access.ts'
import { ProseCommand } from './prose-command.ts'

/** By their headings in `--help` and in the reference. */
const GROUPS: Record<string, ((program: Command, core: CoreAccess) => void)[]> = {
  'Projects and tasks': [addProjectCommands, addTaskCommands, addArchiveCommands, addTransferCommands],
  Running: [
    addRunCommands,
    addOrderingCommands,
    addInboxCommands,
    addWorkflowCommands,
    addBuiltinAgentCommand,
  ],
  Reviewing: [addChangeCommands, addCommentCommands, addCompareCommand, addCheckpointCommands],
  Landing: [addLandingCommands, addMergingCommands, addPullRequestCommands, addUpstreamCommands],
  'Planning and memory': [
    addOutlineCommands,
    addSectionCommands,
    addNoteCommands,
    addSearchCommands,
    addBriefingCommands,
    addSummaryCommand,
    addMcpCommand,
  ],
  'Where tasks run': [
    addWorktreeCommands,
    addWorkspaceCommands,
    addHandOverCommands,
    addHostCommands,
    addMoveCommands,
  ],
  'The app': [
    addAppCommands,
    addAgentCommands,
    addInstallCliCommand,
    addConfigCommands,
    addEventHookCommands,
    addBackupCommands,
    addGuardCommands,
    addLauncherCommands,
    addCompletionCommands,
  ],
}

/** Every command. Help, completion and docs/commands.md are all read from this tree. */
export function createCommandTree(core: CoreAccess): Command {
  const program = new ProseCommand('coppice')
    .description('Run many coding agents at once, each in its own git worktree and live terminal.')
    .version(VERSION)
    .option('--json', 'print one JSON value')
    .enablePositionalOptions()
    .exitOverride()

  for (const [heading, adders] of Object.entries(GROUPS)) {
    program.commandsGroup(`${heading}:`)
    for (const add of adders) add(program, core)
  }
  // Puts `help` under the last heading.
  program.helpCommand(true)
  acceptJsonFlag(program)
  acceptProjectFlag(program, core)
  return program
}

function acceptJsonFlag(parent: Command): void {
  for (const command of parent.commands) {
    command.option('--json', 'print one JSON value')
    acceptJsonFlag(command)
  }
}

/** On every command that takes a task, as its first argument or as --task, -p says which project's task is meant. */
function acceptProjectFlag(parent: Command, core: CoreAccess): void {
  for (const command of parent.commands) {
    acceptProjectFlag(command, core)
    const asArgument = command.registeredArguments[0]?.name() === 'task'
    if (!asArgument && !command.options.some((option) => option.long === '--task' && option.required))
      continue
    if (!command.options.some((option) => option.short === '-p')) command.addOption(projectOption())
    command.hook('preAction', async () => {
      const { project, task: flagged } = command.opts<{ project?: string; task?: string }>()
      const task = asArgument ? command.args[0] : flagged
      if (!project || !task) return
      const id = String((await core.call('tasks.get', { task, project })).id)
      if (asArgument) command.processedArgs[0] = id
      else command.setOptionValue('task', id)
    })
  }
}
