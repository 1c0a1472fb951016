//! Two campaigns that differ only in what a faction cannot know give it the same bytes, from every call.
//!
//! Both are played alike for some turns. Then one is changed far from the faction's sight, a turn
//! ends in both, and it is changed again, right up to the edge of sight. `DAYMARCH_SEED=N` plays one seed.

mod hidden;
mod probes;

use daymarch_api::v1::{Faction, GetCallerRequest, Place, Unit, WatchResponse};
use daymarch_chassis::{Allowed, Service};
use daymarch_engine::{Dice, FactionId, Job, Lens, World};
use daymarch_formats::games::{GAMES, Game};
use fastrand::Rng;
use serde_json::{Value, json};

use self::hidden::{Meddler, Range};
use self::probes::Probes;
use crate::rig::{Answer, Api, Curl, Embedded, Method, Mirror, Receiver, Script, eventually, json_file};

const SEEDS: u64 = 2;

struct Twin {
    services: Embedded,
    host: Api,
    curl: Curl,
    /// By faction.
    tokens: Vec<String>,
    /// The viewer's token.
    token: String,
    /// What has been drawn at random: the seed's commitment, and the ids and secrets of webhooks.
    random: Vec<String>,
    first_cursor: String,
    mirror: Mirror,
}

impl Twin {
    async fn begin(script: &Script, viewer: FactionId, receiver: &Receiver) -> Self {
        let mut services = Embedded::at("2030-01-01T00:00:00Z").await;
        services.settings.allowed = Allowed::new(&[], &[receiver.url("/hooks")]).unwrap();
        services.restart(Service::Orchestrator).await;
        let (host, curl) = (services.host(), Curl::host(&services));
        eventually("the orchestrator", async || host.campaigns().get_caller(GetCallerRequest {}).await.ok()).await;
        let settings = json!({"schedule": "every 2 days"});
        let creation = json!({"name": "c", "scenario": json_file(&script.scenario), "settings": settings});
        let created = curl.must("CreateCampaign", creation).await;
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let tokens: Vec<_> = created["seats"].as_array().unwrap().iter().map(|seat| text(&seat["token"])).collect();
        let (token, random) = (tokens[viewer.index()].clone(), vec![text(&created["seed"]["commitment"])]);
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
        for faction in (0..viewer.index()).filter(|_| world.rules().turn.mode.is_live()) {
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
    meddler: Meddler,
    dice: Rng,
}

impl Twins {
    async fn begin(game: &Game, seed: u64, receiver: &Receiver) -> Self {
        let script = Script::of(game, seed, seed as usize % 3 * 2);
        let viewer = FactionId((seed % script.worlds[0].factions().len() as u64) as u16);
        let (plain, changed) =
            tokio::join!(Twin::begin(&script, viewer, receiver), Twin::begin(&script, viewer, receiver));
        let mut meddler = Meddler::new(seed, viewer, receiver.url("/hooks"));
        for (turn, world) in (1..).zip(&script.worlds[..script.turns.len()]) {
            meddler.come_and_go(&changed, world).await;
            tokio::join!(plain.play(&script, turn), changed.play(&script, turn));
        }
        let (case, world) = (format!("{}, seed {seed}", game.id), script.worlds.last().unwrap().clone());
        Self { case, plain, changed, viewer, world, meddler, dice: Rng::with_seed(seed) }
    }

    fn faction(&self) -> String {
        self.world.faction(self.viewer).id.to_string()
    }

    async fn meddle(&mut self, range: Range) {
        let faction = self.faction();
        for twin in [&mut self.plain, &mut self.changed] {
            twin.pass_go_to(self.viewer, &self.world).await;
            twin.heard(&faction, &format!("Before {range:?}")).await;
        }
        self.meddler.meddle(&mut self.changed, &self.world, range).await;
        for twin in [&mut self.plain, &mut self.changed] {
            let heard = twin.heard(&faction, &format!("After {range:?}")).await;
            assert_eq!(heard.len(), 1, "{}: the stream stirred: {heard:#?}\n{}", self.case, self.meddler);
        }
    }

    async fn compare(&mut self) {
        let probes = Probes::new(Lens::of(&self.world, self.viewer), &self.meddler, &mut self.dice);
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
                    panic!("{}: {name} {request} leaks:\n{plain}\n{changed}\n{}", self.case, self.meddler);
                }
                reasons.push(plain.reason());
            }
            match requests {
                None => assert_eq!(reasons, ["NOT_ALLOWED"], "a player may call {name}: give it requests in probes.rs"),
                Some(_) => assert!(reasons.iter().any(|reason| reason != "BAD_REQUEST"), "{name} was not tried"),
            }
        }
    }

    /// Ends the turn in both. Says whether the changes are still hidden: they may have cut a supply line.
    async fn end_turn(&mut self, seed: u64) -> bool {
        let (turn, job) = (self.world.turn(), Job::turn_end(&self.world.rules().turn, Vec::new()));
        self.world = job.play(self.world.clone(), Dice::from_seed(seed)).world;
        let (plain, changed) = tokio::join!(self.plain.host.resolve(turn), self.changed.host.resolve(turn));
        assert_ne!(plain.unwrap().hash, changed.unwrap().hash, "{}: nothing was changed", self.case);
        let (lens, faction) = (Lens::of(&self.world, self.viewer), self.faction());
        self.plain.truth_in_sight(lens, &faction).await == self.changed.truth_in_sight(lens, &faction).await
    }
}

fn around_first_difference(a: &str, b: &str) -> [String; 2] {
    let same = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
    [a, b].map(|text| text.chars().skip(same.saturating_sub(200)).take(400).collect())
}

#[tokio::test(flavor = "multi_thread")]
async fn changing_only_what_a_faction_cannot_know_changes_no_answer() {
    let seeds =
        std::env::var("DAYMARCH_SEED").map_or(0..SEEDS, |seed| seed.parse().map(|seed| seed..seed + 1).unwrap());
    let (mut kinds, receiver) = (Vec::new(), Receiver::listen());
    for game in GAMES {
        let mut played_on = 0;
        for seed in seeds.clone() {
            let mut twins = Twins::begin(game, seed, &receiver).await;
            twins.meddle(Range::Far).await;
            twins.compare().await;
            if twins.end_turn(seed).await {
                twins.meddle(Range::Near).await;
                twins.compare().await;
                played_on += 1;
            }
            kinds.extend(twins.meddler.kinds());
            tokio::join!(twins.plain.finish(), twins.changed.finish());
        }
        println!("{}: {played_on} played on", game.id);
        assert!(played_on > 0, "{}: no case lasted past the end of a turn", game.id);
    }
    let untried: Vec<_> = hidden::KINDS.iter().filter(|kind| !kinds.contains(kind)).collect();
    assert!(untried.is_empty(), "never changed: {untried:?}");
}
