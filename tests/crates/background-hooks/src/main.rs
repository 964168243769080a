//! The binary of this crate, whose handlers are in its library.

use background_hooks::main;
