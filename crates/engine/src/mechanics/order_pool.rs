//! Every move costs its faction an order, and gives the unit its whole allowance anew.

use super::prelude::*;

pub const FORCE_MARCH: &Verb =
    &Verb::new("force-march", Phase::Muster).usage("UNIT force-march", "buy moves beyond its limit");

pub struct OrderPool {
    pub rule: RuleId,
    /// The faction's value that is its orders for each turn.
    pub orders: ValueId,
    pub fatigue_rule: RuleId,
    forced: Option<ForceMarch>,
}

struct ForceMarch {
    rule: RuleId,
    /// The faction's value that it is paid from, and how much.
    stock: ValueId,
    price: i32,
    /// What a move past the unit's stamina costs.
    orders: u32,
}

causes! {
    enum Why<'a> {
        Ended { unit: UnitId } = "{unit} has ended its turn.",
        Idle { unit: UnitId } = "{unit} can do nothing",
        TooDear { price: i32, word: &'a str, stock: i32 } = "A force march costs {price} {word}, and there is {stock}.",
        Forced { unit: UnitId } = "{unit} is on a force march for this turn.",
    }
}

impl Mechanic for OrderPool {
    const KEY: &str = "order-pool";
    const TITLE: &str = "Orders";
    const RULEBOOK: &[(&str, &str)] = &[
        ("orders", "a faction's orders for each turn are the value `{}`"),
        ("fatigue-rule", "clause on fatigue: {}"),
        ("forced-rule", "clause on force marches: {}"),
        ("forced-stock", "a force march is paid for with `{}`"),
        ("forced-price", "it costs {}"),
        ("forced-orders", "orders for each move past the limit: {}"),
    ];
    const READS: &[&str] = &["troops.stamina"];
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[(FORCE_MARCH, Self::force_march)];
    const HOOKS: &[Hook<Self>] = hooks![MovePrice, ProfileRule];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            orders: params.faction_value("orders"),
            fatigue_rule: params.rule_or("fatigue-rule", "rule"),
            forced: ["forced-stock", "forced-price", "forced-orders", "forced-rule"]
                .map(|key| params.has(key))
                .contains(&true)
                .then(|| ForceMarch {
                    rule: params.rule_or("forced-rule", "rule"),
                    stock: params.faction_value("forced-stock"),
                    price: params.number("forced-price", 0, 1_000_000),
                    orders: params.number("forced-orders", 1, 100),
                }),
        }
    }

    fn advertises(&self, _: &Ruleset, _: &Verb) -> bool {
        self.forced.is_some()
    }

    fn offer(&self, menu: &mut Menu<'_>, unit: UnitId) {
        let lens = menu.lens;
        if let Some(forced) = self.forced.as_ref().filter(|_| !is_forced(lens.world(), unit))
            && let Some(choice) = menu.offer(FORCE_MARCH.order())
        {
            let stock = &lens.rules().vocabulary.faction_values[forced.stock.index()];
            choice.price.payments.push(Payment::of(stock, forced.price.unsigned_abs().into()));
        }
    }
}

fn is_forced(world: &World, unit: UnitId) -> bool {
    world.tally(unit, Tally::ForceMarch) > 0
}

impl OrderPool {
    /// Whether a force march is paid for out of a value, under a clause.
    pub fn charges(&self, rule: &RuleId, value: ValueId) -> bool {
        self.forced.as_ref().is_some_and(|forced| forced.rule == *rule && forced.stock == value)
    }

    /// The orders that a unit's faction has left this turn.
    pub fn orders_left(&self, world: &World, unit: UnitId) -> u32 {
        let faction = world.unit(unit).faction;
        let pool = world.faction(faction).values[self.orders.index()].max(0).cast_unsigned();
        pool.saturating_sub(world.this_turn.orders_used.get(&faction).copied().unwrap_or(0))
    }

