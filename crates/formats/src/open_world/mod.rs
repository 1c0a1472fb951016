//! The edits by which an open world makes room for newcomers. `docs/open-worlds.md` is the reference.
//!
//! They are ordinary [edits](crate::edits), so a stored campaign replays whatever becomes of the choices made here.

mod sites;

use daymarch_engine::model::{doubled, name_key};
use daymarch_engine::{Board, Dice, Id, Place, World};

use self::sites::{Site, Spacing};
use crate::draft::{BRIEFING, Deployment, Landscape, Setup};
use crate::scenario::soundness;

/// So many places or rectangles go on one line.
const A_LINE: usize = 500;
const LONGEST_ID: usize = 16;

pub struct Newcomer {
    pub id: Id,
    pub name: String,
    /// For how many turns, the open one included.
    pub protection: u32,
}

/// A scenario's briefing, unless it is the one that `generate` and `import` write, which is for a war to the end.
pub fn briefing(scenarios: String) -> String {
    const OPEN: &str = "Anyone may join this world. Scout the land around your capital, and take \
        what nobody holds. A newcomer is protected for its first turns, unless it starts a war.";
    if scenarios == BRIEFING { OPEN.into() } else { scenarios }
}

/// The ids that a faction of this name could have, the best first.
///
/// No number stands by itself between hyphens, which would make its units look like another faction's builds.
///
/// ```
/// let first = |name| daymarch_formats::open_world::ids_for(name).next().unwrap().to_string();
/// assert_eq!(["The Grey Ravens", "Legion 7", "1066", "Turn"].map(first), ["grey-ravens", "legion7", "realm1066", "turn2"]);
/// assert_eq!(["Ännes Räuber", "Русь"].map(first), ["annes-rauber", "русь"]);
/// ```
pub fn ids_for(name: &str) -> impl Iterator<Item = Id> + use<> {
    let (lower, mut stem) = (name.to_lowercase(), String::new());
    for word in lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !["", "the"].contains(word)) {
        let is_apart = stem.chars().any(char::is_alphabetic) && word.starts_with(char::is_alphabetic);
        // Orders are easier to type without accents.
        let plain = Some(name_key(word)).filter(|plain| plain.bytes().all(|byte| byte.is_ascii_alphanumeric()));
        stem.extend([if is_apart { "-" } else { "" }, plain.as_deref().unwrap_or(word)]);
    }
    let prefix = if stem.chars().any(char::is_alphabetic) { "" } else { "realm" };
    let stem = String::from_iter(prefix.chars().chain(stem.chars()).take(LONGEST_ID)).trim_end_matches('-').to_owned();
    let ids = (1..).map(move |nth: u32| Id::new(&if nth == 1 { stem.clone() } else { format!("{stem}{nth}") }));
    ids.filter(|id| soundness::id(id).is_ok())
}

/// What a newcomer's units are called, before their numbers. It is the faction's id, unless they would then look like
/// parts of a unit that is there.
fn unit_stem(world: &World, faction: &Id) -> String {
    let others = (1..).map(|nth| format!("{}u{nth}", faction.as_str().replace('-', "")));
    let is_free = |stem: &String| {
        let mut wholes = stem.match_indices('-').map(|(at, _)| &stem[..at]).chain([stem.as_str()]);
        wholes.all(|whole| world.find_unit(&Id::new(whole)).is_none())
            && world.named_after(&Id::new(stem)).next().is_none()
    };
    [faction.to_string()].into_iter().chain(others).find(is_free).unwrap_or_default()
}

