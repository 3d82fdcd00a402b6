// Claude Code runs this before a tool call, so that the model hears why the guard refuses it.
// If this fails, the guard is still asked over ACP, where a refusal cannot carry its reason.
import { json } from 'node:stream/consumers'
import { tell } from '../guard_client.mjs'

const { tool_use_id: id, tool_name: name, tool_input: input } = await json(process.stdin)
const { refusal } = await tell('before', { id, name, arguments: input })
if (refusal !== null) {
  const decision = { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: refusal }
  process.stdout.write(JSON.stringify({ hookSpecificOutput: decision }))
}
