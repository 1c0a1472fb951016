//! What an order costs.

use super::profile::Profile;
use crate::model::{FactionId, Points, UnitId, Value, ValueId};
use crate::state::World;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Price {
    pub payments: Vec<Payment>,
    /// Of its faction's, in a game whose moves cost orders.
    pub orders: u32,
    /// The part of its allowance that the unit gives up, in percent.
    pub movement: u32,
    /// Whether that is all that it has left.
    pub exhausts: bool,
}

/// So much of a value of the faction's, the unit's or its place's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Payment {
    pub word: String,
    pub amount: u64,
    /// Whether it is paid for each step of the distance to the target.
    pub by_distance: bool,
}

impl Payment {
    pub(crate) fn of(value: &Value, amount: u64) -> Self {
        Self { word: value.word.clone(), amount, by_distance: false }
    }

    /// Those of a price in some `declared` values.
    pub(crate) fn all(declared: &[Value], price: &[(ValueId, i32)]) -> Vec<Self> {
        price.iter().map(|(value, amount)| Self::of(&declared[value.index()], amount.unsigned_abs().into())).collect()
    }

    /// As a cause names it.
    pub(crate) fn named(&self) -> String {
        format!("{} {}", self.amount, self.word)
    }
}

impl Price {
    /// The orders and the movement that are gone `after` an order. Only its mechanic can tell a payment from a transfer.
    pub(crate) fn between(before: &World, after: &World, faction: FactionId, unit: Option<UnitId>) -> Self {
        let used = |world: &World| world.this_turn.orders_used.get(&faction).copied().unwrap_or(0);
        let price = Self { orders: used(after).saturating_sub(used(before)), ..Self::default() };
        let is_spent =
            |unit: &UnitId| !after.unit(*unit).is_gone() && after.unit(*unit).spent != before.unit(*unit).spent;
        let Some(unit) = unit.filter(is_spent) else { return price };
        let thousandths = |world| Profile::of(world, unit).share().of(Points(1000)).0;
        let movement = (thousandths(before).saturating_sub(thousandths(after)) + 5) / 10;
        Self { movement, exhausts: movement > 0 && after.unit(unit).spent == Points::ALL, ..price }
    }
}

/// A price in some `declared` values, as a cause names it.
pub(crate) fn bill(declared: &[Value], price: &[(ValueId, i32)]) -> Vec<String> {
    if price.is_empty() {
        vec!["nothing".into()]
    } else {
        Payment::all(declared, price).iter().map(Payment::named).collect()
    }
}
