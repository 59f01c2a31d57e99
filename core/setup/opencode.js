
import { execFile } from "node:child_process"

export const Memory = async ({ client, directory }) => {
  // Resolves to the hook's reply, or to "" on any failure: a hook never stops the agent.
  const hook = (event, input) =>
    new Promise((resolve) => {
      const options = { cwd: directory, timeout: 10000 }
      const child = execFile(program, [...args, "hook", event], options, (error, reply) => resolve(error ? "" : reply))
      child.stdin.on("error", () => {})
      child.stdin.end(JSON.stringify({ cwd: directory, ...input }))
    })

  const load = (session) =>
    hook("start", { session_id: session, source: "startup" })
      .then((reply) => JSON.parse(reply).hookSpecificOutput.additionalContext)
      .catch(() => "")

  const saveSummary = async (session) => {
    const { data } = await client.session.messages({ path: { id: session } })
    const { parts } = data.findLast(({ info }) => info.summary === true)
    const summary = parts.filter((part) => part.type === "text").map((part) => part.text).join("\n")
    await hook("compact", { session_id: session, compact_summary: summary })
  }

  // The text stays the same until a compaction, so that the prompt can be cached.
  const contexts = new Map()

  return {
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (!contexts.has(sessionID)) contexts.set(sessionID, load(sessionID))
      const context = await contexts.get(sessionID)
      if (context) system.push([...system.splice(-1), context].join("\n\n"))
    },
    event: async ({ event }) => {
      if (event.type !== "session.compacted") return
      await saveSummary(event.properties.sessionID).catch(() => {})
      contexts.delete(event.properties.sessionID)
    },
  }
}
