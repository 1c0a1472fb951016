//! Writing a position as a scenario.

use daymarch_engine::Ruleset;
use daymarch_engine::model::Value;

use super::{Entry, Force, Origin, Position, Post, Side, Site, Start};
use crate::buffer::Buffer;
use crate::draft::{LINE, joined, list, write_grid};
use crate::ruleset::flat::{key, quoted};
use crate::scenario::outlines;
use crate::{Defect, Defects, Scenario, Source};

pub(crate) struct ScenarioText {
    pub text: String,
    /// The first line of each part, and where that came from.
    origins: Vec<(u32, Origin)>,
}

impl ScenarioText {
    /// Reads it as any scenario is read. Defects and warnings are laid to the rows that they follow from.
    pub fn check(&self, rules: &Ruleset) -> Result<Vec<Defect>, Defects> {
        let relocated = |Defect { line, message, .. }| {
            let part = self.origins.partition_point(|(first, _)| *first <= line).saturating_sub(1);
            self.origins[part].1.remark(message)
        };
        match Scenario::read(&Source::new("", &self.text), &|_| Ok(Source::new(&rules.id, &rules.source))) {
            Ok(scenario) => Ok(scenario.warnings.into_iter().map(relocated).collect()),
            Err(defects) => Err(Defects(defects.0.into_iter().map(relocated).collect())),
        }
    }
}

impl Start {
    fn top_keys(&self) -> String {
        self.turn.map(|turn| format!("turn = {turn}\n")).unwrap_or_default()
    }

    fn map_heading(&self) -> String {
        let picture = self.picture.as_ref().map(|path| format!("picture = {}\n", quoted(path)));
        format!("\n[map]\n{}{}", if self.known { "known = true\n" } else { "" }, picture.unwrap_or_default())
    }

    /// Adds its keys to a scenario that has just been drafted.
    pub(crate) fn added_to(&self, drafted: &str) -> String {
        self.top_keys() + &drafted.replacen("\n[map]\n", &self.map_heading(), 1)
    }
}

impl Position<'_> {
    pub fn scenario(&self) -> ScenarioText {
        let mut writer = Writer { position: self, out: Buffer::default(), origins: Vec::new(), counted: 0 };
        writer.head();
        writer.map();
        let mut holdings = vec![Vec::new(); self.factions.len()];
        for (place, site) in self.places.iter().enumerate() {
            site.owner.into_iter().for_each(|owner| holdings[owner].push(place));
        }
        self.factions.iter().zip(holdings).for_each(|(side, owns)| writer.faction(side, &owns));
        self.units.iter().for_each(|force| writer.unit(force));
        ScenarioText { text: writer.out.0, origins: writer.origins }
    }
}

struct Writer<'p> {
    position: &'p Position<'p>,
    out: Buffer,
    origins: Vec<(u32, Origin)>,
    /// The length of the text when the last origin was noted.
    counted: usize,
}

