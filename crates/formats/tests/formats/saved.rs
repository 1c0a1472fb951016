//! Scenarios, rulesets, cases, terrain tables and maps as Windows and other editors save them.

use std::path::Path;

use daymarch_engine::model::Shape;
use daymarch_engine::{Lens, World};
use daymarch_formats::case::Case;
use daymarch_formats::games::{GAMES, find_ruleset};
use daymarch_formats::import::import;
use daymarch_formats::{Scenario, Source, render, rulebook, ruleset};
use daymarch_test_support::playing::{dice, scenario, unit, world};
use daymarch_text::bare_token;
use encoding_rs::WINDOWS_1252;
use tempfile::TempDir;
use unicode_normalization::UnicodeNormalization;

use crate::import::begun;

pub const NAMES: [&str; 9] = [
    "Старая гвардия императорского двора",
    "الحرس القديم",
    "צה\"ל",
    "می\u{200c}خواهم",
    "第１軍「北」𠮷",
    "क्षत्रिय सेना",
    "กองทัพที่ ๑",
    "👩\u{200d}🚀 🇵🇱 ❤\u{fe0f}",
    "The \"Iron\" Guard #2 & <Co>",
];

const SCENARIO: &str = r#"ruleset = "napoleonic"  # l'Armée
map.grid = "territories"
map.territory = [
  { id = "köln", terrain = "land", borders = ["metz"], position = [-4, 7] },
  { id = "metz", terrain = "land" },
]
faction = [{ id = "france", owns = ["köln"] }]
unit = [{ id = "1", name = "Garde Impériale", faction = "france", at = "köln", troops.infantry = 3 }]
"#;

pub fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

