// Apart from the schemas, so that the command line can start without loading zod.

export const MAX_TITLE_CHARS = 500
export const MAX_TEXT_CHARS = 1_000_000

/** How long a live agent gets to write its hand-off note. */
export const NOTE_WAIT_MS = 90_000

/** Each attempt costs a worktree and tokens, so a slip of the finger must not make hundreds. */
export const MAX_ATTEMPTS = 8

export const MAX_CARDS_PER_LANE = 5000
