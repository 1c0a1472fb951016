//! Importing sheets of territories, forces and factions.

use std::io::{Cursor, Write};

use daymarch_engine::model::{Stance, ValueId};
use daymarch_engine::{Id, World};
use daymarch_formats::import::{Files, Imported};
use daymarch_formats::position::Start;
use daymarch_test_support::playing::{place, unit, world};
use rust_xlsxwriter::Workbook;

use crate::import::{borders, words};

const TERRITORIES: &str = include_str!("../club/territories.csv");
const FORCES: &str = include_str!("../club/forces.csv");
const TREASURIES: &str = include_str!("../club/treasuries.csv");

const MARCHES: &str = "Territory,Owner,Borders\nMetz,France,Toul\nToul,France,\nKöln,Prussia,Metz\n";
const POWERS: &str = "Power,Treasury\nFrance,5\nPrussia,3\n";
const CORPS: &str = "Name,Power,Location,Infantry\nGuard,France,Metz,2\n";

fn import_files(ruleset: &str, files: &[(&str, &[u8])]) -> Result<Imported, String> {
    let mut all = Files::default();
    files.iter().for_each(|(name, data)| all.add(name, data, None));
    all.import(ruleset, None, &Start::default()).map_err(|defects| defects.to_string())
}

/// The sheets are called `a.csv`, `b.csv` and so on.
fn import(ruleset: &str, sheets: &[&str]) -> Result<Imported, String> {
    let names = ["a.csv", "b.csv", "c.csv", "d.csv"];
    import_files(ruleset, &Vec::from_iter(names.into_iter().zip(sheets.iter().map(|sheet| sheet.as_bytes()))))
}

#[track_caller]
fn begun(ruleset: &str, sheets: &[&str]) -> (World, String) {
    let made = import(ruleset, sheets).unwrap_or_else(|defects| panic!("{defects}"));
    (world(&made.scenario), made.warnings.iter().map(|warning| format!("{warning}\n")).collect())
}

fn troops(world: &World, id: &str) -> String {
    unit(world, id).troops.show(&world.rules().vocabulary)
}

fn owner(world: &World, id: &str) -> Option<String> {
    world.owner(place(world, id)).map(|owner| world.faction(owner).id.to_string())
}

fn stance(world: &World, from: &str, toward: &str) -> Stance {
    let [from, toward] = [from, toward].map(|id| world.find_faction(&Id::new(id)).unwrap());
    world.faction(from).stance(toward)
}

/// A cell that looks like a number is stored as one.
fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    let mut book = Workbook::new();
    for (name, text) in sheets {
        let sheet = book.add_worksheet().set_name(*name).unwrap();
        for (row, line) in (2..).zip(text.lines()) {
            for (column, cell) in (1..).zip(line.split(',')) {
                match cell.parse::<f64>() {
                    Ok(number) => sheet.write_number(row, column, number).unwrap(),
                    Err(_) => sheet.write_string(row, column, cell).unwrap(),
                };
            }
        }
    }
    book.save_to_buffer().unwrap()
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, data) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        archive.write_all(data).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn open_document(rows: &str) -> Vec<u8> {
    let content = format!(
        "<office:document-content><table:table table:name=\"One\">{rows}</table:table></office:document-content>"
    );
    let kind = b"application/vnd.oasis.opendocument.spreadsheet";
    zipped(&[("mimetype", kind), ("META-INF/manifest.xml", b"<manifest/>"), ("content.xml", content.as_bytes())])
}

