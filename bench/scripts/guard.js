// The benchmark's two rules, for Node and Bun.

const { tool_name: tool, tool_input: input } = JSON.parse(require("fs").readFileSync(0, "utf8"));
if (tool === "Bash" && input.command.includes("push --force")) {
  console.error("Refused by policy");
  process.exitCode = 2;
} else if (tool === "Write" && input.file_path.endsWith("/.env")) {
  console.error("Protected by policy");
  process.exitCode = 2;
}
