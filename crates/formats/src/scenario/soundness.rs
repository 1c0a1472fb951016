//! What makes a world sound, whether a scenario writes it or the game master edits it. Each check
//! gives a sentence for what is wrong.

use daymarch_engine::mechanics::aircraft::Aircraft;
use daymarch_engine::mechanics::carriage::Carriage;
use daymarch_engine::mechanics::stacking::Stacking;
use daymarch_engine::mechanics::stowage::Stowage;
use daymarch_engine::model::{BoardKind, Grid, TagKind, Tags, Troops, Vocabulary, Words};
use daymarch_engine::play::{Mover, Profile, capacity, cargo_weight};
use daymarch_engine::state::Claim;
use daymarch_engine::{Board, FactionId, Id, Lens, Place, Reason, Ruleset, UnitId, World};

use crate::defect::excerpt;
use crate::limits::{ID_CHARS, LISTED_PLACES, NAME_CHARS, NOTE_CHARS};
use crate::orders::LEADING_WORDS;
use crate::wording::Worded;

pub(crate) fn id(id: &Id) -> Result<(), String> {
    if !id.is_well_formed() {
        let id = excerpt(id.as_str());
        return Err(format!("`{id}` is no id: use letters, digits and hyphens, {ID_CHARS} at most."));
    }
    if LEADING_WORDS.contains(&id.folded().as_str()) {
        return Err(format!("`{id}` can begin an order line, so it cannot be an id."));
    }
    Ok(())
}

pub(crate) fn name(name: &str) -> Result<(), String> {
    if name.chars().count() > NAME_CHARS { Err(format!("A name has {NAME_CHARS} characters at most.")) } else { Ok(()) }
}

pub(crate) fn note(note: &str) -> Result<&str, String> {
    let note = note.trim();
    if note.chars().count() > NOTE_CHARS {
        Err(format!("A note has {NOTE_CHARS} characters at most."))
    } else {
        Ok(note)
    }
}

pub(crate) fn board_kind(rules: &Ruleset, kind: BoardKind) -> Result<(), String> {
    if rules.boards.contains(&kind) {
        return Ok(());
    }
    let boards: Vec<_> = rules.boards.iter().map(|board| board.word()).collect();
    Err(format!("{} is played on a {} board, not {}.", rules.name, boards.join(" or "), kind.word()))
}

/// `written` is the terrain's text, if all its words were understood: only then can one be lacking.
pub(crate) fn terrain(vocabulary: &Vocabulary, words: Words, written: Option<&str>) -> Vec<String> {
    let listed = |words| vocabulary.terrain_words(words).collect::<Vec<_>>().join(", ");
    let (derived, mut faults) = (words & vocabulary.derived(), Vec::new());
    if derived != Words::NONE {
        faults.push(format!("`{}` follows from the places around, and is not written.", listed(derived)));
    }
    for group in &vocabulary.terrain_groups {
        match ((words & group.words).indexes().count(), written) {
            (0, Some(text)) if group.required => {
                faults.push(format!("`{}` needs one of: {}.", excerpt(text), listed(group.words)));
            }
            (2.., _) => faults.push(format!("A place can have only one of: {}.", listed(words & group.words))),
            _ => {}
        }
    }
    faults
}

/// The places between two corners, which may be holes.
pub(crate) fn rectangle(board: &Board, grid: &Grid, corners: [&str; 2]) -> Result<Vec<Place>, String> {
    let corner = |text: &str| {
        let cell = text.split_once(',').and_then(|(c, r)| grid.at(c.trim().parse().ok()?, r.trim().parse().ok()?));
        cell.map(|cell| grid.coordinates(cell)).ok_or_else(|| board.no_such_place(&excerpt(text)).words())
    };
    let (a, b) = (corner(corners[0])?, corner(corners[1])?);
    let cells =
        (a.1.min(b.1)..=a.1.max(b.1)).flat_map(|row| (a.0.min(b.0)..=a.0.max(b.0)).map(move |column| (column, row)));
    Ok(cells.filter_map(|(column, row)| grid.at(column, row)).filter(|place| board.contains(*place)).collect())
}

/// Counts the places of one more rectangle, of which a few lines could list billions.
pub(crate) fn count_listed(total: &mut usize, places: &[Place]) -> Result<(), String> {
    *total += places.len();
    if *total > LISTED_PLACES { Err(format!("Rectangles may list {LISTED_PLACES} places in all.")) } else { Ok(()) }
}

pub(crate) fn troops(vocabulary: &Vocabulary, troops: &Troops) -> Result<(), String> {
    if troops.is_empty() {
        return Err("A unit needs some troops.".into());
    }
    let elements = Vec::from_iter(vocabulary.tag_words(troops.elements(vocabulary))).join(" and ");
    if troops.go_together(vocabulary) { Ok(()) } else { Err(format!("A unit's troops cannot be a mix of {elements}.")) }
}

