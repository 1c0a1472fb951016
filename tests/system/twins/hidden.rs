//! Changing, through the API, what one faction cannot know.

use std::fmt;

use daymarch_api::v1::Outcome;
use daymarch_engine::mechanics::blockade::Blockade;
use daymarch_engine::mechanics::scouting::Scouting;
use daymarch_engine::model::{TagKind, Tags, Value};
use daymarch_engine::{FactionId, Lens, Place, UnitId, World};
use fastrand::Rng;
use serde_json::json;

use super::Twin;
use crate::rig::{Method, PICTURE, json_bytes, json_file};

/// What the viewer would call a part of any of its units.
pub const PART: &str = "p";
/// What the viewer and its rivals all ask of the game master.
pub const PETITION: &str = "Burn the bridge.";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Range {
    /// Too far off to come into sight when the turn ends.
    Far,
    /// Whatever is not seen now, and what does not show of the units that are.
    Near,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Removal,
    Arrival,
    Troops,
    Terrain,
    Road,
    Owner,
    PlaceValue,
    UnitValue,
    UnitTrait,
    FactionValue,
    FactionTrait,
    Stance,
    Note,
    March,
    Standing,
}

pub const KINDS: [Kind; 15] = {
    use Kind::*;
    [
        Removal,
        Arrival,
        Troops,
        Terrain,
        Road,
        Owner,
        PlaceValue,
        UnitValue,
        UnitTrait,
        FactionValue,
        FactionTrait,
        Stance,
        Note,
        March,
        Standing,
    ]
};

pub struct Mutator {
    dice: Rng,
    viewer: FactionId,
    /// The edits and orders that were carried out.
    done: Vec<(Kind, String)>,
    /// The ids that one twin has and the other has not, or has elsewhere.
    pub units: Vec<String>,
    /// Where the twins differ.
    pub places: Vec<Place>,
    /// An address that the host allows, and the id of a rival's webhook there.
    pub hook_url: String,
    pub hook: String,
}

impl fmt::Display for Mutator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.done.iter().try_for_each(|(_, line)| writeln!(f, "  {line}"))
    }
}

/// The places with nothing in sight within `margin` of them, and no scouts that reach so near.
fn out_of_sight(lens: Lens<'_>, margin: u32) -> Vec<Place> {
    let (world, viewer) = (lens.world(), lens.faction().unwrap());
    let scouted: Vec<_> = (lens.rules().get::<Scouting>().into_iter())
        .flat_map(|rules| {
            world.units_of(viewer).flat_map(|unit| world.board().disc(world.unit(unit).at, rules.range()))
        })
        .map(|(place, _)| place)
        .collect();
    let is_dark = |place| !lens.sees(place) && !scouted.contains(&place);
    let board = world.board();
    board.places().filter(|place| board.disc(*place, margin).iter().all(|(near, _)| is_dark(*near))).collect()
}

impl Mutator {
    pub fn new(seed: u64, viewer: FactionId, hook_url: String) -> Self {
        Self {
            dice: Rng::with_seed(seed),
            viewer,
            done: Vec::new(),
            units: Vec::new(),
            places: Vec::new(),
            hook_url,
            hook: String::new(),
        }
    }

    pub fn kinds(&self) -> impl Iterator<Item = Kind> {
        self.done.iter().map(|(kind, _)| *kind)
    }

    fn some<T: Copy>(&mut self, all: &[T], most: usize) -> Vec<T> {
        self.dice.choose_multiple(all.iter().copied(), most)
    }

    fn rivals(&self, world: &World) -> Vec<FactionId> {
        world.factions().filter(|faction| *faction != self.viewer).collect()
    }

    /// A new unit like one that a rival has.
    fn newcomer(&mut self, world: &World, at: Place) -> String {
        let id = format!("ghost{}", self.units.len());
        self.units.push(id.clone());
        self.newcomer_called(&id, world, at)
    }

