//! A resolver: round after round every troop rolls a die, and hits at its figure or less.

use std::collections::BTreeMap;

use super::prelude::*;

/// Even a battle in which hits are all but impossible ends.
const MOST_ROUNDS: u32 = 1000;
/// The most faces of one cast that the record lists.
const MOST_LISTED: u64 = 40;

pub struct TroopDice {
    terms: Terms,
    sides: u32,
    rounds: u32,
    /// The classes whose hits fall before the others fire.
    first: Tags,
    /// The enemy's classes that take that advantage away.
    first_unless: Tags,
}

impl Mechanic for TroopDice {
    const KEY: &str = "troop-dice";
    const TITLE: &str = "A die for each troop";
    const RULEBOOK: &[(&str, &str)] = &[
        ("", "In each round every troop rolls a die, and hits at its attack or defence or less."),
        ("sides", "a die has {} sides"),
        ("rounds", "rounds: {} at most"),
        ("first", "these fire first: {}"),
        ("first-unless", "they do not if the enemy has any of: {}"),
    ];
    const KEY_NEEDS: &[(&str, Need)] = &{
        let [whole, settles, morale, fatigue] = resolver_needs::<Self>();
        let has_first: fn(&Ruleset) -> bool = |rules| rules.get::<Self>().is_some_and(|own| own.first != Tags::NONE);
        [whole, settles, morale, fatigue, ("first-unless", Need::That(has_first, "some class in `first`"))]
    };
    const READS: &[&str] = &["troops.toughness"];
    const HOOKS: &[Hook<Self>] = hooks![Resolver];

    fn read(params: &Params<'_>) -> Self {
        let classes = |key| params.get(key).map(|list| list.tags(TagKind::Class)).unwrap_or_default();
        let first_unless = classes("first-unless");
        Self {
            terms: Terms { has_rounds: true, always_wipes_out: [false, true], ..Terms::read(params, Self::KEY) },
            sides: params.number("sides", 2, 10_000),
            rounds: params.maybe_number("rounds", 1, MOST_ROUNDS).unwrap_or(MOST_ROUNDS),
            first: if first_unless == Tags::NONE { classes("first") } else { params.tags("first", TagKind::Class) },
            first_unless,
        }
    }

    fn provide(&self, rules: &mut Ruleset) {
        self.terms.provide(rules);
    }
}

/// A force as it is worn down.
struct Ranks<'f> {
    force: &'f Force<'f>,
    exposure: u32,
    /// In the sequence of losses.
    files: Vec<File>,
}

struct File {
    line: Line,
    /// The hits that it has taken. A troop falls to as many as its toughness.
    hits: u64,
    left: u32,
}

impl<'f> Ranks<'f> {
    fn new(force: &'f Force<'f>) -> Self {
        let files = force.queue().into_iter().map(|line| File { line, hits: 0, left: line.count }).collect();
        Self { force, exposure: force.exposure(), files }
    }

    fn standing(&self) -> impl Iterator<Item = Line> {
        self.files.iter().filter(|file| file.left > 0).map(|file| Line { count: file.left, ..file.line })
    }

    fn fallen(&self) -> impl Iterator<Item = Line> {
        self.files.iter().map(|file| Line { count: file.line.count - file.left, ..file.line })
    }

    fn has(&self, test: impl Fn(&Troop) -> bool) -> bool {
        self.standing().any(|line| test(self.force.vocabulary.troop(line.troop)))
    }

    /// How many of each type have something to fire at, by the face that they need, in hundredths.
    fn guns(&self, enemy: &Self, round: u32) -> BTreeMap<(TroopId, u64), u64> {
        let taken = u128::from(enemy.exposure) * u128::from(if round == 1 { enemy.force.first_losses } else { 100 });
        let mut guns = BTreeMap::new();
        if enemy.force.targets().next().is_none() {
            return guns;
        }
        for (line, figure) in self.force.aided(self.standing()) {
            let needed = self.force.members[line.member].worth(figure.into()).saturating_mul(taken) / 10_000;
            if figure > 0 && line.count > 0 {
                *guns.entry((line.troop, needed.min(u32::MAX.into()) as u64)).or_default() += u64::from(line.count);
            }
        }
        guns.retain(|(troop, _), _| enemy.has(|target| self.force.vocabulary.troop(*troop).can_hit(target)));
        guns
    }