#[test]
fn the_clubs_sheets_import_as_they_are() {
    let (world, warnings) = begun("napoleonic", &[FORCES, TERRITORIES, TREASURIES]);
    let board = world.board();
    // A grid of 8 by 5 has 7 × 5 + 8 × 4 borders.
    assert_eq!((board.places().count(), borders(&world).len(), board.edges().count()), (40, 67, 5));
    assert_eq!((world.factions().count(), world.units().count()), (8, 50));

    let lille = board.territory(place(&world, "lille")).unwrap();
    assert_eq!((&*lille.name, lille.value, lille.position), ("Lille", 1, Some([283, 77])));
    assert_eq!(words(&world, place(&world, "lille")), "land fortress");
    assert!(board.edge(place(&world, "tyrol"), place(&world, "bavaria")).river);
    assert_eq!([owner(&world, "buda-pest"), owner(&world, "württemberg")], [Some("austria".into()), None]);

    assert_eq!(troops(&world, "23"), "infantry=12 cavalry=3 artillery=2");
    let corps = unit(&world, "8");
    assert_eq!((corps.name.as_deref(), corps.at), (Some("8. Corps (Île-de-France)"), place(&world, "île-de-france")));
    assert_eq!(world.faction(unit(&world, "6").faction).values[..], [29]);
    let stances = ["britain", "spain", "prussia"].map(|other| stance(&world, "france", other));
    assert_eq!(stances, [Stance::War, Stance::War, Stance::Neutral]);
    assert_eq!(stance(&world, "austria", "bavaria"), Stance::Allied);

    for column in ["a.csv:1: The column `Commander`", "c.csv:1: The column `Player`", "c.csv:1: The column `Email`"] {
        assert!(warnings.contains(column), "{warnings}");
    }
    assert!(warnings.contains("These have none: brest, königsberg, banat."), "{warnings}");
}

#[test]
fn plain_notes_are_the_game_masters_and_players_stay_out() {
    let scenario = import("napoleonic", &[FORCES, TERRITORIES, TREASURIES]).unwrap().scenario;
    assert_eq!(scenario.matches("\nsecret_note = \"veterans\"").count(), FORCES.matches("veterans").count());
    assert!(["\nnote", "Cleo", "@", "example.org"].iter().all(|text| !scenario.contains(text)));

    let named = "Power,Name,Treasury\nFrance,Ann,1\nPrussia,Cleo,1";
    let noted = "Name,Power,Location,Infantry,Owner's note\nGuard,France,Metz,2,\"one\n\"\"two\"\"\"";
    let scenario = import("napoleonic", &[MARCHES, named, noted]).unwrap().scenario;
    assert!(scenario.contains("\nnote = \"one\\n\\\"two\\\"\"") && !scenario.contains("Cleo"), "{scenario}");
}

#[test]
fn the_way_that_the_sheets_are_kept_makes_no_difference() {
    let club = [TERRITORIES, FORCES, TREASURIES];
    let plain = import("napoleonic", &club).unwrap().scenario;
    fn cells(sheet: &str, change: impl Fn(Vec<&str>) -> String) -> String {
        sheet.lines().map(|row| change(row.split(',').collect()) + "\r\n").collect()
    }
    let changes: [fn(&str) -> String; 7] = [
        |sheet| format!("\u{feff}{}", sheet.replace(',', "\t")),
        |sheet| cells(sheet, |row| format!("\"{}\"", row.join("\";\""))),
        |sheet| cells(sheet, |row| Vec::from_iter(row.into_iter().rev()).join(",")),
        |sheet| format!("Our campaign\n,,\nAfter turn 6,\n{}\nTotal,,\n", cells(sheet, |row| row.join(",") + "\n,,,")),
        |sheet| cells(sheet, |row| format!(",{},,", row.join(", "))),
        |sheet| {
            sheet.replace(",4,", ",4.0,").replace(",13,", ",1.3E+01,").replace(",yes,", ",TRUE,").replace(",0,", ",-,")
        },
        |sheet| {
            let (headings, rows) = sheet.split_once('\n').unwrap();
            let headings =
                headings.replace("Borders", "Neighbours").replace("Power", "Side").replace("Cavalry", "Cav.");
            format!("{}\n{}", headings.to_uppercase(), rows.replace("; Île-de-France", "; ile de france"))
        },
    ];
    for (nth, change) in changes.into_iter().enumerate() {
        let sheets = club.map(change);
        let made = import("napoleonic", &sheets.each_ref().map(String::as_str));
        assert_eq!(made.map(|made| made.scenario).as_ref(), Ok(&plain), "change {nth}");
    }

    let stacked = import("napoleonic", &[&club.join("\n")]).unwrap();
    let book = workbook(&[("Rules", "Be kind"), ("Map", TERRITORIES), ("Armies", FORCES), ("Money", TREASURIES)]);
    let book = import_files("napoleonic", &[("club.xlsx", &book)]).unwrap();
    assert_eq!([stacked.scenario, book.scenario], [plain.clone(), plain]);
    let passed = |start: &str| book.warnings.iter().any(|warning| warning.to_string().starts_with(start));
    assert!(passed("club.xlsx, sheet Rules: This sheet is passed over"));
    assert!(passed("club.xlsx, sheet Armies:3: The column `Commander`"));
}

