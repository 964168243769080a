//! Wire formats that several hosts share. An adapter chooses the parts that its host follows.

pub(super) mod claude;
pub(super) mod shim;
