import type { WorktreeInfo } from '../../src-main/contract/worktrees.ts'
import { baseName } from '../ui/words.ts'

export const worktreeName = ({ task, path }: WorktreeInfo) =>
  task ? `#${task.id} ${task.title}` : baseName(path)