    fn newcomer_called(&mut self, id: &str, world: &World, at: Place) -> String {
        let models: Vec<_> = world.units().map(|(_, unit)| unit).filter(|unit| unit.faction != self.viewer).collect();
        let model = self.dice.choice(models).unwrap();
        let vocabulary = &world.rules().vocabulary;
        let troops = model.troops.iter().map(|(troop, count)| format!(" {}={count}", vocabulary.troop(troop).word));
        let (faction, at) = (&world.faction(model.faction).id, world.board().name(at));
        format!("add unit {id} faction {faction} at {at} troops{}", troops.collect::<String>())
    }

    /// Leaves the world as it is, but shifts the log's numbers and the slots of all later units.
    pub async fn come_and_go(&mut self, twin: &Twin, world: &World) {
        let added = self.newcomer(world, world.board().places().next().unwrap());
        let edits = format!("{added}\nremove unit {}", self.units.last().unwrap());
        twin.curl.must("EditWorld", json!({"file": json_file(&edits)})).await;
    }

    pub async fn mutate(&mut self, twin: &mut Twin, world: &World, range: Range) {
        let lens = Lens::of(world, self.viewer);
        let margin = if range == Range::Far { 2 } else { 0 };
        let mut dark = out_of_sight(lens, margin);
        if range == Range::Near {
            // What lies just beyond sight is what a preview would stumble on.
            let deep = out_of_sight(lens, 2);
            dark.retain(|place| !deep.contains(place));
        }
        let mut edits = self.of_units(lens, &dark, range);
        edits.extend(self.of_ground(lens, &dark));
        edits.extend(self.of_factions(world, range));
        edits.push((Kind::Note, self.notes(world)));
        let method = Method::named("EditWorld");
        for (kind, edit) in edits {
            match twin.curl.call(method, json!({"file": json_file(&edit)})).await.reason().as_str() {
                "" => self.done.push((kind, edit)),
                // Such as a ship on land.
                reason => assert_eq!(reason, "BAD_CORRECTION", "{edit}"),
            }
        }
        self.give_orders(twin, lens, margin.max(1)).await;
        self.change_seats(twin, world).await;
        if !world.is_map_known() {
            twin.curl.must("SetPicture", json!({"file": json_bytes(PICTURE)})).await;
        }
        self.correspond(twin, world, range).await;
    }

    fn of_units(&mut self, lens: Lens<'_>, dark: &[Place], range: Range) -> Vec<(Kind, String)> {
        let (world, vocabulary, mut edits) = (lens.world(), &lens.rules().vocabulary, Vec::new());
        let foreign = || world.units().filter(|(_, unit)| Some(unit.faction) != lens.faction());
        let unseen =
            foreign().filter(|(id, unit)| !lens.sees_unit(*id) && (range == Range::Near || dark.contains(&unit.at)));
        for unit in self.some(&unseen.map(|(id, _)| id).collect::<Vec<_>>(), 6) {
            let unit = world.unit(unit);
            let (id, (troop, count)) = (&unit.id, unit.troops.iter().next().unwrap());
            edits.push(match self.dice.bool() {
                true => (Kind::Removal, format!("remove unit {id}")),
                false => (Kind::Troops, format!("unit {id} troops {}={}", vocabulary.troop(troop).word, count + 1)),
            });
            self.units.push(id.to_string());
            self.places.push(unit.at);
        }
        for place in self.some(dark, 12) {
            edits.push((Kind::Arrival, self.newcomer(world, place)));
            self.places.push(place);
        }
        // These take the ids of the viewer's next split and build, unless they are refused.
        let parts = world.units_of(self.viewer).map(|unit| format!("{}-{PART}", world.unit(unit).id));
        let build = format!("{}-{}-1", world.faction(self.viewer).id, world.turn());
        for (id, place) in [build].into_iter().chain(parts).zip(self.some(dark, 8)) {
            edits.push((Kind::Arrival, self.newcomer_called(&id, world, place)));
        }

        let seen: Vec<UnitId> = foreign().map(|(id, _)| id).filter(|id| lens.sees_unit(*id)).collect();
        let plain = lens.rules().get::<Blockade>().map_or(Tags::NONE, |blockade| blockade.garrison);
        for unit in seen.into_iter().filter(|_| range == Range::Near).map(|unit| world.unit(unit)) {
            let traits = vocabulary.tags_of(TagKind::UnitTrait).without(plain | unit.traits);
            let word = self.dice.choice(vocabulary.tag_words(traits).collect::<Vec<_>>());
            let word = word.filter(|_| !unit.traits.meets(plain));
            edits.extend(word.map(|word| (Kind::UnitTrait, format!("unit {} traits {word}", unit.id))));
            let values = self.figures(&vocabulary.unit_values);
            edits.extend(values.map(|values| (Kind::UnitValue, format!("unit {} values {values}", unit.id))));
            self.places.push(unit.at);
        }
        edits
    }

