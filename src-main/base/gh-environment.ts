/** For the GitHub CLI: no prompts, and plain output whatever the person's shell asks for. */
export const GH_ENVIRONMENT = {
  GH_PROMPT_DISABLED: '1',
  GH_NO_UPDATE_NOTIFIER: '1',
  GH_FORCE_TTY: '',
  CLICOLOR_FORCE: '0',
  NO_COLOR: '1',
}