    /// The moves that a unit can make before it is fatigued.
    pub fn moves_left(&self, world: &World, unit: UnitId) -> u32 {
        let stamina = world.unit(unit).troops.iter().map(|(troop, _)| world.rules().vocabulary.troop(troop).stamina);
        stamina.min().unwrap_or(0).saturating_sub(world.tally(unit, Tally::Moves))
    }

    /// Refuses a unit that cannot be given an order for something other than a move, while some are still `unpaid`.
    pub(super) fn has_an_order(&self, lens: Lens<'_>, unit: UnitId, unpaid: u32) -> Result<(), Refusal> {
        if lens.world().unit(unit).spent == Points::ALL {
            return lens.refuse(Reason::Fatigued, &self.fatigue_rule, Why::Ended { unit });
        }
        if self.orders_left(lens.world(), unit) <= unpaid {
            return Err(Obstacle { reason: Reason::OutOfOrders, rule: &self.rule }.explain(lens, Why::Idle { unit }));
        }
        Ok(())
    }

    fn force_march(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let forced = self.forced.as_ref().ok_or_else(|| stage.lens().lacks(FORCE_MARCH))?;
        let (unit, price, rule) = (stage.at_rest(stage.subject(command)?)?, forced.price, &forced.rule);
        let faction = stage.world.unit(unit).faction;
        let stock = stage.world.faction(faction).values[forced.stock.index()];
        if !is_forced(&stage.world, unit) {
            if stock < price {
                let word = &stage.world.rules().vocabulary.faction_values[forced.stock.index()].word;
                return stage.lens().refuse(Reason::CannotAfford, rule, Why::TooDear { price, word, stock });
            }
            stage.record(
                Fact::FactionValueSet { faction, value: forced.stock, to: stock - price },
                rule,
                Reason::Ordered,
            );
            stage.tally(unit, Tally::ForceMarch, 1, rule);
        }
        Ok(stage.done(Why::Forced { unit }))
    }
}

/// Pays an order for something other than a move, in a game that has orders to pay with.
pub(super) fn pay_one_order(stage: &mut Stage, unit: UnitId) -> Result<(), Refusal> {
    let rules = stage.world.shared_rules();
    let Some(pool) = rules.get::<OrderPool>() else { return Ok(()) };
    pool.has_an_order(stage.lens(), unit, 0)?;
    stage.tally(unit, Tally::Orders, 1, &pool.rule);
    Ok(())
}

impl MovePrice for OrderPool {
    /// Moves past the unit's limit count as forced only if it is.
    fn price(&self, world: &World, unit: UnitId, moves: u32) -> u32 {
        let forced = self.forced.as_ref().filter(|_| is_forced(world, unit));
        let (fresh, each) = (self.moves_left(world, unit), forced.map_or(1, |forced| forced.orders));
        moves.min(fresh) + moves.saturating_sub(fresh) * each
    }

    fn next_move(&self, world: &World, unit: UnitId, unpaid: u32, promised: u32) -> Result<(), Obstacle<'_>> {
        if world.unit(unit).spent == Points::ALL || self.moves_left(world, unit) <= unpaid && !is_forced(world, unit) {
            return Err(Obstacle { reason: Reason::Fatigued, rule: &self.fatigue_rule });
        }
        if self.price(world, unit, unpaid + 1) + promised > self.orders_left(world, unit) {
            return Err(Obstacle { reason: Reason::OutOfOrders, rule: &self.rule });
        }
        Ok(())
    }

    fn pay(&self, stage: &mut Stage, unit: UnitId, moves: u32) {
        stage.tally(unit, Tally::Orders, self.price(&stage.world, unit, moves), &self.rule);
        stage.tally(unit, Tally::Moves, moves, &self.fatigue_rule);
    }
}

impl ProfileRule for OrderPool {
    fn left(&self, world: &World, unit: UnitId, allowance: Points) -> Option<Points> {
        Some(if self.next_move(world, unit, 0, 0).is_ok() { allowance } else { Points::ZERO })
    }
}