impl Writer<'_> {
    /// Notes where the lines that follow come from.
    fn mark(&mut self, origin: &Origin) {
        let since = self.out.0[self.counted..].matches('\n').count() as u32;
        self.origins.push((self.origins.last().map_or(1, |(line, _)| *line) + since, origin.clone()));
        self.counted = self.out.0.len();
    }

    fn head(&mut self) {
        let Position { ruleset, settings, .. } = self.position;
        self.mark(&settings.origin);
        write!(self.out, "ruleset = {}\n{}", quoted(ruleset), settings.start.top_keys());
        if settings.no_fog {
            writeln!(self.out, "fog = false");
        }
        self.text("briefing", &settings.briefing);
        list(&mut self.out, "victory", LINE, settings.victory.iter().map(|condition| quoted(condition)));
        write!(self.out, "{}", settings.start.map_heading());
        if settings.picture_for_all && settings.start.picture.is_some() {
            writeln!(self.out, "picture_for_all = true");
        }
    }

    fn map(&mut self) {
        let Position { rules, grid, places, .. } = self.position;
        match grid {
            Some((grid, terrain)) => {
                let legend = write_grid(&mut self.out, grid, terrain, &rules.vocabulary);
                self.edges();
                write!(self.out, "{legend}");
                for Site { entry, .. } in places.iter().filter(|site| site.entry.has_notes()) {
                    self.mark(&entry.origin);
                    writeln!(self.out, "\n[map.notes.{}]", key(&entry.id));
                    self.notes(entry);
                }
            }
            None => {
                writeln!(self.out, "grid = \"territories\"");
                self.edges();
                places.iter().for_each(|site| self.territory(site));
            }
        }
        let stocked = places.iter().map(|site| &site.entry).filter(|entry| !entry.values.is_empty());
        for (nth, entry) in stocked.enumerate() {
            write!(self.out, "{}", if nth == 0 { "\n[map.values]\n" } else { "" });
            self.mark(&entry.origin);
            self.values(&key(&entry.id), entry, &rules.vocabulary.place_values);
        }
    }

    fn edges(&mut self) {
        self.pairs("roads", |site| &site.roads);
        self.pairs("rivers", |site| &site.rivers);
    }

    /// Each once, although both of its sides may list it.
    fn pairs(&mut self, key: &str, others: fn(&Site) -> &[usize]) {
        let places = &self.position.places;
        let pairs = (0..places.len()).flat_map(|from| others(&places[from]).iter().map(move |to| (from, *to)));
        let pairs = Vec::from_iter(pairs.filter(|(from, to)| from <= to || !others(&places[*to]).contains(from)));
        if pairs.is_empty() {
            return;
        }
        writeln!(self.out, "{key} = [");
        for (from, to) in pairs {
            self.mark(&places[from].entry.origin);
            writeln!(self.out, "  [{}, {}],", quoted(&places[from].entry.id), quoted(&places[to].entry.id));
        }
        writeln!(self.out, "]");
    }

    fn territory(&mut self, site: &Site) {
        self.begin("map.territory", &site.entry);
        let terrain = Vec::from_iter(self.position.rules.vocabulary.terrain_words(site.terrain));
        writeln!(self.out, "terrain = {}", quoted(&terrain.join(" ")));
        if site.value > 0 {
            writeln!(self.out, "value = {}", site.value);
        }
        if let Some([x, y]) = site.position {
            writeln!(self.out, "position = [{x}, {y}]");
        }
        list(&mut self.out, "outline", 1, site.outline.iter().map(|polygon| quoted(&outlines::written(polygon))));
        self.places("borders", &site.borders);
        self.notes(&site.entry);
    }

    fn faction(&mut self, side: &Side, owns: &[usize]) {
        let Position { rules, factions, .. } = self.position;
        self.begin("faction", &side.entry);
        self.text("colour", &side.colour);
        self.text("briefing", &side.briefing);
        self.traits(&side.entry);
        self.values("values", &side.entry, &rules.vocabulary.faction_values);
        let stances = side.stances.iter().map(|(toward, stance)| (&*factions[*toward].entry.id, quoted(stance.word())));
        self.table("stance", stances);
        list(&mut self.out, "shares", LINE, side.shares.iter().map(|with| quoted(&factions[*with].entry.id)));
        self.places("owns", owns);
    }

    fn unit(&mut self, force: &Force) {
        let Position { rules, places, factions, .. } = self.position;
        self.begin("unit", &force.entry);
        self.text("faction", &factions[force.faction].entry.id);
        match &force.post {
            Post::At(place) => self.text("at", &places[*place].entry.id),
            Post::Aboard(carrier) => self.text("aboard", carrier),
        }
        let troops =
            force.troops.iter().map(|(troop, count)| (&*rules.vocabulary.troop(troop).word, count.to_string()));
        self.table("troops", troops);
        self.traits(&force.entry);
        self.values("values", &force.entry, &rules.vocabulary.unit_values);
        if let Some(turn) = force.arrives {
            writeln!(self.out, "arrives = {turn}");
        }
        self.notes(&force.entry);
    }

    fn begin(&mut self, table: &str, entry: &Entry) {
        self.mark(&entry.origin);
        writeln!(self.out, "\n[[{table}]]");
        self.text("id", &entry.id);
        self.text("name", &entry.name);
    }

    fn notes(&mut self, entry: &Entry) {
        self.text("note", &entry.note);
        self.text("secret_note", &entry.secret_note);
    }

    fn traits(&mut self, entry: &Entry) {
        list(&mut self.out, "traits", LINE, self.position.rules.vocabulary.tag_words(entry.traits).map(quoted));
    }

    fn values(&mut self, key: &str, entry: &Entry, declared: &[Value]) {
        self.table(key, entry.values.iter().map(|(value, figure)| (&*declared[*value].word, figure.to_string())));
    }

    fn places(&mut self, key: &str, places: &[usize]) {
        let all = &self.position.places;
        list(&mut self.out, key, LINE, places.iter().map(|place| quoted(&all[*place].entry.id)));
    }

    /// Writes nothing for an empty table.
    fn table<'k>(&mut self, name: &str, entries: impl Iterator<Item = (&'k str, String)>) {
        let entries = joined(entries.map(|(word, value)| format!("{} = {value}", key(word))));
        if !entries.is_empty() {
            writeln!(self.out, "{name} = {{ {entries} }}");
        }
    }

    /// Writes nothing for an empty text.
    fn text(&mut self, key: &str, text: &str) {
        if !text.is_empty() {
            writeln!(self.out, "{key} = {}", quoted(text));
        }
    }
}
