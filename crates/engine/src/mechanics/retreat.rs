//! Forces that are met by an enemy may retreat before the battle, by order or when asked.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use super::occupancy::ENEMIES_MEET;
use super::pitched::sides::{Sides, has_entered, occupied};
use super::pitched::{Pitched, RefugeClause};
use super::prelude::*;

pub const RETREAT: &Verb = &Verb::new("retreat", Phase::Retreat)
    .takes(&[("to", Slot::OptionalDestination)])
    .usage("UNIT retreat [PLACE]", "if enemies are met this turn");

const STAND: &str = "stand";
/// In thousandths: a retreat always has some chance of getting away whole.
const SUREST_HARRYING: u64 = 900;

pub struct Retreat {
    pub rule: RuleId,
    /// Cited for where a retreat may go.
    pub refuge_rule: RuleId,
    pub harry_rule: RuleId,
    pub cavalry: Tags,
    /// The chance of a loss, in percent, for each of the cavalry that the enemy has more.
    pub harry: u32,
}

causes! {
    enum Why<'a> {
        WillRetreat { unit: UnitId } = "{unit} retreats if an enemy meets it this turn.",
        IsFleet { rule: &'a RuleId } = "Battles at sea come before retreats, so a fleet cannot avoid one ({rule}).",
        Nowhere { rule: &'a RuleId } = "It has nowhere to go, and would be destroyed ({rule}).",
        NoRefuge { place: Place, rule: &'a RuleId } = "{place} is no refuge for it, so it would go elsewhere ({rule}).",
        Faces { unit: UnitId, troops: &'a Troops, against: &'a Troops, at: Place } =
            "{unit}, with {troops}, faces {against} at {at}. Does it stand, or retreat?",
        NoChoice { choices: Vec<String> } = "Answer one of: {choices}.",
    }
}

impl Mechanic for Retreat {
    const KEY: &str = "retreat";
    const RULEBOOK: &[(&str, &str)] = &[
        ("refuge-rule", "clause on where to: {}"),
        ("harry-rule", "clause on pursuit by cavalry: {}"),
        ("cavalry", "cavalry is the class {}"),
        ("harry", "chance of a loss for each that the enemy has more: {}%"),
    ];
    const NEEDS: &[Need] = &[Need::Mechanic(Pitched::KEY), Need::SealedTurns, Need::Phase(Phase::Retreat)];
    const KEY_NEEDS: &[(&str, Need)] = &[("", ENEMIES_MEET), ("harry-rule", Need::Key("harry"))];
    const SEQUENCE: &[(Phase, Phase)] = &[(Phase::March, Phase::Retreat), (Phase::Retreat, Phase::Battle)];
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[(RETREAT, Self::accept)];
    const PHASES: &[(Phase, Act<Self>)] = &[(Phase::Retreat, Self::retreat)];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            refuge_rule: params.rule_or("refuge-rule", "rule"),
            harry_rule: params.rule_or("harry-rule", "rule"),
            cavalry: if params.has("harry") { params.tags("cavalry", TagKind::Class) } else { Tags::NONE },
            harry: if params.has("cavalry") { params.percent("harry") } else { 0 },
        }
    }

    fn provide(&self, rules: &mut Ruleset) {
        rules.hooks.add(Arc::new(RefugeClause(self.refuge_rule.clone())));
    }

    fn offer(&self, menu: &mut Menu<'_>, unit: UnitId) {
        if menu.offer(RETREAT.order()).is_some() {
            menu.offer_at(refuges(menu.lens, unit), |to| RETREAT.with("to", to));
        }
    }
}

impl Retreat {
    /// Rules on an order. It takes effect with all the others, in [`retreat`](Self::retreat).
    fn accept(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let (unit, to) = ordered(stage, command)?;
        let (known, rule) = (stage.known(unit), &self.refuge_rule);
        let is_fleet =
            known.rules().movement.fleets.as_ref().is_some_and(|who| Profile::of(&stage.world, unit).is(who));
        let warning = match refuges(known, unit) {
            _ if is_fleet => Some(Why::IsFleet { rule: &self.rule }),
            refuges if refuges.is_empty() => Some(Why::Nowhere { rule }),
            refuges => to.filter(|to| !refuges.contains(to)).map(|place| Why::NoRefuge { place, rule }),
        };
        let warnings = warning.into_iter().map(|why| why.explain(known)).collect();
        Ok(Ruling { warnings, ..known.done(Why::WillRetreat { unit }) })
    }

