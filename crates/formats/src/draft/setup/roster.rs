//! Choosing starting units from a ruleset's troops.

use daymarch_engine::mechanics::building::Building;
use daymarch_engine::mechanics::carriage::Carriage;
use daymarch_engine::mechanics::duel::Duel;
use daymarch_engine::model::{TagKind, Tags, Troop, TroopId, Troops, Words};
use daymarch_engine::{Points, Ruleset};

use super::ground::{named, waters};
use super::scenery::{any_ground, open_ground};
use super::{Detachment, Mobility, Recruit, Setup};
use crate::draft::{Landscape, keywords};

const NAUTICAL: &str = "sea ship fleet naval navy boat water sail";
const AERIAL: &str = "air aircraft flier flyer fly flying";
/// The troops of a plain unit, in a game whose units have several.
const UNIT_SIZE: u32 = 5;
/// A game with more types starts with a selection.
const MOST_ASHORE: usize = 9;
const MOST_AFLOAT: usize = 4;

pub(super) fn each_troop(rules: &Ruleset) -> impl Iterator<Item = TroopId> + use<> {
    (0..rules.vocabulary.troops.len() as u16).map(TroopId)
}

/// The plain land unit, and the ground that suits it: the cheapest troop that walks and fights.
pub(super) fn mainstay(setup: &Setup) -> (Recruit, Words) {
    let (rules, mobility) = (&setup.rules, setup.mobility());
    let mut troops: Vec<_> = each_troop(rules).collect();
    troops.sort_by_key(|id| {
        let troop = rules.vocabulary.troop(*id);
        let is_cargo =
            rules.get::<Carriage>().is_none_or(|carriage| mobility.is(&Recruit::of(*id, 1), &carriage.passengers));
        let is_odd = [
            is_called(rules, troop, NAUTICAL),
            !is_cargo,
            troop.moves == Points::ZERO,
            is_called(rules, troop, AERIAL),
        ];
        (is_odd, troop.attack == 0, troop.price == 0, troop.price)
    });
    let is_counter = rules.movement.indivisible || rules.get::<Duel>().is_some();
    let size =
        if is_counter { 1 } else { rules.get::<Building>().map_or(UNIT_SIZE, |building| building.most.min(UNIT_SIZE)) };

    let footing = |recruit: Recruit| Some((open_ground(setup, &mobility, &recruit)?, recruit));
    let mut standing = troops.iter().filter_map(|troop| variants(rules, *troop, size).find_map(footing));
    let (first, water) = (standing.next(), named(setup, Landscape::is_water));
    let dry = first.clone().into_iter().chain(standing).find(|(ground, _)| !ground.meets(water));
    let (open, recruit) = dry.or(first).unwrap_or_else(|| (any_ground(setup), Recruit::of(troops[0], size)));
    (recruit, open)
}

/// Adds detachments for these troops. They follow the first, so that even a small force has some of them.
pub(super) fn enlist(setup: &mut Setup, troops: &[TroopId]) {
    let (rules, mobility, open) = (setup.rules.clone(), setup.mobility(), setup.words(Landscape::Open));
    let afloat = setup.detachments.iter().flat_map(|detachment| &detachment.afloat);
    let mut shared_waters = afloat.fold(Words(u64::MAX), |shared, ship| shared & waters(setup, &mobility, ship));
    let (mut armies, mut fleets) = (Vec::new(), Vec::new());
    for id in troops {
        let troop = rules.vocabulary.troop(*id);
        for recruit in variants(&rules, *id, size(setup, troop)) {
            let (stands, waters) =
                (mobility.stands(&recruit, open), shared_waters & waters(setup, &mobility, &recruit));
            if waters != Words::NONE && (!stands || is_called(&rules, troop, NAUTICAL)) {
                shared_waters = waters;
                fleets.push(fleet(setup, &mobility, recruit, *id));
                break;
            } else if stands {
                armies.push(Detachment::single(recruit));
                break;
            }
        }
    }
    fleets.sort_by_key(|fleet| fleet.ashore.is_empty());
    let (mut armies, mut fleets) = (armies.into_iter().take(MOST_ASHORE), fleets.into_iter().take(MOST_AFLOAT));
    let in_turn = (0..MOST_ASHORE).flat_map(|_| [fleets.next(), armies.next(), armies.next()]).flatten();
    setup.detachments.splice(1..1, in_turn);
}

/// Leaves out the detachments that could not start in a capital.
pub(super) fn dismiss_homeless(setup: &mut Setup) {
    let (mobility, capital) = (setup.mobility(), setup.words(Landscape::Capital));
    let others = setup.detachments.split_off(1);
    let is_at_home =
        |detachment: &Detachment| detachment.ashore.iter().all(|recruit| mobility.stands(recruit, capital));
    setup.detachments.extend(others.into_iter().filter(is_at_home));
}

/// A unit of the troop with no trait, and then with each, since a game may price movement by trait.
fn variants(rules: &Ruleset, troop: TroopId, count: u32) -> impl Iterator<Item = Recruit> + use<> {
    let traits = rules.vocabulary.tags_of(TagKind::UnitTrait).indexes().map(Tags::only);
    [Tags::NONE].into_iter().chain(traits).map(move |traits| Recruit { traits, ..Recruit::of(troop, count) })
}

/// As many as the mainstay's price buys, and no more than it has.
fn size(setup: &Setup, troop: &Troop) -> u32 {
    let mainstay = &setup.mainstay().troops;
    let bought = mainstay.total(&setup.rules.vocabulary, |troop| troop.price).checked_div(troop.price.into());
    let most = mainstay.size().min(Troops::MAX.into());
    bought.unwrap_or(most / 2).clamp(1, most) as u32
}

/// Ships that carry start beside a unit that fits aboard.
fn fleet(setup: &Setup, mobility: &Mobility, mut ships: Recruit, ship: TroopId) -> Detachment {
    let (vocabulary, mut passenger) = (&setup.rules.vocabulary, setup.mainstay().clone());
    let can_carry =
        |carriage: &Carriage| mobility.is(&ships, &carriage.carriers) && mobility.is(&passenger, &carriage.passengers);
    let (carries, size) = (u64::from(vocabulary.troop(ship).carries), passenger.troops.size());
    if carries == 0 || !setup.rules.get::<Carriage>().is_some_and(can_carry) {
        return Detachment { ashore: Vec::new(), afloat: vec![ships] };
    }
    let weight = passenger.troops.total(vocabulary, |troop| troop.weight);
    let count = weight.div_ceil(carries).clamp(ships.troops.size(), size);
    ships.troops = Recruit::of(ship, count as u32).troops;
    passenger.troops =
        passenger.troops.first((count * carries).saturating_mul(size).checked_div(weight).unwrap_or(size).max(1));
    Detachment { ashore: vec![passenger], afloat: vec![ships] }
}

/// Whether the name of the troop's element has one of the keywords.
fn is_called(rules: &Ruleset, troop: &Troop, keywords: &str) -> bool {
    let said: Vec<_> = rules.vocabulary.tag_words(troop.element).flat_map(|word| word.split('-')).collect();
    keywords::mentions(&said, keywords)
}
