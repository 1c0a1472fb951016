//! Two campaigns that differ only in what a faction cannot know give it the same bytes, from every call.
//!
//! Both are played alike for some turns. Then one is changed far from the faction's sight, a turn
//! ends in both, and it is changed again, right up to the edge of sight. `DAYMARCH_SEED=N` plays one seed.

mod hidden;
mod ids;
mod probes;

use daymarch_api::pieces::join;
use daymarch_api::v1::*;
use daymarch_chassis::{Allowlist, Service};
use daymarch_engine::model::Mode;
use daymarch_engine::{Dice, FactionId, Id, Job, Lens, World};
use daymarch_formats::Source;
use daymarch_formats::games::{GAMES, Game};
use fastrand::Rng;
use futures::TryStreamExt;
use serde_json::{Value, json};

use self::hidden::{Kind, Mutator, Range};
use self::probes::{Probes, enemies_in_sight};
use crate::rig::{Answer, Api, Curl, Embedded, LIVE_SCOUTS, Method, Mirror, Receiver, Script, eventually, json_file};

const SEEDS: u64 = 2;
/// That are played before the twins are told apart.
const MOST_TURNS: usize = 8;

struct Twin {
    services: Embedded,
    host: Api,
    curl: Curl,
    /// By faction.
    tokens: Vec<String>,
    /// The viewer's token.
    token: String,
    /// What has been drawn at random: the ids of articles, and the ids and secrets of webhooks.
    random: Vec<String>,
    first_cursor: String,
    mirror: Mirror,
}

async fn server(receiver: &Receiver) -> Embedded {
    let mut services = Embedded::at("2030-01-01T00:00:00Z").await;
    services.settings.allowlist = Allowlist::new(&[], &[receiver.url("/hooks")]).unwrap();
    services.restart(Service::Orchestrator).await;
    let host = services.host();
    eventually("the orchestrator", async || host.campaigns().get_caller(GetCallerRequest {}).await.ok()).await;
    services
}

async fn export(host: &Api, campaign: &str) -> Vec<u8> {
    let request = ExportCampaignRequest { campaign: campaign.into(), ..Default::default() };
    let pieces = host.campaigns().export_campaign(request).await.unwrap().into_inner();
    pieces.map_ok(|piece| piece.data).try_concat().await.unwrap()
}

impl Twin {
    /// Both are copies of one new campaign, so that they have the same secrets.
    async fn pair(scenario: &str, ruleset: Option<&str>, viewer: FactionId, receiver: &Receiver) -> (Self, Self) {
        let (one, other) = tokio::join!(server(receiver), server(receiver));
        let settings = json!({"schedule": "every 2 days", "courier": true, "public": true});
        let (scenario, ruleset) = (json_file(scenario), ruleset.map(json_file));
        let creation = json!({"name": "original", "scenario": scenario, "ruleset": ruleset, "settings": settings});
        assert_eq!(Curl::host(&one).must("CreateCampaign", creation).await["defects"], Value::Null);
        let export = export(&one.host(), "original").await;
        // Only one of the two servers has it, so it must not be on the public list.
        Curl::host(&one).must("ArchiveCampaign", json!({"campaign": "original"})).await;
        tokio::join!(Self::import(one, export.clone(), viewer), Self::import(other, export, viewer))
    }

    async fn import(services: Embedded, export: Vec<u8>, viewer: FactionId) -> Self {
        let (host, curl) = (services.host(), Curl::host(&services));
        let export = Some(File { name: "export".into(), content: Some(file::Content::Data(export)) });
        let request = ImportCampaignRequest { name: "c".into(), export, ..Default::default() };
        let imported = join(host.campaigns().import_campaign(request).await.unwrap()).await.unwrap();
        curl.must("ResumeCampaign", json!({})).await;
        let tokens: Vec<_> = imported.seats.into_iter().map(|seat| seat.token).collect();
        let (token, random) = (tokens[viewer.index()].clone(), Vec::new());
        let mirror = Mirror::of(host.with(&token)).await;
        Self { first_cursor: mirror.cursor().into(), services, host, curl, tokens, token, random, mirror }
    }

    fn seat(&self, faction: usize) -> Api {
        self.host.with(&self.tokens[faction])
    }

    async fn play(&self, script: &Script, turn: u32) {
        for (faction, orders) in script.turns[turn as usize - 1].orders.iter().enumerate() {
            self.seat(faction).submit(orders).await.unwrap();
            if script.live {
                self.seat(faction).ready(turn).await.unwrap();
            }
        }
        self.host.resolve(turn).await.unwrap();
    }

    /// Where factions play in sequence, those before the viewer end their goes.
    async fn pass_go_to(&self, viewer: FactionId, world: &World) {
        for faction in (0..viewer.index()).filter(|_| world.rules().turn.mode == Mode::InSequence) {
            self.seat(faction).ready(world.turn()).await.unwrap();
        }
    }

