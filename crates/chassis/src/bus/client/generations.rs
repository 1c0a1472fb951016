//! Shutting out an instance that has been superseded, and may not know it yet.

use std::collections::HashMap;
use std::time::Duration;

use daymarch_api::internal::Envelope;
use parking_lot::Mutex;
use tokio::time::Instant;

use crate::tenure::Tenure;

pub struct Generations {
    pub(super) instance: String,
    tenure: Tenure,
    /// By instance, the latest generation, and when it was last heard from.
    heard: Mutex<HashMap<String, (u64, Instant)>>,
    /// A generation that is silent for so long shuts out no other. An older store may have been put back.
    memory: Duration,
}

impl Generations {
    pub fn new(instance: &str, tenure: Tenure, memory: Duration) -> Self {
        Self { instance: instance.into(), tenure, heard: Mutex::default(), memory }
    }

    /// The fields that are added to every envelope. Without a backup there are none.
    pub fn stamp(&self) -> Envelope {
        let generation = self.tenure.generation;
        let sender = if generation > 0 { self.instance.clone() } else { String::new() };
        Envelope { order: self.tenure.order.read(), sender, generation, ..Envelope::default() }
    }

    /// Takes note of an envelope's stamp, and says whether to read it.
    pub fn admit(&self, Envelope { order, sender, generation, .. }: &Envelope) -> bool {
        self.tenure.order.observe(*order);
        if sender.is_empty() {
            return true;
        }
        if *sender == self.instance {
            if *generation > self.tenure.generation {
                self.tenure.superseded.cancel();
            }
            return *generation == self.tenure.generation;
        }
        let mut heard = self.heard.lock();
        let is_stale = heard.get(sender).is_some_and(|(latest, at)| latest > generation && at.elapsed() < self.memory);
        if !is_stale {
            heard.insert(sender.clone(), (*generation, Instant::now()));
        }
        !is_stale
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(instance: &str, generation: u64) -> Generations {
        Generations::new(instance, Tenure { generation, ..Tenure::default() }, Duration::from_secs(60))
    }

    #[test]
    fn whoever_has_heard_a_successor_ignores_the_old_one_and_the_old_one_gives_way() {
        let (old, new, other) = (of("map", 1), of("map", 2), of("gateway", 0));
        assert!(other.admit(&old.stamp()) && other.admit(&new.stamp()));
        assert!(!other.admit(&old.stamp()) && !new.admit(&old.stamp()));
        assert!(!old.tenure.superseded.is_cancelled() && !new.tenure.superseded.is_cancelled());
        old.admit(&new.stamp());
        assert!(old.tenure.superseded.is_cancelled());
    }

    #[test]
    fn a_commit_comes_after_what_led_to_it_even_through_an_instance_with_no_backup() {
        let (orchestrator, movement, map) = (of("orchestrator", 1), of("movement", 0), of("map", 1));
        orchestrator.tenure.order.observe(40);
        let input = orchestrator.tenure.order.tick();
        movement.admit(&orchestrator.stamp());
        map.admit(&movement.stamp());
        assert!(map.tenure.order.tick() > input);
    }
}
