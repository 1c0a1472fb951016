//! One side of a battle with all its modifiers, which is all that a resolver sees of it.

use smallvec::SmallVec;

use crate::model::{Fighter, Modifier, ModifierKind, RuleId, Side, Tags, Troop, TroopId, Troops, UnitId, Vocabulary};

pub(crate) struct Force<'w> {
    pub side: Side,
    pub vocabulary: &'w Vocabulary,
    pub members: Vec<Member<'w>>,
    pub aid: Vec<Aid>,
    /// The types of troop in the sequence in which they are lost. With none, each resolver has its own way.
    pub sequence: Vec<TroopId>,
    /// The part of its first round's losses that it takes, in percent.
    pub first_losses: u32,
    /// What comes off its breaking point, in percent of its troops.
    pub shock: u32,
    /// Its types that can hit none of the enemy's, and those that none of the enemy's can hit.
    pub(super) idle: Vec<TroopId>,
    pub(super) immune: Vec<TroopId>,
}

pub(crate) struct Member<'w> {
    pub unit: UnitId,
    pub troops: &'w Troops,
    /// In percent.
    pub morale: u32,
    /// The losses that it takes, in percent.
    pub exposure: u32,
    pub modifiers: Vec<Modifier>,
    /// The fractions that multiply its strength, each rounding down.
    factors: SmallVec<[(u32, u32); 3]>,
}

/// Troops of some classes raise the figure of others.
pub(crate) struct Aid {
    pub rule: RuleId,
    pub givers: Tags,
    pub takers: Tags,
    /// How many takers one giver helps.
    pub each: u32,
    pub bonus: u32,
    /// The givers that stand by, in units which take no other part.
    pub reserve: u64,
}

/// Some of one member's troops, all of a type.
#[derive(Clone, Copy)]
pub(crate) struct Line {
    pub member: usize,
    pub troop: TroopId,
    pub count: u32,
}

impl<'w> Member<'w> {
    pub(super) fn new(unit: UnitId, troops: &'w Troops) -> Self {
        Self { unit, troops, morale: 100, exposure: 100, modifiers: Vec::new(), factors: SmallVec::new() }
    }

    /// Multiplies its strength by a percentage, and says so in the record.
    pub fn modify(&mut self, kind: ModifierKind, rule: &RuleId, percent: u32) {
        self.note(kind, rule, percent);
        self.multiply(percent, 100);
    }

    /// For the record alone.
    pub fn note(&mut self, kind: ModifierKind, rule: &RuleId, percent: u32) {
        if percent != 100 {
            self.modifiers.push(Modifier { kind, rule: rule.clone(), percent });
        }
    }

    pub(super) fn multiply(&mut self, times: u32, over: u32) {
        if times != over {
            self.factors.push((times, over));
        }
    }

    /// What some of its troops' figures are worth, in hundredths.
    pub fn worth(&self, figures: u128) -> u128 {
        let scaled = |sum: u128, &(times, over): &(u32, u32)| sum.saturating_mul(times.into()) / u128::from(over);
        self.factors.iter().fold(figures * 100, scaled)
    }
}

impl<'w> Force<'w> {
    pub(super) fn new(side: Side, vocabulary: &'w Vocabulary, members: Vec<Member<'w>>) -> Self {
        let (aid, sequence, idle, immune) = Default::default();
        Self { side, vocabulary, members, aid, sequence, first_losses: 100, shock: 0, idle, immune }
    }

    /// A troop's attack or defence, whichever this side fights with.
    pub fn figure(&self, troop: &Troop) -> u32 {
        if self.side == Side::Attackers { troop.attack } else { troop.defence }
    }

    /// All its troops, member by member.
    pub fn lines(&self) -> impl Iterator<Item = Line> {
        let members = self.members.iter().enumerate();
        members.flat_map(|(member, own)| own.troops.iter().map(move |(troop, count)| Line { member, troop, count }))
    }

    /// Each of some lines with its figure. One that is partly supported becomes two.
    pub fn aided(&self, lines: impl Iterator<Item = Line>) -> Vec<(Line, u32)> {
        let mut aided: Vec<_> = lines.map(|line| (line, self.figure(self.vocabulary.troop(line.troop)))).collect();
        for aid in &self.aid {
            let is = |line: &Line, classes| self.vocabulary.troop(line.troop).class.meets(classes);
            let givers = aided.iter().filter(|(line, _)| is(line, aid.givers));
            let mut spare = (aid.reserve + givers.map(|(line, _)| u64::from(line.count)).sum::<u64>())
                .saturating_mul(aid.each.into());
            let mut raised = Vec::new();
            for (line, figure) in aided.iter_mut().filter(|(line, _)| is(line, aid.takers)) {
                let count = spare.min(line.count.into()) as u32;
                (spare, line.count) = (spare - u64::from(count), line.count - count);
                raised.push((Line { count, ..*line }, *figure + aid.bonus));
            }
            aided.extend(raised);
        }
        aided
    }

    /// By member: the sum of the figures of its troops that pass a test, with their support.
    fn figures(&self, counts: impl Fn(TroopId) -> bool) -> Vec<u128> {
        let mut sums = vec![0; self.members.len()];
        for (line, figure) in self.aided(self.lines()).into_iter().filter(|(line, _)| counts(line.troop)) {
            sums[line.member] += u128::from(line.count) * u128::from(figure);
        }
        sums
    }

