import { bullet, paragraphs } from '../base/text.ts'
import type { Attachment } from '../contract/attachments.ts'
import type { JournalEntry } from '../contract/tasks.ts'
import type { TaskRow } from '../tasks/find.ts'
import { attachmentFolder } from '../workspaces/attachment-folder.ts'
import type { Workspace } from '../workspaces/records.ts'

export const CONTINUE_PROMPT = 'Your last turn was cut short. Continue the task from where you left off.'

/** Follows a hand-over that is given to an agent whose person is about to speak. */
export const CATCH_UP_PROMPT = 'This only brings you up to date. Do nothing yet.'

/** Adds the paths of attachments. They are relative, but for a folder workspace, whose agent may work in a subfolder. */
export function withAttachments(
  text: string | null,
  taskId: number,
  attachments: Attachment[],
  workspace?: Workspace,
): string {
  const above = workspace?.kind === 'folder' ? `${workspace.path}/` : ''
  const list = attachments.map(({ name }) => `- ${above}${attachmentFolder(taskId)}/${name}`)
  return paragraphs(text, list.length ? ['Attached files:', ...list].join('\n') : null)
}

/** The first prompt of a conversation. It starts with a word, so a title like "/exit" is never a command. */
export function taskPrompt(task: TaskRow, workspace: Workspace | null): string {
  const place =
    workspace?.kind === 'worktree'
      ? `You are in a git worktree of your own, on the branch ${workspace.branch}, which will be merged into ` +
        `${workspace.baseBranch} after review. Stay in this folder and on this branch, and leave the merging to the reviewer.`
      : workspace?.kind === 'folder'
        ? `Your workspace is the folder ${workspace.path}. Read AGENTS.md or CLAUDE.md there, and notes.md, before you begin.`
        : "You are working directly in the project's folder."
  return paragraphs(`Task: ${task.title}`, task.body, workspace && place)
}

const HANDED_OVER_LINES = 60

/** What a new conversation is told of the work that was done before it. `screen` is the last agent's. */
export function handOver(journal: JournalEntry[], screen: { agent: string; text: string } | null): string {
  const history = journal.map(({ actor, kind, text }) => bullet(`${actor}, ${kind}: ${text}`)).join('\n')
  const tail = screen?.text.split('\n').slice(-HANDED_OVER_LINES).join('\n').trim()
  return paragraphs(
    'Work on this task has already begun, in a conversation that you cannot see. Look at the files before you go on.',
    history && `What has happened so far, oldest first:\n${history}`,
    tail
      ? `The last screen of ${screen?.agent}, which worked on it before you:\n<screen>\n${tail}\n</screen>`
      : null,
  )
}
