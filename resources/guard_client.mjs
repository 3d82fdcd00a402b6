// How an agent's hook or plugin reaches the guard.
import { request } from 'node:http'
import { json } from 'node:stream/consumers'

const { NIGHTSHIFT_GUARD_URL: url, NIGHTSHIFT_TOKEN: token } = process.env

export async function tell(step, body) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
  const response = await new Promise((answered, failed) => {
    request(`${url}/${step}`, { method: 'POST', headers }, answered).on('error', failed).end(JSON.stringify(body))
  })
  if (response.statusCode !== 200) throw new Error(`HTTP ${response.statusCode}`)
  return json(response)
}
