//! A budget for the memory that all the requests in a process take together.
//!
//! Whatever a client can make larger is charged before room is made for it, and refused if there is none. Charges
//! share a small part of the budget, and no client can have more than half of that. A few charges of each client may
//! outgrow it, if they are as large as its world and no larger.

use std::collections::HashMap;
use std::sync::Arc;

use bytes::Bytes;
use daymarch_api::Failure;
use parking_lot::Mutex;
use sysinfo::{MemoryRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};
use tonic::Status;

/// The shared part, unless the budget is less than twice this.
const SHARED: usize = 512 << 20;
/// The last eighth of the budget, and of its shared part, is for charges up to this size. So ordinary play goes on.
const SMALL: usize = 256 << 10;
/// Of one client's charges, so many may have outgrown the shared part.
const MOST_LARGE: usize = 2;

#[derive(Clone)]
pub struct Memory(Arc<Budget>);

struct Budget {
    size: usize,
    taken: Mutex<Taken>,
}

#[derive(Default)]
struct Taken {
    in_all: usize,
    shared: usize,
    by_client: HashMap<Arc<str>, Own>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Own {
    shared: usize,
    large: usize,
}

/// How large a charge may grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    /// It stays within the shared part, since the client alone decides its size.
    Bounded,
    /// It may outgrow the shared part, since its size follows from the client's world.
    WithWorld,
    /// It takes none of the shared part, since it has another limit or is the host's.
    Unshared,
}

/// Some of the budget, until it is dropped.
pub struct Charge {
    memory: Memory,
    client: Arc<str>,
    growth: Growth,
    bytes: usize,
    is_large: bool,
}

impl Default for Memory {
    /// Half of what the process may use.
    fn default() -> Self {
        let least = limits().into_iter().flatten().filter(|limit| *limit > 0).min();
        Self::of(least.and_then(|least| usize::try_from(least / 2).ok()).unwrap_or(2 * SHARED))
    }
}

/// The machine's memory, and the process's limits on it.
fn limits() -> Vec<Option<u64>> {
    let mut limits = Vec::new();
    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::everything());
    if let (Ok(mut system), Ok(own)) = (System::new_with_specifics(memory), sysinfo::get_current_pid()) {
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, ProcessRefreshKind::nothing());
        let group = system.process(own).and_then(Process::cgroup_limits);
        limits.extend([Some(system.total_memory()), group.map(|group| group.total_memory)]);
    }
    #[cfg(unix)]
    limits.extend([rlimit::Resource::DATA, rlimit::Resource::AS].map(|resource| resource.get_soft().ok()));
    limits
}

impl Memory {
    pub fn of(size: usize) -> Self {
        Self(Arc::new(Budget { size, taken: Mutex::default() }))
    }

    /// The size of the shared part.
    pub fn shared(&self) -> usize {
        SHARED.min(self.0.size / 2)
    }

    /// A charge of nothing yet.
    pub fn open(&self, client: &str, growth: Growth) -> Charge {
        Charge { memory: self.clone(), client: client.into(), growth, bytes: 0, is_large: false }
    }

    pub fn charge(&self, client: &str, growth: Growth, bytes: usize) -> Result<Charge, Status> {
        let mut charge = self.open(client, growth);
        charge.add(bytes).map(|()| charge)
    }

    /// Counts bytes that are there already, for as long as anybody holds them. This is never refused, but may keep the
    /// client's next request out.
    pub fn count(&self, client: &str, bytes: Bytes) -> Bytes {
        let mut charge = self.open(client, Growth::WithWorld);
        let is_large = !charge.fits_shared(&self.0.taken.lock(), bytes.len());
        charge.resize(&mut self.0.taken.lock(), bytes.len(), is_large && bytes.len() > SMALL);
        Bytes::from_owner(Counted { bytes, _charge: charge })
    }
}

struct Counted {
    bytes: Bytes,
    _charge: Charge,
}

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

/// What a charge of this size may fill of some room.
fn usable(room: usize, bytes: usize) -> usize {
    if bytes > SMALL { room - room / 8 } else { room }
}

