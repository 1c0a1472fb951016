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
            "{unit} has nowhere to land within reach of {at}, and is lost unless it can stay there ({rule}).",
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
            && self.surplus(lens.world(), mover.unit, troops, step.to).is_empty()
        {
            step.no_stop = None;
        }
        Ok(())
    }
}

/// An aircraft whose carrier has sailed or sunk flies on with the points that it has left.
impl Upkeep for Aircraft {
    fn upkeep(&self, stage: &mut Stage, unit: UnitId) {
        let own = stage.world.unit(unit);
        if own.is_gone() || own.carrier.is_some() || self.stranded(stage.lens(), unit, own.at).is_empty() {
            return;
        }
        if !(Profile::of(&stage.world, unit).is(&self.fliers) && self.fly_to_base(stage, unit, &[])) {
            self.ditch(stage, unit);
        }
    }
}

impl Aircraft {
    /// Those of some of a unit's troops that would find no room on its faction's decks at a place.
    fn surplus(&self, world: &World, unit: UnitId, troops: &Troops, at: Place) -> Troops {
        let (vocabulary, faction) = (&world.rules().vocabulary, world.unit(unit).faction);
        let others = world.standing(at).filter(|other| *other != unit && world.unit(*other).faction == faction);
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
        self.surplus(world, unit, &own.troops.iter().filter(needs_deck).collect(), at)
    }

    fn ditch(&self, stage: &mut Stage, unit: UnitId) {
        let lost = self.stranded(stage.lens(), unit, stage.world.unit(unit).at);
        stage.lose(unit, lost, &self.rule, Reason::NoLanding);
    }

    fn fly(&self, stage: &mut Stage, unit: UnitId, path: Vec<Place>, cost: Points) {
        let from = stage.world.unit(unit).at;
        if !path.is_empty() {
            stage.record(Fact::Moved { unit, from, path, cost, means: Means::Flight }, &self.rule, Reason::Battle);
        }
    }

    /// Lands a unit at the first of some places that it can, or else at the nearest. Says whether there was any.
    fn fly_to_base(&self, stage: &mut Stage, unit: UnitId, wanted: &[Place]) -> bool {
        let (lens, mover) = (stage.lens(), Mover::unhalted(&stage.world, unit));
        let search = Search::new(lens, &mover, Bounds::this_move(&mover));
        let is_base = |place: &Place| {
            search.cost(*place).is_some()
                && !lens.sees_enemy(mover.faction, *place)
                && mover.alight(lens, *place).is_ok()
        };
        let Some(base) = wanted.iter().copied().chain(search.places()).find(is_base) else { return false };
        let (path, cost) = (search.path(base), search.cost(base).unwrap_or_default());
        self.fly(stage, unit, path, cost);
        true
    }

    /// Flies a unit out along a path to its battle, and back to the base that is wanted, or else to where it came
    /// from, or else to any. A preview cannot know who will hold the field, so it only warns.
    pub(super) fn fly_sortie(
        &self,
        stage: &mut Stage,
        unit: UnitId,
        (path, cost): (Vec<Place>, Points),
        wanted: Option<Place>,
    ) -> Option<Cause> {
        let (home, before, events) = (stage.world.unit(unit).at, stage.world.clone(), stage.events.len());
        self.fly(stage, unit, path, cost);
        if self.fly_to_base(stage, unit, &Vec::from_iter(wanted.into_iter().chain([home]))) {
            return None;
        }
        let (faction, at) = (stage.world.unit(unit).faction, stage.world.unit(unit).at);
        if stage.dice().is_none() {
            stage.world = before;
            stage.events.truncate(events);
            stage.exhaust(unit, &self.rule);
            return Some(Why::MayBeLost { unit, at, rule: &self.rule }.explain(stage.lens()));
        }
        // Those that find a deck there may stay, unless other units leave them no room.
        if !stage.lens().sees_enemy(faction, at) {
            self.ditch(stage, unit);
        }
        let stays = |stage: &Stage| {
            !stage.lens().sees_enemy(faction, at)
                && Mover::new(&stage.world, unit, None).alight(stage.lens(), at).is_ok()
        };
        if !stage.world.unit(unit).is_gone() && !stays(stage) {
            stage.destroy(unit, &self.rule, Reason::NoLanding);
        }
        None
    }
}
