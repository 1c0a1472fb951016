//! The sequence in which a side's troops are lost, which its player may be allowed to change.

use super::prelude::*;

pub const LOSE: &Verb = &Verb::new("lose", Phase::Muster)
    .takes(&[("troops", Slot::Words("a type of troop"))])
    .rank(3)
    .in_sequence()
    .feature("choice of losses")
    .usage("UNIT lose TROOP...", "these are lost first in its battles; with none, the usual ones");

pub struct Losses {
    rule: RuleId,
    first: Vec<TroopId>,
    /// The sequence of the types that are not listed.
    then: Measure,
    /// No player can put these earlier.
    last: Vec<TroopId>,
    is_chosen: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Measure {
    Listed,
    Cheapest,
    /// By the figure that the side fights with.
    Weakest,
}

causes! {
    enum Why<'a> {
        AlwaysLast { word: &'a str } = "`{word}` is always lost last.",
        Chosen { unit: UnitId, troops: Vec<String> } = "In the battles of {unit}, these are lost first: {troops}.",
        Usual { unit: UnitId } = "{unit} takes its losses in the usual sequence.",
    }
}

impl Mechanic for Losses {
    const KEY: &str = "losses";
    const TITLE: &str = "The sequence of losses";
    const RULEBOOK: &[(&str, &str)] = &[
        ("first", "lost first: {}"),
        ("order listed", "troops are lost in the sequence of the table of troops"),
        ("order", "the {} troops are lost first"),
        ("last", "lost last: {}"),
        ("chosen", "a player may set another sequence with `lose`"),
    ];
    const KEY_NEEDS: &[(&str, Need)] = &[
        ("", BATTLES),
        (
            "order",
            Need::That(
                |rules| rules.get::<Self>().is_some_and(|own| own.then != Measure::Cheapest) || PRICES.is_met(rules),
                "a troop with a `price`",
            ),
        ),
    ];
    const READS: &[&str] = &["troops.price"];
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[(LOSE, Self::choose)];
    const HOOKS: &[Hook<Self>] = hooks![BattleRule];

    fn read(params: &Params<'_>) -> Self {
        let troops =
            |key| params.get(key).map(|list| list.list(|troop| troop.troop(troop.text()?))).unwrap_or_default();
        let measures = [("listed", Measure::Listed), ("cheapest", Measure::Cheapest), ("weakest", Measure::Weakest)];
        let (first, last): (Vec<_>, Vec<_>) = (troops("first"), troops("last"));
        if let Some(list) = params.get("last").filter(|_| last.iter().any(|troop| first.contains(troop))) {
            list.note_defect("A troop cannot be lost both first and last.");
        }
        Self {
            rule: params.rule("rule"),
            first,
            then: params.get("order").and_then(|word| word.choice(&measures)).unwrap_or(Measure::Listed),
            last,
            is_chosen: params.flag("chosen"),
        }
    }

    fn reads(&self) -> bool {
        self.then == Measure::Cheapest
    }

    fn advertises(&self, _: &Ruleset, _: &Verb) -> bool {
        self.is_chosen
    }

    /// One choice for each type that could go first, and one that takes a choice back.
    fn offer(&self, menu: &mut Menu<'_>, unit: UnitId) {
        let (world, troops) = (menu.lens.world(), &menu.lens.world().unit(unit).troops);
        for (word, _) in troops.named(&world.rules().vocabulary).into_iter().filter(|_| troops.iter().count() > 1) {
            menu.offer(LOSE.with("troops", vec![word]));
        }
        if world.sparse().losses.contains_key(&unit) {
            menu.offer(LOSE.order());
        }
    }
}

impl Losses {
    fn choose(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let (unit, lens) = (stage.subject(command)?, stage.lens());
        if !self.is_chosen {
            return Err(lens.lacks(LOSE));
        }
        let mut troops = Vec::new();
        for word in command.order.words("troops") {
            let troop = lens.find_troop(word)?;
            if self.last.contains(&troop) {
                return lens.refuse(Reason::Unfit, &self.rule, Why::AlwaysLast { word });
            }
            let word = &lens.rules().vocabulary.troop(troop).word;
            troops.extend(Some(word.clone()).filter(|word| !troops.contains(word)));
        }
        stage.record(Fact::LossesChosen { unit, troops: troops.clone() }, &self.rule, Reason::Ordered);
        Ok(stage.done(if troops.is_empty() { Why::Usual { unit } } else { Why::Chosen { unit, troops } }))
    }
}

impl BattleRule for Losses {
    /// A side follows the choice of its first unit that has one.
    fn modify(&self, world: &World, _: &Engagement, _: Option<Dice>, forces: &mut [Force<'_>; 2]) {
        let vocabulary = &world.rules().vocabulary;
        for force in forces {
            let chosen = force.members.iter().find_map(|member| world.sparse().losses.get(&member.unit));
            let chosen =
                chosen.filter(|_| self.is_chosen).into_iter().flatten().filter_map(|word| vocabulary.find_troop(word));
            let early: Vec<_> = chosen.chain(self.first.iter().copied()).collect();
            let mut sequence: Vec<_> = force.lines().map(|line| line.troop).collect();
            sequence.sort_by_cached_key(|id| {
                let (troop, among) = (vocabulary.troop(*id), |list: &[TroopId]| list.iter().position(|one| one == id));
                let measure = match self.then {
                    Measure::Listed => 0,
                    Measure::Cheapest => troop.price,
                    Measure::Weakest => force.figure(troop),
                };
                (among(&self.last), among(&early).unwrap_or(usize::MAX), measure, *id)
            });
            sequence.dedup();
            force.sequence = sequence;
        }
    }
}
