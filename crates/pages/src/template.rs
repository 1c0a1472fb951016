//! An order file to fill in. All but its three heading lines are comments, so as it stands it orders nothing.

use daymarch_api::shown;
use daymarch_api::v1::Unit;
use daymarch_api::v1::get_steps_response::Step;
use daymarch_engine::board::Direction;
use daymarch_engine::{Id, Lens, Ruleset};

use crate::text::{forces, points, table, tame};

/// What a template says besides what the world does.
pub struct Heading<'h> {
    pub campaign: &'h str,
    pub faction: &'h str,
    /// A sentence.
    pub deadline: Option<String>,
}

/// The file's lines, for those of the faction's units that a seat `commands`.
pub fn template(lens: Lens<'_>, heading: Heading<'_>, commands: impl Fn(&Id) -> bool) -> Vec<String> {
    let (world, Heading { campaign, faction, deadline }) = (lens.world(), heading);
    let mut lines =
        vec![format!("campaign {campaign}"), format!("turn {}", world.turn()), format!("faction {faction}")];
    lines.extend(deadline.into_iter().flat_map(|deadline| [String::new(), format!("# {deadline}")]));
    lines.extend([
        String::new(),
        "# To give an order, take the # from a unit's last line and complete it, or write a line of your own.".into(),
        "# A unit with no order stays where it is, or goes on with its standing order.".into(),
    ]);
    let own = world.by_id(lens.faction().into_iter().flat_map(|faction| world.units_of(faction)));
    for unit in own.into_iter().filter(|unit| commands(&world.unit(*unit).id)) {
        lines.push(String::new());
        lines.extend(entry(lens, &shown::unit(lens, unit)));
    }
    lines.extend([String::new(), format!("# The orders of {}:", lens.rules().name)]);
    lines.extend(table(forms(lens.rules())).into_iter().map(|line| format!("# {line}")));
    // No name can start a line of its own, and so leave its comment.
    lines.iter().map(|line| tame(line)).collect()
}

fn entry(lens: Lens<'_>, unit: &Unit) -> Vec<String> {
    let Unit { id, at, aboard, standing, .. } = unit;
    let name = if unit.name.is_empty() { String::new() } else { format!(" \"{}\"", unit.name) };
    let (troops, left) = (forces::troops(&unit.troops), points(unit.points.unwrap_or_default()));
    let mut lines = vec![format!("# {id}{name} at {at}: {troops}, points={left} {}", forces::qualities(unit))];
    if !standing.is_empty() {
        lines.push(format!("#   Its order `{standing}` goes on unless you give it another; `{id} hold` ends it."));
    }
    if !aboard.is_empty() {
        lines.extend([format!("#   It is aboard {aboard}."), format!("#{aboard} unload {id} PLACE")]);
        return lines;
    }
    let steps = shown::steps(lens, id).map(|known| known.steps).unwrap_or_default();
    let steps: Vec<_> = steps.iter().map(|step| neighbour(lens.rules(), step)).collect();
    lines.extend(steps.chunks(4).map(|steps| format!("#   {}", steps.join(" | "))));
    lines.push(format!("#{id} move PLACE"));
    lines
}

/// `ne 5,6 costs 2`, after the direction's digit in a game that has turncards.
fn neighbour(rules: &Ruleset, Step { place, direction, cost, reason, .. }: &Step) -> String {
    let position = Direction::FLAT_HEX.iter().position(|side| side.word() == direction);
    let digit = position.filter(|_| rules.mechanics.movement.turncards).map(|at| format!("{}=", at + 1));
    let toll =
        if reason.is_empty() { format!("costs {}", points(*cost)) } else { reason.to_lowercase().replace('_', " ") };
    format!("{}{direction} {place}: {toll}", digit.unwrap_or_default()).trim_start().into()
}

/// Each kind of order that the game has, with what it does.
fn forms(rules: &Ruleset) -> Vec<[String; 2]> {
    let (game, vocabulary) = (&rules.mechanics, &rules.vocabulary);
    let chosen = vocabulary.trait_groups.iter().filter(|group| group.chosen).map(|group| group.tags).collect();
    let traits: Vec<_> = vocabulary.tag_words(chosen).collect();
    let paces: Vec<_> = vocabulary.paces.iter().map(|pace| pace.word.as_str()).collect();
    let (any_trait, any_pace) = (format!("one of: {}", traits.join(" ")), format!("one of: {}", paces.join(" ")));
    let (divisible, steered) = (!game.movement.indivisible, game.movement.stopping > 0);
    let forms = [
        (true, "UNIT move PLACE", "by the cheapest known route, as far as this turn allows"),
        (true, "UNIT go STEP STEP...", "step by step: directions, or adjacent places"),
        (paces.len() > 1, "UNIT move PLACE pace=PACE", &any_pace),
        (game.movement.turncards, "UNIT DIGIT DIGIT...", "a turncard line: 1 is north, and on clockwise to 6"),
        (true, "UNIT standing move PLACE", "goes on in later turns"),
        (true, "UNIT hold", "stay, and drop any standing order"),
        (steered, "UNIT steer STEP", "one step of a move, until `UNIT stop`"),
        (game.pursuit.is_some(), "UNIT pursue ARMY", "follow an army; `standing pursue` goes on in later turns"),
        (game.attack.is_some() || game.duel.is_some(), "UNIT attack PLACE", "attack the enemies there"),
        (game.retreat.is_some(), "UNIT retreat [PLACE]", "if enemies are met this turn"),
        (game.carriage.is_some(), "CARRIER load UNIT", "take it aboard"),
        (game.carriage.is_some(), "CARRIER unload UNIT [PLACE]", "with no place, where the carrier is"),
        (game.airlift.is_some(), "CARRIER airlift UNIT PLACE", "fly it there; likewise `airdrop`"),
        (game.order_pool.is_some(), "UNIT force-march", "buy moves beyond its limit"),
        (game.anchorage.is_some(), "UNIT anchor", "let land units cross the water around it"),
        (!traits.is_empty(), "UNIT set TRAIT", &any_trait),
        (game.groups.is_some(), "UNIT group LEADER", "follow a leader"),
        (game.flight.is_some(), "CASTER cast flight UNIT", "let it fly"),
        (game.teleport.is_some(), "CASTER cast teleport UNIT PLACE", "send it there"),
        (game.stowage.is_some(), "UNIT transfer GOODS=AMOUNT", "take goods on; a negative amount leaves them"),
        (game.migration.is_some(), "move-people PLACE PLACE COUNT", "between two of your places"),
        (divisible, "UNIT split SUFFIX TROOP=COUNT...", "the new unit is UNIT-SUFFIX"),
        (divisible, "UNIT merge OTHER", "the other joins it"),
        (game.building.is_some(), "build PLACE TROOP=COUNT...", "raise a new unit"),
        (true, "stance FACTION STANCE", "one of: war neutral allied"),
        (true, "share FACTION", "let an ally see what you see; `unshare` ends it"),
    ];
    forms.into_iter().filter(|(is_in_game, ..)| *is_in_game).map(|(_, form, does)| [form.into(), does.into()]).collect()
}