/// The edits that give a newcomer a capital, land and the game's starting units. Nothing if there is no room.
pub fn settle(world: &World, dice: Dice, Newcomer { id, name, protection }: &Newcomer) -> Option<String> {
    let (rules, board) = (world.rules(), world.board());
    // No setup can be derived for such a ruleset.
    if rules.vocabulary.terrain.is_empty() || rules.vocabulary.troops.is_empty() {
        return None;
    }
    let (setup, vocabulary) = (Setup::of(rules), &rules.vocabulary);
    let Site { capital, home, camp, opened } = sites::choose(world, &setup, dice)?;
    let mut lines = vec![format!("add faction {id} name \"{}\" protected_for {protection}", doubled(name))];
    if let Some(traits) = setup.faction_traits.iter().cycle().nth(world.factions().len()) {
        lines.push(format!("faction {id} traits {}", Vec::from_iter(vocabulary.tag_words(*traits)).join(" ")));
    }
    let values = setup.faction_values.iter().map(|(at, figure)| (&vocabulary.faction_values[*at].word, figure));
    lines.extend(values.map(|(word, figure)| format!("faction {id} values {word}={figure}")));
    lines.extend(about_places(board, opened, "not_held_back"));

    let seat = setup.cover(board.terrain(capital).without(vocabulary.derived()), Landscape::Capital);
    lines.push(format!("place {} terrain {}", board.name(capital), setup.spell(Some(seat))));
    lines.extend(like_a_capital(world, &setup, capital));

    let units = Deployment::new(&setup, board.slots()).raise(setup.starting_units, &camp, &[]);
    let held = if setup.garrisoned { units.iter().map(|unit| unit.at).collect() } else { home };
    let is_owned = |place: &Place| if *place == capital { seat } else { board.terrain(*place) }.meets(setup.owned);
    lines.extend(about_places(board, held.into_iter().filter(is_owned).collect(), &format!("owner {id}")));
    let stem = unit_stem(world, id);
    for (unit, nth) in units.iter().zip(1..) {
        let mut line = format!("add unit {stem}-{nth} faction {id} at {} troops", board.name(unit.at));
        line.extend(
            unit.recruit.troops.iter().map(|(troop, count)| format!(" {}={count}", vocabulary.troop(troop).word)),
        );
        let traits = Vec::from_iter(vocabulary.tag_words(unit.recruit.traits));
        line.extend((!traits.is_empty()).then(|| format!(" traits {}", traits.join(" "))));
        lines.push(line);
    }
    Some(lines.join("\n"))
}

/// Among territories, a capital pays as much as the best of the others.
fn like_a_capital(world: &World, setup: &Setup, capital: Place) -> Option<String> {
    let (board, words) = (world.board(), setup.own_words(Landscape::Capital));
    let own = board.territory(capital)?.value;
    let others = board.places().filter(|place| world.owner(*place).is_some() && board.terrain(*place).meets(words));
    let best = others.filter_map(|place| board.territory(place)).map(|territory| territory.value).max()?;
    (best > own).then(|| format!("place {} value {best}", board.name(capital)))
}

/// The edits that hold back the land which is far from every faction, or that open all that is held. They may be none.
pub fn hold_back(world: &World, is_held: bool) -> String {
    let (places, key) = match is_held {
        // On a map that everyone knows, the shape of what is open would show where hidden units are.
        true if world.has_fog() && world.is_map_known() => (Vec::new(), ""),
        true => (sites::remote(world, Spacing::of(world.board())), "held_back"),
        false => (world.sparse().held_back.iter().collect(), "not_held_back"),
    };
    about_places(world.board(), places, key).join("\n")
}

/// The lines that give some places a key. On a grid, neighbours in a row are written as a rectangle.
fn about_places(board: &Board, mut places: Vec<Place>, key: &str) -> Vec<String> {
    places.sort_unstable();
    places.dedup();
    let goes_on = |a: &Place, b: &Place| board.grid().is_some_and(|grid| a.0 + 1 == b.0 && grid.coordinates(*b).0 > 0);
    let areas = places.chunk_by(goes_on).map(|run| match run {
        [first, .., last] => format!("{}..{}", board.name(*first), board.name(*last)),
        _ => board.name(run[0]).into(),
    });
    areas.collect::<Vec<_>>().chunks(A_LINE).map(|areas| format!("place {} {key}", areas.join(" "))).collect()
}
