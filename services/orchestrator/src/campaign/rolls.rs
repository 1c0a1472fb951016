//! The game master's dice for a petition. They follow from the seed, so rolling again changes nothing.

use std::fmt;
use std::str::FromStr;

use daymarch_api::v1::{Petition, PetitionRoll};
use daymarch_engine::model::Throw;
use daymarch_engine::{Dice, Id};

use super::{Campaign, Sender};
use crate::error::Error;

/// For one petition.
const MOST_ROLLS: usize = 8;

/// Such as `2d6+1`.
#[derive(Debug, PartialEq)]
pub struct Notation {
    count: u32,
    sides: u32,
    modifier: i32,
}

impl FromStr for Notation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let read = || {
            let text = text.to_lowercase().replace(' ', "");
            let (dice, modifier) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
            let (count, sides) = dice.split_once('d')?;
            let count = if count.is_empty() { 1 } else { count.parse().ok()? };
            let modifier = if modifier.is_empty() { 0 } else { modifier.parse().ok()? };
            Some(Self { count, sides: sides.parse().ok()?, modifier })
        };
        let is_in_range = |Self { count, sides, modifier }: &Self| {
            (1..=100).contains(count) && (2..=1000).contains(sides) && (-1000..=1000).contains(modifier)
        };
        read().filter(is_in_range).ok_or(Error::BadDice)
    }
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}d{}", self.count, self.sides)?;
        if self.modifier == 0 { Ok(()) } else { write!(f, "{:+}", self.modifier) }
    }
}

/// Adds a roll to a petition and to the audit log, unless it has that one. `docs/formats.md` specifies the faces.
pub fn roll(campaign: &mut Campaign, sender: &Sender, petition: &mut Petition, dice: &Notation) -> Result<(), Error> {
    let written = dice.to_string();
    if petition.rolls.iter().any(|roll| roll.dice == written) {
        return Ok(());
    }
    if petition.rolls.len() >= MOST_ROLLS {
        return Err(Error::TooManyRolls { most: MOST_ROLLS });
    }
    let key = campaign.config.seed.as_ref().try_into().map_err(|_| Error::BadSeed)?;
    let (subject, object) = (Id::new(&petition.id).folded(), Notation { modifier: 0, ..*dice }.to_string());
    let throw = Throw { turn: petition.turn, purpose: "petition", subject: &subject, object: &object, attempt: 0 };
    let faces = Dice::from_key(key).stream(throw, dice.sides).take(dice.count as usize);
    let faces: Vec<_> = faces.map(|face| face + 1).collect();
    let total = dice.modifier.saturating_add_unsigned(faces.iter().sum());
    let detail = format!("{} of turn {}: {written} shows {faces:?}, for {total}", petition.id, petition.turn);
    campaign.audit(sender.actor(), "roll", detail);
    petition.rolls.push(PetitionRoll { dice: written, faces, total });
    Ok(())
}

#[cfg(test)]
mod tests {
    use daymarch_api::v1::Mode;

    use super::*;
    use crate::campaign::fixture::{audited, campaign, host};

    #[test]
    fn dice_are_read_as_gamers_write_them() {
        let read = |text: &str| text.parse::<Notation>().map(|dice| dice.to_string());
        assert_eq!(["2d6", "D20", "3d6 - 2", "1d6+0"].map(|text| read(text).unwrap()), ["2d6", "1d20", "3d6-2", "1d6"]);
        for text in ["", "6", "0d6", "101d6", "2d1", "2d1001", "2d6+", "2d6+1001", "-2d6", "2d6+1d4"] {
            assert_eq!(read(text), Err(Error::BadDice), "{text}");
        }
    }

    #[test]
    fn the_same_dice_fall_once_and_a_modifier_only_changes_their_total() {
        let (mut campaign, mut petition) = (campaign(Mode::Sealed), Petition::default());
        campaign.config.seed = vec![7; 32].into();
        for dice in ["20d6", "20d6", "20d6+3"] {
            roll(&mut campaign, &host(), &mut petition, &dice.parse().unwrap()).unwrap();
        }
        let [plain, raised] = &petition.rolls[..] else { panic!("{petition:?}") };
        assert!(plain.faces.len() == 20 && plain.faces.iter().all(|face| (1..=6).contains(face)));
        assert_eq!((&raised.faces, raised.total, audited(&campaign).len()), (&plain.faces, plain.total + 3, 2));
    }
}
