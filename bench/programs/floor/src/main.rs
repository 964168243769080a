//! The least that any hook can do: read stdin to its end, and exit.

use std::io::{self, Read};

fn main() -> io::Result<()> {
    let mut payload = Vec::new();
    io::stdin().read_to_end(&mut payload)?;
    std::hint::black_box(payload);
    Ok(())
}
