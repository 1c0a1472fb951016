//! The hook for deciding a battle, and which of a game's resolvers decides which battles.

use super::force::Force;
use super::umpire::Umpire;
use crate::model::{Account, Battle, BattleKind, Dice, Purpose, RuleId, Ruleset, Side, Throw, Troops, ValueId};
use crate::play::mechanic::Need;
use crate::play::params::Params;
use crate::state::World;

/// A hook for a way of turning two forces into losses and a victor. It changes nothing but the record.
pub(crate) trait Resolver: Send + Sync {
    fn terms(&self) -> &Terms;

    /// If one die or none decides: a face for each different result, and how many faces give it.
    fn faces(&self, _clash: &Clash<'_>) -> Option<Vec<(u32, u32)>> {
        None
    }

    fn resolve(&self, clash: &Clash<'_>, luck: Luck<'_>, decision: &mut Decision);
}

/// The keys that every resolver's table has, and what the other steps must know of the resolver.
#[derive(Clone, Default)]
pub(crate) struct Terms {
    pub key: &'static str,
    /// Cited for losses.
    pub rule: RuleId,
    /// With any, it settles no others.
    pub settles: Vec<BattleKind>,
    /// The kind that it settles before a general resolver does. Of other kinds it gets only those that none wants.
    pub made_for: Option<BattleKind>,
    pub morale: Option<ValueId>,
    pub fatigue: Option<ValueId>,
    /// The value that wounds come off.
    pub health: Option<ValueId>,
    /// Whether it has rounds, between which an attack can break off.
    pub has_rounds: bool,
    pub has_breaking_point: bool,
    /// By side: whether it is beaten only by being destroyed.
    pub always_wipes_out: [bool; 2],
    /// Whether the attackers take no losses.
    pub spares_attackers: bool,
    /// Whether only the defender that is first to take losses fights.
    pub has_one_target: bool,
}

impl Terms {
    pub fn read(params: &Params<'_>, key: &'static str) -> Self {
        let kinds = BattleKind::STARTED.map(|kind| (kind.word(), kind));
        Self {
            key,
            rule: params.rule("rule"),
            settles: params.get("settles").map(|list| list.list(|kind| kind.choice(&kinds))).unwrap_or_default(),
            morale: params.maybe_value("morale"),
            fatigue: params.maybe_value("fatigue"),
            ..Self::default()
        }
    }

    /// Morale and fatigue count in all of a game's battles, whichever resolver names them.
    pub fn provide(&self, rules: &mut Ruleset) {
        let cited = |value: Option<ValueId>| value.map(|value| (value, self.rule.clone()));
        let features = &mut rules.features;
        features.morale = features.morale.take().or(cited(self.morale));
        features.fatigue = features.fatigue.take().or(cited(self.fatigue));
        features.health = features.health.or(self.health);
    }

    /// How strongly it claims a kind of battle, if at all.
    fn claim(&self, kind: BattleKind) -> Option<u8> {
        match self.made_for {
            _ if !self.settles.is_empty() => self.settles.contains(&kind).then_some(3),
            Some(own) => Some(if own == kind { 2 } else { 0 }),
            None => Some(1),
        }
    }
}

/// The keys that every resolver has, with what each needs in order to have an effect.
pub(crate) const fn resolver_needs<R: Resolver + 'static>() -> [(&'static str, Need); 4] {
    fn own<R: Resolver + 'static>(rules: &Ruleset, test: impl Fn(&Terms) -> bool) -> bool {
        rules.get::<R>().is_some_and(|resolver| test(resolver.terms()))
    }
    fn settles(rules: &Ruleset, terms: &Terms, kind: &BattleKind) -> bool {
        rules.features.started.contains(kind) && resolver(rules, *kind).is_some_and(|one| one.terms().key == terms.key)
    }
    fn is_named(named: &Option<(ValueId, RuleId)>, value: Option<ValueId>) -> bool {
        named.as_ref().map(|(value, _)| *value) == value
    }
    const ONE_VALUE: &str = "the same value in each resolver that names one";
    [
        (
            "",
            Need::That(
                |rules| own::<R>(rules, |own| BattleKind::STARTED.iter().any(|kind| settles(rules, own, kind))),
                "a battle to settle. Add `[attack]` or `[encounters]`; or if another resolver takes them all, drop \
                 that one, or share them out with `settles`",
            ),
        ),
        (
            "settles",
            Need::That(
                |rules| own::<R>(rules, |own| own.settles.iter().all(|kind| settles(rules, own, kind))),
                "battles of each kind that it lists, which no other resolver lists too",
            ),
        ),
        ("morale", Need::That(|rules| own::<R>(rules, |own| is_named(&rules.features.morale, own.morale)), ONE_VALUE)),
        (
            "fatigue",
            Need::That(|rules| own::<R>(rules, |own| is_named(&rules.features.fatigue, own.fatigue)), ONE_VALUE),
        ),
    ]
}

