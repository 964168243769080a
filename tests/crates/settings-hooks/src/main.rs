//! The binary of this crate, whose handlers are in its library.

use settings_hooks::main;
