//! Income, and the building of new units.

use super::muster::troops_named;
use crate::board::Link;
use crate::movement::Profile;
use crate::rules::{Relation, Tags};
use crate::stage::Stage;
use crate::verdict::Ruling;
use crate::world::Troops;
use crate::{Command, Fact, FactionId, Id, Lens, Order, Place, Reason, Refusal, World};

pub(super) fn collect_income(stage: &mut Stage) {
    let world = stage.world.clone();
    let Some(rules) = &world.rules().mechanics.building else { return };
    let mut incomes: Vec<_> = world.factions().map(|_| 0u32).collect();
    for place in world.board().places() {
        if let Some((owner, territory)) = world.owner(place).zip(world.board().territory(place)) {
            incomes[owner.index()] = incomes[owner.index()].saturating_add(territory.value);
        }
    }
    let most = world.rules().vocabulary.faction_values[rules.treasury.index()].max;
    for (faction, income) in world.factions().zip(incomes).filter(|(_, income)| *income > 0) {
        let to = world.faction(faction).values[rules.treasury.index()].saturating_add_unsigned(income).min(most);
        stage.record(Fact::FactionValueSet { faction, value: rules.treasury, to }, &rules.rule, Reason::Income);
    }
}

pub(super) fn build(stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
    let world = stage.world.clone();
    let (Some(rules), Order::Build { at, troops }) = (&world.rules().mechanics.building, &command.order) else {
        return Err(Refusal::not_in_ruleset("`build` order"));
    };
    let (faction, vocabulary) = (stage.commander(command)?, &world.rules().vocabulary);
    let (at, troops) = (Lens::of(&world, faction).find_place(at)?, troops_named(vocabulary, troops)?);
    let refuse = |reason, message: String| Err(Refusal::new(reason, &rules.rule, message));
    if world.owner(at) != Some(faction) {
        return refuse(Reason::NotOwned, format!("{} is not the faction's own.", world.board().name(at)));
    }
    let elements: Tags = troops.iter().map(|(troop, _)| vocabulary.troop(troop).element).collect();
    if elements.indexes().count() != 1 || troops.iter().any(|(troop, _)| vocabulary.troop(troop).price == 0) {
        return refuse(Reason::Unfit, "Build troops that have a price, and that move in the same way.".into());
    }
    let (price, treasury) =
        (troops.total(vocabulary, |troop| troop.price), world.faction(faction).values[rules.treasury.index()]);
    let Some(price) = i32::try_from(price).ok().filter(|price| *price <= treasury) else {
        return refuse(Reason::CannotAfford, format!("That costs {price}, and the faction has {treasury}."));
    };
    let Some(at) = yard(&world, faction, at, &troops) else {
        return refuse(
            Reason::BadDestination,
            format!("There is nowhere at {} for such a unit.", world.board().name(at)),
        );
    };

    // Counted within the faction and the turn, so that the id tells nothing of others' units.
    let ids = (1..).map(|number| Id::new(&format!("{}-{}-{number}", world.faction(faction).id, world.turn())));
    let id = ids.into_iter().find(|id| world.find_unit(id).is_none()).unwrap_or_default();
    let (name, shown) = (world.board().name(at), troops.show(vocabulary));
    stage.record(
        Fact::FactionValueSet { faction, value: rules.treasury, to: treasury - price },
        &rules.rule,
        Reason::Ordered,
    );
    stage.record(Fact::Raised { id: id.clone(), faction, at, troops }, &rules.rule, Reason::Ordered);
    Ok(Ruling::done(format!("{id} is built at {name}, with {shown}.")).ending_at(name))
}

/// The place itself, or for troops that cannot be there, such as ships, the first beside it where they can.
fn yard(world: &World, faction: FactionId, at: Place, troops: &Troops) -> Option<Place> {
    let tariff = world.tariff(Profile::composition(world.rules(), troops).0 | world.faction(faction).traits);
    let fits =
        |place: &Place| tariff.toll(world.board().kind(*place), Link::onto(*place).edge, Relation::Own).cost.is_ok();
    [at].into_iter().chain(world.board().neighbours(at)).find(fits)
}
