//! Answering a case's queries, and comparing the answers with what it expects.

use daymarch_engine::model::{Account, Battle, Fighter, Question, Side, WaysOut};
use daymarch_engine::play::{Mover, Profile, reach, route};
use daymarch_engine::state::witnesses;
use daymarch_engine::turn::Resolution;
use daymarch_engine::{Command, Event, Fact, FactionId, Id, Lens, UnitId, Verdict, World, turn};

use super::expect::{Answer, Aspect, Expectation, Query};
use crate::orders::Intake;

/// The start of a case, or the end of one of its turns.
pub(super) struct Moment {
    pub world: World,
    /// The world just before the turn's end renewed everyone's points.
    unrenewed: World,
    events: Vec<Event>,
    verdicts: Vec<Verdict>,
    /// What checking the orders beforehand said.
    checks: Vec<Verdict>,
    questions: Vec<Question>,
}

impl Moment {
    pub fn at_start(world: World) -> Self {
        Self {
            unrenewed: world.clone(),
            world,
            events: Vec::new(),
            verdicts: Vec::new(),
            checks: Vec::new(),
            questions: Vec::new(),
        }
    }

    pub fn after(before: World, commands: Vec<Command>, refused: Vec<Verdict>, resolution: Resolution) -> Self {
        let Resolution { world, events, verdicts, questions } = resolution;
        // Orders are checked for a faction, which the engine has now told us for those with none.
        let owned = commands
            .into_iter()
            .zip(&verdicts)
            .map(|(command, verdict)| Command { faction: verdict.faction.clone(), ..command });
        let checks = Intake::merge(refused.clone(), turn::check(&before, owned.collect()));
        let mut unrenewed = before;
        events.iter().filter(|event| event.fact != Fact::TurnEnded).for_each(|event| unrenewed.apply(&event.fact));
        Self { world, unrenewed, events, verdicts: Intake::merge(refused, verdicts), checks, questions }
    }

    /// Adds what happened before the turn's orders.
    pub fn preceded_by(self, events: Vec<Event>) -> Self {
        Self { events: [events, self.events].concat(), ..self }
    }

    /// What is wrong, if the expectation is not met.
    pub fn contradiction(&self, Expectation { about, query, answer, .. }: &Expectation) -> Option<String> {
        let lines = self.observe(query);
        let (met, expected) = match answer {
            Answer::Text(text) => (lines.join(" ").to_lowercase() == text.to_lowercase(), format!("`{text}`")),
            Answer::Number(range) => {
                let (least, most) = (range.start(), range.end());
                let shown = if least == most { least.to_string() } else { format!("{least} to {most}") };
                (lines.concat().parse().is_ok_and(|number| range.contains(&number)), shown)
            }
            Answer::Patterns(patterns) => {
                let met = patterns.len() == lines.len()
                    && patterns.iter().zip(&lines).all(|(pattern, line)| matches(pattern, line));
                return (!met).then(|| format!("{about}: expected {patterns:?}, but found {lines:?}."));
            }
        };
        (!met).then(|| format!("{about}: expected {expected}, but found `{}`.", lines.join(" ")))
    }

