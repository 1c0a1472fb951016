//! The requests that a player makes of both twins, aimed at where they differ.

use daymarch_engine::{Lens, Place};
use fastrand::Rng;
use serde_json::{Value, json};

use super::hidden::{Mutator, PART, PETITION, quiet_hook};
use crate::rig::json_file;

pub struct Probes {
    turn: u32,
    live: bool,
    own: Vec<String>,
    /// Ids that the faction does not see, and that only one twin may have.
    hidden: Vec<String>,
    /// The foreign units that it sees, as it is shown them.
    seen: Vec<String>,
    /// For each own unit, an order to split a troop off.
    splits: String,
    /// Gifts to each faction: of money, of every unit, and of the places where the twins differ.
    gifts: Vec<String>,
    /// Own units, each with a place where the twins differ: the nearest, and any other.
    aims: Vec<(String, String)>,
    /// Each own unit, with the place of the nearest enemy that is seen.
    targets: Vec<(String, String)>,
    /// What a bot would order.
    plan: String,
    hook_url: String,
    rivals_hook: String,
    /// The ids of the other factions.
    rivals: Vec<String>,
}

/// The places where a faction sees enemies.
pub fn enemies_in_sight(lens: Lens<'_>) -> Vec<Place> {
    let places = lens.units().into_iter().map(|unit| lens.world().unit(unit).at);
    places.filter(|place| lens.enemies_at(lens.faction().unwrap(), *place).next().is_some()).collect()
}

impl Probes {
    pub fn new(lens: Lens<'_>, mutator: &Mutator, seen: Vec<String>, dice: &mut Rng) -> Self {
        let (world, board, faction) = (lens.world(), lens.board(), lens.faction().unwrap());
        let own: Vec<_> = world.units_of(faction).map(|unit| world.unit(unit)).collect();
        let mut aims = Vec::new();
        for unit in &own {
            let nearest = mutator.places.iter().min_by_key(|place| board.distance(unit.at, **place));
            let enemies = board.neighbours(unit.at).find(|place| lens.enemies_at(faction, *place).next().is_some());
            let places = nearest.into_iter().chain(dice.choice(&mutator.places)).copied().chain(enemies);
            aims.extend(places.map(|place| (unit.id.to_string(), board.name(place).to_string())));
        }
        let held = enemies_in_sight(lens);
        let targets = own.iter().filter_map(|unit| {
            let nearest = held.iter().min_by_key(|place| board.distance(unit.at, **place))?;
            Some((unit.id.to_string(), board.name(*nearest).to_string()))
        });
        let splits = own.iter().map(|unit| {
            let (troop, _) = unit.troops.iter().next().unwrap();
            format!("{} split {PART} {}=1\n", unit.id, world.rules().vocabulary.troop(troop).word)
        });
        let gifts = world.factions().map(|to| {
            let units = own.iter().map(|unit| unit.id.as_str()).chain(mutator.units.iter().take(2).map(String::as_str));
            let places = aims.iter().map(|(_, place)| format!("place {place}"));
            let what = units.map(|unit| format!("unit {unit}")).chain(places).chain(["treasury=1".into()]);
            what.map(|what| format!("give {} {what}\n", world.faction(to).id)).collect()
        });
        Self {
            gifts: gifts.collect(),
            seen,
            splits: splits.collect(),
            turn: world.turn(),
            live: world.rules().turn.mode.is_live(),
            own: own.iter().map(|unit| unit.id.to_string()).collect(),
            hidden: dice.choose_multiple(mutator.units.iter().cloned(), 4),
            aims,
            targets: targets.collect(),
            hook_url: mutator.hook_url.clone(),
            rivals_hook: mutator.hook.clone(),
            rivals: world
                .factions()
                .filter(|one| *one != faction)
                .map(|one| world.faction(one).id.to_string())
                .collect(),
            plan: daymarch_bots::plan(world, faction).iter().map(|order| format!("{order}\n")).collect(),
        }
    }

    /// The hidden units that the requests name.
    pub fn named(&self) -> &[String] {
        &self.hidden
    }

