import { join } from 'node:path'
import { app } from 'electron'
import { packagedDesktop, type Install } from '../base/install.ts'

const APP_ROOT = app.getAppPath()
const PROGRAMS = join(APP_ROOT, 'out', 'main')

export const PRELOAD_FILE = join(PROGRAMS, '..', 'preload', 'bridge.cjs')
export const PAGE_FOLDER = join(PROGRAMS, '..', 'renderer')

export const iconFile = (name: string) => join(APP_ROOT, 'resources', 'icons', `${name}.png`)

export const thisInstall = (): Install => ({
  runtime: process.execPath,
  programs: PROGRAMS,
  desktop: app.isPackaged ? packagedDesktop() : [process.execPath, APP_ROOT],
})
