//! What handlers need to do real jobs.
