// Loaded before Qwen Code, which stops reading a command's output at the `exit` event. On a busy
// machine, Node can emit that event before the output of a quick command. So this holds the exit
// back until the event loop has read the pipes once more.
//
// Only the commands of its tools have `QWEN_CODE` set. Hooks are left as they are.
const { ChildProcess } = require("node:child_process");

const { spawn } = ChildProcess.prototype;
ChildProcess.prototype.spawn = function (options) {
  const status = spawn.call(this, options);
  if (this._handle && options.envPairs?.includes("QWEN_CODE=1")) {
    const { onexit } = this._handle;
    this._handle.onexit = (...how) => setImmediate(() => setImmediate(onexit, ...how));
  }
  return status;
};