    /// The viewer's answer, less what is drawn at random.
    async fn answer(&mut self, method: &Method, mut request: Value) -> Answer {
        if method.takes("cursor") && request.get("cursor").is_none() {
            request["cursor"] = json!(self.first_cursor);
        }
        let answer = self.curl.with(&self.token).call(method, request).await;
        let json = answer.json();
        self.random.extend(["id", "secret"].iter().filter_map(|field| json["webhook"][field].as_str().map(Into::into)));
        self.random.extend(json["article"]["id"].as_str().map(Into::into));
        // A cursor's check comes of the campaign's id. Its count is compared.
        let check = json["cursor"].as_str().and_then(|cursor| Some(cursor.split_once('-')?.1));
        let random = self.random.iter().map(String::as_str).chain(json["uploadId"].as_str()).chain(check);
        Answer { text: random.fold(answer.text, |text, random| text.replace(random, "…")), ..answer }
    }

    /// Writes to the viewer, and gives all that its open stream sent up to that.
    async fn heard(&mut self, faction: &str, text: &str) -> Vec<WatchResponse> {
        self.curl.must("SendMessage", json!({"factions": [faction], "text": text})).await;
        self.mirror.catch_up().await;
        std::mem::take(&mut self.mirror.updates)
    }

    /// What the faction has a right to know, taken from the game master's view.
    async fn truth_in_sight(&self, lens: Lens<'_>, faction: &str) -> (Vec<Faction>, Vec<Place>, Vec<Unit>) {
        let mut view = self.host.view(None).await.unwrap();
        let in_sight = |place: &str| lens.sees(lens.board().find(place).unwrap());
        view.factions.retain(|own| own.id == faction);
        view.places.retain(|place| in_sight(&place.id));
        view.units.retain(|unit| unit.faction == faction || in_sight(&unit.at) && unit.aboard.is_empty());
        for unit in view.units.iter_mut().filter(|unit| unit.faction != faction) {
            let Unit { id, faction, at, troops, .. } = std::mem::take(unit);
            *unit = Unit { id, faction, at, troops, ..Unit::default() };
        }
        view.places.iter_mut().filter(|place| place.owner != faction).for_each(|place| place.note.clear());
        view.places.iter_mut().for_each(|place| place.secret_note.clear());
        view.units.iter_mut().for_each(|unit| unit.secret_note.clear());
        (view.factions, view.places, view.units)
    }

    async fn finish(self) {
        drop(self.mirror);
        self.services.finish().await;
    }
}

struct Twins {
    case: String,
    plain: Twin,
    changed: Twin,
    viewer: FactionId,
    /// The plain one's, as it is played offline.
    world: World,
    mutator: Mutator,
    dice: Rng,
    odds_given: usize,
    /// The hidden units that any request has named, which an answer or a later report may then repeat.
    named: Vec<String>,
}

impl Twins {
    async fn begin(name: &str, mut script: Script, seed: u64, receiver: &Receiver) -> Self {
        let viewer = FactionId((seed % script.worlds[0].factions().len() as u64) as u16);
        // A later start waits for an enemy to come into sight, so that there are odds to ask for.
        let (earliest, is_blind) =
            (seed as usize % 3 * 2, |world| enemies_in_sight(Lens::of(world, viewer)).is_empty());
        let turns = (earliest..=MOST_TURNS).find(|turns| *turns == 0 || !is_blind(&script.worlds[*turns]));
        script.turns.truncate(turns.unwrap_or(earliest));
        let (plain, changed) = Twin::pair(&script.scenario, script.ruleset.as_deref(), viewer, receiver).await;
        let mut mutator = Mutator::new(seed, viewer, receiver.url("/hooks"));
        for (turn, world) in (1..).zip(&script.worlds[..script.turns.len()]) {
            mutator.come_and_go(&changed, world).await;
            tokio::join!(plain.play(&script, turn), changed.play(&script, turn));
        }
        let (case, world) = (format!("{name}, seed {seed}"), script.worlds[script.turns.len()].clone());
        Self {
            case,
            plain,
            changed,
            viewer,
            world,
            mutator,
            dice: Rng::with_seed(seed),
            odds_given: 0,
            named: Vec::new(),
        }
    }

    fn faction(&self) -> String {
        self.world.faction(self.viewer).id.to_string()
    }

    async fn mutate(&mut self, range: Range) {
        let faction = self.faction();
        for twin in [&mut self.plain, &mut self.changed] {
            twin.pass_go_to(self.viewer, &self.world).await;
            twin.heard(&faction, &format!("Before {range:?}")).await;
        }
        self.mutator.mutate(&mut self.changed, &self.world, range).await;
        for twin in [&mut self.plain, &mut self.changed] {
            let heard = twin.heard(&faction, &format!("After {range:?}")).await;
            assert_eq!(heard.len(), 1, "{}: the stream stirred: {heard:#?}\n{}", self.case, self.mutator);
        }
    }

    /// The foreign units that the viewer sees, as it is shown them.
    async fn strangers(&self) -> Vec<Unit> {
        let units = self.plain.seat(self.viewer.index()).view(None).await.unwrap().units;
        units.into_iter().filter(|unit| unit.faction != self.faction()).collect()
    }