    /// Nothing, for a method that a player is not meant to call.
    pub fn requests(&self, method: &str) -> Option<Vec<Value>> {
        let by_unit = |field: &str| -> Vec<Value> {
            self.own.iter().chain(&self.hidden).map(|unit| json!({field: unit})).collect()
        };
        let by_aim = |field: &str| self.aims.iter().map(|(unit, place)| json!({"unit": unit, field: place})).collect();
        let by_turn = || (0..=self.turn).map(|turn| json!({"turn": turn}));
        let files = |texts: Vec<String>| texts.iter().map(|text| json!({"file": json_file(text)})).collect();
        Some(match method {
            "GetCaller" | "ListGames" | "GetCampaign" | "GetRules" | "GetOrderTemplate" | "ListOrders"
            | "ListQuestions" => {
                vec![json!({})]
            }
            "GetPicture" | "RenderMap" => vec![json!({})],
            "GetView" => {
                vec![json!({}), json!({"viewport": {"west": 2, "east": 99, "south": 99}}), json!({"finalMap": true})]
            }
            "GetSnapshot" => vec![json!({}), json!({"viewport": {"west": 2, "east": 99, "south": 99}})],
            // With no cursor, each twin's own from the start.
            "Watch" => vec![json!({}), json!({"cursor": "7-0"})],
            "ReadFeed" => vec![json!({}), json!({"afterNumber": 3})],
            "GetReport" | "ListBattles" | "ListLifts" => by_turn().collect(),
            "RenderReport" => {
                ["REPORT_FORMAT_TEXT", "REPORT_FORMAT_HTML"].map(|format| json!({"format": format})).into()
            }
            "ListActions" => {
                let planners = self.own.iter().take(2).map(String::as_str).chain([""]);
                let drafted = planners.map(|unit| json!({"unit": unit, "file": json_file(&self.plan)}));
                [by_unit("unit"), vec![json!({})], drafted.collect()].concat()
            }
            "GetReach" | "GetSteps" => by_unit("unit"),
            "GetManifest" => by_unit("carrier"),
            "GetRoute" => with_odds(by_aim("to")),
            "GetOdds" => [by_aim("at"), self.battles()].concat(),
            "CheckOrders" => with_odds(files(
                [
                    vec![self.plan.clone(), self.naming_the_hidden(), self.splits.clone()],
                    self.aimed(),
                    self.gifts.clone(),
                ]
                .concat(),
            )),
            "SubmitOrders" => files(self.harmless()),
            // Ending a go would end a turn, in which the changes may show.
            "MarkReady" => vec![json!({"undo": self.live}), json!({"undo": true}), json!({"turn": 99})],
            "WithdrawOrders" => self.hidden.iter().map(|unit| json!({"units": [unit]})).chain([json!({})]).collect(),
            "AnswerQuestion" => vec![json!({"question": "none", "answer": "stand"})],
            "ProposeResult" => vec![json!({"question": "1-battle-poland", "answer": "draw"})],
            "CreateWebhook" => vec![quiet_hook(&self.hook_url)],
            "ListWebhooks" | "GetStandings" => vec![json!({})],
            "DeleteWebhook" | "TestWebhook" => vec![json!({"webhook": self.rivals_hook})],
            "SendLetter" => vec![json!({"to": self.rivals, "text": "Peace?"}), json!({"replyTo": 2, "text": "Well?"})],
            "ListLetters" => vec![json!({}), json!({"thread": 2}), json!({"onlyUnread": true, "limit": 1})],
            "MarkLetters" => (1..4).map(|id| json!({"letters": [id], "undo": true})).collect(),
            "SubmitPetition" => vec![json!({"text": PETITION})],
            "ListPetitions" => vec![json!({}), json!({"onlyOpen": true})],
            "WithdrawPetition" => self.rivals.iter().map(|id| json!({"petition": format!("{id}-1")})).collect(),
            "ListPublicCampaigns" | "GetPublicCampaign" | "ListArticles" => vec![json!({})],
            "ReadGazette" => vec![json!({"count": 20})],
            "RenderPublicMap" => by_turn().collect(),
            "JoinCampaign" => vec![json!({"takeOver": self.rivals.first()})],
            "SubmitArticle" => vec![json!({"title": "News", "text": "All is quiet."})],
            "RemoveArticle" => vec![json!({"article": "1-00000000"})],
            "GetMail" => vec![json!({})],
            "UpdateMail" => vec![json!({"newSecret": true})],
            "ConfirmAddress" | "UseLink" => vec![json!({"code": "none"})],
            "RequestLink" => vec![json!({"address": "rival@example.org"})],
            "Upload" => vec![json!({"data": "AAAA"}), json!({"uploadId": "none"})],
            _ => return None,
        })
    }

    /// Each unit alone, and then the first with all the others, and with those that are hidden.
    fn battles(&self) -> Vec<Value> {
        let alone = self.targets.iter().map(|(unit, at)| json!({"unit": unit, "at": at}));
        let joined =
            self.targets.iter().take(1).flat_map(|(unit, at)| {
                [&self.own, &self.hidden].map(|with| json!({"unit": unit, "at": at, "with": with}))
            });
        alone.chain(joined).collect()
    }

    fn naming_the_hidden(&self) -> String {
        let own = self.own.first().map_or("none", String::as_str);
        let orders = self.hidden.iter().map(|hidden| {
            let verbs = ["merge", "load", "group"].map(|verb| format!("{own} {verb} {hidden}\n"));
            format!("{hidden} hold\n{}", verbs.concat())
        });
        orders.collect()
    }

    /// A file for each kind of order, so that no unit has two.
    fn aimed(&self) -> Vec<String> {
        let at_places = ["move", "attack", "standing move", "retreat"].map(|verb| {
            let orders =
                self.aims.chunk_by(|a, b| a.0 == b.0).map(|aims| format!("{} {verb} {}\n", aims[0].0, aims[0].1));
            orders.collect()
        });
        let at_units = ["pursue", "standing pursue"].map(|verb| {
            let targets = self.hidden.iter().chain(self.seen.iter().take(2));
            targets.map(move |target| self.own.iter().map(|own| format!("{own} {verb} {target}\n")).collect())
        });
        at_places.into_iter().chain(at_units.into_iter().flatten()).collect()
    }

    /// Submissions after which no unit moves: a real march meets the true world, and may differ.
    fn harmless(&self) -> Vec<String> {
        let holding = self.own.iter().map(|unit| format!("{unit} hold\n")).collect();
        let sealed = if self.live { Vec::new() } else { [self.aimed(), vec![self.plan.clone()]].concat() };
        [sealed, vec![self.naming_the_hidden(), holding]].concat()
    }
}

fn with_odds(mut requests: Vec<Value>) -> Vec<Value> {
    requests.iter_mut().for_each(|request| request["withOdds"] = json!(true));
    requests
}
