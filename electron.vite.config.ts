import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import tailwindcss from '@tailwindcss/vite'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import type { Plugin } from 'vite'

const executableCli: Plugin = {
  name: 'executable-cli',
  writeBundle: ({ dir = '' }) => chmodSync(join(dir, 'cli.js'), 0o755),
}

export default defineConfig({
  main: {
    plugins: [executableCli],
    build: {
      target: 'node22',
      rollupOptions: {
        input: {
          desktop: 'src-main/desktop/main.ts',
          cli: 'src-main/cli/main.ts',
          'command-runner': 'src-main/hosts/runner/main.ts',
          guard: 'src-main/agents/guard-main.ts',
          'terminal-helper': 'src-main/terminals/helper.ts',
        },
      },
    },
  },
  preload: {
    build: {
      // A sandboxed preload must be one CommonJS file.
      rollupOptions: {
        input: { bridge: 'src-preload/bridge.ts' },
        output: { format: 'cjs', entryFileNames: '[name].cjs' },
      },
    },
  },
  renderer: {
    root: 'src-renderer',
    plugins: [react(), tailwindcss()],
    build: {
      target: 'chrome146',
      minify: true,
      // Chunks are read from the disk, and the big ones are grammars that load only when needed.
      chunkSizeWarningLimit: 2000,
      rollupOptions: {
        input: join(import.meta.dirname, 'src-renderer', 'index.html'),
        // Libraries carry directives for server rendering and the React compiler, neither of which runs here.
        onwarn: (warning, warn) => warning.code === 'MODULE_LEVEL_DIRECTIVE' || warn(warning),
      },
    },
  },
})
