//! Units that fly to their battles, and must then land: where the rules let them stop, or on a deck.

use super::prelude::*;

pub struct Aircraft {
    pub rule: RuleId,
    pub fliers: When,
    /// How many aircraft each troop of these types has room for.
    decks: Vec<(TroopId, u64)>,
    /// The classes that can use a deck.
    deck_users: Tags,
}

causes! {
    enum Why<'a> {
        MayBeLost { unit: UnitId, at: Place, rule: &'a RuleId } =
            "Within reach of {at} there is no room to land all of {unit}, unless the battle makes some ({rule}).",
        Lost { unit: UnitId, at: Place, rule: &'a RuleId } = "{unit} has nowhere to land within reach of {at}, and is lost ({rule}).",
        Diverted { unit: UnitId, wanted: Place, base: Place } = "{unit} cannot land at {wanted}, and goes to {base}.",
    }
}

impl Mechanic for Aircraft {
    const KEY: &str = "aircraft";
    const RULEBOOK: &[(&str, &str)] = &[
        ("fliers", "a unit flies to its battles, and must land, if {}"),
        ("decks", "room on deck: {}"),
        ("deck-users", "a deck takes: {}"),
    ];
    const NEEDS: &[Need] = &[Need::Phase(Phase::Upkeep)];
    const KEY_NEEDS: &[(&str, Need)] = &[("deck-users", Need::Key("decks"))];
    const HOOKS: &[Hook<Self>] = hooks![StepRule, Upkeep];

    fn read(params: &Params<'_>) -> Self {
        let decks = params.get("decks").map(|decks| decks.figures(|entry, word| entry.troop(word), 1, 1_000_000));
        Self {
            rule: params.rule("rule"),
            fliers: params.who("fliers"),
            deck_users: if decks.is_some() { params.tags("deck-users", TagKind::Class) } else { Tags::NONE },
            decks: decks.unwrap_or_default(),
        }
    }
}

impl StepRule for Aircraft {
    fn prepare(&self, _: &World, mover: &mut Mover) {
        mover.scope.own_units |= !self.decks.is_empty();
    }

    fn enter<'w>(&'w self, lens: Lens<'w>, mover: &Mover, step: &mut Step<'w>) -> Result<(), Obstacle<'w>> {
        let troops = &lens.world().unit(mover.unit).troops;
        if step.no_stop.is_some()
            && mover.profile.is(&self.fliers)
            && self.surplus(lens, mover.unit, troops, step.to).is_empty()
        {
            step.no_stop = None;
        }
        Ok(())
    }
}

/// Aircraft whose carrier has sailed or sunk fly on with the points that they have left. Those in a unit with other
/// troops have not flown yet, and leave it.
impl Upkeep for Aircraft {
    fn upkeep(&self, stage: &mut Stage, unit: UnitId) {
        let own = stage.world.unit(unit);
        let stranded =
            if own.carrier.is_none() { self.stranded(stage.lens(), unit, own.at) } else { Troops::default() };
        if stranded.is_empty() {
            return;
        }
        let is_flier = stranded == own.troops || Profile::of(&stage.world, unit).is(&self.fliers);
        let flier = if is_flier {
            Some(unit)
        } else {
            stage.detach(unit, stranded.clone(), "air", &self.rule, Reason::NoLanding)
        };
        if let Some(part) = flier.filter(|flier| *flier != unit) {
            stage.record(Fact::Spent { unit: part, spent: Points::ZERO }, &self.rule, Reason::NoLanding);
        }
        if flier.and_then(|flier| self.land(stage, flier, &[])).is_none() {
            stage.lose(flier.unwrap_or(unit), stranded, &self.rule, Reason::NoLanding);
        }
    }
}

impl Aircraft {
    /// Those of some of a unit's troops that would find no room on the friendly decks at a place.
    fn surplus(&self, lens: Lens<'_>, unit: UnitId, troops: &Troops, at: Place) -> Troops {
        let (world, vocabulary) = (lens.world(), &lens.rules().vocabulary);
        let is_friend = |other: &Unit| world.relation(world.unit(unit).faction, Some(other.faction)).is_friendly();
        let others = lens.standing(at).filter(|(id, other)| *id != unit && is_friend(other)).map(|(id, _)| id);
        let (others, own) = (all_troops(world, others), &world.unit(unit).troops);
        let decks = self
            .decks
            .iter()
            .map(|(troop, each)| (u64::from(others.count(*troop)) + u64::from(own.count(*troop))) * each);
        let mut room = decks
            .sum::<u64>()
            .saturating_sub(others.total(vocabulary, |troop| troop.class.meets(self.deck_users).into()));
        let left_over = |(troop, count): (TroopId, u32)| {
            let parked = if vocabulary.troop(troop).class.meets(self.deck_users) { room.min(count.into()) } else { 0 };
            room -= parked;
            (troop, count - parked as u32)
        };
        troops.iter().map(left_over).collect()
    }

