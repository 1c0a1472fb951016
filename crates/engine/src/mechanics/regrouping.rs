//! Splitting and merging units, which every game has unless its units are indivisible.

use super::changes::carried;
use super::prelude::*;

pub const SPLIT: &Verb = &Verb::new("split", Phase::Muster)
    .takes(&[("suffix", Slot::Id("a name for the new part")), ("troops", Slot::Troops)])
    .rank(1)
    .feature("splitting or merging")
    .usage("UNIT split SUFFIX TROOP=COUNT...", "the new unit is UNIT-SUFFIX");
pub const MERGE: &Verb = &Verb::new("merge", Phase::Muster)
    .takes(&[("other", Slot::Absorbed("the unit that joins"))])
    .feature("splitting or merging")
    .usage("UNIT merge OTHER", "the other joins it");

const RULE: &RuleId = &RuleId::ORDERS;

pub struct Regrouping;

/// A hook for what splits and merges must respect.
pub(super) trait RegroupRule: Send + Sync {
    /// `rest` are the troops that would stay with the unit.
    fn may_split(&self, _lens: Lens<'_>, _unit: UnitId, _rest: &Troops) -> Result<(), Refusal> {
        Ok(())
    }

    /// The values that are amounts of something. They stay with the parent of a split, and add up in a merge.
    fn amounts(&self) -> Vec<ValueId> {
        Vec::new()
    }

    /// The traits that a merged unit keeps only if both its parts had them.
    fn fragile_traits(&self) -> Tags {
        Tags::NONE
    }
}

