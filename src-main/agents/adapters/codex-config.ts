import { sha256 } from '../../base/sha256.ts'
import { MCP_NAME, type McpServer } from '../adapter.ts'

export interface CodexHook {
  event: string
  command: string
  timeoutSeconds: number
}

/** A JSON string is a TOML string too. */
export const tomlString = (text: string) => JSON.stringify(text)

/** A turn goes ahead without a server that takes longer to start. Marking ours as required would fail the launch. */
const MCP_GRACE_MS = 5000

/** Arguments that add our server for one launch, with tools that run unasked. */
export function mcpArguments({ command, args }: McpServer): string[] {
  const program = `command=${tomlString(command)},args=[${args.map(tomlString).join(',')}]`
  return [
    ...['-c', `mcp_servers.${MCP_NAME}={${program},default_tools_approval_mode="approve"}`],
    ...['-c', `mcp_optional_startup_grace_ms=${MCP_GRACE_MS}`],
  ]
}

/**
 * Arguments that add hooks for one launch, each with the hash that marks it as reviewed. Without the
 * hashes Codex opens a review screen, and saves the answer in the person's own settings.
 */
export function hookArguments(hooks: CodexHook[]): string[] {
  const settings = hooks.map(
    ({ event, command, timeoutSeconds }) =>
      `hooks.${event}=[{hooks=[{type="command",command=${tomlString(command)},timeout=${timeoutSeconds}}]}]`,
  )
  const hashes = hooks.map(
    (hook) => `"/<session-flags>/config.toml:${snakeCase(hook.event)}:0:0"={trusted_hash="${hashOf(hook)}"}`,
  )
  return [...settings, `hooks.state={${hashes.join(',')}}`].flatMap((setting) => ['-c', setting])
}

/** Codex hashes compact JSON with sorted keys, so their order here matters. */
function hashOf({ event, command, timeoutSeconds: timeout }: CodexHook): string {
  const identity = {
    event_name: snakeCase(event),
    hooks: [{ async: false, command, timeout, type: 'command' }],
  }
  return `sha256:${sha256(JSON.stringify(identity))}`
}

const snakeCase = (name: string) => name.replace(/\B[A-Z]/g, '_$&').toLowerCase()
