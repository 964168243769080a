//! Runs an `async fn` handler.

use super::signature::Returned;
use std::sync::LazyLock;
use std::{io, panic, thread};
use tokio::runtime::{Builder, Handle, Runtime};

/// All handlers share it, so that a client which one of them made also works in the next.
static RUNTIME: LazyLock<io::Result<Runtime>> =
    LazyLock::new(|| Builder::new_current_thread().enable_all().build());

pub fn block_on<S: Send>(handler: impl AsyncFnOnce() -> Returned<S> + Send) -> Returned<S> {
    let run = || match &*RUNTIME {
        Ok(runtime) => runtime.block_on(handler()),
        Err(error) => Returned::error(format!("tokio could not be started: {error}")),
    };
    if Handle::try_current().is_err() {
        return run();
    }
    // A thread that is inside a runtime, as under `#[tokio::test]`, cannot enter another.
    thread::scope(|scope| scope.spawn(run).join())
        .unwrap_or_else(|payload| panic::resume_unwind(payload))
}
