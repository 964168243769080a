
import { isMainThread } from "node:worker_threads";

/**
 * @typedef {object} Session
 * @property {string} id
 * @property {Session} [main] The user's session, if this is a subagent's.
 * @property {string} [agent]
 * @property {string} [model]
 * @property {boolean} [hasStarted]
 * @property {boolean} [isWorking] On 1.x, whether its next idle moment is the agent's own stop.
 * @property {object} [message] On 1.x, the last user message.
 * @property {string} [lastText] On 1.x, what the agent last said.
 * @property {string} [startContext] Context from the start, until a prompt is let through.
 * @property {boolean} [hasStopped] Whether the agent has tried to stop since the last prompt.
 */

/** @type {Map<string, Session>} Like all state, it is outside `server`, which 1.x can call twice in a run. */
const sessions = new Map();
/** @type {Set<Promise<void>>} Work that the host does not wait for. */
const unawaited = new Set();

function inBackground(work) {
  const job = work.catch(console.error).finally(() => unawaited.delete(job));
  unawaited.add(job);
}

async function finishBackground() {
  while (unawaited.size > 0) await Promise.all(unawaited);
}

/**
 * The events as both major versions have them.
 * @param {object} host
 * @param {string} host.directory
 * @param {object} host.fields What every payload says about the host.
 * @param {(id: string) => Promise<{ parentID?: string, agent?: string } | undefined>} host.describe
 * @param {(id: string, text: string, forModel?: string) => Promise<unknown>} host.tell
 * @param {(id: string) => Promise<unknown>} host.abort
 */
function eventsOf(host) {
  const send = connect(host.directory);
  const tell = ({ id, main }, text, forModel) => host.tell(main?.id ?? id, text, forModel).catch(console.error);

  /** @returns {Promise<Session>} */
  async function session(id) {
    if (!sessions.has(id)) {
      const { parentID, agent } = (await host.describe(id)) ?? {};
      const parent = parentID && (await session(parentID));
      if (!sessions.has(id)) sessions.set(id, { id, agent, main: parent?.main ?? parent });
    }
    return sessions.get(id);
  }

  /** @returns {Promise<Reply>} */
  async function fire(event, session, fields) {
    const { id, main, agent, model } = session;
    const speaker = main ? { session_id: main.id, agent_id: id, agent_type: agent } : { session_id: id };
    const reply = await send(event, { ...host.fields, ...speaker, model, ...fields });
    // A notice must not steer the model, but headless nobody else can say that the hooks are off.
    const forModel = event === "SessionStart" ? reply.message : "A hook showed the user a notice. It asks nothing of you.";
    if (reply.message) await tell(session, reply.message, forModel);
    return reply;
  }

  /** Neither version announces every session, so one starts with its first prompt. Gives the contexts. */
  async function prompt(session, text) {
    if (!session.hasStarted) {
      session.hasStarted = true;
      session.startContext = (await fire(session.main ? "SubagentStart" : "SessionStart", session)).context;
    }
    session.hasStopped = false;
    const { deny, context } = session.main ? {} : await fire("UserPromptSubmit", session, { prompt: text });
    if (deny) {
      // The host shows no error's text, and the reason may quote what the model must not get.
      await tell(session, deny, "A hook refused a prompt.");
      throw new Error(deny);
    }
    const texts = [session.startContext, context].filter(Boolean);
    session.startContext = undefined;
    return texts;
  }

  function stop(session, lastText) {
    const fields = { last_assistant_message: lastText, stop_hook_active: session.hasStopped };
    session.hasStopped = true;
    return fire(session.main ? "SubagentStop" : "Stop", session, fields);
  }

  /** Ends the user's session, and with it the subagents. Ending only a subagent would let its parent go on. */
  async function halt(session, reason) {
    const main = session.main ?? session;
    session.isWorking = main.isWorking = false;
    await tell(main, reason);
    await host.abort(main.id);
  }

  function notify(session, action) {
    const fields = { notification_type: "permission_prompt", message: `OpenCode needs your permission for ${action}` };
    return fire("Notification", session, fields);
  }

  return { session, fire, prompt, stop, halt, notify };
}

/** On 1.x, the calls whose results the model has yet to get, by `keyOf`. */
const calls = new Map();
const keyOf = ({ sessionID, callID }) => `${sessionID} ${callID}`;
/** @type {Map<string, string[]>} On 1.x, the context that follows each result, by the id of its part. */
const contexts = new Map();
/** Whether 1.x is only waiting for our work before it exits. */
let isClosing = false;