    fn of_ground(&mut self, lens: Lens<'_>, dark: &[Place]) -> Vec<(Kind, String)> {
        let (world, vocabulary, mut edits) = (lens.world(), &lens.rules().vocabulary, Vec::new());
        let (board, rivals) = (world.board(), self.rivals(world));
        // New water makes a port of a town that is in sight.
        let inland = out_of_sight(lens, vocabulary.shores.iter().map(|shore| shore.within).max().unwrap_or(0));
        for place in self.some(dark, 8) {
            let (name, rival) = (board.name(place), self.dice.choice(&rivals).unwrap());
            edits.push((Kind::Owner, format!("place {name} owner {}", world.faction(*rival).id)));
            if inland.contains(&place) {
                let terrain = self.dice.choice(board.palette()).unwrap().without(vocabulary.derived());
                let words: Vec<_> = vocabulary.terrain_words(terrain).collect();
                edits.push((Kind::Terrain, format!("place {name} terrain {}", words.join(" "))));
            }
            if let Some(next) = board.neighbours(place).find(|next| dark.contains(next)) {
                edits.push((Kind::Road, format!("add road {name} {}", board.name(next))));
            }
            let values = self.figures(&vocabulary.place_values);
            edits.extend(values.map(|values| (Kind::PlaceValue, format!("place {name} values {values}"))));
            self.places.push(place);
        }
        edits
    }

    fn of_factions(&mut self, world: &World, range: Range) -> Vec<(Kind, String)> {
        let (vocabulary, rivals, mut edits) = (&world.rules().vocabulary, self.rivals(world), Vec::new());
        for rival in &rivals {
            let (id, values) = (&world.faction(*rival).id, self.figures(&vocabulary.faction_values));
            edits.extend(values.map(|values| (Kind::FactionValue, format!("faction {id} values {values}"))));
            if range == Range::Near {
                let traits: Vec<_> = vocabulary.tag_words(vocabulary.tags_of(TagKind::FactionTrait)).collect();
                edits.extend(
                    self.dice.choice(traits).map(|word| (Kind::FactionTrait, format!("faction {id} traits {word}"))),
                );
            }
        }
        if let (Range::Near, [one, other, ..]) = (range, &rivals[..]) {
            let stance = if world.are_enemies(*one, *other) { "allied" } else { "war" };
            let [one, other] = [one, other].map(|faction| &world.faction(*faction).id);
            edits.push((Kind::Stance, format!("faction {one} stance {other} {stance}")));
            edits.push((Kind::Stance, format!("faction {other} stance {one} {stance}")));
        }
        edits
    }

    /// Secret notes on all that the viewer has and sees, and notes for the owners of all that is not its own.
    fn notes(&self, world: &World) -> String {
        let (lens, board) = (Lens::of(world, self.viewer), world.board());
        let units = lens.units().into_iter().map(|unit| world.unit(unit));
        let units = units.map(|unit| (format!("unit {}", unit.id), Some(unit.faction)));
        let places = board.places().filter(|place| lens.sees(*place));
        let places = places.map(|place| (format!("place {}", board.name(place)), world.owner(place)));
        let line = |(subject, owner): (String, _)| {
            let note = if owner == Some(self.viewer) { "" } else { "note \"For you.\"" };
            format!("{subject} {note} secret_note \"As of turn {}.\"\n", world.turn())
        };
        units.chain(places).map(line).collect()
    }

    /// A figure for each value, if there are any.
    fn figures(&mut self, declared: &[Value]) -> Option<String> {
        let figures = declared.iter().map(|value| {
            let least = value.min.max(0);
            format!("{}={}", value.word, self.dice.i32(least..=value.max.min(least + 200)))
        });
        figures.reduce(|all, one| format!("{all} {one}"))
    }

