//! Lines of supply. A line runs as well one way as the other, so it is traced from the army, and only as far as
//! the first point that is known to be supplied.

use std::collections::VecDeque;

use super::Supply;
use crate::mechanics::prelude::*;

/// It remembers what it has found for one faction, until it is asked about another.
pub(super) struct Lines<'w> {
    world: &'w World,
    rules: &'w Supply,
    /// By faction.
    has_source: Vec<bool>,
    /// By place.
    marks: Vec<Mark>,
    traces: u32,
    queue: VecDeque<(Place, u16)>,
    /// The protected points that this trace has come to.
    points: Vec<Place>,
}

#[derive(Clone, Copy, PartialEq)]
enum Passage {
    Cut,
    Open,
    /// A line starts afresh here, and nothing is known yet of whether any arrives.
    Protected,
    Supplied,
    Unsupplied,
}

#[derive(Clone, Copy, Default)]
struct Mark {
    passage: Option<(FactionId, Passage)>,
    /// The last trace to come here, and its fewest steps from a protected point.
    trace: u32,
    steps: u16,
}

impl<'w> Lines<'w> {
    pub fn new(world: &'w World, rules: &'w Supply) -> Self {
        let (board, mut has_source) = (world.board(), vec![false; world.factions().len()]);
        let sources = board.places().filter(|place| board.terrain(*place).meets(rules.sources));
        sources.filter_map(|place| world.owner(place)).for_each(|owner| has_source[owner.index()] = true);
        let marks = vec![Mark::default(); board.slots()];
        Self { world, rules, has_source, marks, traces: 0, queue: VecDeque::new(), points: Vec::new() }
    }

    /// Whether a line of the faction's comes to a place.
    pub fn reach(&mut self, faction: FactionId, place: Place) -> bool {
        if !self.has_source[faction.index()] {
            return false;
        }
        match self.passage(faction, place) {
            Passage::Supplied => true,
            Passage::Cut | Passage::Unsupplied => false,
            Passage::Open | Passage::Protected => {
                let is_supplied = self.trace(faction, place);
                let passage = Some((faction, if is_supplied { Passage::Supplied } else { Passage::Unsupplied }));
                self.points.drain(..).for_each(|point| self.marks[point.index()].passage = passage);
                is_supplied
            }
        }
    }

    fn trace(&mut self, faction: FactionId, start: Place) -> bool {
        self.traces += 1;
        self.queue.clear();
        self.enter(faction, start, 0);
        while let Some((place, steps)) = self.queue.pop_front() {
            if steps > self.marks[place.index()].steps || u32::from(steps) == self.rules.range {
                continue;
            }
            if self.world.board().around(place).iter().any(|next| self.enter(faction, *next, steps + 1)) {
                return true;
            }
        }
        false
    }

    /// Takes the trace to a place, and says whether it has found supply there.
    fn enter(&mut self, faction: FactionId, place: Place, steps: u16) -> bool {
        let passage = self.passage(faction, place);
        let mark = &mut self.marks[place.index()];
        match passage {
            Passage::Protected if mark.trace != self.traces => {
                (mark.trace, mark.steps) = (self.traces, 0);
                self.points.push(place);
                self.queue.push_front((place, 0));
            }
            Passage::Open if mark.trace != self.traces || steps < mark.steps => {
                (mark.trace, mark.steps) = (self.traces, steps);
                self.queue.push_back((place, steps));
            }
            _ => {}
        }
        passage == Passage::Supplied
    }

    fn passage(&mut self, faction: FactionId, place: Place) -> Passage {
        match self.marks[place.index()].passage {
            Some((judged_for, passage)) if judged_for == faction => passage,
            _ => {
                let passage = self.judge(faction, place);
                self.marks[place.index()].passage = Some((faction, passage));
                passage
            }
        }
    }

    fn judge(&self, faction: FactionId, place: Place) -> Passage {
        let (world, board, lens) = (self.world, self.world.board(), Lens::truth(self.world));
        let (terrain, owner) = (board.terrain(place), lens.tenure(faction, place));
        let friends = || lens.sees_any(place, |other| world.relation(faction, Some(other)).is_friendly());
        let depot = terrain.meets(self.rules.depots) && owner != Relation::Nobody;
        let raids = |at: &Place| {
            lens.enemies_at(faction, *at).any(|enemy| !self.rules.is_afloat(world, enemy))
                || board.terrain(*at).meets(self.rules.posts) && lens.tenure(faction, *at) == Relation::Enemy
        };
        if owner == Relation::Own && terrain.meets(self.rules.sources) {
            Passage::Supplied
        } else if friends() || depot && owner.is_friendly() && !raids(&place) {
            Passage::Protected
        } else if depot || terrain.meets(self.rules.closed) || raids(&place) || board.around(place).iter().any(raids) {
            Passage::Cut
        } else {
            Passage::Open
        }
    }
}
