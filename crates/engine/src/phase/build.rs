//! The building of new units.

use super::muster::troops_named;
use crate::board::Link;
use crate::movement::{Mover, Obstacle};
use crate::rules::mechanics::Building;
use crate::rules::{Situation, Tags};
use crate::stage::Stage;
use crate::verdict::Ruling;
use crate::world::Troops;
use crate::{Command, Fact, FactionId, Lens, Order, Place, Reason, Refusal, World};

pub(super) fn build(stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
    let world = stage.world.clone();
    let (Some(rules), Order::Build { at, troops }) = (&world.rules().mechanics.building, &command.order) else {
        return Err(Refusal::not_in_ruleset("`build` order"));
    };
    let faction = stage.commander(command)?;
    let (known, vocabulary) = (Lens::of(&world, faction), &world.rules().vocabulary);
    let (site, troops) = (known.find_place(at)?, troops_named(vocabulary, troops)?);
    may_build_at(known, rules, faction, site)?;
    let left = pay(&world, rules, faction, &troops)?;

    // What is refused is judged on the faction's own map; what happens, on the true one.
    let recruit = Recruit::new(&world, faction, site, troops.clone());
    let at = recruit.berth(rules, site)?;
    if let Err(obstacle) = recruit.mover.alight(stage.light.on(&recruit.world), at) {
        return Ok(Ruling::partial(obstacle.explain(format_args!("Nothing is built at {}", world.board().name(at)))));
    }

    let (id, name) = (recruit.world.unit(recruit.mover.unit).id.clone(), world.board().name(at));
    let message = format!("{id} is built at {name}, with {}.", troops.show(vocabulary));
    stage.record(Fact::FactionValueSet { faction, value: rules.treasury, to: left }, &rules.rule, Reason::Ordered);
    stage.record(Fact::Raised { id, faction, at, troops }, &rules.rule, Reason::Ordered);
    if rules.waits {
        stage.exhaust(recruit.mover.unit, &rules.rule);
    }
    Ok(Ruling::done(message).ending_at(name))
}

pub(crate) fn may_build_at(lens: Lens<'_>, rules: &Building, faction: FactionId, site: Place) -> Result<(), Refusal> {
    let refuse = |reason, why| Err(Refusal::new(reason, &rules.rule, format!("{} {why}.", lens.board().name(site))));
    if lens.owner(site) != Some(faction) {
        return refuse(Reason::NotOwned, "is not the faction's own");
    }
    let (terrain, owner) = (lens.board().terrain(site), lens.tenure(faction, site));
    if !rules.sites.holds(&Situation { terrain, owner, ..Situation::of(lens.world().faction(faction).traits) }) {
        return refuse(Reason::NotASite, "is no place where units can be built");
    }
    // A game of sieges lets a garrison recruit with the enemy at its gates.
    if lens.rules().mechanics.siege.is_none() && lens.sees_enemy(faction, site) {
        return refuse(Reason::Occupied, "has enemies in it");
    }
    Ok(())
}

/// What would be left in the treasury after paying for one new unit.
fn pay(world: &World, rules: &Building, faction: FactionId, troops: &Troops) -> Result<i32, Refusal> {
    let vocabulary = &world.rules().vocabulary;
    let refuse = |reason, message: String| Err(Refusal::new(reason, &rules.rule, message));
    let types = || troops.iter().map(|(troop, _)| vocabulary.troop(troop));
    if let Some(priceless) = types().find(|troop| troop.price == 0) {
        return refuse(Reason::Unfit, format!("`{}` has no price, and cannot be built.", priceless.word));
    }
    if troops.is_empty() {
        return refuse(Reason::Unfit, "A new unit needs one troop at least.".into());
    }
    if types().map(|troop| troop.element).collect::<Tags>().indexes().count() != 1 {
        return refuse(Reason::Unfit, "A new unit's troops must all move in the same way.".into());
    }
    if troops.size() > rules.most.into() {
        return refuse(
            Reason::Unfit,
            format!("That is {} troops, and a new unit has {} at most.", troops.size(), rules.most),
        );
    }
    let price = troops.total(vocabulary, |troop| troop.price);
    let treasury = world.faction(faction).values[rules.treasury.index()];
    match i32::try_from(price) {
        Ok(price) if price <= treasury => Ok(treasury - price),
        _ => refuse(Reason::CannotAfford, format!("That costs {price}, and the faction has {treasury}.")),
    }
}

/// A unit that is not built yet, in a world of its own, so that the step function can say where it may stand.
pub(crate) struct Recruit {
    world: World,
    mover: Mover,
}

impl Recruit {
    pub fn new(world: &World, faction: FactionId, at: Place, troops: Troops) -> Self {
        let id = world.next_id(faction, |id| world.is_taken(faction, id));
        let (unit, mut world) = (world.next_slot(), world.clone());
        world.apply(&Fact::Raised { id, faction, at, troops });
        Self { mover: Mover::new(&world, unit, None), world }
    }

    /// The site itself, or for troops that cannot be on its ground, such as ships, the first place beside it
    /// that is known to have room.
    pub fn berth(&self, rules: &Building, site: Place) -> Result<Place, Refusal> {
        let (lens, mover) = (Lens::of(&self.world, self.mover.faction), &self.mover);
        let suits = |place: &Place| {
            let ground = mover.over_ground(lens, Link::onto(*place), lens.tenure(mover.faction, *place));
            ground.is_ok_and(|step| step.no_stop.is_none() && step.halts.is_none())
        };
        let places: Vec<_> = match suits(&site) {
            true => vec![site],
            false => lens.board().neighbours(site).filter(suits).collect(),
        };
        let berths = places.into_iter().map(|place| mover.alight(lens, place).map(|_| place));
        let nowhere = Obstacle { reason: Reason::BadDestination, rule: &rules.rule };
        let berth = berths.reduce(Result::or).unwrap_or(Err(nowhere));
        berth.map_err(|why| why.explain(format_args!("Such a unit cannot be built at {}", lens.board().name(site))))
    }
}
