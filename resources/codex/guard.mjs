// Codex runs this before and after every tool call, subagents' too. Exit code 2 refuses the call.
// Any other failure would let the call run, so every failure here is a refusal.
import { resolve } from 'node:path'
import { json } from 'node:stream/consumers'
import { tell } from '../guard_client.mjs'

const OUTPUT_CHARACTERS = 4000
const SHELL = process.platform === 'win32' ? 'pwsh' : 'bash'
// Codex applies such a command itself, and starts no shell.
const PATCH_ALONE = /^\s*(?:cd +([\w./-]+) *&& *)?apply_?patch *<<'(\w+)'\n((?:(?!\2$).*\n)*)\2\s*$(?![^])/m

// What the guard must judge, under the names that it knows.
function callsIn({ tool_use_id: id, tool_name: name, tool_input: input, cwd }) {
  const patch = (patchText, where) => ({ id, name: 'apply_patch', arguments: { patchText }, cwd: where })
  if (name === 'apply_patch') return [patch(input.command, cwd)]
  if (name === 'view_image') return [{ id, name: 'read_image', arguments: input, cwd }]
  if (name === 'update_plan') {
    const todos = (input.plan ?? []).map(({ step, status }) => ({ content: step, status }))
    return [{ id, name: 'todo_write', arguments: { todos }, cwd }]
  }
  if (name !== 'Bash') return [{ id, name, arguments: input, cwd }]
  const command = { id, name: SHELL, arguments: input, cwd }
  const alone = PATCH_ALONE.exec(input.command)
  if (alone?.index === 0) return [patch(alone[3], resolve(cwd, alone[1] ?? ''))]
  if (!/\bapply_?patch\b[^]*\*\*\* Begin Patch/.test(input.command)) return [command]
  const entered = /^\s*cd +(?:'([^']*)'|"([^"]*)"|(\S+)) *&&/.exec(input.command) ?? []
  return [patch(input.command, resolve(cwd, entered[1] ?? entered[2] ?? entered[3] ?? '')), command]
}

async function refusalOf(event) {
  for (const call of callsIn(event)) {
    const { refusal } = await tell('before', call)
    if (refusal !== null) return String(refusal)
  }
  return null
}

// The main agent's commands and edits end over ACP, which also gives the exit code.
async function reportEnd({ tool_use_id: id, tool_name: name, tool_response: response, agent_id: subagent }) {
  if (!subagent && ['Bash', 'apply_patch'].includes(name)) return
  const output = typeof response === 'string' ? response.slice(-OUTPUT_CHARACTERS) : ''
  await tell('after', { id, failed: false, output }).catch(() => {})
}

let reason = null
try {
  const event = await json(process.stdin)
  if (event.hook_event_name === 'PostToolUse') await reportEnd(event)
  else reason = await refusalOf(event)
} catch (error) {
  reason = `Nightshift's guard could not be asked (${error.message}), so nothing was run.`
}
if (reason !== null) {
  process.stderr.write(reason)
  process.exitCode = 2
}
