import { execFile } from "node:child_process";
import { access } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

/**
 * What `install` says about one event.
 * @typedef {object} Entry
 * @property {number} timeoutSec
 * @property {"deny" | "withhold" | "tell"} onFailure What to do if the hooks give no answer.
 * @property {boolean} [required] Whether to deny if there is no launcher.
 */

/**
 * What a tool gave back. The model reads `content`, and a script reads `structured`.
 * @typedef {{ content: { type: string, text?: string }[], structured?: unknown }} ToolResponse
 */

/**
 * What the hooks want done. A halt comes with a denial wherever there is something to deny.
 * @typedef {object} Reply
 * @property {string} [deny]
 * @property {string} [ask]
 * @property {string} [halt]
 * @property {string} [keep_working]
 * @property {object} [input] The tool's whole new input.
 * @property {string} [output] A text in place of all that the tool gave back.
 * @property {ToolResponse} [redacted] What the tool gave back, without its secrets.
 * @property {string} [context] For the model.
 * @property {string} [message] For the user.
 */

/**
 * `file` is this file's path from the project's root. It is absent in the user's own config.
 * @type {{ version: number, host: string, owner: string, file?: string, events: Record<string, Entry> }}
 */
const INSTALLED = @INSTALLED@;

const FOLDER = `.agent-hooks/${INSTALLED.owner}`;
const IS_WINDOWS = process.platform === "win32";
const MOST_REPLY_BYTES = 256 * 1024 * 1024;

/**
 * Gives the function that sends an event to the hooks, for an agent that works in `cwd`.
 * That function never rejects: if the hooks fail, it gives the event's safe reply.
 * @param {string} cwd
 * @returns {(event: string, fields: object) => Promise<Reply>}
 */
function connect(cwd) {
  const root = INSTALLED.file ? findRoot(cwd) : homedir();
  return async (event, fields) => {
    const entry = INSTALLED.events[event];
    if (!entry || process.env.AGENT_HOOKS === "off") return {};
    try {
      const launcher = await findLauncher(join(await root, FOLDER));
      if (!launcher) return withoutLauncher(event, entry);
      const { version, host } = INSTALLED;
      const payload = { agent_hooks_shim: version, host, hook_event_name: event, cwd, ...fields };
      return parseReply(await launch(launcher, payload, entry.timeoutSec));
    } catch (error) {
      return safeReply(entry, `the hooks of ${INSTALLED.owner} ${error.message}`);
    }
  };
}

/** Finds this file as the host did. Its own URL would not do, because that has links resolved. */
async function findRoot(folder) {
  const isRoot = folder === dirname(folder) || (await exists(join(folder, INSTALLED.file)));
  return isRoot ? folder : findRoot(dirname(folder));
}

/** On a branch from before `install`, only the copy beside the binary is left. */
async function findLauncher(folder) {
  const script = IS_WINDOWS ? "run.ps1" : "run.sh";
  for (const name of [script, `local/${script}`]) {
    if (await exists(join(folder, name))) return { folder, name };
  }
}

function exists(path) {
  return access(path).then(
    () => true,
    () => false,
  );
}

/** No path becomes part of a command's text. PowerShell gets text, which no execution policy forbids. */
function commandFor({ folder, name }, event) {
  const words = ["--host", INSTALLED.host, "--event", event];
  if (!IS_WINDOWS) return { program: "sh", args: [join(folder, name), ...words, folder] };
  const run = `& ([scriptblock]::Create([IO.File]::ReadAllText($hooks_dir + '/${name}')))`;
  const line = `$hooks_dir = $env:AGENT_HOOKS_LAUNCHER; ${run} ${words.join(" ")}`;
  return {
    // Windows would look for a bare name in the project first.
    program: join(process.env.SystemRoot, "System32/WindowsPowerShell/v1.0/powershell.exe"),
    args: ["-NoProfile", "-NonInteractive", "-Command", line],
    variables: { AGENT_HOOKS_LAUNCHER: folder },
  };
}

/** @returns {Promise<string>} What the hooks printed, if they exited with 0 in time. */
function launch(launcher, payload, timeoutSec) {
  const { program, args, variables } = commandFor(launcher, payload.hook_event_name);
  const input = JSON.stringify(payload);
  const options = {
    cwd: payload.cwd,
    env: { ...process.env, ...variables, PWD: payload.cwd },
    timeout: timeoutSec * 1000,
    killSignal: "SIGKILL",
    maxBuffer: MOST_REPLY_BYTES,
    windowsHide: true,
  };
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      if (process.env.AGENT_HOOKS_DEBUG) process.stderr.write(stderr);
      if (!error) resolve(stdout);
      else if (typeof error.code === "string") reject(new Error(`could not be run (${error.code})`));
      else if (error.killed) reject(new Error(`did not answer in ${timeoutSec} s`));
      else reject(new Error(`ended with ${error.signal ?? `exit code ${error.code}`}`));
    });
    // The hooks may answer without reading, as they do to a payload that is too large.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** @returns {Reply} */
function parseReply(text) {
  try {
    const reply = JSON.parse(text);
    if (reply.agent_hooks_shim === INSTALLED.version) return reply;
  } catch {
    // The parser's own error would quote the text, which may hold a secret.
  }
  throw new Error("printed something that is not a reply");
}

/** @returns {Reply} */
function safeReply({ onFailure }, cause) {
  if (onFailure === "deny") return { deny: `Denied because a guard gave no answer: ${cause}` };
  if (onFailure === "withhold") return { output: `The output is withheld because a guard gave no answer: ${cause}` };
  return { message: `[agent-hooks] ${cause}` };
}

/** @returns {Reply} The user is told once, so as not to nag. */
function withoutLauncher(event, { required }) {
  const why = `Hooks are off: the launcher in ${FOLDER} is missing. Check it out, or run install again`;
  if (required) return { deny: why };
  return event === "SessionStart" ? { message: `[agent-hooks] ${why}` } : {};
}

/** @returns {ToolResponse | undefined} What the reply puts in place of the tool's result. */
function newResponse({ output, redacted }) {
  return output === undefined ? redacted : { content: textBlocks(output) };
}

function textBlocks(text) {
  return [{ type: "text", text }];
}

function textOf(blocks) {
  return blocks.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
}

/** The host keeps its own reference to a tool's input, and would ignore a new object. */
function replaceInPlace(input, replacement) {
  for (const key of Object.keys(input)) delete input[key];
  Object.assign(input, replacement);
}
