//! Twins in which a rival's units look alike, and have other ids: it has built more, or has named its parts otherwise.

use daymarch_formats::{Scenario, Source};

use super::*;

const RED: FactionId = FactionId(0);

impl Twins {
    /// The viewer is red, who will ask about some `places`, and try some true `ids`.
    async fn of(scenario: &str, places: &[&str], ids: &[&str], receiver: &Receiver) -> Self {
        let read = Scenario::read(&Source::new("scenario", scenario), &|id| Game::find(id).map(Game::ruleset));
        let world = read.unwrap().begin(Dice::from_seed(1));
        let (plain, changed) = Twin::pair(&format!("seed = 1\n{scenario}"), None, RED, receiver).await;
        let mut mutator = Mutator::new(1, RED, receiver.url("/hooks"));
        mutator.units = ids.iter().map(|id| id.to_string()).collect();
        mutator.places = places.iter().map(|place| world.board().find(place).unwrap()).collect();
        mutator.hook = "none".into();
        Self {
            case: world.rules().id.clone(),
            plain,
            changed,
            viewer: RED,
            world,
            mutator,
            dice: Rng::with_seed(1),
            odds_given: 0,
            named: Vec::new(),
        }
    }

    /// The game master enters orders in each twin, and none is refused.
    async fn enter(&self, faction: &str, orders: [&str; 2]) {
        for (twin, orders) in [&self.plain, &self.changed].into_iter().zip(orders) {
            let verdicts = twin.host.submit(&format!("faction {faction}\n{orders}")).await.unwrap().orders;
            assert!(verdicts.iter().all(|verdict| verdict.outcome() != Outcome::Refused), "{verdicts:#?}");
        }
    }

    /// Red gives an order in both, and hears the same.
    async fn order(&self, order: &str) -> Verdict {
        let [plain, changed] = [&self.plain, &self.changed].map(|twin| twin.seat(0));
        let (plain, changed) = tokio::join!(plain.submit(order), changed.submit(order));
        let mut verdicts = plain.unwrap().orders;
        assert_eq!(verdicts, changed.unwrap().orders);
        verdicts.remove(0)
    }

    async fn finish(mut self) {
        for twin in [&mut self.plain, &mut self.changed] {
            twin.mirror.catch_up().await;
            assert!(twin.host.verify().await.unwrap().verified);
        }
        assert_eq!(self.plain.mirror.heard, self.changed.mirror.heard);
        tokio::join!(self.plain.finish(), self.changed.finish());
    }
}

