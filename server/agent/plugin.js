// Written by `prodgate install`, which also replaces it. Do not edit.
import { execFile } from "node:child_process"

const hook = "prodgate-hook"
const agent = "AGENT"

// Resolves to the hook's answer. If there is none, that is a deny.
const send = (event, payload, timeout = 15_000) =>
  new Promise((resolve, reject) => {
    const options = { timeout, killSignal: "SIGKILL", windowsHide: true }
    const child = execFile(hook, [agent, event], options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout)
      const cause = `prodgate: ${hook} failed (${error.signal ?? error.code}), so this call is stopped.`
      reject(new Error(stderr.trim() || `${cause} Ask the user to run prodgate doctor.`))
    })
    child.stdin?.on("error", () => {}) // the exit status says what went wrong
    child.stdin?.end(JSON.stringify(payload))
  })
    .then((stdout) => JSON.parse(stdout.trim() || "{}"))
    .catch((error) => ({ decision: "deny", reason: error.message }))

// The text is asked for once, so that the model's prompt stays the same and cached.
const greetings = new Map()
const greeting = async (directory, sessionID, timeout) => {
  if (!greetings.has(sessionID)) greetings.set(sessionID, send("SessionStart", { directory, input: { sessionID } }, timeout))
  return (await greetings.get(sessionID)).context ?? ""
}