/// The traits with the default of each group that has none, and the groups that have too many.
pub(crate) fn traits(vocabulary: &Vocabulary, kind: TagKind, mut traits: Tags) -> (Tags, Vec<String>) {
    let mut faults = Vec::new();
    for group in vocabulary.trait_groups.iter().filter(|group| group.tags.meets(vocabulary.tags_of(kind))) {
        match (traits & group.tags).indexes().count() {
            0 => traits |= group.default,
            2.. if group.exclusive => {
                let words: Vec<_> = vocabulary.tag_words(traits & group.tags).collect();
                faults.push(format!("Choose one of: {}.", words.join(", ")));
            }
            _ => {}
        }
    }
    (traits, faults)
}

/// Whether a unit stands or rides where the rules would never have let it. A crowd or an overload
/// is laid to just one of the units in it.
pub(crate) fn placement(world: &World, id: UnitId) -> Result<(), String> {
    let (unit, rules) = (world.unit(id), world.rules());
    for (rule, goods) in
        rules.get::<Stowage>().into_iter().flat_map(|own| own.goods.iter().map(|goods| (&own.rule, goods)))
    {
        let (load, room) = (unit.value(goods.carried), goods.room(&unit.troops));
        if u64::try_from(load).is_ok_and(|load| load > room) {
            let word = &rules.vocabulary.unit_values[goods.carried.index()].word;
            return Err(format!("`{}` carries {word} {load}, and has room for {room} ({rule}).", unit.id));
        }
    }
    let Some(carrier) = unit.carrier else {
        return match rules.get::<Stacking>() {
            Some(rules) if world.standing(unit.at).nth(rules.limit) == Some(id) => Err(format!(
                "More than {} units stand at {} ({}).",
                rules.limit,
                world.board().name(unit.at),
                rules.rule
            )),
            _ => Ok(()),
        };
    };
    let ship = &world.unit(carrier).id;
    match rules.get::<Carriage>() {
        None => Err(format!("In {} no unit goes aboard another.", world.rules().name)),
        Some(rules) if !Profile::of(world, carrier).is(&rules.carriers) => {
            Err(format!("`{ship}` cannot take units aboard ({}).", rules.rule))
        }
        Some(rules) if !Profile::of(world, id).is(&rules.passengers) => {
            Err(format!("`{}` cannot be taken aboard ({}).", unit.id, rules.rule))
        }
        Some(rules)
            if world.cargo(carrier).last() == Some(id) && cargo_weight(world, carrier) > capacity(world, carrier) =>
        {
            let (burden, capacity) = (cargo_weight(world, carrier), capacity(world, carrier));
            Err(format!("The cargo of `{ship}` weighs {burden}, and it carries {capacity} ({}).", rules.rule))
        }
        Some(_) => Ok(()),
    }
}

/// Whether another faction's split or build could come upon this id of a faction's unit, and so learn of the unit.
pub(crate) fn unclaimed(world: &World, faction: FactionId, id: &Id) -> Result<(), String> {
    match world.foreign_claim(faction, id) {
        None => Ok(()),
        Some(Claim::Split(whole)) => Err(like_a_part(id, &world.unit(whole).id)),
        Some(Claim::Build(builder)) => Err(format!(
            "`{id}` is named like the units that {} builds, and is another faction's: give it another id.",
            world.faction(builder).id
        )),
    }
}

pub(crate) fn like_a_part(part: &Id, whole: &Id) -> String {
    format!(
        "`{part}` is named like a part of another faction's `{whole}`, whose splits could betray it: use another id."
    )
}

/// What is allowed of a unit, but probably not meant.
pub(crate) fn oddities(world: &World, id: UnitId) -> Vec<String> {
    let (unit, mut oddities) = (world.unit(id), Vec::new());
    if unit.carrier.is_none()
        && let Err(obstacle) = Mover::new(world, id, None).alight(Lens::truth(world), unit.at)
        && obstacle.reason == Reason::ClosedTerrain
        && !world.board().edges_of(unit.at).road
    {
        let at = world.board().name(unit.at);
        oddities.push(format!("`{}` stands at {at}, which it could not enter ({}).", unit.id, obstacle.rule));
    }
    if let Some(aircraft) = world.rules().get::<Aircraft>().filter(|_| unit.carrier.is_none())
        && !aircraft.stranded(Lens::truth(world), id, unit.at).is_empty()
    {
        let at = world.board().name(unit.at);
        oddities.push(format!("`{}` has aircraft that cannot stay at {at} ({}).", unit.id, aircraft.rule));
    }
    oddities
}
