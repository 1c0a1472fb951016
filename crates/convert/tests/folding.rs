//! Play, edits and revisions give the same world when they are folded from their stored form.
#![allow(clippy::unwrap_used)]

use daymarch_api::internal;
use daymarch_convert::{shown, stored};
use daymarch_engine::model::Origin;
use daymarch_engine::model::Words;
use daymarch_engine::state::Changes;
use daymarch_engine::{Command, Dice, Event, FactionId, Job, Lens, Place, World};
use daymarch_formats::edits::{self, Edited};
use daymarch_formats::games::GAMES;
use daymarch_formats::orders::{Author, Intake};
use daymarch_formats::{Scenario, Source, games, ruleset};
use fastrand::Rng;
use prost::Message;

/// A world that is played and edited, and a replica that gets only what is stored.
struct Campaign {
    world: World,
    replica: World,
    dice: Dice,
}

impl Campaign {
    fn commit(&mut self, world: World, events: &[Event]) {
        for event in events {
            let stored: internal::Event =
                daymarch_api::decode(&stored::store_event(event).encode_to_vec()[..]).unwrap();
            // Telling of it must not fail either.
            shown::event(Lens::truth(&self.replica), event);
            self.replica.apply(&stored::restore_event(stored).unwrap().fact);
        }
        assert_eq!(self.replica.hash(), world.hash());
        for faction in self.world.factions() {
            assert_changes_are_found(&self.world, &world, faction);
            assert_eq!(view(&self.replica, faction), view(&world, faction));
        }
        self.world = world;
    }

    fn edit(&mut self, edits: &str) -> bool {
        let edited = edits::apply(self.world.clone(), &Source::new("edits", edits), self.dice);
        edited.map(|Edited { world, events, .. }| self.commit(world, &events)).is_ok()
    }

    fn play(&mut self, job: Job) {
        let played = job.play(self.world.clone(), self.dice);
        self.commit(played.world, &played.events);
    }

    /// The bots' orders, after some that are written. In a live game `meanwhile` comes before the turn ends.
    fn turn(&mut self, written: &str, meanwhile: impl FnOnce(&mut Self)) {
        let live = self.world.rules().turn.mode.is_live();
        let mut intake = Intake::new(None, self.world.turn(), Author::Anyone);
        intake.add_text(&Source::new("orders", written));
        let mut commands = intake.commands;
        for faction in self.world.factions() {
            for order in daymarch_bots::plan(&self.world, faction) {
                let origin = Origin { ordinal: commands.len() as u32, ..Origin::default() };
                commands.push(Command { faction: Some(self.world.faction(faction).id.clone()), order, origin });
            }
        }
        if live {
            self.play(Job::live(std::mem::take(&mut commands)));
        }
        meanwhile(self);
        self.play(Job::turn_end(&self.world.rules().turn, commands));

        let snapshot = stored::store_world(&self.replica);
        let rules = ruleset::read(&Source::new("ruleset", &snapshot.ruleset)).unwrap();
        self.replica = stored::restore_world(snapshot, rules.into()).unwrap();
    }
}

fn view(world: &World, faction: FactionId) -> String {
    let lens = Lens::of(world, faction);
    let places: Vec<_> = lens.known_places().map(|place| shown::place(lens, place)).collect();
    assert!(places.iter().all(|place| place.seen == place.last_seen.is_none()));
    format!("{places:?} {:?} {:?}", shown::units(lens), shown::factions(lens))
}

fn assert_changes_are_found(before: &World, after: &World, faction: FactionId) {
    let changes = Changes::between(before, after);
    let (old, new) = changes.lenses(Some(faction));
    let (places, units) = (changes.places(Some(faction)), changes.units(Some(faction)));
    for place in new.known_places().filter(|place| !places.contains(place)) {
        assert_eq!(shown::place(old, place), shown::place(new, place));
    }
    let unchanged = |lens: Lens<'_>| {
        let rest = lens.units().into_iter().filter(|unit| !units.contains(unit));
        rest.map(|unit| shown::unit(lens, unit)).collect::<Vec<_>>()
    };
    assert_eq!(unchanged(old), unchanged(new));
    for other in after.factions().filter(|other| !changes.factions().contains(other)) {
        assert_eq!(shown::faction(old, other), shown::faction(new, other));
    }
}