/** OpenCode 1.x. */
async function server({ client, directory }) {
  const { session, fire, prompt, stop, halt, notify } = eventsOf({
    directory,
    fields: { plugin_api: 1 },
    describe: async (id) => (await client.session.get({ path: { id } })).data,
    abort: (id) => client.session.abort({ path: { id } }),
    async tell(_, message) {
      // The terminal interface runs plugins in a worker, and has toasts. `run` does neither.
      if (isMainThread) console.error(message);
      await client.tui.showToast({ body: { message, variant: "warning" } });
    },
  });

  async function fireForCall(event, call, fields) {
    const reply = await fire(event, call.session, { ...call.fields, ...fields });
    if (reply.context) call.contexts.push(reply.context);
    return reply;
  }

  async function stopOrGoOn(session) {
    const { keep_working } = await stop(session, session.lastText);
    if (!keep_working) return;
    // Without these, the host would go on as its default agent, and so leave plan mode.
    const { agent, model, variant = model.variant, system, format } = session.message;
    const parts = [{ type: "text", text: keep_working, synthetic: true }];
    const body = { agent, model, variant, system, format, parts };
    await client.session.prompt({ path: { id: session.id }, body });
  }

  return {
    async "chat.message"({ sessionID }, { message, parts }) {
      const current = await session(sessionID);
      Object.assign(current, { message, agent: message.agent, model: message.model.modelID, lastText: undefined });
      const typed = parts.filter((part) => !part.synthetic);
      for (const text of typed.length > 0 ? await prompt(current, textOf(typed)) : []) {
        // Parts are put in the order of their ids.
        const id = `${parts.at(-1).id}x`;
        parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
      }
      current.isWorking = true;
    },

    async "tool.execute.before"(input, { args }) {
      const fields = { tool_name: input.tool, tool_use_id: input.callID, tool_input: args };
      const call = { session: await session(input.sessionID), fields, contexts: [] };
      calls.set(keyOf(input), call);
      const reply = await fireForCall("PreToolUse", call);
      if (reply.halt) await halt(call.session, reply.halt);
      if (reply.deny) throw new Error(reply.deny);
      if (reply.input) replaceInPlace(args, reply.input);
      call.isRunning = true;
    },

    async "tool.execute.after"(input, result) {
      if (!result) return;
      const fields = { tool_name: input.tool, tool_use_id: input.callID, tool_input: input.args };
      const call = calls.get(keyOf(input)) ?? { session: await session(input.sessionID), contexts: [] };
      call.isRunning = false;
      const isMcp = Array.isArray(result.content);
      const exit = input.tool === "bash" ? result.metadata?.exit : undefined;
      const reply = await fireForCall("PostToolUse", call, {
        ...fields,
        tool_response: { content: isMcp ? result.content : textBlocks(result.output) },
        is_error: result.isError || (exit !== undefined && exit !== 0),
        exit_code: exit,
      });
      const content = newResponse(reply)?.content;
      if (content) Object.assign(result, isMcp ? { content } : { output: textOf(content) });
      if (reply.output !== undefined) delete result.attachments;
      if (reply.halt) await halt(call.session, reply.halt);
    },

    // This runs before each request to the model, on a copy of the history. It is the only callback
    // that follows a tool which threw.
    async "experimental.chat.messages.transform"(_, { messages }) {
      const parts = messages.flatMap((message) => message.parts).filter((part) => part.type === "tool");
      for (const part of parts.reverse()) {
        const { state } = part;
        const call = calls.get(keyOf(part));
        calls.delete(keyOf(part));
        if (call?.isRunning && state.status === "error") {
          const fields = { tool_response: { content: textBlocks(state.error) }, is_error: true };
          const reply = await fireForCall("PostToolUseFailure", call, fields);
          if (reply.halt) await halt(call.session, reply.halt);
        }
        if (call?.contexts.length > 0) contexts.set(part.id, call.contexts);
        const key = state.status === "error" ? "error" : "output";
        if (contexts.has(part.id)) state[key] = [state[key], ...contexts.get(part.id)].join("\n\n");
      }
    },

    async "experimental.text.complete"({ sessionID }, { text }) {
      (await session(sessionID)).lastText = text;
    },

    async "experimental.session.compacting"({ sessionID }) {
      await fire("PreCompact", await session(sessionID));
    },

    async event({ event: { type, properties } }) {
      const current = sessions.get(properties?.sessionID);
      if (!current) return;
      if (type === "session.compacted") inBackground(fire("PostCompact", current));
      if (type === "permission.asked" && isClosing) {
        // Nobody is left to answer, and the request would wait for ever.
        const path = { id: current.id, permissionID: properties.id };
        inBackground(client.postSessionIdPermissionsPermissionId({ path, body: { response: "reject" } }));
      } else if (type === "permission.asked") {
        inBackground(notify(current, properties.permission));
      }
      // An overflow is followed by a compaction, and any other error by a stop that is not the agent's.
      if (type === "session.error" && properties.error?.name !== "ContextOverflowError") current.isWorking = false;
      if (type === "session.idle" && current.isWorking) {
        current.isWorking = false;
        inBackground(stopOrGoOn(current));
      }
    },

    // `run` calls this as soon as the agent first stops, and exits when it returns.
    async dispose() {
      isClosing = true;
      await finishBackground();
      isClosing = false;
    },
  };
}

