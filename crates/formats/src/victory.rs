//! The conditions of victory: how they are written, how they read, and whether one is met.

use std::str::FromStr;

use daymarch_engine::mechanics::defeat::is_defeated;
use daymarch_engine::model::Relation;
use daymarch_engine::{FactionId, Place, World};

use crate::english::listed;

/// Any one of the conditions ends a campaign. The default has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Victory {
    pub conquest: bool,
    /// 0 for no such condition, as with `last_turn`.
    pub places: u32,
    pub own: Vec<String>,
    pub last_turn: u32,
}

pub struct Ending {
    pub winners: Vec<FactionId>,
    pub because: String,
}

/// Reads one condition, such as `last-turn=50`.
impl FromStr for Victory {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (none, (word, value)) = (Self::default(), text.split_once('=').unwrap_or((text, "")));
        match (word.trim(), value.trim(), value.trim().parse()) {
            ("none", "", _) => Ok(none),
            ("conquest", "", _) => Ok(Self { conquest: true, ..none }),
            ("places", _, Ok(places @ 1..)) => Ok(Self { places, ..none }),
            ("last-turn", _, Ok(last_turn @ 1..)) => Ok(Self { last_turn, ..none }),
            ("own", places, _) if !places.is_empty() => {
                Ok(Self { own: places.split('+').map(|place| place.trim().into()).collect(), ..none })
            }
            _ => Err("write conquest, places=40, own=warsaw+vienna, last-turn=50 or none"),
        }
    }
}

impl Victory {
    /// The conditions of both. Two of one kind become the harder one.
    pub fn with(mut self, other: Self) -> Self {
        self.own.extend(other.own);
        Self {
            conquest: self.conquest || other.conquest,
            places: self.places.max(other.places),
            own: self.own,
            last_turn: self.last_turn.max(other.last_turn),
        }
    }

    /// A campaign cannot begin after its last turn.
    pub fn check_begins_in_time(&self, first_turn: u32) -> Result<(), String> {
        if (1..first_turn).contains(&self.last_turn) {
            return Err(format!(
                "The last turn is {}, but the campaign begins with turn {first_turn}.",
                self.last_turn
            ));
        }
        Ok(())
    }

    /// Each condition as it is written.
    pub fn conditions(&self) -> Vec<String> {
        let Self { conquest, places, own, last_turn } = self;
        let conditions = [
            conquest.then(|| "conquest".to_owned()),
            (*places > 0).then(|| format!("places={places}")),
            (!own.is_empty()).then(|| format!("own={}", own.join("+"))),
            (*last_turn > 0).then(|| format!("last-turn={last_turn}")),
        ];
        conditions.into_iter().flatten().collect()
    }

    /// A sentence for each condition.
    pub fn ways_to_win(&self) -> Vec<String> {
        let Self { conquest, places, own, last_turn } = self;
        let ways = [
            conquest.then(|| "Conquer every rival. Allies win together.".to_owned()),
            (*places > 0).then(|| format!("Own {places} or more places.")),
            (!own.is_empty()).then(|| format!("Own {}.", listed(own))),
            (*last_turn > 0).then(|| format!("Own the most places when turn {last_turn} ends.")),
        ];
        ways.into_iter().flatten().collect()
    }

    /// Judges the world that a turn has left. `key_places` are those that `own` names.
    pub fn judge(&self, world: &World, key_places: &[Place]) -> Option<Ending> {
        let left: Vec<_> = world.factions().filter(|faction| !is_defeated(world, *faction)).collect();
        let at_one = |one: &FactionId| {
            left.iter().all(|other| other == one || world.relation(*one, Some(*other)) == Relation::Ally)
        };
        let mut owned = vec![0; world.factions().len()];
        world.board().places().filter_map(|place| world.owner(place)).for_each(|owner| owned[owner.index()] += 1);
        let most = left.iter().map(|faction| owned[faction.index()]).max().unwrap_or(0);
        let leaders = || left.iter().copied().filter(|faction| owned[faction.index()] == most).collect();
        let holder = key_places.first().and_then(|place| world.owner(*place));
        let holder = holder.filter(|one| left.contains(one) && key_places.iter().all(|at| world.owner(*at) == holder));

        let (winners, because) = if self.conquest && left.len() < owned.len() && left.iter().all(at_one) {
            (left.clone(), "No rival is left.".to_owned())
        } else if (1..=most).contains(&self.places) {
            (leaders(), format!("They own {most} places, and needed {}.", self.places))
        } else if let Some(holder) = holder {
            (vec![holder], format!("They own {}.", listed(key_places.iter().map(|place| world.board().title(*place)))))
        } else if (1..world.turn()).contains(&self.last_turn) {
            (leaders(), format!("After the last turn they own the most places, {most}."))
        } else {
            return None;
        };
        Some(Ending { winners, because })
    }
}

#[cfg(test)]
mod tests {
    use daymarch_engine::Job;

    use crate::games::Game;
    use crate::{Scenario, Source};

    /// The winners after turn 1. Factions a, b and c each own so many places of a row, with a unit if they own any.
    fn winners(victory: &str, places: [u32; 3], allied: bool) -> Option<String> {
        let mut text = format!(
            "ruleset = 'medokh'\nvictory = '{victory}'
            map = {{ grid = 'hex', rows = {:?}, legend.p = 'plains city' }}\n",
            ["p p p p p"; 3]
        );
        for (row, (id, count)) in ["a", "b", "c"].into_iter().zip(places).enumerate() {
            text += &format!("[[faction]]\nid = '{id}'\n");
            if allied && row < 2 {
                text += &format!("stance.{} = 'allied'\n", ["b", "a"][row]);
            }
            if count > 0 {
                text += &format!("owns = ['0,{row}..{},{row}']\n", count - 1);
                text += &format!("[[unit]]\nid = {}\nfaction = '{id}'\nat = '0,{row}'\ntroops.regiment = 1\n", row + 1);
            }
        }
        let scenario = Scenario::read(&Source::new("s", &text), &|id| Game::find(id).map(Game::ruleset)).unwrap();
        let (victory, dice) = (scenario.aim.victory.clone().unwrap(), scenario.dice(None));
        let world = scenario.begin(dice);
        let world = Job::whole_turn(&world.rules().turn, Vec::new()).play(world, dice).world;
        let key_places: Vec<_> = victory.own.iter().map(|id| world.board().find(id).unwrap()).collect();
        let ending = victory.judge(&world, &key_places)?;
        Some(ending.winners.iter().map(|winner| world.faction(*winner).id.as_str()).collect())
    }

    #[test]
    fn conquest_needs_every_rival_conquered() {
        assert_eq!(winners("conquest", [1, 1, 0], false), None);
        assert_eq!(winners("conquest", [1, 1, 1], true), None);
        assert_eq!(winners("conquest", [1, 1, 0], true).unwrap(), "ab");
        assert_eq!(winners("conquest", [0, 0, 1], true).unwrap(), "c");
        assert_eq!(winners("none", [0, 0, 1], true), None);
    }

    #[test]
    fn places_and_turns_are_counted() {
        assert_eq!(winners("places=4", [3, 3, 3], false), None);
        assert_eq!(winners("places=4", [4, 3, 5], false).unwrap(), "c");
        assert_eq!(winners("own=0,1+1,1", [5, 1, 0], false), None);
        assert_eq!(winners("own=0,1+1,1", [5, 2, 0], false).unwrap(), "b");
        assert_eq!(winners("last-turn=2", [2, 1, 2], false), None);
        assert_eq!(winners("last-turn=1", [2, 1, 2], false).unwrap(), "ac");
    }
}