impl Charge {
    /// If this fails, the charge stays as it was.
    pub fn add(&mut self, more: usize) -> Result<(), Status> {
        let (memory, bytes) = (self.memory.clone(), self.bytes.saturating_add(more));
        let room = usable(memory.0.size, bytes);
        let most = if self.growth == Growth::Bounded { memory.shared() / 2 } else { room };
        if bytes > most {
            let (needed, most) = (bytes.div_ceil(1 << 20), most >> 20);
            let remedy = if self.growth == Growth::Bounded { "Send less at once." } else { "See its --max-memory." };
            let why =
                format_args!("That would take some {needed} MiB of memory, and the server allows {most}. {remedy}");
            return Err(Failure::TooLarge.because(why));
        }
        let mut taken = memory.0.taken.lock();
        let is_large = self.growth != Growth::Unshared && (self.is_large || !self.fits_shared(&taken, bytes));
        let large = taken.of(&self.client).large + usize::from(is_large && !self.is_large);
        if taken.in_all + more > room || large > MOST_LARGE || is_large && self.growth == Growth::Bounded {
            let why = "The requests under way take all the memory that the server has for them. Try again shortly.";
            return Err(Failure::Overloaded.because(why));
        }
        self.resize(&mut taken, bytes, is_large);
        Ok(())
    }

    fn fits_shared(&self, taken: &Taken, bytes: usize) -> bool {
        let (room, more) = (self.memory.shared(), bytes - self.bytes);
        taken.shared + more <= usable(room, bytes) && taken.of(&self.client).shared + more <= room / 2
    }

    fn share(&self) -> usize {
        if self.is_large || self.growth == Growth::Unshared { 0 } else { self.bytes }
    }

    fn resize(&mut self, taken: &mut Taken, bytes: usize, is_large: bool) {
        let (before, share_before, was_large) = (self.bytes, self.share(), self.is_large);
        (self.bytes, self.is_large) = (bytes, is_large);
        taken.in_all = taken.in_all + bytes - before;
        taken.shared = taken.shared + self.share() - share_before;
        let Own { shared, large } = taken.of(&self.client);
        let (shared, large) =
            (shared + self.share() - share_before, large + usize::from(is_large) - usize::from(was_large));
        match (Own { shared, large }) {
            nothing if nothing == Own::default() => taken.by_client.remove(&self.client),
            own => taken.by_client.insert(self.client.clone(), own),
        };
    }
}

impl Taken {
    fn of(&self, client: &str) -> Own {
        self.by_client.get(client).copied().unwrap_or_default()
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        let memory = self.memory.clone();
        self.resize(&mut memory.0.taken.lock(), 0, false);
    }
}

#[cfg(test)]
mod tests {
    use daymarch_api::reason_of;

    use super::Growth::{Bounded, Unshared, WithWorld};
    use super::*;

    const MIB: usize = 1 << 20;

    fn refusal(charged: Result<Charge, Status>) -> String {
        charged.err().and_then(|error| reason_of(&error)).unwrap_or_default()
    }

    #[test]
    fn a_client_has_half_of_the_shared_part_and_all_of_them_leave_room_for_small_requests() {
        let memory = Memory::of(160 * MIB);
        assert_eq!(refusal(memory.charge("a", Bounded, 41 * MIB)), "TOO_LARGE");
        let first = memory.charge("a", Bounded, 40 * MIB).unwrap();
        assert_eq!(refusal(memory.charge("a", Bounded, 1)), "OVERLOADED");
        let _second = memory.charge("b", Bounded, 30 * MIB).unwrap();
        assert_eq!(refusal(memory.charge("c", Bounded, MIB)), "OVERLOADED");
        assert_eq!(refusal(memory.charge("c", Bounded, SMALL)), "");
        drop(first);
        assert_eq!(refusal(memory.charge("c", Bounded, 40 * MIB)), "");
    }

    #[test]
    fn a_few_charges_outgrow_the_shared_part_but_never_the_budget() {
        let memory = Memory::of(160 * MIB);
        let mut growing = memory.charge("a", WithWorld, 30 * MIB).unwrap();
        growing.add(15 * MIB).unwrap();
        let held = [growing, memory.charge("a", WithWorld, 45 * MIB).unwrap()];
        assert_eq!(refusal(memory.charge("a", WithWorld, 45 * MIB)), "OVERLOADED");
        assert_eq!(refusal(memory.charge("b", WithWorld, 50 * MIB)), "");
        assert_eq!(refusal(memory.charge("b", Unshared, 51 * MIB)), "OVERLOADED");
        assert_eq!(refusal(memory.charge("b", Unshared, 141 * MIB)), "TOO_LARGE");
        drop(held);
        let taken = memory.0.taken.lock();
        assert_eq!((taken.in_all, taken.shared, taken.by_client.len()), (0, 0, 0));
    }

    #[test]
    fn answers_that_a_client_leaves_unread_keep_its_requests_out() {
        let memory = Memory::of(4 * MIB);
        let unread = [(); 4].map(|()| memory.count("a", vec![0; MIB].into()));
        assert_eq!(refusal(memory.charge("a", Bounded, 1)), "OVERLOADED");
        drop(unread);
        assert_eq!(refusal(memory.charge("a", Bounded, 1)), "");
    }
}