/// They have the club's sheets under titles, with formulas, a row of totals, and a hidden sheet of other territories.
#[test]
fn workbooks_that_libreoffice_saved_give_the_same_as_the_text() {
    let plain = import("napoleonic", &[TERRITORIES, FORCES, TREASURIES]).unwrap().scenario;
    let books: [&[u8]; 2] = [include_bytes!("../club/club.ods"), include_bytes!("../club/club.xls")];
    for book in books {
        let Imported { scenario, warnings, .. } = import_files("napoleonic", &[("club", book)]).unwrap();
        assert_eq!(scenario, plain);
        for remark in ["club, sheet Forces:54: This row is passed over", "club, sheet Old: This sheet is passed over"] {
            assert!(warnings.iter().any(|warning| warning.to_string().starts_with(remark)), "{warnings:?}");
        }
    }
}

#[test]
fn territories_alone_are_enough_and_one_side_of_a_border() {
    let (world, warnings) = begun("napoleonic", &[MARCHES]);
    assert_eq!(borders(&world), ["köln-metz", "metz-toul"]);
    assert!(
        world
            .board()
            .places()
            .all(|at| world.standing(at).all(|unit| Some(world.unit(unit).faction) == world.owner(at)))
    );
    assert!(world.board().places().all(|at| world.standing(at).count() > 0));
    assert!(warnings.contains("no sheet of forces") && warnings.contains("at peace: france, prussia"), "{warnings}");

    let (world, _) =
        begun("world-war", &["Province;Type;Adjacent to\nMetz;;\"Toul, The Sound\"\nToul\nThe Sound;Ocean;"]);
    assert_eq!((world.factions().count(), stance(&world, "red", "blue")), (2, Stance::War));
    assert_eq!((words(&world, place(&world, "the-sound")), borders(&world).len()), ("sea".into(), 2));
}

#[test]
fn with_forces_none_are_added_and_troops_may_be_listed() {
    let seas = "Territory,Owner,Terrain,Borders\nMetz,France,,Bay\nBay,,sea,\nKöln,Prussia,,Metz";
    let forces = "Army,Nation,At,Aboard,Troops\nGuard,France,,the fleet,\"2 infantry, 1 x Cavalry\"\n\
        The Fleet,France,bay,,transports=1; warship\nGuard Horse,Prussia,KOLN,,3 cavalry\nLost,Prussia,Metz,,0 infantry";
    let (world, warnings) = begun("napoleonic", &[seas, forces]);
    assert_eq!(world.units().count(), 3);
    assert_eq!(
        [troops(&world, "guard"), troops(&world, "the-fleet")],
        ["infantry=2 cavalry=1", "warship=1 transport=1"]
    );
    assert_eq!(unit(&world, "guard").carrier, world.find_unit(&Id::new("the-fleet")));
    // A split of France's guard could make `guard-horse`.
    assert_eq!(unit(&world, "1").name.as_deref(), Some("Guard Horse"));
    assert!(warnings.contains("b.csv:5: This row is passed over. It has no troops."), "{warnings}");
}

