//! Moves that are paid for from a faction's pool of orders; force marches; and anchoring.

use super::Profile;
use crate::event::Tally;
use crate::fog::PlaceSet;
use crate::rules::mechanics::OrderPool;
use crate::stage::Stage;
use crate::verdict::Ruling;
use crate::{Fact, Points, Reason, Refusal, UnitId, World};

/// What a unit has to pay for its moves with.
#[derive(Clone, Debug)]
pub struct Purse {
    rules: OrderPool,
    unit: UnitId,
    /// The faction's orders that are left this turn.
    pub orders: u32,
    /// The moves that it can make before it is fatigued.
    pub fresh: u32,
    forced: bool,
    /// Whether it has ended its turn.
    done: bool,
}

impl Purse {
    /// Nothing, in a game whose moves cost no orders.
    pub fn of(world: &World, unit: UnitId) -> Option<Self> {
        let (rules, own) = (world.rules().mechanics.order_pool.clone()?, world.unit(unit));
        let pool = world.faction(own.faction).values[rules.orders.index()].max(0).cast_unsigned();
        let stamina = own.troops.iter().map(|(troop, _)| world.rules().vocabulary.troop(troop).stamina).min();
        Some(Self {
            rules,
            unit,
            orders: pool.saturating_sub(world.traces.orders_used.get(&own.faction).copied().unwrap_or(0)),
            fresh: stamina.unwrap_or(0).saturating_sub(world.tally(unit, Tally::Moves)),
            forced: world.tally(unit, Tally::ForceMarch) > 0,
            done: own.spent == Points::ALL,
        })
    }

    /// The orders that so many more moves take. Those past the limit count as forced only if it is.
    pub fn price(&self, moves: u32) -> u32 {
        let each = if self.forced { self.rules.forced_orders } else { 1 };
        moves.min(self.fresh) + moves.saturating_sub(self.fresh) * each
    }

    pub(super) fn after(&self, moves: u32) -> Self {
        Self {
            orders: self.orders.saturating_sub(self.price(moves)),
            fresh: self.fresh.saturating_sub(moves),
            ..self.clone()
        }
    }

    /// Whether another move can be made. The refusal's message is a clause.
    pub(super) fn next_move(&self) -> Result<(), Refusal> {
        if self.done || self.fresh == 0 && !self.forced {
            return Err(Refusal::new(Reason::Fatigued, &self.rules.fatigue_rule, Reason::Fatigued.meaning()));
        }
        self.has(self.price(1))
    }

    fn has(&self, orders: u32) -> Result<(), Refusal> {
        if orders > self.orders {
            return Err(Refusal::new(Reason::OutOfOrders, &self.rules.rule, Reason::OutOfOrders.meaning()));
        }
        Ok(())
    }

    pub(super) fn pay_for_moves(&self, stage: &mut Stage, moves: u32) {
        stage.tally(self.unit, Tally::Orders, self.price(moves), &self.rules.rule);
        stage.tally(self.unit, Tally::Moves, moves, &self.rules.fatigue_rule);
    }

    /// Pays an order for something other than a move, in a game that has orders to pay with.
    pub(crate) fn pay_one(stage: &mut Stage, unit: UnitId) -> Result<(), Refusal> {
        let Some(purse) = Self::of(&stage.world, unit) else { return Ok(()) };
        let id = &stage.world.unit(unit).id;
        if purse.done {
            return Err(Refusal::new(Reason::Fatigued, &purse.rules.fatigue_rule, format!("{id} has ended its turn.")));
        }
        purse.has(1).map_err(|why| Refusal { message: format!("{id} can do nothing: {}.", why.message), ..why })?;
        stage.tally(unit, Tally::Orders, 1, &purse.rules.rule);
        Ok(())
    }
}

pub(crate) fn force_march(stage: &mut Stage, unit: UnitId) -> Result<Ruling, Refusal> {
    let Purse { rules, forced, .. } =
        Purse::of(&stage.world, unit).ok_or_else(|| Refusal::not_in_ruleset("`force-march` order"))?;
    let (id, faction) = (stage.world.unit(unit).id.clone(), stage.world.unit(unit).faction);
    let stock = stage.world.faction(faction).values[rules.stock.index()];
    if !forced {
        if stock < rules.forced_price {
            let word = &stage.world.rules().vocabulary.faction_values[rules.stock.index()].word;
            let message = format!("A force march costs {} {word}, and there is {stock}.", rules.forced_price);
            return Err(Refusal::new(Reason::CannotAfford, &rules.forced_rule, message));
        }
        stage.record(
            Fact::FactionValueSet { faction, value: rules.stock, to: stock - rules.forced_price },
            &rules.forced_rule,
            Reason::Ordered,
        );
        stage.tally(unit, Tally::ForceMarch, 1, &rules.forced_rule);
    }
    Ok(Ruling::done(format!("{id} is on a force march for this turn.")))
}

pub(crate) fn anchor(stage: &mut Stage, unit: UnitId) -> Result<Ruling, Refusal> {
    let rules =
        stage.world.rules().mechanics.anchorage.clone().ok_or_else(|| Refusal::not_in_ruleset("`anchor` order"))?;
    let (id, traits) = (stage.world.unit(unit).id.clone(), stage.world.unit(unit).traits);
    if !Profile::of(&stage.world, unit).is(&rules.ships) {
        return Err(Refusal::new(Reason::Unfit, &rules.rule, format!("{id} has no anchor.")));
    }
    if !traits.meets(rules.tag) {
        Purse::pay_one(stage, unit)?;
        stage.record(Fact::TraitsSet { unit, traits: traits | rules.tag }, &rules.rule, Reason::Ordered);
    }
    Ok(Ruling::done(format!("{id} is at anchor.")))
}

/// The water that the faction's other ships cover. A ship that moves weighs its own anchor first.
pub(super) fn covered_water(world: &World, mover: UnitId) -> PlaceSet {
    let (mut covered, board) = (PlaceSet::default(), world.chart(world.unit(mover).faction));
    let Some(rules) = &world.rules().mechanics.anchorage else { return covered };
    let is_water = |place: &_| board.terrain(*place).meets(rules.water);
    for ship in world.anchored(world.unit(mover).faction).iter().copied().filter(|ship| *ship != mover) {
        let (profile, mut own) = (Profile::of(world, ship), PlaceSet::default());
        let mut ring: Vec<_> =
            [world.unit(ship).at].into_iter().filter(|at| profile.is(&rules.ships) && is_water(at)).collect();
        for _ in 0..=(profile.allowance.0 / world.rules().scale).min(64) {
            ring.sort_unstable();
            ring.dedup();
            ring.retain(|place| !own.contains(*place));
            ring.iter().for_each(|place| own.insert(*place));
            ring = ring.iter().flat_map(|place| board.neighbours(*place)).filter(is_water).collect();
        }
        covered.add_all(&own);
    }
    covered
}
