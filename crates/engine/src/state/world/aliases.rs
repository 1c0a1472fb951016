//! Aliases: what other factions call a unit whose id was made in play.
//!
//! Such an id tells what is hidden: `blue-1-3` is the third build of its turn, and `12-c` a part of `12`. An alias is
//! not made from the id, but from the campaign's secret and from when and where the unit appeared. No result depends
//! on one, and the hash leaves them out. Read them through [`Lens::id`](crate::Lens::id).

use std::sync::Arc;

use super::World;
use crate::model::{Dice, Id, Throw, UnitId};

/// With no vowels, an alias spells no word. With no hyphen, it is never the id of a build or a part.
const LETTERS: &[u8] = b"bcdfghjkmnpqrstvwxz";
const DIGITS: &[u8] = b"23456789";
const PATTERN: [&[u8]; 6] = [LETTERS, DIGITS, LETTERS, LETTERS, DIGITS, LETTERS];

impl World {
    /// A world that is hosted has a secret from its start. One without is seen only by its game master, and hides no id.
    pub fn with_secret(mut self, secret: Dice) -> Self {
        Arc::make_mut(&mut self.setting).secret = Some(secret);
        self
    }

    pub fn secret(&self) -> Option<Dice> {
        self.setting.secret
    }

    /// Whether play has made the unit's id, in a world with fog.
    pub fn has_alias(&self, unit: UnitId) -> bool {
        self.sparse.aliases.contains_key(&unit)
    }

    pub fn find_alias(&self, alias: &Id) -> Option<UnitId> {
        self.indexes.by_alias.get(alias).copied()
    }

    /// A unit keeps its first alias for good.
    pub(super) fn give_alias(&mut self, unit: UnitId) {
        if !self.has_fog() || self.has_alias(unit) {
            return;
        }
        let (faction, at) = (self.unit(unit).faction, self.unit(unit).at);
        let (subject, object) = (self.faction(faction).id.folded(), self.board().name(at));
        let dice = self.secret().unwrap_or(Dice::from_key([0; 32]));
        let alias = loop {
            let drawn = self.this_turn.aliases_drawn.entry((faction, at)).or_default();
            *drawn += 1;
            let throw =
                Throw { turn: self.turn, purpose: "alias", subject: &subject, object: &object, attempt: *drawn };
            let alias = spell(dice.roll(throw, u32::MAX) as usize);
            if self.find_alias(&alias).or_else(|| self.find_unit(&alias)).is_none() {
                break alias;
            }
        };
        self.indexes.by_alias.insert(alias.clone(), unit);
        self.sparse.aliases.insert(unit, alias);
    }
}

fn spell(mut number: usize) -> Id {
    let symbols = PATTERN.map(|symbols| {
        let symbol = symbols[number % symbols.len()];
        number /= symbols.len();
        char::from(symbol)
    });
    Id::new(&String::from_iter(symbols))
}