#[test]
fn factions_may_be_spread_over_sheets_and_each_have_a_sheet_of_forces() {
    let sheets = [
        ("Map", MARCHES),
        ("Money", POWERS),
        ("Players", "Player,Power,Colour,Enemies\nAnn,FRANCE,navy,Prussia\nCleo,prussia,#1F4E9E,"),
        ("France", "No,Location,Type,Count\n1,Metz,Infantry,4"),
        ("Prussia", "No,Location,Cavalry\n2,Köln,1"),
    ];
    let made = import_files("napoleonic", &[("a.xlsx", &workbook(&sheets))]).unwrap();
    assert!(made.scenario.contains("colour = \"#000080\"") && made.scenario.contains("colour = \"#1f4e9e\""));
    let world = world(&made.scenario);
    assert_eq!((stance(&world, "prussia", "france"), troops(&world, "1")), (Stance::War, "infantry=4".into()));
    assert_eq!(world.faction(unit(&world, "2").faction).values[..], [3]);
}

#[test]
fn a_grid_takes_forces_and_factions_beside_it() {
    let grid = "Plains,Plains,City\nHills,void,Wood";
    let factions = "Faction,Race,Gold,Owns\nRed,Elf,7,\"0,0..1,1\"\nBlue,,,\"2,0; 2,1\"";
    let forces = "Unit,Faction,X,Y,Regiments,Morale,Master ranger\n12,Red,0,1,4,90,x\n7,Blue,2,0,1,,";
    let (world, _) = begun("medokh", &[factions, grid, forces]);
    let vocabulary = &world.rules().vocabulary;
    let ranger = unit(&world, "12");
    assert_eq!((world.units().count(), ranger.at, ranger.value(ValueId(0))), (2, place(&world, "0,1"), 90));
    assert_eq!(Vec::from_iter(vocabulary.tag_words(ranger.traits)), ["master-ranger"]);
    assert_eq!(Vec::from_iter(vocabulary.tag_words(world.faction(ranger.faction).traits)), ["elf"]);
    assert_eq!(world.faction(ranger.faction).values[0], 7);
    assert_eq!(["1,0", "0,1", "2,1"].map(|at| owner(&world, at).unwrap()), ["red", "red", "blue"]);

    let in_a_book = import_files("medokh", &[("a.xlsx", &workbook(&[("Map", grid)]))]).unwrap();
    assert_eq!(in_a_book.scenario, import("medokh", &[grid]).unwrap().scenario);
    let astray = import("medokh", &[grid, "Unit,Faction,Hex,Regiment\n1,Red,\"1,1\",1\n2,Red,3.1,1\n3,Red,\"9,0\",1"]);
    let astray = astray.unwrap_err();
    assert!(
        ["2: Hex: 1,1 is a hole", "3: Hex: `3.1` is no place", "to 2,1"].iter().all(|why| astray.contains(why)),
        "{astray}"
    );
}

#[test]
fn every_defect_is_told_at_once_with_its_row() {
    let territories = "Territory,Value,Owner,Fortress,Borders,Rivers\nMetz,1.000,Frnace,maybe,Tool,\nToul,#REF!,,,Metz,Köln\n\
        Köln,2.5,,,Metz,\nmetz,1,,,,\nBonn,1,,,Metz,,Köln";
    let powers = "Power,Allies,Enemies\nFrance,Prussia,\nPrussia,,France";
    let forces =
        "No,Power,Location,Infantry,Warship\n1,France,Metz,-1,\n2,,Metz,1,\n3,France,Metz,1,1\n3,France,Toul,1,";
    let defects = import("napoleonic", &[territories, powers, forces]).unwrap_err();
    let expected = [
        "a.csv:2: Value: `1.000` could be thousands or a fraction",
        "a.csv:2: Owner: Unknown faction `Frnace`. Did you mean `France`?",
        "a.csv:2: Fortress: `maybe` is neither yes nor no",
        "a.csv:2: Borders: Unknown territory `Tool`. Did you mean `Toul`?",
        "a.csv:3: Value: A cell has the spreadsheet's error #REF!",
        "a.csv:3: toul and köln are not adjacent",
        "a.csv:4: Value: `2.5` is not a whole number",
        "a.csv:5: This territory has the same id or name as that at a.csv:2",
        "a.csv:6: This row has more cells than there are headings",
        "b.csv:3: Enemies: `prussia` and `france` are listed both as allies and as at war",
        "c.csv:2: Infantry: `-1` must be from 0",
        "c.csv:3: This unit has no faction",
        "c.csv:4: A unit's troops cannot be a mix",
        "c.csv:5: This unit has the same id or name as that at c.csv:4",
    ];
    expected.iter().for_each(|defect| assert!(defects.contains(defect), "{defect}\n{defects}"));
    assert_eq!(defects.lines().count(), expected.len(), "{defects}");
}