/// What a trigger needs.
pub(crate) const RESOLVER: &str = "a resolver whose `settles` does not leave its battles out: `[combat]`, `[duel]`, `[odds-table]`, `[troop-dice]` or `[pitched]`";

/// What a modifier needs.
pub const BATTLES: Need = Need::That(|rules| rules.settles_any(&BattleKind::STARTED, |_| true), "battles");

/// What an aftermath needs.
pub(crate) const SURVIVORS: &str = "a resolver under which a beaten unit can survive";

/// Of equal claims, the one that is registered last wins.
pub(crate) fn resolver(rules: &Ruleset, kind: BattleKind) -> Option<&dyn Resolver> {
    let kind = if kind == BattleKind::Ambush { BattleKind::Encounter } else { kind };
    let claims = rules.all::<dyn Resolver>().iter().filter_map(|one| Some((one.terms().claim(kind)?, &**one)));
    claims.max_by_key(|(claim, _)| *claim).map(|(_, resolver)| resolver as _)
}

/// Two forces that are ready to fight.
pub(crate) struct Clash<'w> {
    pub world: &'w World,
    /// By [`Side`].
    pub forces: [Force<'w>; 2],
    pub break_off: Option<u64>,
    pub(super) is_unanswered: bool,
}

impl Clash<'_> {
    /// Fire that nobody answers would otherwise go on until nothing was left.
    pub fn rounds(&self, usual: u32) -> u32 {
        if self.is_unanswered { 1 } else { usual }
    }
}

/// What a resolver has made of a clash.
#[derive(Clone)]
pub(crate) struct Decision {
    pub battle: Battle,
    /// By side: the steps that it must retreat, whatever the trigger does with the beaten.
    pub retreats: [u32; 2],
}

impl Decision {
    /// `lost` goes by member.
    pub fn lose(&mut self, side: Side, lost: Vec<Troops>) {
        self.battle.side_mut(side).iter_mut().zip(lost).for_each(|(fighter, lost)| fighter.lost = lost);
    }

    pub fn account(&mut self) -> &mut Account {
        &mut self.battle.account
    }
}

/// The dice of one battle.
#[derive(Clone, Copy)]
pub(crate) struct Luck<'t> {
    pub dice: Dice,
    /// It names the turn, the place, and how many battles were fought there before.
    pub throw: Throw<'t>,
    /// What [the deciding die](Self::die) is taken to show.
    pub face: Option<u32>,
}

impl Luck<'_> {
    pub fn roll(&self, purpose: &str, object: &str, sides: u32) -> u32 {
        self.dice.roll(Throw { purpose, object, ..self.throw }, sides)
    }

    /// The one die of a resolver that lists its [faces](Resolver::faces), from 0.
    pub fn die(&self, sides: u32) -> u32 {
        self.face.unwrap_or_else(|| self.roll(Purpose::Battle.word(), "", sides))
    }
}

impl Ruleset {
    /// The key of the mechanic that settles a kind of battle.
    pub fn resolver_of(&self, kind: BattleKind) -> Option<&'static str> {
        resolver(self, kind).map(|resolver| resolver.terms().key)
    }

    /// Whether any of these kinds of battle is started, and settled by a resolver whose terms pass a test.
    pub(crate) fn settles_any(&self, kinds: &[BattleKind], test: impl Fn(&Terms) -> bool) -> bool {
        let started = kinds.iter().filter(|kind| self.features.started.contains(kind));
        started.filter_map(|kind| resolver(self, *kind)).any(|resolver| test(resolver.terms()))
    }

    /// Whether a battle of some kind can leave any of these sides beaten but alive. The game master's result always can.
    pub(crate) fn leaves_beaten(&self, kinds: &[BattleKind], sides: &[Side]) -> bool {
        let has_umpire = self.get::<dyn Umpire>().is_some();
        self.settles_any(kinds, |terms| has_umpire || sides.iter().any(|side| !terms.always_wipes_out[*side as usize]))
    }

    /// Whether each of these kinds of battle has a resolver, if anything starts it.
    pub(crate) fn settles_all(&self, kinds: &[BattleKind]) -> bool {
        kinds.iter().all(|kind| !self.features.started.contains(kind) || resolver(self, *kind).is_some())
    }
}
