import { Menu } from '@base-ui/react/menu'
import type { LucideIcon } from 'lucide-react'
import { Fragment, type ComponentProps } from 'react'

export interface Action {
  label: string
  icon: LucideIcon
  run: () => void
  disabled?: boolean
  keys?: string
  /** Shown beside a label that is easily mistaken for its neighbours. */
  meaning?: string
}

interface MenuPopupProps {
  actions: Action[]
  /** More of them, each group below a line. */
  groups?: Action[][]
  align?: 'start' | 'end'
  finalFocus?: ComponentProps<typeof Menu.Popup>['finalFocus']
}

const Item = ({ label, icon: Icon, run, disabled, keys, meaning }: Action) => (
  <Menu.Item className="popup-item" label={label} disabled={disabled} onClick={run}>
    <Icon className="text-faint" />
    {label}
    <span aria-hidden className="ml-auto pl-6 text-sm text-faint empty:hidden">
      {meaning}
    </span>
    {keys && (
      <kbd aria-hidden className="ml-auto pl-6 font-sans text-xs text-faint">
        {keys}
      </kbd>
    )}
  </Menu.Item>
)

/** The list of a `Menu.Root` or a `ContextMenu.Root`. */
export function MenuPopup({ actions, groups = [], align, finalFocus }: MenuPopupProps) {
  return (
    <Menu.Portal>
      <Menu.Positioner align={align} sideOffset={4} className="outline-none">
        <Menu.Popup className="popup min-w-48 p-1" finalFocus={finalFocus}>
          {[actions, ...groups]
            .filter((group) => group.length > 0)
            .map((group, index) => (
              <Fragment key={index}>
                {index > 0 && <Menu.Separator className="-mx-1 my-1 border-t dark:border-line-strong" />}
                {group.map((action) => (
                  <Item key={action.label} {...action} />
                ))}
              </Fragment>
            ))}
        </Menu.Popup>
      </Menu.Positioner>
    </Menu.Portal>
  )
}