    /// The ids that rivals' builds and splits have made. No scenario here has a hyphen in an id.
    fn is_private(&self, word: &str) -> bool {
        let owner = self.world.find_unit(&Id::new(word)).map(|unit| self.world.unit(unit).faction);
        word.contains('-') && owner.is_some_and(|owner| owner != self.viewer)
    }

    async fn compare(&mut self) {
        let seen = self.strangers().await.into_iter().map(|unit| unit.id).collect();
        let probes = Probes::new(Lens::of(&self.world, self.viewer), &self.mutator, seen, &mut self.dice);
        self.named.extend_from_slice(probes.named());
        for method in Method::all() {
            let (name, requests) = (&method.name, probes.requests(&method.name));
            let mut reasons = Vec::new();
            for request in requests.clone().unwrap_or(vec![json!({})]) {
                let (plain, changed) = tokio::join!(
                    self.plain.answer(method, request.clone()),
                    self.changed.answer(method, request.clone())
                );
                if plain != changed {
                    let [plain, changed] = around_first_difference(&plain.text, &changed.text);
                    panic!("{}: {name} {request} leaks:\n{plain}\n{changed}\n{}", self.case, self.mutator);
                }
                let mut words = plain.text.split(|c: char| !c.is_alphanumeric() && c != '-');
                let betrayed =
                    words.find(|word| self.is_private(word) && !self.named.iter().any(|named| named == word));
                assert_eq!(betrayed, None, "{}: {name} {request}", self.case);
                reasons.push(plain.reason());
            }
            if name == "GetOdds" {
                self.odds_given += reasons.iter().filter(|reason| reason.is_empty()).count();
            }
            match requests {
                None => assert_eq!(reasons, ["NOT_ALLOWED"], "a player may call {name}: give it requests in probes.rs"),
                Some(_) => assert!(reasons.iter().any(|reason| reason != "BAD_REQUEST"), "{name} was not tried"),
            }
        }
    }

    async fn end_turn(&mut self, seed: u64) {
        let (turn, job) = (self.world.turn(), Job::turn_end(&self.world.rules().turn, Vec::new()));
        self.world = job.play(self.world.clone(), Dice::from_seed(seed)).world;
        let (plain, changed) = tokio::join!(self.plain.host.resolve(turn), self.changed.host.resolve(turn));
        assert_ne!(plain.unwrap().hash, changed.unwrap().hash, "{}: nothing was changed", self.case);
    }

    /// The changes may have cut a supply line.
    async fn are_changes_hidden(&self) -> bool {
        let (lens, faction) = (Lens::of(&self.world, self.viewer), self.faction());
        self.plain.truth_in_sight(lens, &faction).await == self.changed.truth_in_sight(lens, &faction).await
    }
}

fn around_first_difference(a: &str, b: &str) -> [String; 2] {
    let same = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
    [a, b].map(|text| text.chars().skip(same.saturating_sub(200)).take(400).collect())
}

/// Tries a game with each seed's script, and gives the kinds of change that were made.
async fn try_game(name: &str, script: impl Fn(u64) -> Script) -> Vec<Kind> {
    let seeds =
        std::env::var("DAYMARCH_SEED").map_or(0..SEEDS, |seed| seed.parse().map(|seed| seed..seed + 1).unwrap());
    let (mut kinds, mut played_on, mut odds_given, receiver) = (Vec::new(), 0, 0, Receiver::listen());
    for seed in seeds {
        let mut twins = Twins::begin(name, script(seed), seed, &receiver).await;
        twins.mutate(Range::Far).await;
        twins.compare().await;
        twins.end_turn(seed).await;
        if twins.are_changes_hidden().await {
            twins.mutate(Range::Near).await;
            twins.compare().await;
            played_on += 1;
        }
        kinds.extend(twins.mutator.kinds());
        odds_given += twins.odds_given;
        tokio::join!(twins.plain.finish(), twins.changed.finish());
    }
    println!("{name}: {played_on} played on, {odds_given} odds given");
    assert!(played_on > 0, "{name}: no case lasted past the end of a turn");
    assert!(odds_given > 0, "{name}: no odds were given");
    kinds
}

#[tokio::test(flavor = "multi_thread")]
async fn changing_only_what_a_faction_cannot_know_changes_no_answer() {
    let mut kinds = Vec::new();
    for game in GAMES {
        kinds.extend(try_game(game.id, |seed| Script::of(game, seed, MOST_TURNS)).await);
    }
    let untried: Vec<_> = hidden::KINDS.iter().filter(|kind| !kinds.contains(kind)).collect();
    assert!(untried.is_empty(), "never changed: {untried:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn nor_does_it_in_a_live_game_with_scouts() {
    let demo = Game::find("medokh").unwrap().demo().text.replace("\"medokh\"", "\"live-scouts\"");
    let (ruleset, demo) = (Source::new("live-scouts", LIVE_SCOUTS), Source::new("demo", &demo));
    try_game("live scouts", |seed| Script::under(&ruleset, &demo, seed, MOST_TURNS)).await;
}
