
/** The extension. */
export default function (pi) {
  let send;
  // Whether the agent has tried to stop since the user's last prompt.
  let hasStopped = false;

  const note = (content) => ({ customType: "agent-hooks", content, display: false });
  const tell = (ctx, text) => (ctx.hasUI ? ctx.ui.notify(text, "warning") : console.error(text));

  /** Sends an event, and does the parts of the reply that are the same for every event. */
  async function fire(event, ctx, fields) {
    send ??= connect(ctx.cwd);
    const reply = await send(event, {
      session_id: ctx.sessionManager.getSessionId(),
      transcript_path: ctx.sessionManager.getSessionFile(),
      model: ctx.model?.id,
      ...fields,
    });
    if (reply.message) tell(ctx, reply.message);
    // Without `triggerTurn`, each note would wait for a model turn of its own.
    if (reply.context) pi.sendMessage(note(reply.context), { triggerTurn: false });
    if (reply.halt) {
      tell(ctx, reply.halt);
      ctx.abort();
    }
    return reply;
  }

  const callFields = ({ toolName, toolCallId, input }) => ({
    tool_name: toolName,
    tool_use_id: toolCallId,
    tool_input: input,
  });

  // `/reload` shuts extensions down and starts them again inside one session.
  pi.on("session_start", async ({ reason }, ctx) => {
    if (reason === "reload") return;
    const isContinued = reason === "startup" && ctx.sessionManager.getEntries().some(({ type }) => type === "message");
    await fire("SessionStart", ctx, { source: isContinued ? "resume" : reason });
  });

  pi.on("session_shutdown", async ({ reason }, ctx) => {
    if (reason !== "reload") await fire("SessionEnd", ctx, { reason });
  });

  pi.on("input", async ({ text, source }, ctx) => {
    if (source === "extension") return;
    hasStopped = false;
    const { deny, halt } = await fire("UserPromptSubmit", ctx, { prompt: text });
    if (!deny) return;
    if (!halt) tell(ctx, deny);
    return { action: "handled" };
  });

  pi.on("tool_call", async (call, ctx) => {
    const { deny, ask, input } = await fire("PreToolUse", ctx, callFields(call));
    if (deny) return { block: true, reason: deny };
    if (input) replaceInPlace(call.input, input);
    if (!ask) return;
    // With nobody to ask, the answer is no.
    const isAllowed = await ctx.ui.confirm(`Allow ${call.toolName}?`, `${ask}\n\n${JSON.stringify(call.input)}`);
    if (!isAllowed) return { block: true, reason: ask };
  });

  pi.on("tool_result", async (result, ctx) => {
    const reply = await fire("PostToolUse", ctx, {
      ...callFields(result),
      tool_response: { content: result.content, structured: result.structuredContent },
      is_error: result.isError,
      exit_code: result.structuredContent?.exit_code,
    });
    const response = newResponse(reply);
    if (response) return { content: response.content, structuredContent: response.structured };
  });

  pi.on("agent_before_settle", async ({ outcome, entries, context }, ctx) => {
    if (outcome !== "completed") return;
    const last = context.contextMessages.findLast(({ role }) => role === "assistant");
    const fields = { last_assistant_message: last && textOf(last.content), stop_hook_active: hasStopped };
    hasStopped = true;
    const { keep_working } = await fire("Stop", ctx, fields);
    if (!keep_working) return;
    return { entries: [...entries, { type: "custom_message", ...note(keep_working), display: true }], continue: true };
  });

  const compactFields = ({ reason }) => ({ trigger: reason === "manual" ? "manual" : "auto" });

  pi.on("session_before_compact", async (event, ctx) => {
    await fire("PreCompact", ctx, compactFields(event));
  });

  pi.on("session_compact", async (event, ctx) => {
    await fire("PostCompact", ctx, compactFields(event));
  });
}