/** OpenCode 2. */
async function setup(ctx) {
  // 1.x calls this too.
  if (!ctx.tool?.hook) return;
  const note = (sessionID, text, more) => ctx.session.synthetic({ sessionID, text, resume: false, ...more });
  /** The ids of the sessions whose stop is waiting for the hooks. */
  const stopping = new Set();
  const { session, fire, prompt, stop, halt, notify } = eventsOf({
    directory: ctx.location.directory,
    fields: { plugin_api: 2, host_version: ctx.app.version },
    describe: (sessionID) => ctx.session.get({ sessionID }),
    abort: (sessionID) => ctx.session.interrupt({ sessionID }),
    // No message is for the user alone.
    async tell(sessionID, text, forModel = text) {
      const show = () => note(sessionID, forModel, { description: text });
      // During a stop, any note starts another turn. A hook that fails at each stop would never end.
      if (stopping.has(sessionID)) inBackground(ctx.session.wait({ sessionID }).then(show));
      else await show();
    },
  });

  /** The ids of the `execute` calls that are running. */
  const scripts = new Set();

  async function fireForCall(event, { sessionID, agent, tool, id, input }, fields) {
    const current = Object.assign(await session(sessionID), { agent });
    const reply = await fire(event, current, { tool_name: tool, tool_use_id: id, tool_input: input, ...fields });
    if (reply.context) await note(sessionID, reply.context);
    return reply;
  }

  await ctx.session.hook("prompt", async (event) => {
    for (const text of await prompt(await session(event.sessionID), event.prompt.text)) {
      await note(event.sessionID, text);
    }
  });

  await ctx.tool.hook("execute.before", async (call) => {
    const reply = await fireForCall("PreToolUse", call);
    if (reply.halt) await halt(await session(call.sessionID), reply.halt);
    if (reply.deny) throw new Error(reply.deny);
    if (reply.input) call.input = reply.input;
    if (call.tool === "execute") scripts.add(call.id);
  });

  // A script's `fetch` is no tool call, and shows only as a permission. It cannot be rewritten.
  await ctx.permission.hook("evaluate", async (request) => {
    if (request.action !== "webfetch" || !scripts.has(request.source?.id)) return;
    const call = { ...request, tool: "webfetch", id: request.source.id, input: { url: request.resources[0] } };
    const reply = await fireForCall("PreToolUse", call);
    const message = reply.deny ?? (reply.input && `Fetch this instead: ${JSON.stringify(reply.input)}`);
    if (message) Object.assign(request, { effect: "deny", message });
    if (reply.halt) await halt(await session(call.sessionID), reply.halt);
  });

  await ctx.tool.hook("execute.after", async (call) => {
    const { tool, result, error } = call;
    if (tool === "execute") scripts.delete(call.id);
    const given = error?.message ?? result.content ?? JSON.stringify(result.output ?? "");
    const exit = tool === "shell" ? result?.metadata?.exit : undefined;
    const reply = await fireForCall("PostToolUse", call, {
      tool_response: { content: Array.isArray(given) ? given : textBlocks(given), structured: result?.output },
      is_error: Boolean(error || exit || (tool === "shell" && result.output?.timeout)),
      exit_code: exit,
    });
    const { content, structured = reply.output } = newResponse(reply) ?? {};
    if (content && error) call.error = new error.constructor({ message: textOf(content) });
    else if (content) call.result = { ...result, content, output: structured };
    if (reply.halt) await halt(await session(call.sessionID), reply.halt);
  });

  await ctx.session.hook("compaction", async ({ sessionID }) => {
    await fire("PreCompact", await session(sessionID));
  });

  await ctx.session.hook("experimental.idle", async ({ sessionID }) => {
    const last = (await ctx.session.context({ sessionID })).findLast(({ type }) => type === "assistant");
    stopping.add(sessionID);
    const { keep_working } = await stop(await session(sessionID), last && textOf(last.content));
    stopping.delete(sessionID);
    if (keep_working) await note(sessionID, keep_working, { resume: true });
  });

  const closing = new AbortController();
  async function listen() {
    for await (const { type, data } of ctx.event.subscribe({ signal: closing.signal })) {
      const current = sessions.get(data?.sessionID);
      if (!current) continue;
      if (type === "permission.asked") inBackground(notify(current, data.action));
      if (type === "session.compaction.ended") inBackground(fire("PostCompact", current, { trigger: data.reason }));
    }
  }
  listen().catch(console.error);

  return async () => {
    closing.abort();
    await finishBackground();
  };
}

// Of a user's plugin and a project's with one id, OpenCode 2 runs only the user's.
export default { id: `agent-hooks.${INSTALLED.file ? "project" : "user"}.${INSTALLED.owner}`, server, setup };
