//! Spending the treasury: on threatened sites first, then on the ships that are lacking, and then on a mix of troops.

use std::collections::BTreeMap;

use daymarch_engine::Place;
use daymarch_engine::mechanics::building::{BUILD, Building};
use daymarch_engine::model::{Troop, TroopId, Troops};

use crate::bridging::Crossing;
use crate::draft::Draft;
use crate::kind::{Kind, Role, TURN, Time, worth};
use crate::magic::spells;
use crate::offers::{Offer, offers};
use crate::routes::Routes;
use crate::shipping::is_waiting;

/// The treasury is spent in about this many lots, and on this many new units of one type at a site at most.
const LOTS: u64 = 16;
/// The worth of the armies, as a multiple of the wings' and at least of the warships'.
const ARMIES_TO_WINGS: u64 = 4;
const ARMIES_TO_WARSHIPS: u64 = 2;
/// The worth of the armies, as a multiple of the price of a caster, at which one is bought.
const ARMIES_TO_CASTER: u64 = 8;
/// In peace, troops are built until they are worth this many turns of income.
const FULL_STRENGTH: u64 = 20;
/// How near a site the front must be, for armies to come before warships.
const NEAR: Time = 2 * TURN;

/// What the faction has and lacks, with the purchases so far.
#[derive(Default)]
struct Needs {
    /// The worth of its troops of each type, and of each role.
    fielded: BTreeMap<TroopId, u64>,
    roles: BTreeMap<Role, u64>,
    /// The defence that each site lacks.
    exposed: BTreeMap<Place, u64>,
    /// The weight of the armies that wait for a ship, and the room in all its ships.
    waiting: u64,
    room: u64,
    /// The worth of the enemies that only ships and aircraft can get at.
    enemy_ships: u64,
    /// Whether there is work for armies so near a site that warships can wait.
    is_pressed: bool,
    /// Whether an army would cross water if a ship were anchored there.
    lacks_bridge: bool,
    knows_spells: bool,
}

pub fn build(draft: &mut Draft, routes: &Routes<'_>) {
    let (survey, lens) = (routes.survey, routes.survey.lens);
    let Some(building) = lens.rules().get::<Building>() else { return };
    let mut money = building.funds(lens, survey.faction);
    // With no upkeep to set a limit, an army would grow for ever in peace.
    if building.upkeep == 0
        && survey.income > 0
        && !lens.world().factions().any(|other| lens.world().are_enemies(survey.faction, other))
    {
        money = money.min((survey.income * FULL_STRENGTH).saturating_sub(building.worth(lens.world(), survey.faction)));
    }
    if money == 0 || survey.sites.is_empty() {
        return;
    }
    let offers = offers(draft, routes, money);
    let (mut needs, lot) = (Needs::of(draft, routes, &offers), money / LOTS);

    let mut purchases = BTreeMap::<_, u64>::new();
    while let Some((nth, site)) = needs.next(&offers, money) {
        let price = u64::from(offers[nth].troop.price);
        let count = lot.div_ceil(price).max(1).min(money / price);
        if count == 0 {
            break;
        }
        money -= count * price;
        needs.add(&offers[nth], site, count);
        *purchases.entry((nth, site)).or_default() += count;
    }
    for ((nth, site), mut count) in purchases {
        let (Offer { troop, sites, .. }, most) = (&offers[nth], u64::from(building.most));
        // A site may be full.
        let mut sites = [site].into_iter().chain(sites.iter().copied()).peekable();
        for _ in 0..LOTS {
            let Some(&site) = sites.peek().filter(|_| count > 0) else { break };
            let troops = vec![(troop.word.clone(), count.min(most) as u32)];
            match draft.give(BUILD.with("at", draft.place_ref(site)).with("troops", troops)) {
                true => count -= count.min(most),
                false => _ = sites.next(),
            }
        }
    }
}