    /// The aircraft among a unit's troops that could not stay at a place.
    pub fn stranded(&self, lens: Lens<'_>, unit: UnitId, at: Place) -> Troops {
        let (world, own) = (lens.world(), lens.world().unit(unit));
        let others = Profile::of(world, unit).tags.without(Profile::composition(lens.rules(), &own.troops).0);
        let needs_deck = |(troop, _): &(TroopId, u32)| {
            let (tags, moves) = Profile::composition(lens.rules(), &Troops::from_iter([(*troop, 1)]));
            self.fliers.holds(&Situation::of(tags | others)) && {
                let tariff = world.tariff_at(tags | others, moves);
                tariff.toll(lens.board().kind(at), Edge::default(), lens.tenure(own.faction, at)).no_stop.is_some()
            }
        };
        self.surplus(lens, unit, &own.troops.iter().filter(needs_deck).collect(), at)
    }

    fn fly(&self, stage: &mut Stage, unit: UnitId, path: Vec<Place>, cost: Points) {
        let from = stage.world.unit(unit).at;
        if !path.is_empty() {
            stage.record(Fact::Moved { unit, from, path, cost, means: Means::Flight }, &self.rule, Reason::Battle);
        }
    }

    /// Lands a unit where most of it is saved: at the first of some places that are wanted, or else at the nearest. Gives
    /// the place, if there was any.
    fn land(&self, stage: &mut Stage, unit: UnitId, wanted: &[Place]) -> Option<Place> {
        let (lens, mover) = (stage.lens(), Mover::unhalted(&stage.world, unit));
        let search = Search::new(lens, &mover, Bounds::this_move(&mover));
        let base = |place: Place| {
            let (cost, lost) = (search.cost(place)?, self.stranded(lens, unit, place));
            let is_open = match lost.is_empty() {
                true => mover.alight(lens, place).is_ok(),
                false => lost != lens.world().unit(unit).troops && mover.finds_room(lens, place),
            };
            (is_open && !lens.sees_enemy(mover.faction, place)).then_some((place, cost, lost))
        };
        let bases = wanted.iter().copied().chain(search.places()).filter_map(base);
        let (place, cost, lost) = bases.min_by_key(|(.., lost)| lost.size())?;
        self.fly(stage, unit, search.path(place), cost);
        stage.lose(unit, lost, &self.rule, Reason::NoLanding);
        Some(place)
    }

    /// Flies a unit out along a path to its battle, and back to the base that is wanted, or else to where it came from,
    /// or else to any. Gives a warning if that goes otherwise than it was meant to.
    pub(super) fn fly_sortie(
        &self,
        stage: &mut Stage,
        unit: UnitId,
        (path, cost): (Vec<Place>, Points),
        wanted: Option<Place>,
    ) -> Option<Cause> {
        let (home, before, events) = (stage.world.unit(unit).at, stage.world.clone(), stage.events.len());
        self.fly(stage, unit, path, cost);
        let (at, rule) = (stage.world.unit(unit).at, &self.rule);
        let base = self.land(stage, unit, &Vec::from_iter(wanted.into_iter().chain([home])));
        let warning = match (base, wanted) {
            // A preview cannot know who will hold the field.
            _ if stage.dice().is_none()
                && (base.is_none() || stage.world.unit(unit).troops != before.unit(unit).troops) =>
            {
                stage.world = before;
                stage.events.truncate(events);
                stage.exhaust(unit, rule);
                Why::MayBeLost { unit, at, rule }
            }
            (None, _) => {
                stage.destroy(unit, rule, Reason::NoLanding);
                Why::Lost { unit, at, rule }
            }
            (Some(base), Some(wanted)) if base != wanted => Why::Diverted { unit, wanted, base },
            (Some(_), _) => return None,
        };
        Some(warning.explain(stage.lens()))
    }
}
