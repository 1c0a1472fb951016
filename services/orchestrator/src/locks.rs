//! Locks and other state by key, which take no memory while nobody uses them.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use tokio::sync::{Mutex, OwnedMutexGuard};

pub type Locks = PerKey<Mutex<()>>;
pub type Lock = OwnedMutexGuard<()>;

/// One `T` for each key, for as long as anybody holds it.
#[derive(Default)]
pub struct PerKey<T>(parking_lot::Mutex<HashMap<String, Weak<T>>>);

impl<T: Default> PerKey<T> {
    pub fn get(&self, key: &str) -> Arc<T> {
        let mut all = self.0.lock();
        all.get(key).and_then(Weak::upgrade).unwrap_or_else(|| {
            let new = Arc::default();
            all.retain(|_, other| other.strong_count() > 0);
            all.insert(key.to_owned(), Arc::downgrade(&new));
            new
        })
    }
}

impl Locks {
    pub async fn lock(&self, key: &str) -> Lock {
        self.get(key).lock_owned().await
    }

    pub fn is_locked(&self, key: &str) -> bool {
        self.get(key).try_lock().is_err()
    }
}
