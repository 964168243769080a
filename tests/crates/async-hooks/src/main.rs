//! The binary of this crate, whose handlers are in its library.

use async_hooks::main;