    /// By member, in hundredths.
    fn strengths(&self) -> impl Iterator<Item = u128> {
        let figures = self.figures(|troop| !self.idle.contains(&troop));
        self.members.iter().zip(figures).map(|(member, figures)| member.worth(figures))
    }

    /// In hundredths.
    pub fn strength(&self) -> u128 {
        self.strengths().fold(0, u128::saturating_add)
    }

    /// Those of a member's troops that the enemy can hit.
    pub fn exposed(&self, member: &Member<'_>) -> Troops {
        member.troops.iter().filter(|(troop, _)| !self.immune.contains(troop)).collect()
    }

    /// The losses that it takes as a whole, in percent.
    pub fn exposure(&self) -> u32 {
        let weighed = |(sum, size), member: &Member<'_>| {
            let own = u128::from(member.troops.size());
            (sum + own * u128::from(member.exposure), size + own)
        };
        let (sum, size) = self.members.iter().fold((0u128, 0u128), weighed);
        (sum / size.max(1)).max(1) as u32
    }

    /// All its troops, in the sequence in which they are lost.
    pub fn queue(&self) -> Vec<Line> {
        let mut lines: Vec<_> = self.lines().collect();
        lines.sort_by_key(|line| self.sequence.iter().position(|troop| *troop == line.troop));
        lines
    }

    /// The same, of those that the enemy can hit.
    pub fn targets(&self) -> impl Iterator<Item = Line> {
        self.queue().into_iter().filter(|line| !self.immune.contains(&line.troop))
    }

    /// By member: the first troops to be lost that come to so much by some measure. None is taken that is not needed.
    pub fn take(&self, owed: u64, measure: impl Fn(&Troop) -> u32) -> Vec<Troops> {
        let measured = self.targets().map(|line| (line, u64::from(measure(self.vocabulary.troop(line.troop)))));
        let (mut taken, mut total) = (Vec::new(), 0u64);
        for (line, each) in measured.filter(|(_, each)| *each > 0) {
            let count = owed.saturating_sub(total).div_ceil(each).min(line.count.into());
            total = total.saturating_add(count * each);
            taken.push((Line { count: count as u32, ..line }, each));
        }
        for (line, each) in taken.iter_mut().rev() {
            let spared = (total.saturating_sub(owed) / *each).min(line.count.into());
            (line.count, total) = (line.count - spared as u32, total - spared * *each);
        }
        self.by_member(taken.into_iter().map(|(line, _)| line))
    }

    /// So many ten-thousandths of the troops that can be hit, rounding up, by member.
    pub fn take_part(&self, part: u64) -> Vec<Troops> {
        let size: u64 = self.targets().map(|line| u64::from(line.count)).sum();
        self.take(size.saturating_mul(part).div_ceil(10_000), |_| 1)
    }

    pub fn by_member(&self, lines: impl Iterator<Item = Line>) -> Vec<Troops> {
        let mut troops = vec![Troops::default(); self.members.len()];
        for Line { member, troop, count } in lines {
            troops[member] = troops[member].iter().chain([(troop, count)]).collect();
        }
        troops
    }

    /// Leaves only the member that is first to take losses. The others still give their support.
    pub(super) fn single_out(&mut self) {
        let target = self.targets().next().map_or(0, |line| line.member);
        let target = self.members.swap_remove(target);
        let others = std::mem::replace(&mut self.members, vec![target]);
        for aid in &mut self.aid {
            let givers =
                |other: &Member<'_>| other.troops.total(self.vocabulary, |troop| troop.class.meets(aid.givers).into());
            aid.reserve = others.iter().map(givers).sum();
        }
    }

    /// Puts what support has added, and what is lost for want of a target, into each member's record.
    pub(super) fn note_figures(&mut self, rule: &RuleId) {
        if self.aid.is_empty() && self.idle.is_empty() {
            return;
        }
        let (aided, used) = (self.figures(|_| true), self.figures(|troop| !self.idle.contains(&troop)));
        let percent = |part: u128, whole: u128| (part * 100).checked_div(whole).map_or(100, |ratio| ratio as u32);
        for (at, (aided, used)) in aided.into_iter().zip(used).enumerate() {
            let plain = self.members[at].troops.total(self.vocabulary, |troop| self.figure(troop));
            if let Some(aid) = self.aid.first() {
                self.members[at].note(ModifierKind::Support, &aid.rule, percent(aided, plain.into()));
            }
            self.members[at].note(ModifierKind::NoTarget, rule, percent(used, aided));
        }
    }

    /// Its part of the record, before any losses.
    pub(super) fn fighters(&self) -> Vec<Fighter> {
        let fighter = |(member, strength): (&Member<'_>, u128)| Fighter {
            unit: member.unit,
            troops: member.troops.clone(),
            lost: Troops::default(),
            strength: strength.try_into().unwrap_or(u64::MAX),
            modifiers: member.modifiers.clone(),
            wound: None,
            destroyed: false,
        };
        self.members.iter().zip(self.strengths()).map(fighter).collect()
    }
}