    /// Hits that can fall on fewer kinds of troop fall first, so that the others do not leave them without a target.
    fn suffer(&mut self, casts: &[Cast]) {
        let vocabulary = self.force.vocabulary;
        let aimed = casts.iter().filter_map(|cast| Some((cast.by?, cast.hits)));
        let aimed = aimed.filter(|((side, _), hits)| *side != self.force.side && *hits > 0);
        let mut aimed: Vec<_> = aimed.map(|((_, troop), hits)| (vocabulary.troop(troop), hits)).collect();
        aimed.sort_by_key(|(by, _)| vocabulary.troops.iter().filter(|target| by.can_hit(target)).count());
        for (by, mut hits) in aimed {
            for file in self.files.iter_mut().filter(|file| by.can_hit(vocabulary.troop(file.line.troop))) {
                let toughness = u64::from(vocabulary.troop(file.line.troop).toughness);
                let taken = hits.min(u64::from(file.line.count) * toughness - file.hits);
                (file.hits, hits) = (file.hits + taken, hits - taken);
                file.left = file.line.count - (file.hits / toughness) as u32;
            }
        }
    }
}

impl Resolver for TroopDice {
    fn terms(&self) -> &Terms {
        &self.terms
    }

    fn resolve(&self, clash: &Clash<'_>, luck: Luck<'_>, decision: &mut Decision) {
        let mut ranks = clash.forces.each_ref().map(Ranks::new);
        let mut dice = luck.dice.stream(Throw { purpose: "volleys", ..luck.throw }, self.sides * 100);
        let (vocabulary, account) = (&clash.world.rules().vocabulary, decision.account());
        for round in 1..=clash.rounds(self.rounds) {
            let guns =
                |ranks: &[Ranks<'_>; 2], side: Side| ranks[side as usize].guns(&ranks[side.other() as usize], round);
            if Side::BOTH.iter().all(|side| guns(&ranks, *side).is_empty()) {
                break;
            }
            if clash
                .break_off
                .is_some_and(|most| ranks[0].fallen().map(|line| u64::from(line.count)).sum::<u64>() >= most)
            {
                account.broke_off = true;
                break;
            }
            let early = Side::BOTH.map(|side| {
                match ranks[side.other() as usize].has(|foe| foe.class.meets(self.first_unless)) {
                    true => Tags::NONE,
                    false => self.first,
                }
            });
            for is_early in [true, false] {
                let volley = account.dice.len();
                for side in Side::BOTH.into_iter().filter(|side| !is_early || early[*side as usize] != Tags::NONE) {
                    let is_due = |troop| vocabulary.troop(troop).class.meets(early[side as usize]) == is_early;
                    for ((troop, needed), count) in
                        guns(&ranks, side).into_iter().filter(|((troop, _), _)| is_due(*troop))
                    {
                        let (faces, hits) = self.throw(count, needed, &mut dice);
                        let (by, sides, needed) = (Some((side, troop)), self.sides, Some(needed));
                        account.dice.push(Cast { round, by, count, sides, needed, faces, hits });
                    }
                }
                ranks.iter_mut().for_each(|side| side.suffer(&account.dice[volley..]));
            }
        }
        // The defenders hold unless they are gone, which is judged with the losses.
        decision.battle.victor = if account.dice.is_empty() { Victor::Neither } else { Victor::Defender };
        ranks.iter().for_each(|side| decision.lose(side.force.side, side.force.by_member(side.fallen())));
    }
}

impl TroopDice {
    /// The faces and the hits of so many troops. A troop that needs more than the die has hits once for each whole
    /// die in its figure, and rolls for the rest. In a great host each die stands for several troops.
    fn throw(&self, count: u64, needed: u64, dice: &mut impl Iterator<Item = u32>) -> (Vec<u32>, u64) {
        let (whole, thrown) = (u64::from(self.sides) * 100, count.min(Dice::MOST_THROWN));
        let (sure, rest) = (needed.saturating_sub(1) / whole, needed - needed.saturating_sub(1) / whole * whole);
        let (mut faces, mut hits) = (Vec::new(), 0u128);
        for roll in dice.take(thrown as usize) {
            hits += u128::from(u64::from(roll) < rest);
            faces.extend((count <= MOST_LISTED).then_some(roll / 100 + 1));
        }
        (faces, count.saturating_mul(sure).saturating_add((hits * u128::from(count) / u128::from(thrown)) as u64))
    }
}
