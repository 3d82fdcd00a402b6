// Runs inside dsh, and asks Nightshift before every tool call, subagents' too.
import { chmodSync, existsSync, statSync } from 'node:fs'
import { resolve } from 'node:path'

export const name = 'nightshift'

const { NIGHTSHIFT_GUARD_URL: url, NIGHTSHIFT_TOKEN: token, NIGHTSHIFT_SHOWN: shown = '[]' } = process.env
const { NIGHTSHIFT_PREAMBLE: preamble = '' } = process.env
const OUTPUT_CHARACTERS = 4000
const FILE_TOOLS = ['write', 'edit', 'str_replace_editor']

async function tell(step, body) {
  const response = await fetch(`${url}/${step}`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: JSON.stringify(body),
  })
  if (!response.ok) throw new Error(`HTTP ${response.status}`)
  return response.json()
}

// The agent can move itself to another directory, and relative paths then start there.
function directoryOf(ctx, exec) {
  const session = exec.agent?.session
  return session && ctx.get('workingDirectory')?.get(session)
}

function fileAboutToBeMade(ctx, exec) {
  const path = exec.arguments?.file_path ?? exec.arguments?.path
  if (!FILE_TOOLS.includes(exec.name) || typeof path !== 'string') return undefined
  const file = resolve(directoryOf(ctx, exec) ?? '', path)
  return existsSync(file) ? undefined : file
}

// dsh leaves a new file readable by its owner alone.
function applyUmask(file) {
  try {
    if ((statSync(file).mode & 0o777) === 0o600) chmodSync(file, 0o666 & ~process.umask())
  } catch {
    // It is gone again.
  }
}

// dsh hides from commands every variable whose name looks secret, even one that the task was given.
// The preamble sets those whose values are known only inside the sandbox.
function showVariables(shell) {
  const names = JSON.parse(shown).filter((name) => name in process.env)
  const variables = Object.fromEntries(names.map((name) => [name, process.env[name]]))
  const plain = shell.resolve
  shell.resolve = function (request) {
    const command = preamble + request.command
    return plain.call(this, { ...request, command, env: { ...variables, ...request.env } })
  }
}

function outputOf(result) {
  const { stdout, stderr } = result.value ?? {}
  const parts = stdout || stderr ? [stdout, stderr] : (result.content ?? [])
  return parts.map((part) => part?.text ?? '').join('').slice(-OUTPUT_CHARACTERS)
}

// On Windows the sandbox changes the folder's permissions, which a share or a FAT drive may refuse.
function sandboxFailed(result) {
  if (result.error?.info?.code === 'SANDBOX_UNAVAILABLE') return true
  return Boolean(result.isError) && /^Error: \w+ failed \(Win32 \d+\): grantWrite\(/.test(outputOf(result))
}

export function apply(ctx) {
  const newFiles = new Map()

  ctx.inject(['shell'], (inner) => showVariables(inner.shell))

  ctx.on('tools/pre-execute', async (exec, next) => {
    let reason
    try {
      const call = { id: exec.callId, name: exec.name, arguments: exec.arguments, cwd: directoryOf(ctx, exec) }
      reason = (await tell('before', call)).refusal
      newFiles.set(exec.callId, fileAboutToBeMade(ctx, exec))
    } catch (error) {
      reason = `Nightshift's guard could not be asked (${error.message}), so nothing was run.`
    }
    return reason === null ? next() : { kind: 'deny', reason }
  })

  ctx.on('tools/post-execute', async (exec, result, next) => {
    const newFile = newFiles.get(exec.callId)
    newFiles.delete(exec.callId)
    if (newFile && !result.isError) applyUmask(newFile)
    const exitCode = result.value?.exitCode
    const failed = Boolean(result.isError || exitCode)
    const noSandbox = sandboxFailed(result)
    await tell('after', { id: exec.callId, failed, noSandbox, exitCode, output: outputOf(result) }).catch(() => {})
    return next()
  })

  // dsh only warns of a plugin that failed to load, so Nightshift sends no prompt until it hears this.
  tell('hello', {}).catch(() => {})
}