    /// Everyone decides on the same world, and only then does anyone move.
    fn retreat(&self, stage: &mut Stage, commands: &[Command]) {
        let (world, Some(_)) = (stage.world.clone(), stage.dice()) else { return };
        let ordered: BTreeMap<_, _> = commands.iter().filter_map(|command| ordered(stage, command).ok()).collect();
        let mut leaving = Vec::new();
        let is_contested = |place: &Place| !world.is_battlefield(*place) && Sides::at(&world, *place).is_some();
        for place in occupied(&world).into_iter().filter(is_contested) {
            let arrivals = world.standing(place).filter(|unit| has_entered(&world, *unit));
            let arrivals: BTreeSet<_> = arrivals.map(|unit| world.unit(unit).faction).collect();
            let mut threats = BTreeMap::new();
            for unit in world.by_id(world.standing(place)) {
                // An invader has made its choice, unless the other side came at the same time.
                let faction = world.unit(unit).faction;
                let threat = threats.entry(faction).or_insert_with(|| {
                    let invader = world.first_enemy(faction, arrivals.iter().copied(), |other| arrivals.get(&other));
                    let world = &world;
                    invader.map(|_| {
                        LazyCell::new(move || all_troops(world, Lens::truth(world).enemies_at(faction, place)))
                    })
                });
                let Some(against) = threat else { continue };
                let refuges = refuges(Lens::truth(&world), unit);
                let mut asked = || refuges.first().and_then(|_| ask(stage, &world, unit, against, &refuges));
                let choice = ordered.get(&unit).copied().or_else(|| asked().map(Some));
                leaving.extend(choice.map(|wanted| (unit, refuges, wanted)));
            }
        }
        // A faction's forces leave a place as one body, so dividing them draws no more pursuit.
        let party = |unit: UnitId| (world.unit(unit).at, world.unit(unit).faction);
        leaving.sort_by_key(|(unit, ..)| party(*unit));
        for body in leaving.chunk_by(|(a, ..), (b, ..)| party(*a) == party(*b)) {
            self.harry(stage, &world, &body.iter().map(|(unit, ..)| *unit).collect::<Vec<_>>());
            for (unit, refuges, wanted) in body {
                fall_back(stage, *unit, refuges, *wanted, &self.refuge_rule, Reason::Withdrew);
            }
        }
    }

    /// Lets the enemy's cavalry loose on forces that retreat together. `world` is as it was before anyone left.
    fn harry(&self, stage: &mut Stage, world: &World, body: &[UnitId]) {
        let cavalry = |unit: UnitId| {
            world.unit(unit).troops.total(&world.rules().vocabulary, |troop| troop.class.meets(self.cavalry).into())
        };
        let first = world.unit(body[0]);
        let theirs: u64 = Lens::truth(world).enemies_at(first.faction, first.at).map(cavalry).sum();
        let margin = theirs.saturating_sub(body.iter().copied().map(cavalry).sum());
        let chance = margin.saturating_mul(u64::from(self.harry) * 10).min(SUREST_HARRYING) as u32;
        if margin > 0 && stage.test(Purpose::Harry, body[0], 0, chance) == Some(true) {
            stage.lose_among(body, margin.div_ceil(2), &self.harry_rule, Reason::Harried);
        }
    }
}

/// The unit of an order, and where it wants to go.
fn ordered(stage: &Stage, command: &Command) -> Result<(UnitId, Option<Place>), Refusal> {
    let unit = stage.subject(command)?;
    Ok((unit, command.order.maybe_reference("to").map(|to| stage.known(unit).find_place(to)).transpose()?))
}

/// Where the player retreats to, if anywhere. A force with nowhere to go is not asked.
fn ask(stage: &mut Stage, world: &World, unit: UnitId, against: &Troops, refuges: &[Place]) -> Option<Place> {
    let (own, board, lens, first) = (world.unit(unit), world.board(), Lens::truth(world), *refuges.first()?);
    let choices: Vec<String> =
        [STAND.into()].into_iter().chain(refuges.iter().map(|place| board.name(*place).into())).collect();
    let question = Question {
        id: stage.question_id("retreat", own.id.as_str()),
        faction: Some(world.faction(own.faction).id.clone()),
        cause: Why::Faces { unit, troops: &own.troops, against, at: own.at }.explain(lens),
        choices: choices.clone(),
        sheet: None,
        ways_out: Vec::new(),
        objection: None,
    };
    let named = |id| refuges.iter().copied().find(|refuge| Id::new(&board.name(*refuge)) == id);
    let read = |answer: &str| match answer.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        [STAND] => Ok(None),
        ["retreat"] => Ok(Some(first)),
        ["retreat", place] | [place] if let Some(place) = named(Id::new(place)) => Ok(Some(place)),
        _ => Err(Why::NoChoice { choices: choices.clone() }.explain(lens)),
    };
    stage.ask(question, read).flatten()
}