/// The ways to save text.
pub fn savings(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let (windows, marked) = (text.replace('\n', "\r\n"), format!("\u{feff}{}", text.replace('\n', "\r\n")));
    vec![
        ("clean", text.into()),
        ("UTF-8 with a mark", marked.clone().into()),
        ("UTF-16LE", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16BE", utf16(&marked, u16::to_be_bytes)),
        ("CR", text.replace('\n', "\r").into()),
        ("doubled CR", text.replace('\n', "\r\r\n").into()),
        ("trailing blanks", text.replace('\n', " \t\n").into()),
        ("Ctrl-Z", format!("{windows}\x1a").into()),
        ("decomposed", text.nfd().collect::<String>().into()),
    ]
}

/// Asserts that `read` makes the same of the text however it was saved.
#[track_caller]
fn assert_alike(text: &str, read: impl Fn(&Source) -> String) {
    let clean = read(&Source::new("file", text));
    for (how, bytes) in savings(text).into_iter().chain([("fenced", format!("```toml\n{text}```\n").into())]) {
        assert_eq!(read(&Source::decode("file", &bytes)), clean, "{how}");
    }
}

fn summary(world: &World) -> String {
    format!("{} {:?}", world.hash(), unit(world, "1").name)
}

fn territory_names(world: &World) -> Vec<String> {
    let Shape::Territories(all) = world.board().shape() else { panic!("a grid") };
    all.iter().map(|territory| territory.name.to_string()).collect()
}

fn triplea(encoding: &str, name: &str) -> String {
    let name = name.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;");
    format!(
        "<?xml version=\"1.0\" encoding='{encoding}'?>\n<game><map>\n<territory name=\"{name}\"/><territory name=\"Metz\"/>\n\
        <connection t1=\"{name}\" t2=\"Metz\"/></map></game>\n"
    )
}

#[test]
fn every_kind_of_file_is_the_same_however_it_was_saved() {
    assert_alike(SCENARIO, |source| summary(&world(&source.text)));
    let rules = "id = 'mud'\nextends = 'napoleonic'\nname = 'Bérézina'\n";
    assert_alike(rules, |source| rulebook::write(&ruleset::read(source).unwrap()));
    let case = format!("says = 'It stays.'\n{SCENARIO}[expect.units.1]\nat = 'köln'\n");
    assert_alike(&case, |source| {
        Case::read(source, &|name| find_ruleset(name, Path::new("."))).unwrap().run().unwrap();
        String::new()
    });

    let tmx = "<?xml version='1.0' encoding='UTF-8'?>\n<map orientation='orthogonal' width='3' height='2'>\n\
        <layer name='Forêt' width='3' height='2'><data encoding='csv'>\n1,1,2,\n1,1,1\n</data></layer></map>\n";
    let json = "{\"orientation\": \"orthogonal\", \"width\": 3, \"height\": 2,\n\"layers\": [{\"type\": \"tilelayer\",\n\
        \"name\": \"Forêt\", \"width\": 3, \"height\": 2, \"data\": [1, 1, 2, 1, 1, 1]}]}\n";
    let wesnoth = "border_size=0\n\n1 Kh, Hh, Gg\nGg, Gs^Fp, Château Kh\n";
    let game = triplea("ISO-8859-1", "Île de Ré");
    let maps = [
        (tmx, "conquer", "# forêt\n2 = 'void'\n"),
        (json, "conquer", "2 = 'void'\n"),
        (wesnoth, "medokh", "Hh = 'forest'\n"),
        (game.as_str(), "napoleonic", "'Île de Ré' = 'fortress'\n"),
    ];
    for (map, ruleset, table) in maps {
        let imported = |map: &Source, table: &Source| import(map, ruleset, Some(table)).unwrap().scenario;
        assert_alike(map, |map| imported(map, &Source::new("table", table)));
        assert_alike(table, |table| imported(&Source::new("file", map), table));
    }
}

#[test]
fn a_word_processors_toml_is_understood() {
    let quoted = |open: char, close: char| {
        let mut marks = [open, close].into_iter().cycle();
        SCENARIO.chars().map(|c| if c == '"' { marks.next().unwrap() } else { c }).collect::<String>()
    };
    let retyped = [
        quoted('“', '”'),
        quoted('„', '“'),
        quoted('‘', '’'),
        SCENARIO.replace(" = ", "\u{a0}=\u{200b} ").replace("  {", "\u{3000}{").replace("-4", "−4"),
    ];
    retyped.iter().for_each(|text| assert_eq!(summary(&world(text)), summary(&world(SCENARIO)), "{text}"));

    for kept in ["\"“Ｇarde”\u{a0}\\\"#\"", "'“Ｇarde”\u{a0}\"#'", "\"\"\"\n“Ｇarde”\u{a0}\"#\"\"\""] {
        let world = world(&SCENARIO.replace("\"Garde Impériale\"", kept));
        assert_eq!(unit(&world, "1").name.as_deref(), Some("“Ｇarde”\u{a0}\"#"));
    }
}

#[test]
fn what_cannot_be_read_names_its_line_and_cause() {
    let faults = [
        ("\"land\" }", "“land }", 5, "straight quotation marks"),
        ("Garde Imp", "Garde\\Imp", 8, "backslash twice"),
        ("owns =", "stance.österreich = 'war', owns =", 7, "needs quotation marks"),
        ("\"land\" }", "\"land\u{200b}\" }", 5, "U+200B"),
        ("ruleset", "{\\rtf1 ruleset", 1, "rich text"),
    ];
    for (old, new, line, cause) in faults {
        let defects = scenario(&SCENARIO.replace(old, new)).err().unwrap();
        assert!(defects.0.iter().any(|defect| defect.line == line && defect.message.contains(cause)), "{defects}");
    }
}

#[test]
fn a_file_in_another_encoding_is_refused_at_its_first_line_that_does_not_decode() {
    let text = SCENARIO.replace("l'Armée", "");
    for (bytes, line) in [(WINDOWS_1252.encode(&text).0.into(), 4), (utf16(&text, u16::to_le_bytes), 1)] {
        let defects =
            Scenario::read(&Source::decode("file", &bytes), &|id| find_ruleset(id, Path::new("."))).err().unwrap();
        assert!(
            matches!(&defects.0[..], [only] if only.line == line && only.message.contains("save it as UTF-8")),
            "{defects}"
        );
    }
    let game = WINDOWS_1252.encode(&triplea("ISO-8859-1", "Île de Ré")).0.into_owned();
    let defects = import(&Source::decode("game.xml", &game), "napoleonic", None).err().unwrap();
    assert!(defects.to_string().starts_with("game.xml:3: This line is not in UTF-8"), "{defects}");

    // What a campaign has stored is text already.
    ruleset::read(&Source::new("stored", "id = 'mud'\nextends = 'napoleonic'\nname = '\u{fffd}'")).unwrap();
}

#[test]
fn names_in_any_script_come_whole_through_an_import_and_a_drawing() {
    for name in NAMES {
        let made = import(&Source::new("game.xml", &triplea("UTF-8", name)), "napoleonic", None).unwrap();
        let world = begun(&made.scenario);
        assert!(territory_names(&world).contains(&name.to_owned()), "{name}");
        let svg = render::svg(Lens::truth(&world), None);
        let drawing = roxmltree::Document::parse(&svg).unwrap();
        assert!(drawing.descendants().any(|node| node.text() == Some(name)), "{name}");
    }
}

#[test]
fn a_path_that_was_written_on_windows_leads_to_its_file() {
    let folder = TempDir::new().unwrap();
    std::fs::create_dir(folder.path().join("Rules")).unwrap();
    std::fs::write(folder.path().join("Rules/ne\u{301}e.TOML"), "id = 'mud'\nextends = \"..\\base.toml\"").unwrap();
    std::fs::write(folder.path().join("base.toml"), "id = 'base'\nextends = 'napoleonic'").unwrap();
    for path in [r#""rules\née.toml""#, r#"".\\Rules\\n\u00e9e.toml""#, r"'RULES\NÉE.TOML'", r"“rules\née.toml”"]
    {
        let file = folder.path().join("WAR.TOML");
        std::fs::write(&file, SCENARIO.replace("\"napoleonic\"", path)).unwrap();
        assert_eq!(Scenario::open(&file).unwrap().begin(dice()).rules().id, "mud", "{path}");
    }
}

#[test]
fn the_built_in_rulesets_mean_the_same_when_they_are_saved_again() {
    for game in GAMES {
        let saved = utf16(&format!("\u{feff}{}", game.ruleset().text.replace('\n', " \r\n")), u16::to_le_bytes);
        let played = |rules: Source| Scenario::read(&game.demo(), &|_| Ok(rules.clone())).unwrap().begin(dice()).hash();
        assert_eq!(played(Source::decode("rules", &saved)), played(game.ruleset()));
        let book = |text: &str| rulebook::write(&ruleset::read(&Source::new("rules", text)).unwrap());
        assert_eq!(book(&game.ruleset().text.replace("\nid = ", "\nid\u{a0}= ")), book(&game.ruleset().text));
    }
}

#[test]
fn a_token_is_the_same_however_it_was_saved_or_pasted() {
    let pasted = ["\"ab.12\"", "`ab.12`", "\u{200b}“ab.12”\u{a0}"].map(|text| ("pasted", text.into()));
    for (how, bytes) in savings("ab.12\n").into_iter().chain(pasted) {
        assert_eq!(bare_token(&bytes), "ab.12", "{how}");
    }
}
