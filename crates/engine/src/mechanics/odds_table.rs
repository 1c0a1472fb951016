//! A resolver: the ratio of the two strengths picks a column of a table, and a die picks the result in it.

use super::prelude::*;

pub struct OddsTable {
    terms: Terms,
    /// From the worst for the attacker to the best.
    columns: Vec<Column>,
    results: Vec<Entry>,
}

struct Column {
    /// As the file has it, such as `3:2`.
    name: String,
    ratio: [u32; 2],
    /// For each face of the die, a position among the results.
    results: Vec<usize>,
}

struct Entry {
    name: String,
    /// By side, in percent of its troops.
    loses: [u32; 2],
    /// By side, in steps.
    retreats: [u32; 2],
    /// Whether the attackers lose at least as much attack as the defenders lose defence.
    is_exchange: bool,
}

impl Mechanic for OddsTable {
    const KEY: &str = "odds-table";
    const RULEBOOK: &[(&str, &str)] = &[
        ("", "Attack against defence, rounded in the defenders' favour, picks a column. A die picks the row."),
        ("columns", "the table"),
        ("results", "the results"),
        ("attacker-loses", "the attackers lose {}%"),
        ("defender-loses", "the defenders lose {}%"),
        ("attacker-retreats", "steps that the attackers retreat: {}"),
        ("defender-retreats", "steps that the defenders retreat: {}"),
        ("exchange", "the attackers lose at least as much strength"),
    ];
    const KEY_NEEDS: &[(&str, Need)] = &resolver_needs::<Self>();
    const HOOKS: &[Hook<Self>] = hooks![Resolver];

    fn read(params: &Params<'_>) -> Self {
        let [results, columns] = ["results", "columns"].map(|key| params.need(key).and_then(Field::entries));
        let result =
            |table: &dyn Field| Params::read(Some(table), params.vocabulary, |own| Entry::read(table.key(), own));
        let results: Vec<_> = results.iter().flatten().filter_map(|table| result(&**table)).collect();
        let mut read = Vec::new();
        for field in columns.iter().flatten() {
            read.extend(Column::read(&**field, &results, &read));
        }
        if let Some(table) = params.get("columns").filter(|_| columns.is_some_and(|all| all.is_empty())) {
            table.note_defect("`columns` needs one at least, such as \"2:1\" = [\"DE\", \"AR\"].");
        }
        read.sort_by(|a: &Column, b| (a.ratio[0] * b.ratio[1]).cmp(&(b.ratio[0] * a.ratio[1])));
        Self { terms: Terms::read(params, Self::KEY), columns: read, results }
    }

    fn provide(&self, rules: &mut Ruleset) {
        self.terms.provide(rules);
    }
}

impl Entry {
    fn read(name: &str, params: &Params<'_>) -> Self {
        let entry = Self {
            name: name.to_owned(),
            loses: ["attacker-loses", "defender-loses"].map(|key| params.maybe_number(key, 0, 100).unwrap_or(0)),
            retreats: ["attacker-retreats", "defender-retreats"].map(|key| params.maybe_number(key, 0, 9).unwrap_or(0)),
            is_exchange: params.flag("exchange"),
        };
        if let Some(exchange) =
            params.get("exchange").filter(|_| entry.is_exchange && entry.loses != [0, entry.loses[1].max(1)])
        {
            exchange.note_defect("An `exchange` needs `defender-loses`, and takes the place of `attacker-loses`.");
        }
        entry
    }
}

impl Column {
    fn read(field: &dyn Field, results: &[Entry], earlier: &[Self]) -> Option<Self> {
        let names: Vec<_> = results.iter().map(|result| result.name.as_str()).collect();
        let term = |text: &str| text.trim().parse().ok().filter(|term| (1..=1000).contains(term));
        let ratio =
            field.key().split_once([':', '-']).and_then(|(attack, defence)| Some([term(attack)?, term(defence)?]));
        let (faces, results) = (field.items().len(), field.list(|result| result.position(&names)));
        let fault = match ratio {
            None => format!("`{}` is no column: write attack to defence, such as \"3:2\".", field.key()),
            Some([attack, defence])
                if earlier.iter().any(|other| other.ratio[0] * defence == attack * other.ratio[1]) =>
            {
                format!("The column `{}` has the same odds as another.", field.key())
            }
            _ if !(1..=100).contains(&faces) || earlier.first().is_some_and(|first| first.results.len() != faces) => {
                "Every column has one result for each face of the die, which has from 1 to 100.".to_owned()
            }
            Some(ratio) => {
                return (results.len() == faces).then(|| Self { name: field.key().to_owned(), ratio, results });
            }
        };
        field.note_defect(&fault);
        None
    }
}

impl OddsTable {
    /// Odds round in the defenders' favour, and those beyond the table count as its first or last column. A result
    /// is seldom a matter of degree, so exposure counts against strength.
    fn column(&self, clash: &Clash<'_>) -> &Column {
        let [attackers, defenders] = &clash.forces;
        let attack = attackers.strength().saturating_mul(defenders.exposure().into());
        let defence = defenders.strength().saturating_mul(attackers.exposure().into());
        let is_reached = |column: &&Column| {
            attack.saturating_mul(column.ratio[1].into()) >= defence.saturating_mul(column.ratio[0].into())
        };
        self.columns.iter().rfind(is_reached).unwrap_or(&self.columns[0])
    }
}

impl Resolver for OddsTable {
    fn terms(&self) -> &Terms {
        &self.terms
    }

    fn faces(&self, clash: &Clash<'_>) -> Option<Vec<(u32, u32)>> {
        Some((0..self.column(clash).results.len() as u32).map(|face| (face, 1)).collect())
    }

    fn resolve(&self, clash: &Clash<'_>, luck: Luck<'_>, decision: &mut Decision) {
        let ([attackers, defenders], column) = (&clash.forces, self.column(clash));
        let sides = column.results.len() as u32;
        let face = luck.die(sides);
        let result = &self.results[column.results[face as usize]];

        let fallen = defenders.take_part(u64::from(result.loses[1]) * 100);
        let lost = match result.is_exchange {
            true => {
                let owed = fallen.iter().map(|lost| lost.total(defenders.vocabulary, |troop| troop.defence));
                attackers.take(owed.fold(0, u64::saturating_add), |troop| troop.attack)
            }
            false => attackers.take_part(u64::from(result.loses[0]) * 100),
        };
        // The one throw is the first round, and a single counter is not lost by halves.
        let size: u64 = lost.iter().map(Troops::size).sum();
        let spared = |percent: u32| attackers.take(size * u64::from(percent) / 100, |_| 1);
        decision
            .lose(Side::Attackers, if attackers.first_losses < 100 { spared(attackers.first_losses) } else { lost });
        decision.lose(Side::Defenders, fallen);

        decision.retreats = result.retreats;
        decision.battle.victor = match [0, 1].map(|side| result.retreats[side] > 0 || result.loses[side] == 100) {
            [false, true] => Victor::Attacker,
            [true, false] => Victor::Defender,
            _ => Victor::Neither,
        };
        let account = decision.account();
        (account.column, account.result) = (column.name.as_str().into(), result.name.as_str().into());
        account.dice.push(Cast { round: 1, by: None, count: 1, sides, needed: None, faces: vec![face + 1], hits: 0 });
    }
}
