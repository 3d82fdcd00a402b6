// Runs inside dsh, and asks Nightshift before every tool call, subagents' too.
export const name = 'nightshift'

const { NIGHTSHIFT_GUARD_URL: url, NIGHTSHIFT_TOKEN: token } = process.env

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

export function apply(ctx) {
  ctx.on('tools/pre-execute', async (exec, next) => {
    let reason
    try {
      const call = { id: exec.callId, name: exec.name, arguments: exec.arguments, cwd: directoryOf(ctx, exec) }
      reason = (await tell('before', call)).refusal
    } catch (error) {
      reason = `Nightshift's guard could not be asked (${error.message}), so nothing was run.`
    }
    return reason === null ? next() : { kind: 'deny', reason }
  })

  ctx.on('tools/post-execute', async (exec, result, next) => {
    const failed = Boolean(result.isError || result.value?.exitCode)
    const noSandbox = result.error?.info?.code === 'SANDBOX_UNAVAILABLE'
    await tell('after', { id: exec.callId, failed, noSandbox }).catch(() => {})
    return next()
  })

  // dsh only warns of a plugin that failed to load, so Nightshift sends no prompt until it hears this.
  tell('hello', {}).catch(() => {})
}
