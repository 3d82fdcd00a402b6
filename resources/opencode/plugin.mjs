// Runs inside opencode. It tells the model why the guard refuses a call, answers the requests for permission
// of subagents, and keeps the system prompt the same.
import { tell } from '../guard_client.mjs'

// An MCP server's tools are named SERVER_TOOL.
const GUARDED_TOOL = /^(bash|edit|write|read)$|_/
const DATE_LINE = /^ *Today's date: .*\n/m
const OUTPUT_CHARACTERS = 4000

export async function Nightshift({ client }) {
  const allowedForSubagents = new Set()

  async function isSubagent(id) {
    const { data: session } = await client.session.get({ path: { id } })
    return Boolean(session?.parentID)
  }

  // opencode passes on nothing of a subagent over ACP, so such a request would wait for ever.
  async function answerSubagent({ id: permissionID, sessionID: id, tool }) {
    if (!(await isSubagent(id))) return
    const response = allowedForSubagents.has(tool?.callID) ? 'once' : 'reject'
    await client.postSessionIdPermissionsPermissionId({ path: { id, permissionID }, body: { response } })
  }

  async function reportEndForSubagent({ callID: id, state }) {
    if (!['completed', 'error'].includes(state?.status) || !allowedForSubagents.delete(id)) return
    const exitCode = state.metadata?.exit
    const failed = state.status === 'error' || Boolean(exitCode)
    const output = String(state.output ?? state.error).slice(-OUTPUT_CHARACTERS)
    await tell('after', { id, failed, exitCode, output }).catch(() => {})
  }

  return {
    // The main agent asks again over ACP, where a refusal cannot carry its reason.
    async 'tool.execute.before'({ tool: name, callID: id, sessionID }, { args }) {
      const isSubagents = await isSubagent(sessionID)
      if (!isSubagents && !GUARDED_TOOL.test(name)) return
      const { refusal } = await tell('before', { id, name, arguments: args })
      if (refusal !== null) throw new Error(refusal)
      if (isSubagents) allowedForSubagents.add(id)
    },

    async event({ event: { type, properties } }) {
      if (type === 'permission.asked') await answerSubagent(properties)
      if (type === 'message.part.updated') await reportEndForSubagent(properties.part)
    },

    // At midnight, a date in the system prompt would make the whole conversation miss the provider's cache.
    async 'experimental.chat.system.transform'(_, { system }) {
      system.forEach((text, index) => (system[index] = text.replace(DATE_LINE, '')))
    },

    async 'chat.message'(_, { parts }) {
      const last = parts.findLast((part) => part.type === 'text')
      if (last) last.text += `\n\nToday's date: ${new Date().toDateString()}`
    },
  }
}