/// One line of each kind. Some will be refused.
fn random_edits(rng: &mut Rng, world: &World) -> Vec<String> {
    let (board, vocabulary) = (world.board(), &world.rules().vocabulary);
    let places: Vec<_> = board.places().filter(|place| !board.links(*place).is_empty()).collect();
    let mut place = || places[rng.usize(..places.len())];
    let [a, b, c, d] = [place(), place(), place(), place()];
    let border = |place: Place| format!("{} {}", board.name(place), board.name(board.links(place)[0].to));
    let words =
        |words: Words| vocabulary.terrain_words(words.without(vocabulary.derived())).collect::<Vec<_>>().join(" ");
    let units: Vec<_> = world.units().map(|(_, unit)| unit).collect();
    let [one, other] = [(); 2].map(|()| units[rng.usize(..units.len())]);
    let (newcomer, troops) = (format!("new-{}", rng.u32(..)), one.troops.show(vocabulary));
    let mut edits = vec![
        format!("unit {} at {} name \"Strays\"", one.id, board.name(a)),
        format!("unit {} faction {} troops {troops}", other.id, world.faction(one.faction).id),
        format!("unit {} aboard {}", one.id, other.id),
        format!("add road {}\nadd river {}", border(c), border(d)),
        format!("place {} unowned", board.name(d)),
        format!(
            "add faction {newcomer}\nplace {0} owner {newcomer}\nadd unit {newcomer} faction {newcomer} at {0} troops {troops}",
            board.name(b)
        ),
        format!("remove unit {}", units[rng.usize(..units.len())].id),
    ];
    let scattered: Vec<_> = places.iter().filter(|_| rng.usize(..10) == 0).map(|place| board.name(*place)).collect();
    edits.push(format!("place {} terrain {}", scattered.join(" "), words(board.terrain(one.at))));
    let roads = board.edges().filter(|(.., edge)| edge.road && rng.bool());
    edits.push(roads.map(|(a, b, _)| format!("remove road {} {}\n", board.name(a), board.name(b))).collect());
    edits
}

#[test]
fn a_replica_keeps_up_with_edits_revisions_and_shared_sight_in_every_game() {
    let mut misremembered = 0;
    for game in GAMES {
        println!("{}", game.id);
        let (dice, mut rng) = (Dice::from_seed(1), Rng::with_seed(1));
        let scenario = Scenario::read(&game.demo(), &|name| games::find_ruleset(name, "".as_ref())).unwrap();
        let world = scenario.begin(dice).with_secret(Dice::from_seed(2));
        let [first, second] = [0, 1].map(|at| world.faction(FactionId(at)).id.clone());
        let mut campaign = Campaign { replica: world.clone(), world, dice };

        assert!(
            campaign.edit(&format!("faction {first} stance {second} allied\nfaction {second} stance {first} allied"))
        );
        campaign.turn(&format!("faction {first}\nshare {second}"), |_| {});
        campaign.turn("", |campaign| {
            let made = random_edits(&mut rng, &campaign.world).iter().filter(|edits| campaign.edit(edits)).count();
            assert!(made >= 5, "{made}");
        });
        campaign.turn(&format!("faction {first}\nunshare {second}"), |campaign| {
            let added = "[troops]\ngendarme = { element = \"land\", moves = 1 }\n";
            let text = campaign.world.rules().source.replace("[troops]\n", added);
            let revised = edits::revise(campaign.world.clone(), &Source::new("rules", &text), dice).unwrap();
            assert!(revised.world.rules().vocabulary.find_troop("gendarme").is_some());
            campaign.commit(revised.world, &revised.events);
        });
        campaign.turn("", |campaign| {
            random_edits(&mut rng, &campaign.world).iter().for_each(|edits| _ = campaign.edit(edits));
        });
        campaign.turn("", |_| {});
        let world = &campaign.replica;
        misremembered += world.factions().filter(|faction| !world.knowledge(*faction).old_ground.is_empty()).count();
    }
    assert!(misremembered > 0);
}
