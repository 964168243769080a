//! Runs that several cases judge. Starting a host is most of what a case costs.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

type Slot<V> = Arc<OnceLock<Arc<V>>>;

/// A value for each key, made by the first case that asks for it.
pub(super) struct Shared<K, V>(Mutex<Vec<(K, Slot<V>)>>);

impl<K: PartialEq, V> Shared<K, V> {
    pub(super) const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    pub(super) fn clear(&self) {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clear();
    }

    pub(super) fn get(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let place = slots.iter().position(|(known, _)| *known == key);
        let place = place.unwrap_or_else(|| {
            slots.push((key, Slot::default()));
            slots.len() - 1
        });
        let slot = Arc::clone(&slots[place].1);
        // Cases that want another key need not wait for this one.
        drop(slots);
        Arc::clone(slot.get_or_init(|| Arc::new(make())))
    }
}
