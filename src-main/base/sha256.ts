/** In hex. Node's crypto is loaded on first use, since importing it would slow every command of the CLI. */
export const sha256 = (content: string | Uint8Array) =>
  process.getBuiltinModule('node:crypto').createHash('sha256').update(content).digest('hex')
