import type { Notification } from 'electron'
import type { Log } from '../base/log.ts'
import { excerpt } from '../base/text.ts'
import { INBOX_LINK, taskLink } from '../contract/links.ts'
import type { TaskCard } from '../contract/tasks.ts'
import type { InboxReading } from './inbox-watcher.ts'
import { inboxLine, needsYou } from './inbox-words.ts'
import { showNotification, type Wording } from './system-notification.ts'

// macOS cuts a notification at 256 bytes.
const MAX_TITLE_CHARS = 80
const MAX_BODY_CHARS = 200
const MAX_GROUP_LINES = 3

/** More calls than this, each soon after another, become one notification. */
const MAX_APART = 3
const SOON_MS = 60_000

interface NotifierNeeds {
  isWindowFocused: () => boolean
  taskOnScreen: () => number | null
  open: (link: string) => void
  onShow: () => void
  log: Log
}

interface Shown {
  /** As they were when they called, oldest first. */
  tasks: TaskCard[]
  calledAt: number
  notification: Notification
  /** Dismissed, or timed out. It still counts towards a group. */
  isGone?: true
}

function wordingOf(tasks: TaskCard[]): Wording & { link: string } {
  const [only] = tasks
  if (only && tasks.length === 1) {
    const [title, body] = [excerpt(only.title, MAX_TITLE_CHARS), excerpt(only.reason, MAX_BODY_CHARS)]
    return { title, body, link: taskLink(only.id) }
  }
  const lines = tasks.slice(-MAX_GROUP_LINES).toReversed().map(inboxLine)
  const more = tasks.length - lines.length
  const body = [...lines, ...(more > 0 ? [`and ${more} more`] : [])].join('\n')
  return { title: needsYou(tasks.length), body, link: INBOX_LINK }
}

/** A task is in at most one system notification, and only while what that says is true. */
export function createNotifier({ isWindowFocused, taskOnScreen, open, onShow, log }: NotifierNeeds) {
  const shown = new Set<Shown>()
  let heldBack: TaskCard[] = []

  const isUnseen = ({ id }: TaskCard) => !(id === taskOnScreen() && isWindowFocused())

  function show(tasks: TaskCard[], { calledAt, silent }: { calledAt: number; silent: boolean }): void {
    const { link, ...wording } = wordingOf(tasks)
    const onClick = () => {
      withdraw(one)
      open(link)
    }
    onShow()
    const one: Shown = {
      tasks,
      calledAt,
      notification: showNotification({ ...wording, silent }, onClick, log),
    }
    one.notification.on('close', () => (one.isGone = true))
    shown.add(one)
  }

  function withdraw(one: Shown): void {
    if (shown.delete(one)) one.notification.close()
  }

  function withdrawAll(): void {
    for (const one of shown) withdraw(one)
  }

  /** Returns what is left of each group that had to go. Someone at the window needs no reminder of that. */
  function withdrawUnless(holds: (task: TaskCard) => boolean) {
    const outdated = [...shown].filter(({ tasks }) => !tasks.every(holds))
    const rests = outdated
      .filter(({ isGone }) => !isGone)
      .map(({ tasks, calledAt }) => ({ tasks: tasks.filter(holds), calledAt }))
    for (const one of outdated) withdraw(one)
    return rests.filter(({ tasks }) => tasks.length > 0 && !isWindowFocused())
  }

  function announce(tasks: TaskCard[]): void {
    const calledAt = performance.now()
    const recent = [...shown].filter((one) => calledAt - one.calledAt < SOON_MS)
    const all = [...recent.flatMap((one) => one.tasks), ...tasks]
    if (all.length <= MAX_APART) {
      for (const task of tasks) show([task], { calledAt, silent: false })
      return
    }
    for (const one of recent) withdraw(one)
    show(all, { calledAt, silent: recent.length > 0 })
  }

  return {
    update({ inbox, settings, calling }: InboxReading): void {
      const stillAs = (then: TaskCard) =>
        inbox.find((now) => now.id === then.id && now.state === then.state && now.since === then.since)

      const hushed = settings.quietMode ? [...shown].flatMap((one) => (one.isGone ? [] : one.tasks)) : []
      const called = [...heldBack, ...hushed, ...calling].flatMap((task) => stillAs(task) ?? [])
      const fresh = [...new Set(called)].filter(isUnseen)
      heldBack = settings.notifications && settings.quietMode ? fresh : []
      if (!settings.notifications || settings.quietMode) return withdrawAll()

      const rests = withdrawUnless((task) => !!stillAs(task) && !fresh.some(({ id }) => id === task.id))
      for (const { tasks, calledAt } of rests) show(tasks, { calledAt, silent: true })
      if (fresh.length > 0) announce(fresh)
    },
    withdrawSeen(): void {
      heldBack = heldBack.filter(isUnseen)
      withdrawUnless(isUnseen)
    },
    withdrawAll,
  }
}