    fn observe(&self, query: &Query) -> Vec<String> {
        let world = &self.world;
        let owner =
            |owner: Option<FactionId>| Vec::from_iter(owner.map(|faction| world.faction(faction).id.to_string()));
        match query {
            Query::Unit(id, aspect) => match world.find_unit(id) {
                Some(unit) if !world.unit(unit).is_gone() => self.unit(unit, aspect),
                _ if matches!(aspect, Aspect::Gone) => vec![true.to_string()],
                _ if matches!(aspect, Aspect::Troop(_)) => vec![0.to_string()],
                _ => vec![format!("no unit {id}")],
            },
            Query::Owner(place) => owner(world.owner(*place)),
            Query::PlaceValue(place, value) => vec![world.stock(*place, *value).to_string()],
            Query::FactionValue(faction, value) => vec![world.faction(*faction).values[value.index()].to_string()],
            Query::Questions => self.questions.iter().map(|question| self.question(question)).collect(),
            Query::Waiting => turn::waiting_questions(world).iter().map(|question| self.question(question)).collect(),
            Query::RememberedOwner(faction, place) => owner(Lens::of(world, *faction).owner(*place)),
            Query::Knowledge(faction, place) => {
                let lens = Lens::of(world, *faction);
                vec![
                    ["unknown", "remembered", "seen"][usize::from(lens.knows(*place)) + usize::from(lens.sees(*place))]
                        .into(),
                ]
            }
            Query::SeenUnits(faction) => self.ids(
                Lens::of(world, *faction).units().into_iter().filter(|unit| world.unit(*unit).faction != *faction),
            ),
            Query::Told(faction) => self.events.iter().filter_map(|event| self.news(*faction, event)).collect(),
            Query::Fought(faction) => self.foes(*faction),
            Query::Verdicts => self.verdicts.iter().map(verdict).collect(),
            Query::Checks => self.checks.iter().map(verdict).collect(),
            Query::Battles => {
                let battles = self.events.iter().filter_map(|event| match &event.fact {
                    Fact::Fought(battle) => Some(format!("{} {}", self.battle(battle), event.rule)),
                    _ => None,
                });
                battles.collect()
            }
        }
    }

    fn unit(&self, id: UnitId, aspect: &Aspect) -> Vec<String> {
        let (world, unit, rules) = (&self.world, self.world.unit(id), self.world.rules());
        let (lens, mover) = (Lens::of(world, unit.faction), Mover::new(world, id, None));
        let cost = |cost: Option<_>| cost.map_or(false.to_string(), |cost| rules.show(cost));
        vec![match aspect {
            Aspect::At => world.board().name(unit.at).to_string(),
            Aspect::Aboard => return self.ids(unit.carrier),
            Aspect::Leader => return self.ids(world.sparse().leaders.get(&id).copied()),
            Aspect::Standing => {
                let order = world.sparse().standing.get(&id).map(|order| order.order(lens).to_string());
                return Vec::from_iter(order.map(|text| text.trim_start_matches("standing ").to_owned()));
            }
            Aspect::Gone => false.to_string(),
            Aspect::Troop(troop) => unit.troops.count(*troop).to_string(),
            Aspect::Value(value) => unit.value(*value).to_string(),
            Aspect::Trait(tag) => unit.traits.meets(*tag).to_string(),
            Aspect::Points => rules.show(mover.profile.allowance),
            Aspect::Left => rules.show(Profile::of(&self.unrenewed, id).left),
            Aspect::Cost(place) => {
                cost(reach(lens, &mover).iter().find(|stop| stop.place == *place).map(|stop| stop.cost))
            }
            Aspect::Route(place) => {
                cost(route(lens, &mover, *place).ok().map(|way| way.last().map(|end| end.cost).unwrap_or_default()))
            }
            Aspect::Reach => {
                let mut places: Vec<_> =
                    reach(lens, &mover).iter().map(|stop| world.board().name(stop.place).to_string()).collect();
                places.sort_by_cached_key(|place| Id::new(place));
                return places;
            }
            Aspect::Scouted | Aspect::SeenBack => {
                let sightings = world.knowledge(unit.faction).sightings_by(id).iter();
                let asked = sightings.filter(|seen| seen.seen_back || matches!(aspect, Aspect::Scouted));
                return self.ids(asked.map(|seen| seen.target));
            }
        }]
    }

    fn ids(&self, units: impl IntoIterator<Item = UnitId>) -> Vec<String> {
        self.world.by_id(units).into_iter().map(|unit| self.world.unit(unit).id.to_string()).collect()
    }

    fn news(&self, faction: FactionId, event: &Event) -> Option<String> {
        let (Fact::Noted { unit } | Fact::StandingSet { unit, order: None }) = event.fact else { return None };
        let unit = self.world.unit(unit);
        (unit.faction == faction).then(|| format!("{} {} {}", unit.id, event.cause.code(), event.rule))
    }

