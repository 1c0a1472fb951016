//! The orders that could be given, or added to a draft.

use daymarch_api::v1;
use daymarch_engine::mechanics::building::Building;
use daymarch_engine::play::{Choice, Limit, Payment};
use daymarch_engine::turn::Drafted;
use daymarch_engine::{Command, FactionId, Lens, Order, Reason, Refusal, World};

use super::previews::hindrance;
use super::{budget, own_unit, prices};
use crate::orders;

/// Those of a unit, or if none is named of the caller's faction, that the caller's seat `may_give`.
pub fn actions(
    caller: Lens<'_>,
    unit: &str,
    draft: Vec<Command>,
    may_give: impl Fn(&Order) -> bool,
) -> Result<v1::ListActionsResponse, Refusal> {
    let world = caller.world();
    let faction = match (unit, caller.faction()) {
        (_, Some(faction)) => faction,
        ("", None) => return Err(Refusal::general(Reason::FactionNeeded, "Name a unit, or act as a faction.")),
        (unit, None) => world.unit(own_unit(caller, unit)?.1).faction,
    };
    let draft = Drafted::new(world, faction, draft);
    let shown = |choices: Vec<Choice>| -> Vec<_> {
        choices.into_iter().filter(|choice| may_give(&choice.example)).map(|one| action(world, faction, one)).collect()
    };
    if unit.is_empty() {
        let budget = budget(caller, faction).map(|budget| v1::Budget { funds: funds(&draft, faction), ..budget });
        return Ok(v1::ListActionsResponse { actions: shown(draft.choices(None)), budget, ..Default::default() });
    }
    let (lens, unit) = own_unit(caller, unit).or_else(|unknown| own_unit(draft.after(), unit).or(Err(unknown)))?;
    let id = &lens.world().unit(unit).id;
    let (actions, lifts) = (shown(draft.choices(Some(id))), shown(draft.lifts(id)));
    Ok(v1::ListActionsResponse { actions, budget: None, lifts, hindrance: hindrance(lens, unit) })
}

/// What is left to build with.
fn funds(draft: &Drafted<'_>, faction: FactionId) -> u64 {
    let after = draft.after();
    after.rules().get::<Building>().map_or(0, |building| match draft.has_income() {
        true => building.saved(after, faction),
        false => building.funds(after, faction),
    })
}

fn action(world: &World, faction: FactionId, choice: Choice) -> v1::Action {
    let terms = prices::terms(world.rules(), &choice);
    let Choice { example, template, places, anywhere, limits, price, chance, gain: _ } = choice;
    let payment = |Payment { word, amount, by_distance }| v1::action::Payment { word, amount, by_distance };
    let limit = |Limit { word, least, most }| v1::action::Limit { word, least, most };
    v1::Action {
        kind: example.verb.name.into(),
        example: Some(orders::write(Some(&world.faction(faction).id), &example)),
        template,
        places: places.into_iter().map(|place| world.board().name(place).into()).collect(),
        anywhere,
        limits: limits.into_iter().map(limit).collect(),
        terms,
        payments: price.payments.into_iter().map(payment).collect(),
        orders: price.orders,
        movement_percent: price.movement,
        exhausts: price.exhausts,
        chance: chance.map(|percent| f64::from(percent) / 100.0),
    }
}