causes! {
    enum Why<'a> {
        BadSuffix { most: u64 } = "A new part's name is letters and digits, and its id has {most} at most.",
        IdUsed { id: &'a str } = "The id {id} has been used.",
        IdKept { id: &'a str, builder: FactionId } = "Ids like {id} are kept for what {builder} builds. Use a letter.",
        BadShare { unit: UnitId, troops: &'a Troops } = "{unit} has {troops}, and each part needs some of them.",
        RestTooSmall { unit: UnitId } = "What is left of {unit} could not carry its cargo.",
        Formed { part: UnitId, troops: &'a Troops } = "{part} is formed, with {troops}.",
        SameUnit { unit: UnitId, into: UnitId } = "{unit} cannot join {into}: they are one unit.",
        Apart { unit: UnitId, into: UnitId } = "{unit} cannot join {into}: they are not in the same place.",
        OtherElement { unit: UnitId, into: UnitId } =
            "{unit} cannot join {into}: their troops do not move in the same way.",
        TooLarge { unit: UnitId, into: UnitId } = "{unit} cannot join {into}: the unit would be too large.",
        OtherExit { unit: UnitId, into: UnitId } = "{unit} cannot join {into}: they must leave by different ways.",
        Joins { unit: UnitId, into: UnitId } = "{unit} joins {into}.",
    }
}

impl Mechanic for Regrouping {
    const KEY: &str = "regrouping";
    const PRESENCE: Presence = Presence::Implied;
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[(SPLIT, Self::split), (MERGE, Self::merge)];

    fn read(_: &Params<'_>) -> Self {
        Self
    }

    fn advertises(&self, rules: &Ruleset, _: &Verb) -> bool {
        !rules.movement.indivisible
    }

    fn offer(&self, menu: &mut Menu<'_>, unit: UnitId) {
        let (world, own) = (menu.lens.world(), menu.lens.world().unit(unit));
        for other in menu.companions(unit) {
            menu.offer(MERGE.with("other", menu.id(other)));
        }
        let is_free = |suffix: &String| !world.is_taken(own.faction, &Id::new(&format!("{}-{suffix}", own.id)));
        let mut suffixes = ('a'..='z').map(String::from).chain((1..).map(|number: u32| number.to_string()));
        let part = SPLIT.with("suffix", suffixes.find(is_free));
        let split =
            |word: &str, count: i32| part.clone().with("troops", vec![(word.to_owned(), count.cast_unsigned())]);
        let limit = |(word, _): (String, _)| Limit { least: 0, most: menu.most(|count| split(&word, count)), word };
        let limits = own.troops.named(&world.rules().vocabulary).into_iter().map(limit);
        let limits: Vec<_> = limits.filter(|limit| limit.most > 0).collect();
        if let Some(choice) = limits.first().and_then(|first| menu.offer(split(&first.word, 1))) {
            choice.limits = limits;
        }
    }
}

impl Regrouping {
    fn split(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let (unit, suffix) = (divisible(stage, command)?, command.order.word("suffix"));
        let (lens, world, vocabulary) = (stage.lens(), &stage.world, &stage.world.rules().vocabulary);
        let (parent, troops) = (world.unit(unit), lens.find_troops(command.order.troops("troops"))?);
        let (id, rest) = (Id::new(&format!("{}-{suffix}", parent.id)), parent.troops.minus(&troops));
        if suffix.is_empty() || suffix.contains('-') || !id.is_well_formed() {
            return lens.refuse(Reason::BadSplit, RULE, Why::BadSuffix { most: Id::MAX_CHARS as u64 });
        }
        if world.is_taken(parent.faction, &id) {
            return lens.refuse(Reason::IdTaken, RULE, Why::IdUsed { id: id.as_str() });
        }
        if let Some(builder) = world.builder(&id).filter(|builder| world.has_fog() && *builder != parent.faction) {
            return lens.refuse(Reason::IdTaken, RULE, Why::IdKept { id: id.as_str(), builder });
        }
        if troops.is_empty() || rest.is_empty() || !troops.minus(&parent.troops).is_empty() {
            return lens.refuse(Reason::BadSplit, RULE, Why::BadShare { unit, troops: &parent.troops });
        }
        if rest.total(vocabulary, |troop| troop.carries) < cargo_weight(world, unit) {
            return lens.refuse(Reason::OverCapacity, &RuleId::CARGO, Why::RestTooSmall { unit });
        }
        world.rules().all::<dyn RegroupRule>().iter().try_for_each(|hook| hook.may_split(lens, unit, &rest))?;
        let shared: Tags =
            vocabulary.trait_groups.iter().filter(|group| group.shared).map(|group| group.tags).collect();
        let kept = parent.traits & shared;
        let defaults =
            vocabulary.trait_groups.iter().filter(|group| !kept.meets(group.tags)).map(|group| group.default);
        let traits = kept | defaults.collect::<Tags>() & vocabulary.tags_of(TagKind::UnitTrait);
        let (left, part, amounts) = (left_if_moved(world, unit), world.next_slot(), amounts(world));
        stage.record(Fact::Split { unit, id, troops: troops.clone(), traits }, RULE, Reason::Ordered);
        amounts.into_iter().for_each(|value| stage.set_value(part, value, 0, RULE, Reason::Ordered));
        pass_on_moves(stage, unit, part);
        cap_points(stage, part, left);
        cap_points(stage, unit, left);
        Ok(stage.done(Why::Formed { part, troops: &troops }))
    }

    fn merge(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let into = absorbed_host(&stage.world, command).map_or_else(|| divisible(stage, command), Ok)?;
        let (lens, world, vocabulary) = (stage.known(into), &stage.world, &stage.world.rules().vocabulary);
        let unit = lens.own_unit(command.order.reference("other"))?;
        lens.ashore(unit)?;
        stage.at_rest(unit)?;
        let (host, guest) = (world.unit(into).clone(), world.unit(unit).clone());
        let corner = |unit| {
            let exit = *world.sparse().exits.get(&unit)?;
            Some((exit, carried(world, Mover::new(world, unit, None)).cornered_by(lens)?.clone()))
        };
        let (joined, held, brought) = (host.troops.plus(&guest.troops), corner(into), corner(unit));

        let bars = [
            (unit == into, Why::SameUnit { unit, into }),
            (host.at != guest.at, Why::Apart { unit, into }),
            (!joined.go_together(vocabulary), Why::OtherElement { unit, into }),
            (joined.iter().any(|(_, count)| count > Troops::MAX), Why::TooLarge { unit, into }),
            (
                held.as_ref().zip(brought.as_ref()).is_some_and(|(ours, theirs)| ours.0 != theirs.0),
                Why::OtherExit { unit, into },
            ),
        ];
        if let Some((_, why)) = bars.into_iter().find(|(is_so, _)| *is_so) {
            return lens.refuse(Reason::BadMerge, RULE, why);
        }
        let fragile: Tags = world.rules().all::<dyn RegroupRule>().iter().map(|hook| hook.fragile_traits()).collect();
        let exclusive = vocabulary.trait_groups.iter().filter(|group| group.exclusive && host.traits.meets(group.tags));
        let traits = host.traits | guest.traits.without(exclusive.map(|group| group.tags).collect());
        let traits = traits.without(fragile.without(host.traits & guest.traits));
        let (left, amounts) = (left_if_moved(world, into).min(left_if_moved(world, unit)), amounts(world));
        for passenger in world.by_id(world.cargo(unit)) {
            stage.record(Fact::Boarded { unit: passenger, carrier: into }, &RuleId::CARGO, Reason::Ordered);
        }
        pass_on_moves(stage, unit, into);
        stage.record(Fact::Merged { unit, into }, RULE, Reason::Ordered);
        if let Some((exit, rule)) = brought.filter(|_| held.is_none()) {
            stage.record(Fact::Cornered { unit: into, exit }, &rule, Reason::Pinned);
        }
        // Troops that have marched hard are no less tired for joining others.
        if let Some(pace) = guest
            .pace
            .filter(|_| guest.spent > Points::ZERO)
            .and_then(|pace| kept_pace(&stage.world.rules().vocabulary, &host, Some(pace)))
        {
            stage.record(Fact::Paced { unit: into, pace }, RULE, Reason::Ordered);
        }
        if traits != host.traits {
            stage.set_traits(into, traits, RULE, Reason::Ordered);
        }
        let sizes = [&host, &guest].map(|unit| i128::from(unit.troops.size()));
        for (value, (ours, theirs)) in (0..=u8::MAX).map(ValueId).zip(host.values.iter().zip(&guest.values)) {
            let (sum, size) = (i128::from(*ours) * sizes[0] + i128::from(*theirs) * sizes[1], sizes[0] + sizes[1]);
            let mean = (2 * sum + size).div_euclid(2 * size) as i32;
            let to = if amounts.contains(&value) { ours.saturating_add(*theirs) } else { mean };
            stage.set_value(into, value, to, RULE, Reason::Ordered);
        }
        cap_points(stage, into, left);
        Ok(stage.done(Why::Joins { unit, into }))
    }
}

/// The unit of an order, if it may be regrouped.
fn divisible(stage: &Stage, command: &Command) -> Result<UnitId, Refusal> {
    let unit = stage.at_rest(stage.subject(command)?)?;
    if stage.world.rules().movement.indivisible { Err(stage.lens().lacks(command.order.verb)) } else { Ok(unit) }
}

/// In a sealed turn `1 merge 2` and `2 merge 3` join all three, whichever runs first.
fn absorbed_host(world: &World, command: &Command) -> Option<UnitId> {
    let unit = Lens::truth(world).ever_unit(command.order.unit.as_ref()?)?;
    let is_own = command.faction.as_ref().is_none_or(|id| *id == world.faction(world.unit(unit).faction).id);
    let hosts = std::iter::successors(world.this_turn.merged.get(&unit), |host| world.this_turn.merged.get(*host));
    hosts.last().copied().filter(|_| is_own && !world.rules().turn.mode.is_live())
}

fn amounts(world: &World) -> Vec<ValueId> {
    world.rules().all::<dyn RegroupRule>().iter().flat_map(|hook| hook.amounts()).collect()
}

pub(super) fn left_if_moved(world: &World, unit: UnitId) -> Points {
    if world.unit(unit).spent == Points::ZERO { Points::ALL } else { Profile::of(world, unit).unspent }
}

/// Regrouping wins back no points: troops that have moved keep no more than they had left.
pub(super) fn cap_points(stage: &mut Stage, unit: UnitId, left: Points) {
    if left != Points::ALL {
        let spent = (Profile::of(&stage.world, unit).allowance - left).max(stage.world.unit(unit).spent).max(Points(1));
        stage.record(Fact::Spent { unit, spent }, RULE, Reason::Ordered);
    }
}

/// Where moves are counted, troops take their count with them.
fn pass_on_moves(stage: &mut Stage, from: UnitId, to: UnitId) {
    let more = stage.world.tally(from, Tally::Moves).saturating_sub(stage.world.tally(to, Tally::Moves));
    if more > 0 {
        stage.tally(to, Tally::Moves, more, RULE);
    }
}