    /// The foreign units in the battles that a faction is told of, each with its troops.
    fn foes(&self, faction: FactionId) -> Vec<String> {
        let (world, mut foes) = (&self.world, Vec::new());
        for event in &self.events {
            let Fact::Fought(battle) = &event.fact else { continue };
            if witnesses(world, event).iter().any(|(told, _)| *told == faction) {
                let foreign = battle.fighters().filter(|fighter| world.unit(fighter.unit).faction != faction);
                foes.extend(foreign.map(|Fighter { unit, troops, .. }| {
                    format!("{} {}", world.unit(*unit).id, troops.show(&world.rules().vocabulary))
                }));
            }
        }
        foes
    }

    fn question(&self, Question { id, faction, choices, sheet, ways_out, objection, .. }: &Question) -> String {
        let to = faction.as_ref().map_or("master", Id::as_str);
        let mut words = vec![format!("{id} to={to} choices={}", choices.join("+"))];
        words.extend(sheet.iter().map(|battle| self.sides(battle)));
        for WaysOut { side, places, .. } in ways_out.iter().filter(|ways| ways.viewer.is_none()) {
            let places: Vec<_> = places.iter().map(|place| self.world.board().name(*place)).collect();
            words.push(format!("{}-retreat={}", side.word(), places.join("+")));
        }
        words.extend(objection.iter().map(|_| "objected".to_owned()));
        words.join(" ")
    }

    fn sides(&self, battle: &Battle) -> String {
        let [attackers, defenders] = [&battle.attackers, &battle.defenders]
            .map(|side| self.ids(side.iter().map(|fighter| fighter.unit)).join("+"));
        format!("attackers={attackers} defenders={defenders}")
    }

    fn battle(&self, battle: &Battle) -> String {
        let faction = |unit| &self.world.faction(self.world.unit(unit).faction).id;
        let (attacker, winner) = (
            faction(battle.attackers[0].unit),
            battle.winners().first().map_or("none", |first| faction(first.unit).as_str()),
        );
        let (at, kind) = (self.world.board().name(battle.at), battle.kind.word());
        let Account { resolver, column, result, broke_off, .. } = &battle.account;
        let mut words = vec![format!("{at} {kind} attacker={attacker} winner={winner} {}", self.sides(battle))];
        let [attack, defence] = Side::BOTH.map(|side| battle.strength(side) as f64 / 100.0);
        words.push(format!("attack={attack} defence={defence}"));
        let named = [("by", resolver), ("column", column), ("result", result)];
        words.extend(named.into_iter().filter(|(_, word)| !word.is_empty()).map(|(key, word)| format!("{key}={word}")));
        let modifiers = battle.fighters().flat_map(|fighter| &fighter.modifiers);
        words.extend(modifiers.map(|modifier| format!("{}={}%", modifier.kind.word(), modifier.percent)));
        words.extend(battle.fighters().filter_map(|fighter| Some(format!("damage={}", fighter.wound?.damage))));
        words.extend(broke_off.then(|| "broke-off".to_owned()));
        words.join(" ")
    }
}

/// Whether the line has every word of the pattern, and none of those written with a `!`.
fn matches(pattern: &str, line: &str) -> bool {
    let has = |word: &str| line.split(' ').any(|own| own.to_lowercase() == word.to_lowercase());
    pattern.split_whitespace().all(|word| word.strip_prefix('!').map_or_else(|| has(word), |word| !has(word)))
}

fn verdict(Verdict { ruling, origin, .. }: &Verdict) -> String {
    let mut words = vec![ruling.outcome.word().to_owned()];
    words.extend(ruling.reason.iter().map(|(reason, rule)| format!("{} {rule}", reason.code())));
    words.extend(ruling.ends_at.iter().map(|place| format!("at={place}")));
    words.extend(origin.is_standing().then(|| "standing".to_owned()));
    words.extend((!ruling.warnings.is_empty()).then(|| "warning".to_owned()));
    words.join(" ")
}