    /// Rivals march about in the dark, leave standing orders, and make mistakes.
    async fn give_orders(&mut self, twin: &Twin, lens: Lens<'_>, margin: u32) {
        let (world, dark) = (lens.world(), out_of_sight(lens, margin));
        let units = twin.host.view(None).await.unwrap().units;
        for rival in self.rivals(world) {
            let faction = &world.faction(rival).id;
            let mut text = format!("faction {faction}\nnonsense, in turn {}\n", world.turn());
            for unit in units.iter().filter(|unit| unit.faction == faction.as_str()) {
                let at = world.board().find(&unit.at).filter(|at| dark.contains(at));
                let steps = at.into_iter().flat_map(|at| world.board().neighbours(at)).filter(|to| dark.contains(to));
                if let Some(to) = self.dice.choice(steps.collect::<Vec<_>>()) {
                    let verb = if self.dice.u8(..3) == 0 { "standing move" } else { "go" };
                    text += &format!("{} {verb} {}\n", unit.id, world.board().name(to));
                }
            }
            // The game master's live orders do not wait for a go.
            let author = if world.rules().turn.mode.is_live() { twin.host.clone() } else { twin.seat(rival.index()) };
            let verdicts = author.submit(&text).await.unwrap().orders;
            for verdict in verdicts.into_iter().filter(|verdict| verdict.outcome() != Outcome::Refused) {
                self.done
                    .push((if verdict.text.contains("standing") { Kind::Standing } else { Kind::March }, verdict.text));
            }
        }
    }

    /// Rivals petition, have rulings, and write to each other. When no turn is left to end, couriers set out for the viewer.
    async fn correspond(&self, twin: &Twin, world: &World, range: Range) {
        let id = |faction: FactionId| world.faction(faction).id.as_str();
        for rival in self.rivals(world) {
            let seat = twin.curl.with(&twin.tokens[rival.index()]);
            seat.must("SubmitPetition", json!({"text": PETITION})).await;
            let asked = seat.must("SubmitPetition", json!({"text": format!("Spy, in turn {}.", world.turn())})).await;
            let ruling = json!({"petition": asked["petition"]["id"], "text": "He is caught.", "dice": "2d6"});
            twin.curl.must("RuleOnPetition", ruling).await;
            let others =
                world.factions().filter(|other| *other != rival && (*other != self.viewer || range == Range::Near));
            let to: Vec<_> = others.map(id).collect();
            if !to.is_empty() {
                seat.must("SendLetter", json!({"to": to, "text": "Strike at dawn."})).await;
            }
        }
    }

    /// A rival gets a watcher, a new player, a message and a webhook, and the campaign another game master.
    async fn change_seats(&mut self, twin: &mut Twin, world: &World) {
        let rival = self.dice.choice(self.rivals(world)).unwrap();
        let (faction, turn) = (world.faction(rival).id.as_str(), world.turn());
        let watcher = json!({"seat": format!("watcher{turn}"), "role": "ROLE_WATCHER", "faction": faction});
        twin.curl.must("CreateSeat", watcher).await;
        twin.curl.must("CreateSeat", json!({"seat": format!("umpire{turn}"), "role": "ROLE_GAME_MASTER"})).await;
        twin.curl.must("SendMessage", json!({"factions": [faction], "text": "For your eyes only."})).await;
        let replaced = twin.curl.must("UpdateSeat", json!({"seat": faction, "occupant": "OCCUPANT_PERSON"})).await;
        twin.tokens[rival.index()] = replaced["seat"]["token"].as_str().unwrap().into();
        let hook = twin.curl.with(&twin.tokens[rival.index()]).must("CreateWebhook", quiet_hook(&self.hook_url)).await;
        self.hook = hook["webhook"]["id"].as_str().unwrap().into();
    }
}

/// A webhook that is never called, since when a call arrives is a matter of timing.
pub fn quiet_hook(url: &str) -> serde_json::Value {
    json!({"url": url, "topics": ["WEBHOOK_TOPIC_CAMPAIGN_ENDED"]})
}
