import { QueryClientProvider } from '@tanstack/react-query'
import { createRoot } from 'react-dom/client'
import { ignoreStrayDrops } from './attachments/use-file-drop.ts'
import { readBoardEarly } from './board/read-early.ts'
import { logUncaughtFaults } from './data/faults.ts'
import { navigate, openDialog } from './data/navigation.ts'
import { queryClient, readEssentials } from './data/queries.ts'
import { refreshOnEvents } from './data/refresh.ts'
import { App } from './shell/app.tsx'
import { newTaskDraft } from './task-form/draft.ts'
import { ErrorBoundary } from './ui/error-boundary.tsx'
import { toast } from './ui/toasts.tsx'

const root = document.getElementById('root')
if (!root) throw new Error('index.html has no #root element.')

logUncaughtFaults()
refreshOnEvents()
ignoreStrayDrops()

// A terminal measures each character once, so its fonts must be there before the first one opens.
await Promise.allSettled([
  readEssentials().then(readBoardEarly),
  document.fonts.load('1em "JetBrains Mono Variable", "Terminal Symbols"', 'W⎿⏵'),
])

/** Whatever failed would only fail again. */
function leaveForBoard() {
  // A draft that the form cannot draw would otherwise keep it shut for good.
  const discard = { label: 'Discard it', run: () => newTaskDraft.set({}) }
  if (openDialog.get() === 'new-task') setTimeout(() => toast('Your draft is kept', discard))
  openDialog.set(null)
  navigate({ screen: 'board' })
}

createRoot(root).render(
  <QueryClientProvider client={queryClient}>
    <ErrorBoundary onBack={leaveForBoard}>
      <App />
    </ErrorBoundary>
  </QueryClientProvider>,
)