async fn ids(seat: Api, faction: &str) -> Vec<String> {
    let units = seat.view(None).await.unwrap().units;
    units.into_iter().filter(|unit| unit.faction == faction).map(|unit| unit.id).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn builds_and_splits_are_seen_weighed_and_fought_alike_whatever_their_ids() {
    let scenario = "ruleset = 'peoples-tactics'
        faction = [
            { id = 'red', owns = ['0,0..1,0'] },
            { id = 'blue', owns = ['2,0..10,0'], stance = { red = 'war' }, values = { treasury = 100 } },
        ]
        unit = [
            { id = 1, faction = 'red', at = '1,0', troops = { tank = 900 } },
            { id = 2, faction = 'red', at = '1,0', troops = { infantry = 12 } },
            { id = 9, faction = 'blue', at = '3,0', troops = { infantry = 20 } },
        ]
        map = { grid = 'hex', layout = 'odd-r', rows = ['g g t g g g g g t t t'], legend = { g = 'grass', t = 'town' } }";
    let receiver = Receiver::listen();
    let mut twins = Twins::of(scenario, &["2,0"], &["blue-1-1", "blue-1-9", "9-a", "9-z"], &receiver).await;
    // As text, `blue-1-10` comes before `blue-1-9`.
    let unseen: String = (0..8).map(|nth| format!("build {},0 infantry=1\n", 8 + nth / 3)).collect();
    let seen = "build 2,0 infantry=7\nbuild 2,0 infantry=9";
    twins.enter("blue", [seen, &format!("{unseen}{seen}")]).await;
    let splits = |first| format!("9 split {first} infantry=3\n9 split m infantry=4\n9-{first} move 4,0");
    twins.enter("blue", [&splits('a'), &splits('z')]).await;
    assert_eq!(twins.strangers().await.len(), 4);
    assert_eq!(ids(twins.plain.seat(1), "blue").await, ["9", "9-a", "9-m", "blue-1-1", "blue-1-2"]);
    assert_eq!(ids(twins.plain.host.clone(), "blue").await, ["9", "9-a", "9-m", "blue-1-1", "blue-1-2"]);
    twins.compare().await;

    assert_eq!(twins.order("1 attack 2,0").await.outcome(), Outcome::Done);
    twins.end_turn(1).await;
    twins.compare().await;
    twins.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_army_is_scouted_and_pursued_by_an_alias_that_lasts() {
    let scenario = "ruleset = 'medokh'
        faction = [{ id = 'red' }, { id = 'blue', owns = ['0,2', '0,12'], values = { treasury = 100 } }]
        unit = [{ id = 1, faction = 'red', at = '0,1', troops = { regiment = 20 } }]
        [map]
        grid = 'hex'
        rows = ['p', 'p', 'T', 'p', 'p', 'p', 'p', 'p', 'p', 'p', 'p', 'p', 'T']
        legend = { p = 'plains', T = 'plains town' }";
    let receiver = Receiver::listen();
    let mut twins = Twins::of(scenario, &["0,2"], &["blue-1-1", "blue-1-2", "blue-1-3"], &receiver).await;
    let seen = "build 0,2 regiment=20";
    twins.enter("blue", [seen, &format!("build 0,12 regiment=1\nbuild 0,12 regiment=2\n{seen}")]).await;
    twins.end_turn(1).await;
    twins.compare().await;

    let alias = twins.strangers().await.remove(0).id;
    assert_eq!(twins.order("1 pursue blue-1-1").await.reason, "TARGET_NOT_SCOUTED");
    assert_eq!(twins.order(&format!("1 pursue {}", alias.to_uppercase())).await.outcome(), Outcome::Accepted);
    twins.enter("red", ["1 standing pursue blue-1-1", "1 standing pursue blue-1-3"]).await;
    let [plain, changed] = [&twins.plain, &twins.changed].map(|twin| twin.curl.with(&twin.token));
    assert_eq!(plain.must("ListOrders", json!({})).await, changed.must("ListOrders", json!({})).await);
    twins.end_turn(1).await;
    let standing = async |seat: Api| seat.view(None).await.unwrap().units.remove(0).standing;
    assert_eq!(standing(twins.changed.seat(0)).await, format!("standing pursue {alias}"));
    assert_eq!(standing(twins.changed.host.clone()).await, "standing pursue blue-1-3");

    twins.changed.mirror.disconnect();
    twins.changed.services.restart(Service::Map).await;
    for service in [Service::Movement, Service::Reporting] {
        twins.changed.services.restart_without_store(service).await;
    }
    eventually("the feed", async || twins.changed.seat(0).feed(0).await.ok()).await;
    eventually("the map", async || twins.changed.seat(0).view(None).await.ok()).await;
    eventually("movement", async || twins.changed.seat(0).reach("1").await.ok()).await;
    twins.compare().await;
    twins.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_blow_and_a_change_of_sides_tell_nothing_of_a_units_id() {
    let scenario = "ruleset = 'old-world'
        faction = [
            { id = 'red' },
            { id = 'blue', owns = ['1,0', '9,0'], stance = { red = 'war' }, values = { treasury = 1000 } },
        ]
        unit = [{ id = 1, faction = 'red', at = '0,0', troops = { warrior = 1 } }]
        map = { grid = 'hex', layout = 'odd-r', rows = ['f f f f f f f f f f'], legend = { f = 'flat' } }";
    let receiver = Receiver::listen();
    let mut twins = Twins::of(scenario, &["1,0"], &["blue-1-1", "blue-1-2"], &receiver).await;
    twins.enter("blue", ["build 1,0 warrior=1", "build 9,0 warrior=1\nbuild 1,0 warrior=1"]).await;
    let alias = twins.strangers().await.remove(0).id;
    assert!(twins.order("1 attack 1,0").await.message.contains(&alias));

    let mut blue = Mirror::of(twins.changed.seat(1)).await;
    for (twin, unit) in [(&mut twins.plain, "blue-1-1"), (&mut twins.changed, "blue-1-2")] {
        twin.mirror.catch_up().await;
        twin.curl.must("EditWorld", json!({"file": json_file(&format!("unit {unit} faction red"))})).await;
    }
    twins.compare().await;
    assert_eq!(ids(twins.changed.seat(0), "red").await, ["1", "red-1-1"]);
    blue.catch_up().await;
    assert!(!format!("{:?}", blue.updates).contains("red-1-1"), "{:#?}", blue.updates);
    drop(blue);
    twins.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_sheet_of_a_table_battle_has_each_readers_ids() {
    let scenario = "ruleset = 'napoleonic'
        map.grid = 'territories'
        map.territory = [
            { id = 'poland', terrain = 'land', borders = ['warsaw'] },
            { id = 'warsaw', terrain = 'land', borders = ['saxony'] },
            { id = 'saxony', terrain = 'land', borders = ['paris'] },
            { id = 'paris', terrain = 'land' },
        ]
        faction = [
            { id = 'red', owns = ['poland'] },
            { id = 'blue', owns = ['warsaw', 'saxony', 'paris'], stance = { red = 'war' }, values = { treasury = 900 } },
        ]
        unit = [
            { id = 1, faction = 'red', at = 'poland', troops = { infantry = 9 } },
            { id = 9, faction = 'blue', at = 'warsaw', troops = { infantry = 1 } },
        ]";
    let receiver = Receiver::listen();
    let mut twins = Twins::of(scenario, &["warsaw"], &["blue-1-1", "blue-1-2"], &receiver).await;
    let march = |unit| format!("build warsaw infantry=9\n{unit} move poland");
    twins.enter("blue", [&march("blue-1-1"), &format!("build paris infantry=1\n{}", march("blue-1-2"))]).await;
    for twin in [&twins.plain, &twins.changed] {
        assert_eq!(twin.host.end_turn(1, false).await.unwrap().questions[0].id, "1-battle-poland");
    }
    twins.compare().await;

    let attacker = async |seat: Api| {
        let sheet = seat.snapshot(None).await.unwrap().questions.remove(0).sheet;
        sheet.unwrap().attackers.remove(0)
    };
    assert_eq!(attacker(twins.changed.seat(0)).await.troops["infantry"], 9);
    assert_eq!(attacker(twins.changed.seat(1)).await.unit, "blue-1-2");
    let (known, own) = (attacker(twins.changed.seat(0)).await, attacker(twins.changed.host.clone()).await);
    assert_eq!((own.unit.as_str(), &own.alias, known.alias.as_str()), ("blue-1-2", &known.unit, ""));

    // Red is shown blue's proposal, and then the result, with the alias.
    for (twin, unit) in [(&twins.plain, "blue-1-1"), (&twins.changed, "blue-1-2")] {
        twin.curl.must("AnswerQuestion", json!({"question": "1-battle-poland", "answer": "later"})).await;
        let proposal = json!({"question": "1-battle-poland", "answer": format!("winner=red {unit}:infantry=2")});
        twin.curl.with(&twin.tokens[1]).must("ProposeResult", proposal).await;
    }
    twins.compare().await;
    let result = json!({"question": "1-battle-poland", "answer": format!("winner=red {}:infantry=2", known.unit)});
    for twin in [&twins.plain, &twins.changed] {
        twin.curl.must("AnswerQuestion", result.clone()).await;
    }
    twins.compare().await;
    twins.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_battle_out_of_sight_is_unknown_whether_it_waits_or_not() {
    let scenario = "ruleset = 'napoleonic'
        map.grid = 'territories'
        map.territory = [
            { id = 'paris', terrain = 'land', borders = ['metz'] },
            { id = 'metz', terrain = 'land', borders = ['poland'] },
            { id = 'poland', terrain = 'land', borders = ['vilna'] },
            { id = 'vilna', terrain = 'land', borders = ['minsk'] },
            { id = 'minsk', terrain = 'land' },
        ]
        faction = [{ id = 'red', owns = ['paris'] }, { id = 'blue', stance = { green = 'war' } }, { id = 'green', owns = ['poland'] }]
        unit = [
            { id = 1, faction = 'red', at = 'paris', troops = { infantry = 1 } },
            { id = 2, faction = 'blue', at = 'poland', troops = { infantry = 9 } },
            { id = 3, faction = 'green', at = 'poland', troops = { infantry = 9 } },
            { id = 4, faction = 'blue', at = 'minsk', troops = { infantry = 1 } },
            { id = 5, faction = 'green', at = 'vilna', troops = { infantry = 1 } },
        ]";
    let receiver = Receiver::listen();
    let mut twins = Twins::of(scenario, &["poland"], &["2", "3"], &receiver).await;
    let answer = |answer| json!({"question": "1-battle-poland", "answer": answer});
    for (twin, said) in [(&twins.plain, "die"), (&twins.changed, "later")] {
        twin.host.end_turn(1, false).await.unwrap();
        twin.curl.must("AnswerQuestion", answer(said)).await;
    }
    twins.changed.curl.with(&twins.changed.tokens[1]).must("ProposeResult", answer("draw")).await;
    twins.compare().await;
    twins.changed.curl.must("AnswerQuestion", answer("winner=green")).await;
    twins.compare().await;
    tokio::join!(twins.plain.finish(), twins.changed.finish());
}

#[tokio::test(flavor = "multi_thread")]
async fn gifts_and_edits_out_of_sight_are_unknown_and_a_removal_tells_nothing_of_what_went() {
    let scenario = "ruleset = 'napoleonic'
        map.grid = 'territories'
        map.territory = [
            { id = 'paris', terrain = 'land', borders = ['metz'] },
            { id = 'metz', terrain = 'land', borders = ['poland'] },
            { id = 'poland', terrain = 'land', borders = ['vilna'] },
            { id = 'vilna', terrain = 'land', borders = ['minsk'] },
            { id = 'minsk', terrain = 'land' },
        ]
        faction = [
            { id = 'red', owns = ['paris'] },
            { id = 'blue', owns = ['poland', 'minsk'], values = { treasury = 9 } },
            { id = 'green', owns = ['vilna'] },
        ]
        unit = [
            { id = 1, faction = 'red', at = 'paris', troops = { infantry = 1 } },
            { id = 2, faction = 'blue', at = 'poland', troops = { infantry = 1 } },
            { id = 3, faction = 'green', at = 'vilna', troops = { infantry = 1 } },
            { id = 4, faction = 'blue', at = 'minsk', troops = { infantry = 1 } },
        ]";
    let receiver = Receiver::listen();
    let mut twins = Twins::of(scenario, &["poland", "minsk"], &["2", "4"], &receiver).await;
    twins.enter("blue", ["4 hold", "give green treasury=5\ngive green unit 4\ngive green place minsk"]).await;
    for twin in [&twins.plain, &twins.changed] {
        twin.host.end_turn(1, true).await.unwrap();
    }
    assert_eq!(ids(twins.changed.seat(2), "green").await, ["3", "4"]);
    twins.compare().await;

    let edit = |text| json!({"file": json_file(text)});
    let out_of_sight = "place minsk value 7\nremove border vilna minsk\nadd border poland minsk";
    twins.changed.curl.must("EditWorld", edit(out_of_sight)).await;
    twins.compare().await;
    for twin in [&twins.plain, &twins.changed] {
        twin.curl.must("EditWorld", edit("faction blue name \"Blues\"\nremove faction green")).await;
    }
    twins.compare().await;
    twins.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_alias_does_not_follow_from_the_seed_and_goes_with_an_export() {
    let scenario = "ruleset = 'old-world'
        seed = 1
        faction = [{ id = 'red' }, { id = 'blue', owns = ['1,0'], values = { treasury = 1000 } }]
        unit = [{ id = 1, faction = 'red', at = '0,0', troops = { warrior = 1 } }]
        map = { grid = 'hex', layout = 'odd-r', rows = ['f f'], legend = { f = 'flat' } }";
    let (receiver, mut aliases) = (Receiver::listen(), Vec::new());
    let services = server(&receiver).await;
    for name in ["one", "other"] {
        let host = services.host().about(name);
        let seats = host.create_named(name, scenario).await.unwrap().0;
        host.submit("faction blue\nbuild 1,0 warrior=1").await.unwrap();
        aliases.push(ids(host.with(&seats[0]), "blue").await);
    }
    assert_ne!(aliases[0], aliases[1]);

    let copy = Twin::import(server(&receiver).await, export(&services.host(), "one").await, RED).await;
    assert_eq!(ids(copy.seat(0), "blue").await, aliases[0]);
    tokio::join!(copy.finish(), services.finish());
}
