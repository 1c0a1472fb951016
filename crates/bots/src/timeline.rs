//! A world that changes in place, and can be taken back to an earlier moment.
//!
//! A copy of a world shares its storage, so the next change to either copies a part of that. To keep a copy for each
//! moment would cost more than the changes do. This keeps one, and the facts since.

use daymarch_engine::turn::Resolution;
use daymarch_engine::{Fact, Verdict, World};

pub struct Timeline {
    /// It is missing only while it is lent.
    now: Option<World>,
    earlier: World,
    /// All that has happened, of which `earlier` has had the first `settled`.
    facts: Vec<Fact>,
    settled: usize,
    /// The moments that may yet be gone back to, the earliest first, each as a number of facts.
    marks: Vec<usize>,
}

impl Timeline {
    pub fn new(world: &World) -> Self {
        Self { now: Some(world.clone()), earlier: world.clone(), facts: Vec::new(), settled: 0, marks: Vec::new() }
    }

    #[inline]
    pub fn now(&self) -> &World {
        self.now.as_ref().unwrap_or(&self.earlier)
    }

    pub fn apply(&mut self, fact: Fact) {
        self.now.iter_mut().for_each(|world| world.apply(&fact));
        self.facts.push(fact);
    }

    /// Lends the world to be played on.
    pub fn play(&mut self, play: impl FnOnce(World) -> Resolution) -> Vec<Verdict> {
        let Some(Resolution { world, events, verdicts, .. }) = self.now.take().map(play) else { return Vec::new() };
        self.now = Some(world);
        self.facts.extend(events.into_iter().map(|event| event.fact));
        verdicts
    }

    /// Notes this moment, until the next call of [`keep`](Self::keep) or [`undo`](Self::undo) that no later mark takes.
    pub fn mark(&mut self) {
        self.marks.push(self.facts.len());
    }

    pub fn keep(&mut self) {
        self.marks.pop();
    }

    pub fn undo(&mut self) {
        let Some(mark) = self.marks.pop().filter(|mark| *mark < self.facts.len()) else { return };
        self.facts.truncate(mark);
        self.now = None;
        let certain = self.marks.first().copied().unwrap_or(mark);
        self.facts[self.settled..certain].iter().for_each(|fact| self.earlier.apply(fact));
        self.settled = certain;
        let world = self.now.insert(self.earlier.clone());
        self.facts[certain..].iter().for_each(|fact| world.apply(fact));
    }
}