#[test]
fn sheets_that_cannot_be_what_is_meant_are_refused() {
    let refused: [(&str, &[&str], &str); 7] = [
        ("napoleonic", &[POWERS, CORPS], "There is no map"),
        ("medokh", &[MARCHES], "a.csv:1: This map's board is territories"),
        ("napoleonic", &[MARCHES, "Armee,Macht,Ort\n1,France,Metz"], "b.csv: This sheet is not understood"),
        ("napoleonic", &[MARCHES, "Name,Power,Location,Foot\nA,France,Metz,1"], "infantry, cavalry, artillery"),
        ("napoleonic", &[MARCHES, "Name,Location,Infantry\nA,Metz,1"], "no column for their `Faction`"),
        ("napoleonic", &["Territory,Borders,Value (old),Value\nA,B,1,2\nB,,1,1"], "hold the same thing"),
        ("napoleonic", &["Territory,Borders,Notes\nA,B,\"old\nB,A,\n"], "a.csv:2: A quotation mark is not closed"),
    ];
    for (ruleset, sheets, why) in refused {
        let defects = import(ruleset, sheets).unwrap_err();
        assert!(defects.contains(why), "{why}\n{defects}");
    }
    let latin = import_files("napoleonic", &[("a.csv", b"Territory,Borders\nK\xf6ln,Metz\nMetz,")]).unwrap_err();
    assert!(latin.starts_with("a.csv:2: This line is not in UTF-8"), "{latin}");
}

#[test]
fn a_workbook_is_refused_before_it_fills_the_memory() {
    let cell = |text: &str, more: &str| {
        format!("<table:table-cell office:value-type=\"string\" {more}><text:p>{text}</text:p></table:table-cell>")
    };
    let row = |cells: &[&str]| {
        format!("<table:table-row>{}</table:table-row>", String::from_iter(cells.iter().map(|text| cell(text, ""))))
    };
    let repeated = |rows: u32, cell: &str| {
        format!("<table:table-row table:number-rows-repeated=\"{rows}\">{cell}</table:table-row>")
    };
    let padding = repeated(1_048_000, "<table:table-cell table:number-columns-repeated=\"16384\"/>");
    let usual =
        open_document(&[row(&["Territory", "Borders"]), row(&["Metz", "Toul"]), row(&["Toul"]), padding].concat());
    assert_eq!(borders(&world(&import_files("napoleonic", &[("a.ods", &usual)]).unwrap().scenario)), ["metz-toul"]);

    let mut wide = Workbook::new();
    let sheet = wide.add_worksheet();
    (0..65).for_each(|row| _ = sheet.write_string(row, 16_383, "far").unwrap());
    let refused = [
        (open_document(&repeated(2000, &cell("x", "table:number-columns-repeated=\"2000\""))), "1048576 cells"),
        (open_document(&repeated(100_000, &cell(&"x".repeat(2000), ""))), "128 MiB"),
        (wide.save_to_buffer().unwrap(), "1048576 cells"),
        (zipped(&[("xl/sharedStrings.xml", &vec![b' '; (128 << 20) + 1])]), "128 MiB"),
        (zipped(&[("word/document.xml", b"<a/>")]), "cannot be read as a workbook"),
        (workbook(&[("Map", MARCHES)])[..500].to_vec(), "cannot be read as a workbook"),
    ];
    for (book, why) in refused {
        let defects = import_files("napoleonic", &[("book", &book)]).unwrap_err();
        assert!(defects.contains(why), "{why}\n{defects}");
    }
}
