//! Marching, which every game has. Its parameters are part of the ruleset, and its workings are in `play`.

use super::prelude::*;

const SHORTFALLS: &[(&str, Shortfall)] = &[
    ("halt", Shortfall::Halt),
    ("enter-if-any-left", Shortfall::EnterIfAnyLeft),
    ("enter-if-unmoved", Shortfall::EnterIfUnmoved),
];

impl Mechanic for Movement {
    const KEY: &str = "movement";
    const RULEBOOK: &[(&str, &str)] = &[
        ("scaled-by", "points are multiplied by `{}`, in percent"),
        ("turncards", "orders may be written as turncard lines"),
        ("shortfall enter-if-any-left", "with any points left, a unit enters a place that costs more"),
        ("shortfall enter-if-unmoved", "a unit that has not moved can always take one step"),
        ("stopping", "ending a move costs {}% of a unit's movement"),
        ("indivisible", "units cannot split or merge"),
        ("fleets", "a unit moves with the fleets if {}"),
    ];
    const PRESENCE: Presence = Presence::Required;
    const NEEDS: &[Need] = &[
        Need::That(
            |rules| {
                rules.movement.stopping == 0 || rules.turn.mode.is_live() && rules.turn.phases.contains(&Phase::Upkeep)
            },
            "live turns and the phase `upkeep` for `stopping`",
        ),
        Need::That(
            |rules| !rules.movement.turncards || rules.boards == [BoardKind::FlatHex],
            "`boards = [\"flat-hex\"]` for turncards",
        ),
        Need::Phase(Phase::March),
    ];
    const KEY_NEEDS: &[(&str, Need)] = &[(
        "fleets",
        Need::That(
            |rules| !rules.turn.mode.is_live() && rules.turn.phases.contains(&Phase::Sail),
            "sealed turns and the phase `sail`",
        ),
    )];
    const SEQUENCE: &[(Phase, Phase)] = &[(Phase::Sail, Phase::March)];
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[
        (MOVE, march),
        (GO, march),
        (HOLD, march),
        (STANDING_MOVE, march),
        (STANDING_PURSUE, march),
        (TURNCARD, march),
        (STEER, march),
        (STOP, march),
    ];
    const PHASES: &[(Phase, Act<Self>)] = &[
        (Phase::Upkeep, |_, stage, _| land_the_steered(stage)),
        (Phase::Close, |_, stage, _| standing::review(stage)),
    ];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            scaled_by: params.maybe_value("scaled-by"),
            turncards: params.flag("turncards"),
            shortfall: params.get("shortfall").and_then(|word| word.choice(SHORTFALLS)).unwrap_or_default(),
            stopping: params.maybe_number("stopping", 0, 100).unwrap_or(0),
            indivisible: params.flag("indivisible"),
            fleets: params.maybe_who("fleets"),
        }
    }

    fn provide(&self, rules: &mut Ruleset) {
        rules.movement = self.clone();
        rules.hooks.add::<dyn Observer>(Arc::new(standing::Interruptions));
    }

    fn advertises(&self, _: &Ruleset, verb: &Verb) -> bool {
        self.has(verb)
    }

    fn offer(&self, menu: &mut Menu<'_>, unit: UnitId) {
        let (lens, rules) = (menu.lens, menu.lens.rules());
        let others = (0..).map(PaceId).zip(&rules.vocabulary.paces).skip(1);
        offer_moves(menu, unit, None, None);
        others.for_each(|(id, pace)| offer_moves(menu, unit, Some(id), Some(&pace.word)));
        menu.offer(HOLD.order());
        let beside = || lens.board().neighbours(lens.world().unit(unit).at);
        menu.try_at(beside(), |step| GO.with("steps", vec![step]));
        menu.try_at(beside(), |step| STEER.with("step", step));
        if lens.world().is_steered(unit) {
            menu.offer(STOP.order());
        }
        let range = rules.get::<dyn Pursuer>().map_or(rules.longest_sight(), Pursuer::range);
        offer_pursuits(menu, unit, STANDING_PURSUE, range);
    }
}

/// A live march. Sealed ones are made all together, by their phase.
pub(super) fn march<M>(_: &M, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
    walk(stage, command)
}

fn offer_moves(menu: &mut Menu<'_>, unit: UnitId, pace: Option<PaceId>, word: Option<&String>) {
    let (lens, to) = (menu.lens, |verb: &'static Verb, place| verb.with("to", place).with("pace", word.cloned()));
    let stops: Vec<_> = reach(lens, &Mover::new(lens.world(), unit, pace)).iter().map(|stop| stop.place).collect();
    // A unit that can go nowhere now may yet be sent somewhere.
    let sets_out = |place: &Place| {
        let waits = |reason| matches!(reason, Reason::OutOfPoints | Reason::OutOfOrders | Reason::Fatigued);
        let ruling = menu.ruling(to(STANDING_MOVE, menu.name(*place)));
        ruling.is_some_and(|ruling| ruling.reason.is_none_or(|(reason, _)| waits(reason)))
    };
    let goal =
        stops.first().copied().into_iter().chain(lens.board().neighbours(lens.world().unit(unit).at)).find(sets_out);
    menu.offer_at(stops, |place| to(MOVE, place));
    if let Some(choice) = menu.offer_at(Vec::from_iter(goal), |place| to(STANDING_MOVE, place)) {
        (choice.anywhere, choice.price) = (true, Price::default());
    }
}

pub(super) fn offer_pursuits(menu: &mut Menu<'_>, unit: UnitId, verb: &'static Verb, range: u32) {
    let lens = menu.lens;
    for target in lens.by_id(menu.within(unit, range).flat_map(|place| lens.standing(place)).map(|(id, _)| id)) {
        // What a pursuit costs depends on where its target goes.
        if let Some(choice) = menu.offer(verb.with("target", menu.id(target))) {
            choice.price = Price::default();
        }
    }
}
