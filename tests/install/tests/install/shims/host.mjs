// Stands for a host: loads a shim, and plays a session with one shell call through it.
// It reads a `Request` and prints a `Report`. The live suite runs the real hosts.

import { existsSync, readFileSync, writeFileSync } from "node:fs";

/**
 * @typedef {{ api: "opencode" | "opencode2" | "pi", shim: string, command: string }} Request
 * @typedef {object} Report
 * @property {string} [denial] Why the call did not run.
 * @property {string} [ran] The command that ran.
 * @property {string} [output] What the model got from it.
 * @property {string[]} told What the user was shown.
 * @property {string} [toldModel] On OpenCode 2, what the model got with the last of those.
 * @property {boolean} [wentOn] On OpenCode 2, whether the stop led to another turn.
 */

/** @type {Request} */
const { api, shim, command } = JSON.parse(readFileSync(0, "utf8"));
/** @type {Report} */
const report = { told: [] };
const directory = process.cwd();
const OUTPUT = "the output";
const blocks = (text) => [{ type: "text", text }];

async function pi(extension) {
  const on = {};
  extension({ on: (name, handler) => (on[name] = handler), sendMessage() {} });
  const ctx = {
    cwd: directory,
    hasUI: true,
    ui: { notify: (text) => report.told.push(text) },
    sessionManager: { getSessionId: () => "s", getSessionFile() {}, getEntries: () => [] },
  };
  await on.session_start({ reason: "startup" }, ctx);
  const call = { toolName: "bash", toolCallId: "c", input: { command } };
  report.denial = (await on.tool_call(call, ctx))?.reason;
  if (report.denial) return;
  report.ran = call.input.command;
  const result = { ...call, content: blocks(OUTPUT), isError: false };
  report.output = ((await on.tool_result(result, ctx)) ?? result).content[0].text;
  await on.agent_before_settle({ outcome: "completed", entries: [], context: { contextMessages: [] } }, ctx);
}

async function opencode({ server }) {
  const client = {
    session: { get: async () => ({ data: {} }) },
    tui: { showToast: async ({ body }) => report.told.push(body.message) },
  };
  const on = await server({ client, directory });
  const [call, args, result] = [{ tool: "bash", sessionID: "s", callID: "c" }, { command }, { output: OUTPUT }];
  await on["chat.message"](call, { message: { model: {} }, parts: blocks("Go.") });
  await on["tool.execute.before"](call, { args }).catch((error) => (report.denial = error.message));
  if (report.denial) return;
  report.ran = args.command;
  await on["tool.execute.after"]({ ...call, args }, result);
  report.output = result.output;
  await on.event({ event: { type: "session.idle", properties: call } });
  await on.dispose();
}

async function opencode2({ setup }) {
  const on = {};
  const hook = (name, handler) => (on[name] = handler);
  const stopped = new EventTarget();
  let isStopping = false;
  const session = {
    hook,
    get: async () => ({}),
    context: async () => [],
    wait: () => new Promise((resolve) => stopped.addEventListener("now", resolve)),
    async synthetic({ text, description }) {
      report.toldModel = text;
      report.wentOn = isStopping;
      report.told.push(description);
    },
  };
  const [location, event] = [{ directory }, { subscribe: () => [] }];
  const close = await setup({ app: {}, location, event, session, tool: { hook }, permission: { hook } });
  const call = { tool: "shell", sessionID: "s", id: "c", input: { command } };
  await on.prompt({ ...call, prompt: { text: "Go." } });
  await on["execute.before"](call).catch((error) => (report.denial = error.message));
  if (report.denial) return;
  report.ran = call.input.command;
  call.result = { content: blocks(OUTPUT) };
  await on["execute.after"](call);
  report.output = call.result.content[0].text;
  isStopping = true;
  await on["experimental.idle"](call);
  isStopping = false;
  stopped.dispatchEvent(new Event("now"));
  await close();
}

// A hook that waits for `pong` gets it only while this process's event loop runs.
setInterval(() => existsSync("ping") && writeFileSync("pong", ""), 10).unref();

// From such a URL, a module can import nothing but Node's own.
const loaded = await import(`data:text/javascript,${encodeURIComponent(shim)}`);
await { opencode, opencode2, pi }[api](loaded.default);
console.log(JSON.stringify(report));
