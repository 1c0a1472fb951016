//! Where a ruleset keeps its mechanics, and the hooks that they implement.

use std::any::{Any, TypeId};
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

/// Lists by type. A key is a mechanic, or the `dyn` of a hook's trait, so each trait can be declared by the module that
/// calls it, and the layers below `mechanics` need name no mechanic.
#[derive(Clone, Default)]
pub struct Hooks(FxHashMap<TypeId, Arc<dyn Any + Send + Sync>>);

impl Hooks {
    pub fn add<T: ?Sized + Send + Sync + 'static>(&mut self, hook: Arc<T>) {
        let all: Vec<_> = self.all().iter().cloned().chain([hook]).collect();
        self.0.insert(TypeId::of::<T>(), Arc::new(all));
    }

    /// In the sequence in which they were added.
    #[inline]
    pub fn all<T: ?Sized + 'static>(&self) -> &[Arc<T>] {
        self.0.get(&TypeId::of::<T>()).and_then(|all| all.downcast_ref::<Vec<_>>()).map_or(&[], Vec::as_slice)
    }
}

impl fmt::Debug for Hooks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hooks").finish_non_exhaustive()
    }
}
