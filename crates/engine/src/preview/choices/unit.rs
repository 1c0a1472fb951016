//! The orders that one unit could be given.

use super::{Choice, Limit, Menu};
use crate::event::Tally;
use crate::movement::{Mover, Profile, is_steered, reach};
use crate::order::{Action, Ref};
use crate::rules::{PaceId, TagKind, Tags};
use crate::transport::{LiftKind, Offer, offers, teleport_berth};
use crate::{Id, Order, Place, Reason, UnitId, World, theatre};

/// The farthest from a unit that the targets of a strike or a spell are looked for.
const FARTHEST: u32 = 64;

/// Cargo has none.
pub fn for_unit(world: &World, unit: UnitId) -> Vec<Choice> {
    let mut options = Options { menu: Menu::new(world, world.unit(unit).faction, Some(unit)), world, unit };
    options.marches();
    options.steps();
    options.pursuits();
    options.attacks();
    options.lifts();
    options.spells();
    options.regroupings();
    options.changes();
    options.transfers();
    options.menu.choices
}

struct Options<'w> {
    menu: Menu<'w>,
    world: &'w World,
    unit: UnitId,
}

impl Options<'_> {
    fn id(&self, unit: UnitId) -> Ref {
        Ref::Id(self.menu.lens().id(unit).clone())
    }

    /// What turns an action into an order for the unit.
    fn orderer(&self) -> impl Fn(Action) -> Order + use<> {
        let unit = self.id(self.unit);
        move |action| Order::Unit { unit: unit.clone(), action }
    }

    fn offer(&mut self, action: Action) -> Option<&mut Choice> {
        self.menu.offer(self.orderer()(action))
    }

    fn at(&self) -> Place {
        self.world.unit(self.unit).at
    }

    fn within(&self, radius: u32) -> impl Iterator<Item = Place> + use<> {
        self.world.board().disc(self.at(), radius).into_iter().map(|(place, _)| place)
    }

    /// The faction's units in the unit's place, itself among them.
    fn companions(&self) -> Vec<UnitId> {
        let own = self.world.standing(self.at()).filter(|other| self.world.unit(*other).faction == self.menu.faction);
        self.world.by_id(own)
    }

    fn marches(&mut self) {
        let (order, paces) = (self.orderer(), &self.world.rules().vocabulary.paces);
        let others = (0..).map(PaceId).zip(paces).skip(1).map(|(id, pace)| (Some(id), Some(pace.word.clone())));
        for (id, pace) in [(None, None)].into_iter().chain(others) {
            let stops = reach(self.menu.lens(), &Mover::new(self.world, self.unit, id));
            let to = |to| Action::Move { to, pace: pace.clone() };
            self.menu.offer_at(stops.iter().map(|stop| stop.place).collect(), |place| order(to(place)));

            // A unit that can go nowhere now may yet be sent somewhere.
            let standing = |place| order(Action::Standing(Box::new(to(place))));
            let sets_out = |place: &Place| {
                let waits = |reason| matches!(reason, Reason::OutOfPoints | Reason::OutOfOrders | Reason::Fatigued);
                let ruling = self.menu.ruling(standing(self.menu.name(*place)));
                ruling.is_some_and(|ruling| ruling.cause.is_none_or(|(reason, _)| waits(reason)))
            };
            let mut near = stops.iter().map(|stop| stop.place).take(1).chain(self.world.board().neighbours(self.at()));
            let goal = Vec::from_iter(near.find(sets_out));
            if let Some(choice) = self.menu.offer_at(goal, standing) {
                choice.anywhere = true;
            }
        }
        self.offer(Action::Hold);
    }

    fn steps(&mut self) {
        let (order, beside) = (self.orderer(), self.world.board().neighbours(self.at()).collect::<Vec<_>>());
        self.menu.try_at(beside.clone(), |step| order(Action::Go { steps: vec![step], pace: None }));
        self.menu.try_at(beside, |step| order(Action::Steer { step }));
        if is_steered(self.world, self.unit) {
            self.offer(Action::Stop);
        }
    }

    fn pursuits(&mut self) {
        let (lens, pursuit) = (self.menu.lens(), &self.world.rules().mechanics.pursuit);
        let range = pursuit.as_ref().map_or(self.world.rules().longest_sight(), |rules| rules.range);
        for target in lens.by_id(self.within(range).flat_map(|place| lens.standing(place)).map(|(id, _)| id)) {
            let pursue = Action::Pursue { target: self.id(target) };
            self.offer(pursue.clone());
            self.offer(Action::Standing(Box::new(pursue)));
        }
    }

    fn attacks(&mut self) {
        let (order, lens, profile) = (self.orderer(), self.menu.lens(), Profile::of(self.world, self.unit));
        let strikers = lens.rules().mechanics.attack.as_ref().and_then(|rules| rules.strikers.as_ref());
        let range = match strikers.is_some_and(|who| profile.is(who)) {
            true => profile.left.0.div_ceil(profile.tariff.cheapest.0.max(1)).min(FARTHEST),
            false => 1,
        };
        let faction = self.menu.faction;
        let held = self.within(range).filter(|place| lens.enemies_at(faction, *place).next().is_some());
        self.menu.try_at(held, |at| order(Action::Attack { at }));

        if self.offer(Action::Retreat { to: None }).is_some() {
            self.menu.offer_at(theatre::refuges(lens, self.unit), |to| order(Action::Retreat { to: Some(to) }));
        }
    }

    fn lifts(&mut self) {
        let order = self.orderer();
        for Offer { kind, passenger, places } in offers(self.menu.lens(), self.unit) {
            let id = self.id(passenger);
            let passenger = || id.clone();
            match kind {
                LiftKind::Load => self.offer(Action::Load { passenger: passenger() }),
                LiftKind::Unload | LiftKind::Assault => {
                    self.menu.try_at(places, |to| order(Action::Unload { passenger: passenger(), to: Some(to) }))
                }
                LiftKind::Airlift => {
                    self.menu.offer_at(places, |to| order(Action::Airlift { passenger: passenger(), to }))
                }
                LiftKind::Airdrop => {
                    self.menu.offer_at(places, |to| order(Action::Airdrop { passenger: passenger(), to }))
                }
            };
        }
    }

    fn spells(&mut self) {
        let (order, lens, mechanics) = (self.orderer(), self.menu.lens(), &self.world.rules().mechanics);
        for unit in self.companions() {
            let target = self.id(unit);
            if mechanics.flight.is_some() {
                self.offer(Action::CastFlight { target: target.clone() });
            }
            let Some(rules) = &mechanics.teleport else { continue };
            let power = self.world.unit(self.unit).value(rules.spell.power).max(0).cast_unsigned();
            let range = u64::from(power) / self.world.unit(unit).troops.size().div_ceil(rules.spell.troops_a_point);
            let near = self.within((range as u32).min(FARTHEST));
            let places = near.filter(|to| teleport_berth(lens, rules, unit, *to).is_ok()).collect();
            self.menu.offer_at(places, |to| order(Action::CastTeleport { target: target.clone(), to }));
        }
    }

    fn regroupings(&mut self) {
        let (own, vocabulary) = (self.world.unit(self.unit), &self.world.rules().vocabulary);
        for other in self.companions() {
            self.offer(Action::Merge { other: self.id(other) });
            self.offer(Action::Group { leader: self.id(other) });
        }

        let is_free = |suffix: &String| !self.world.is_taken(own.faction, &Id::new(&format!("{}-{suffix}", own.id)));
        let mut suffixes = ('a'..='z').map(String::from).chain((1..).map(|number: u32| number.to_string()));
        let (suffix, order) = (suffixes.find(is_free).unwrap_or_default(), self.orderer());
        let split = |word: &str, count: i32| {
            order(Action::Split { suffix: suffix.clone(), troops: vec![(word.to_owned(), count.cast_unsigned())] })
        };
        let limits = own.troops.iter().map(|(troop, _)| &vocabulary.troop(troop).word).map(|word| Limit {
            word: word.clone(),
            least: 0,
            most: self.menu.most(|count| split(word, count)),
        });
        let limits: Vec<_> = limits.filter(|limit| limit.most > 0).collect();
        if let Some(choice) = limits.first().and_then(|first| self.menu.offer(split(&first.word, 1))) {
            choice.limits = limits;
        }
    }

    /// Those that would change something.
    fn changes(&mut self) {
        let (rules, traits) = (self.world.rules(), self.world.unit(self.unit).traits);
        let chosen: Tags =
            rules.vocabulary.trait_groups.iter().filter(|group| group.chosen).map(|group| group.tags).collect();
        for word in rules.vocabulary.tag_words(chosen.without(traits) & rules.vocabulary.tags_of(TagKind::UnitTrait)) {
            self.offer(Action::Set { word: word.to_owned() });
        }
        if self.world.tally(self.unit, Tally::ForceMarch) == 0 {
            self.offer(Action::ForceMarch);
        }
        if rules.mechanics.anchorage.as_ref().is_some_and(|anchorage| !traits.meets(anchorage.tag)) {
            self.offer(Action::Anchor);
        }
    }

    fn transfers(&mut self) {
        let (order, rules) = (self.orderer(), self.world.rules());
        for goods in rules.mechanics.stowage.iter().flat_map(|stowage| &stowage.goods) {
            let word = &rules.vocabulary.unit_values[goods.carried.index()].word;
            let transfer = |amount| order(Action::Transfer { goods: word.clone(), amount });
            let (least, most) = (-self.menu.most(|amount| transfer(-amount)), self.menu.most(transfer));
            if least < most
                && let Some(choice) = self.menu.offer(transfer(if most > 0 { most } else { least }))
            {
                choice.limits = vec![Limit { word: word.clone(), least, most }];
            }
        }
    }
}