impl Needs {
    fn of(draft: &Draft, routes: &Routes<'_>, offers: &[Offer<'_>]) -> Self {
        let (survey, world, vocabulary) = (routes.survey, draft.world(), &draft.world().rules().vocabulary);
        let circumstances = world.circumstances(draft.faction);
        let knows_spells = spells(world.rules()).any(|spell| spell.casters.admits(circumstances));
        let lacks_bridge = Crossing::wanted(draft, routes)
            .is_some_and(|crossing| crossing.ship(draft, survey, draft.units()).is_none());
        let mut needs = Self { knows_spells, lacks_bridge, ..Self::default() };
        let army = offers.iter().find(|offer| offer.kind.role == Role::Army).map(|offer| &offer.kind);
        for unit in world.units_of(draft.faction) {
            let kind = draft.kind(unit);
            kind.troops.iter().for_each(|(id, count)| needs.count(kind.role, id, vocabulary.troop(id), count.into()));
            // A ship may be on water that leads nowhere.
            let has_shore = |army| routes.landing(&kind, army, u64::MAX).time(draft.at(unit)).is_some();
            if kind.role == Role::Transport && army.is_some_and(has_shore) {
                needs.room = needs.room.saturating_add(draft.total(unit, |troop| troop.carries));
            }

            if world.unit(unit).carrier.is_none() && is_waiting(draft, routes, unit) {
                needs.waiting = needs.waiting.saturating_add(draft.total(unit, |troop| troop.weight));
            }
        }
        for &site in &survey.bases {
            needs.exposed.insert(site, survey.threats.at(site).saturating_sub(draft.defence_at(site)));
        }
        let is_afloat = |troops: &&Troops| {
            matches!(
                Kind::of_troops(survey.lens, draft.faction, (*troops).clone()).role,
                Role::Warship | Role::Transport
            )
        };
        let fleets = survey.foes.values().map(|foe| &foe.troops).filter(is_afloat);
        needs.enemy_ships = fleets.map(|troops| troops.total(vocabulary, worth)).fold(0, u64::saturating_add);
        let mut armies = offers.iter().filter(|offer| offer.kind.role == Role::Army);
        needs.is_pressed =
            armies.any(|army| routes.front(&army.kind).time(army.sites[0]).is_some_and(|time| time <= NEAR));
        needs
    }

    fn count(&mut self, role: Role, id: TroopId, troop: &Troop, count: u64) {
        for total in [self.fielded.entry(id).or_default(), self.roles.entry(role).or_default()] {
            *total = total.saturating_add(count * u64::from(worth(troop)));
        }
    }

    fn add(&mut self, offer: &Offer<'_>, site: Place, count: u64) {
        self.count(offer.kind.role, offer.id, offer.troop, count);
        match offer.kind.role {
            Role::Transport => self.room = self.room.saturating_add(count * u64::from(offer.troop.carries)),
            Role::Warship => self.lacks_bridge = false,
            _ => {}
        }
        if let Some(short) = self.exposed.get_mut(&site).filter(|_| offer.kind.role == Role::Army) {
            *short = short.saturating_sub(count * u64::from(offer.troop.defence));
        }
    }

    /// Which offer to buy next, and where. It is dearer than the `money` only if it is worth saving up for.
    fn next(&self, offers: &[Offer<'_>], money: u64) -> Option<(usize, Place)> {
        let of_role = |role| offers.iter().enumerate().filter(move |(_, offer)| offer.kind.role == role);
        let is_affordable = |offer: &Offer<'_>| u64::from(offer.troop.price) <= money;
        if let Some((&site, _)) = self.exposed.iter().filter(|(_, short)| **short > 0).min_by_key(|(_, short)| **short)
        {
            let guards = of_role(Role::Army).filter(|(_, offer)| is_affordable(offer) && offer.sites.contains(&site));
            let best =
                guards.max_by_key(|(_, offer)| u64::from(offer.troop.defence) * 1000 / u64::from(offer.troop.price));
            if let Some((nth, _)) = best {
                return Some((nth, site));
            }
        }

        // Within a role, the money is spread evenly over the types.
        let pick = |role| {
            of_role(role)
                .min_by_key(|(_, offer)| (!is_affordable(offer), self.fielded.get(&offer.id), offer.troop.price))
        };
        let [armies, wings, warships, casters] = [Role::Army, Role::Wing, Role::Warship, Role::Caster]
            .map(|role| self.roles.get(&role).copied().unwrap_or(0));
        let outgunned = warships < self.enemy_ships.saturating_mul(2) || warships == 0 && self.room > 0;
        let wanted = [
            (self.waiting > self.room).then(|| pick(Role::Transport)),
            (outgunned && !self.is_pressed && warships < armies / ARMIES_TO_WARSHIPS).then(|| pick(Role::Warship)),
            self.lacks_bridge.then(|| pick(Role::Warship)),
            (self.knows_spells && casters == 0).then(|| {
                pick(Role::Caster).filter(|(_, offer)| u64::from(offer.troop.price) * ARMIES_TO_CASTER <= armies)
            }),
            (wings < armies / ARMIES_TO_WINGS).then(|| pick(Role::Wing).filter(|(_, offer)| is_affordable(offer))),
            Some(pick(Role::Army)),
        ];
        wanted.into_iter().flatten().flatten().next().map(|(nth, offer)| (nth, offer.sites[0]))
    }
}
