//! Orders, answers and edits as they come from mail, chat, phones and spreadsheets.

use daymarch_engine::mechanics::attack::ATTACK;
use daymarch_engine::model::Ref;
use daymarch_engine::{Id, Outcome, Reason};
use daymarch_formats::answers::AnswerFile;
use daymarch_formats::orders::{Author, Intake};
use daymarch_formats::wording::Worded;
use daymarch_formats::{Source, edits};
use daymarch_test_support::playing::{dice, edit, edited, turn, world};

use crate::saved::{NAMES, savings, utf16};

pub fn intake(bytes: impl AsRef<[u8]>) -> Intake {
    let mut intake = Intake::new(Some("autumn"), 7, Author::Anyone);
    intake.add_text(&Source::decode("red.orders", bytes.as_ref()));
    intake
}

/// Each line that is read, as `number: order`, and then each that is refused, as `number! message`.
fn read(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let intake = intake(bytes);
    let orders = intake.commands.iter().map(|command| format!("{}: {}", command.origin.line, command.order));
    orders
        .chain(intake.refused.iter().map(|line| format!("{}! {}", line.origin.line, line.ruling.cause.words())))
        .collect()
}

/// An expected refusal gives its line, and some words of its message.
#[track_caller]
pub fn assert_read(text: impl AsRef<[u8]>, expected: &[&str]) {
    let found = read(&text);
    let fits = |(found, expected): (&String, &&str)| match expected.split_once('!') {
        Some((line, words)) => found.starts_with(&format!("{line}!")) && found.contains(words.trim()),
        None => found == expected,
    };
    let text = String::from_utf8_lossy(text.as_ref());
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(fits), "{text}\n{found:#?}\n{expected:#?}");
}

/// Each clean line, and other ways to write it.
const SPELLINGS: &[(&str, &[&str])] = &[
    (
        "12 move 4,7",
        &[
            "12 Move 4, 7.",
            "12\u{a0}move\u{202f}(4,7)",
            "12\u{200b} move [4,7] # east",
            "12\u{200b}move 4,7",
            "1\u{200b}2 mo\u{ad}ve 4,7",
            "\u{200f}12 move \u{2066}4,7\u{2069}\u{200e}",
            "12 move\u{200d} 4،7",
            "１２\u{3000}ｍｏｖｅ　４，７。",
            "12 move （4、7）",
            "12: move 4,7",
            "12 move to 4,7",
            "12 move 04,07",
            "Army 12 move to (4, 7)",
            "Unit #12: move 4,7",
            "Unit,12,move,4,7",
            "12 — move 4,7",
            "12. move 4,7",
            "12 move \u{feff}4,7",
            "- 12 move 4,7",
            "• 12 move 4,7",
            "* 12 move 4,7",
            "– 12 move 4,7",
            "- [x] 12 move 4,7",
            "3. 12 move 4,7",
            "3) 12 move 4,7",
            "`12 move 4,7`",
            "```12 move 4,7```",
            "**12 move 4,7**",
            "@gm 12 move `4,7`",
            "<@1234> 12 move 4,7",
            "[19:24] Ann: 12 move 4,7",
            "25/12/2026, 19:24 - Ann: 12 move 4,7",
            "| 12 | move | 4,7 |",
            "12\tmove\t4,7\t\t",
            "12\tmove\t4\t7",
            "12,move,4,7,,",
            "12;move;4,7;;",
            "12,move,\"4,7\"",
            "\"12\",\"move\",\"4,7\",\"\"",
            "\"12 move 4,7\",,",
            "\"12\";\"move 4,7\"",
            ",12.0,move,4.0,7.0",
            "\"12 move 4,7\",\"# east, at last\"",
        ],
    ),
    (
        "3 9 1 1 2",
        &[
            "3, 9, 1, 1, 2.",
            "3: 9 1 1 2",
            "Army 3: 9 1 1 2",
            "3 09 01 01 02",
            "3\t9\t1\t1\t2\t\t",
            "3;9;1;1;2;;;",
            "3;9;1 1 2",
            "\"3\",\"9\",\"1\",\"1\",\"2\"",
            "3.0,9.0,1.0,1.0,2.0",
            "３ ９ １ １ ２",
            "[3][9][1][1][2]",
            "|3|9|1|1|2| | |",
            "1. 3 9 1 1 2",
            "3,\"9 1 1 2\"",
        ],
    ),
    (
        "\"Old Guard\" move \"51 Sea Zone\"",
        &[
            "“Old Guard” move „51 Sea Zone“.",
            "‘Old Guard’ move '51 Sea Zone'",
            "«Old Guard» move 「51 Sea Zone」",
            "\"Old Guard\",move,\"51 Sea Zone\"",
            "\"\"\"Old Guard\"\"\";\"move\";\"\"\"51 Sea Zone\"\"\"",
            "\"\"\"Old Guard\"\" move \"\"51 Sea Zone\"\"\"",
        ],
    ),
    (
        "12-a go ne 3,4 pace=forced anyway",
        &["12—a GO ne (3, 4) pace＝forced anyway.", "12-a,go,\"ne 3,4\",pace=forced,anyway,,"],
    ),
    ("9 transfer materials=-500", &["9 transfer materials = −500", "9 transfer materials=–500.0"]),
    ("3 pursue 263", &["3 7 #263", "3 pursue #263 # at last", "Army #3: 07 #263"]),
    ("20 unload 12 5,7", &["20 unload #12 at 5,7"]),
    ("3 go north north-east", &["3 north north-east"]),
    ("army 3 1 1", &["army 3 1 1"]),
    ("12 move to", &["12 move to"]),
    ("stance blue war", &["stance blue hostile", "Stance: blue war.", "\"stance\",\"blue\",\"war\""]),
];

#[test]
fn a_line_is_understood_however_it_was_typed() {
    for (clean, spellings) in SPELLINGS {
        spellings.iter().for_each(|typed| assert_read(typed, &[&format!("1: {clean}")]));
    }
}

#[test]
fn a_line_that_could_mean_two_things_says_so() {
    let doubtful = [
        ("1. 3 1 1", "may be a unit, or count a list"),
        ("1) 3 1 1", "may be a unit, or count a list"),
        ("3 1 1; 4 2 2", "two armies"),
        ("12,move,4.7", "A spreadsheet takes that for a decimal"),
        ("12 split a infantry=1.000", "`1.000`"),
        ("9 transfer materials=1,000", "`000`"),
        ("9 transfer materials= - 500", "an amount"),
        ("20 unload 12 @5,7", "`@5`"),
        ("@3 1 1", "`@3`"),
        ("~~12 hold~~", "struck out"),
        ("“Old Guard hold", "not closed"),
        ("Army 3: 1 0", "`0` is no direction"),
        ("{\\rtf1\\ansi\n12 hold\n}", "rich text"),
        ("PK\x03\x04\x14\n12 hold", "Excel"),
    ];
    doubtful.iter().for_each(|(typed, why)| assert_read(typed, &[&format!("1! {why}")]));
    assert_read(b"\"\xd1\xf2\xe0\xf0\xe0\xff\" hold\n2 hold # \xd1\xf2\xe0\xf0\xe0\xff", &["2: 2 hold", "1! UTF-8"]);
    assert_read(b"1 hold\n\x93K\xf6ln\x94 hold\n3 hold\n", &["1: 1 hold", "3: 3 hold", "2! save it as UTF-8"]);
    assert_read(utf16("1 hold", u16::to_le_bytes), &["1! save it as UTF-8"]);
}

#[test]
fn orders_keep_their_lines_however_they_were_saved_and_joined() {
    let first = "turn 7\n\"Garde Impériale\" hold\n";
    let expected = ["2: \"Garde Impériale\" hold", "4: 3 1 2"];
    for (how, bytes) in savings(&format!("{first}\n3 1 2\n")) {
        assert_eq!(read(bytes), expected, "{how}");
    }
    assert_read(
        "1 hold # east\u{feff}2 hold\u{feff}3 1 1\u{feff}4 2",
        &["1: 1 hold", "1: 2 hold", "1: 3 1 1", "1: 4 2"],
    );
    assert_read("1 hold\u{2028}2 hold\x0b3 hold", &["1: 1 hold", "2: 2 hold", "3: 3 hold"]);
    assert_read(utf16("\u{feff}上海 hold\n“上 海” hold", u16::to_le_bytes), &["1: 上海 hold", "2: \"上 海\" hold"]);
}

#[test]
fn a_line_that_does_not_try_to_be_an_order_is_passed_over() {
    let remarks = "Hi Sam,|Hello all|Dear game master,|Here are my orders for turn 7:|Hope you are well.|Thanks!|Ann|Much love|\
        One more thing|We attack at dawn, as they say|Sent from my iPhone|Viele Grüße|Всем привет|よろしくお願いします。|\
        I will be away for 2 weeks|Thanks 1,000 times|https://example.org/?page=2|+44 20 5550 0100|P.S. Sorry that it is late|\
        Turns out that I was wrong|Hold on, there is more to come|2nd try|10 High Street|555-0100|07700 900000|3. Thanks for the game";
    for remark in remarks.split('|') {
        let text = format!("{remark}\n1 hold");
        assert_read(&text, &["2: 1 hold"]);
        let listed: Vec<_> = intake(&text).passed_over.into_iter().map(|line| (line.line, line.text)).collect();
        assert_eq!(listed, [(1, remark.to_owned())]);
    }
    let listed = intake(format!("{}\n", "x".repeat(10_000)).repeat(600)).passed_over;
    assert_eq!((listed.len(), listed[0].text.chars().count()), (501, 81));
    assert!(listed[500].why.contains("not listed"));
}

#[test]
fn a_mistyped_order_is_refused() {
    let slips = "12 mvoe 4,7|12 undo|12 Mvoe Warsaw|263 1122|12|3 1 0|red-7-3 wait|guard hodl|guard mvoe warsaw|guard marhc 4,7|guard move|guard 1 1 0|\
        \"Old Guard\" wait|move 12 to 4,7|hold|Please move 12 to the river|factoin red|faction blue please|turn seven|\
        biuld warsaw infantry=2|stance blue|Army 3 wait|guard splt a infantry=2|12 mvoe 4,7 # by 21:00|2026 mvoe 4,7";
    slips.split('|').for_each(|slip| assert_read(format!("1 hold\n{slip}\n2 hold"), &["1: 1 hold", "3: 2 hold", "2!"]));
}

#[test]
fn an_order_to_a_bare_name_is_refused() {
    assert_read("1 go n\nRangers: north north", &["1: 1 go n", "2! Put `go` before directions"]);
    let slips = "Rangers north|rangers: N, then NE|Northern Levy: south-east|Northern Levy hold|Northern Levy: 1 1|\
        Host of the Marches move north|Gate Wardens N N";
    slips.split('|').for_each(|slip| assert_read(format!("1 hold\n{slip}\n2 hold"), &["1: 1 hold", "3: 2 hold", "2!"]));
    assert_read("Rangers: north\nVanguard: south\nLevy: n n\n2 hold", &["4: 2 hold", "1!", "2!", "3!"]);
    assert_read(
        "1 hold\nMae West\nAnn S.\nPS: north of the river it rains\nHi Sam, set out above is my order",
        &["1: 1 hold"],
    );
}

#[test]
fn a_telephone_number_is_no_turncard() {
    for number in ["04 02 03 04 05", "06 07 12 34 56", "(020) 7 946 0000", "20 02 03 04", "04\u{a0}02\u{a0}03\u{a0}04"]
    {
        assert_read(format!("4 move 6,3\n\nCordialement,\nAnne\n{number}"), &["1: 4 move 6,3", "5! telephone"]);
    }
    assert_read(
        "06 1 1 2 2 3 3\n04: 02 03 04 05\n263 7 2 6 4 1",
        &["1: 06 1 1 2 2 3 3", "2: 04 2 3 4 5", "3: 263 pursue 2641"],
    );
    assert_read("Army,1,2,3\n04,02,03,04", &["2: 04 2 3 4"]);
}

#[test]
fn only_the_senders_own_lines_are_orders() {
    let reply = "From: Ann <ann@example.org>\nSubject: Re: turn 6,\n and more\nX-Priority: 3\n\nHello all,\nTurn 7 orders:\n1 hold\n\n\
        Sent from my phone\n\nOn Monday, the game master wrote:\n> turn 6\n\u{200f}>> 2 hold\n3 hold";
    assert_read(reply, &["8: 1 hold", "15: 3 hold"]);

    let signed = "1 hold\n-- \nAnn\nCampaign Manager\nExample Ltd\n2 hold\nfaction blue\n3 hold";
    assert_read(signed, &["1: 1 hold", "8: 3 hold"]);
    assert!(intake(signed).passed_over.iter().any(|line| line.line == 6 && line.why.contains("signature")));
    assert_read("1 hold\n--\nAnn\n555 0100\n2 hold", &["1: 1 hold", "5! line 2 may begin a signature"]);
    assert_read("1 hold\n-- \nAnn\ncampaign spring\nturn 7", &["1! spring", "4! spring"]);
    assert_read("Subject: mine\nx1: hold", &["2: x1 hold"]);
    assert_read("```text\n1 hold\n-----\n2 hold\n```\n@gm", &["2: 1 hold", "4: 2 hold"]);
    assert_read("\u{feff}\r\n \r\n> 1 hold\r\n", &[]);
}

#[test]
fn a_wrapped_order_is_put_together() {
    for (step, tail) in [("ne ", "se s pace=forced"), ("1,2 ", "3,4 4,4")] {
        let start = format!("12 go {}", step.repeat(66 / step.len()));
        assert_read(format!("{}\n{tail}\n3 1 1", start.trim()), &[&format!("1: {start}{tail}"), "3: 3 1 1"]);
        assert_read(format!("{start}\nBest wishes"), &[&format!("1: {}", start.trim())]);
    }
    let card = format!("3{}", " 1".repeat(35));
    assert_read(format!("{card}\n2 2 2"), &[&format!("1: {card}"), "2! rest of line 1"]);
    assert_read(format!("{card}=\n2 2"), &["1! `=`", "2! rest of line 1"]);
}

#[test]
fn orders_under_an_unreadable_heading_are_not_the_last_factions() {
    let mut intake = Intake::new(None, 1, Author::GameMaster);
    intake.add_text(&Source::new("all", "faction red\nfaction blue please\nstance green war"));
    let reasons: Vec<_> = intake.refused.iter().map(|line| line.ruling.reason.as_ref().unwrap().0).collect();
    assert_eq!((intake.commands.len(), reasons), (0, vec![Reason::Unreadable, Reason::FactionNeeded]));
}

fn army(id: &str, name: &str) -> daymarch_engine::World {
    world(&format!(
        "ruleset = 'medokh'\nmap = {{ grid = 'hex', rows = ['p p p'], legend.p = 'plains' }}\nfaction = [{{ id = 'red' }}]\n\
        unit = [{{ id = '{id}', name = '''{name}''', faction = 'red', at = '0,0', troops.regiment = 5 }}]"
    ))
}

#[test]
fn a_name_is_written_in_marks_that_it_does_not_close() {
    let marks = ["\"", "'", "”", "’", " ", "a", ",", "#"];
    let names = (0..8usize.pow(4)).map(|n| [n % 8, n / 8 % 8, n / 64 % 8, n / 512].map(|at| marks[at]).concat());
    for name in names.chain([r#"6" Kings' Own"#.into(), r#"6" hold #' "#.into()]) {
        let order = ATTACK.with("at", Ref::Name(name.clone())).by(Ref::Name(name));
        let read: Vec<_> = intake(order.to_string()).commands.into_iter().map(|command| command.order).collect();
        assert_eq!(read, [order]);
    }
    assert_read(r#""The "Iron" Guard" hold"#, &[r#"1: 'The "Iron" Guard' hold"#]);
}

fn reasons(names: &[&str], orders: &str) -> Vec<Option<Reason>> {
    let unit =
        |(id, name)| format!("{{ id = {id}, name = '{name}', faction = 'red', at = [0, 0], troops.regiment = 5 }},");
    let world = world(&format!(
        "ruleset = 'medokh'\nmap = {{ grid = 'hex', rows = ['p', 'p'], legend.p = 'plains' }}\nfaction = [{{ id = 'red' }}]\nunit = [{}]",
        (1..).zip(names).map(unit).collect::<String>()
    ));
    turn(&world, orders).verdicts.iter().map(|verdict| verdict.ruling.reason.as_ref().map(|cause| cause.0)).collect()
}

#[test]
fn a_name_matches_exactly_or_else_without_case_and_accents() {
    let alike = [
        ("İzmir Alayı", "İZMİR ALAYI"),
        ("İkinci", "ikinci"),
        ("Isparta", "ısparta"),
        ("Garde Impériale", "GARDE IMPERIALE"),
        ("Οδός", "ΟΔΟΣ"),
        ("Große Straße", "GROẞE STRASSE"),
        ("Łódź", "lodz"),
        ("Ёлка", "ЕЛКА"),
    ];
    for (name, typed) in alike {
        assert_eq!(reasons(&[name], &format!("\"{typed}\" hold")), [None], "{typed}");
    }
    let orders = "\"Côte\" hold\n\"Cote\" hold\n\"cote\" hold";
    assert_eq!(reasons(&["Côte", "Cote"], orders), [None, None, Some(Reason::AmbiguousName)]);
    assert_eq!(reasons(&["कमल"], "\"कमाल\" hold"), [Some(Reason::UnknownUnit)]);
    assert_eq!([Id::new("İ").folded(), Id::new("ı").folded()], ["i\u{307}", "i"]);
}

#[test]
fn padded_numbers_and_directions_in_full_are_understood() {
    assert_eq!(reasons(&["a", "b", "c"], "01 go south\n2 move South\n003 04"), [None; 3]);
}

#[test]
fn a_unit_answers_to_its_name_and_id_in_any_script() {
    let by_name = NAMES.iter().map(|name| ("1", *name, format!("\"{name}\"")));
    let retyped = [
        ("1", "King's Own - 2nd", "“KING’S\u{a0}OWN – 2nd”"),
        ("1", "King's Own", "‘King’s Own’"),
        ("1", "Полк «Север»", "\"полк \"север\"\""),
        ("1", "Vieille Garde", "«\u{a0}Vieille Garde\u{a0}»"),
        ("1", "גדוד", "\"\u{200f}גדוד\u{200e}\""),
        ("guard", "Old Guard", "\"guard\""),
        ("１２", "", "１２"),
        ("第１軍", "", "第1軍"),
        ("می\u{200c}رود", "", "\u{200f}می\u{200c}رود"),
        ("köln", "", "KO\u{308}LN"),
    ];
    for (id, name, typed) in by_name.chain(retyped.map(|(id, name, typed)| (id, name, typed.to_owned()))) {
        let played = turn(&army(id, name), &format!("{typed} move 1,0"));
        let outcomes: Vec<_> = played.verdicts.iter().map(|verdict| verdict.ruling.outcome).collect();
        assert_eq!(outcomes, [Outcome::Done], "{typed}");
    }
    assert_eq!(Id::new("１２-Ａ").folded(), "12-a");
}

#[test]
fn answers_are_read_as_orders_are() {
    let typed = "Hello,\n- 1–Retreat–2: Stand.\n> 1-retreat-3 stand\n\
        \"1-battle-4\";\"winner = red\";1:infantry=2.0;retreat=(4, 7)\n-- \nAnn, 555 0100";
    let given = AnswerFile::read(&Source::new("answers", typed)).unwrap().given();
    let given: Vec<_> = given.iter().map(|(question, answer)| format!("{question} {answer}")).collect();
    assert_eq!(given, ["1-battle-4 winner=red 1:infantry=2 retreat=4,7", "1-retreat-2 Stand"]);
    let hidden = AnswerFile::read(&Source::new("answers", "--\n1-retreat-2 stand")).err().unwrap();
    assert_eq!(hidden.0[0].line, 2);
}

#[test]
fn a_battle_that_is_put_off_is_answered_once_more_for_a_later_turn() {
    let read = |text| AnswerFile::read(&Source::new("answers", text));
    let file = read("1-battle-a later\n1-battle-a draw\n2-battle-b turn=5 die").unwrap();
    assert!(file.given().values().eq(["later", "later"]));
    let results: Vec<_> = file.results().iter().map(|result| (result.turn, result.answer.as_str())).collect();
    assert_eq!(results, [(2, "draw"), (5, "die")]);
    for (text, why) in [
        ("1-battle-a die\n1-battle-a turn=2 draw", "answered at line 1 already"),
        ("1-battle-a later\n1-battle-a die\n1-battle-a draw", "answered at line 2 already"),
        ("3-battle-a turn=3 die", "a turn after turn 3"),
    ] {
        assert!(read(text).err().unwrap().to_string().contains(why), "{text}");
    }
}

#[test]
fn edits_are_read_as_orders_are() {
    let before = army("1", "");
    let clean = edited(&before, "unit 1 troops regiment=20\nplace 0,0..1,0 owner red").hash();
    let typed = [
        "```\n1. Unit １ troops regiment = 20.\n2. Place (0, 0)…(1, 0) owner red\n```\n> remove unit 1\n-- \nAnn",
        "unit,1.0,troops,regiment=20,,\n\"place\",\"0,0..1,0\",\"owner\",\"red\"",
    ];
    typed.iter().for_each(|typed| assert_eq!(edited(&before, typed).hash(), clean, "{typed}"));
    assert_eq!(edit(&before, "unit 1 at 1,0\n-- \nremove unit 1").err().unwrap().0[0].line, 3);
}

#[test]
fn an_edit_adds_and_subtracts_only_when_it_says_so() {
    let before = world(
        "ruleset = 'napoleonic'\nmap = { grid = 'territories', territory = [{ id = 'metz', terrain = 'land' }] }\n\
        faction = [{ id = 'spain', values.treasury = 20, stance.france = 'hostile' }, { id = 'france' }]\n\
        unit = [{ id = '1', faction = 'spain', at = 'metz', troops.infantry = 5 }]",
    );
    let alike = [
        ("faction spain values treasury+=5", "faction spain values treasury=25"),
        ("faction spain values treasury −= 5 treasury += 1", "faction spain values treasury=16"),
        ("unit 1 at = metz troops infantry-=3 cavalry+=2", "unit 1 troops infantry=2 cavalry=2"),
    ];
    for (changing, setting) in alike {
        assert_eq!(edited(&before, changing).hash(), edited(&before, setting).hash(), "{changing}");
    }
    let refused = [
        ("faction spain values treasury=+5", "`treasury+=5`"),
        ("unit 1 troops infantry = +1", "`infantry+=1`"),
        ("unit 1 troops infantry=-1", "`infantry-=1`"),
        ("unit 1 troops infantry-=6", "it is 5, and would be -1"),
        ("faction spain values treasury+=2147483647", "would be 2147483667"),
        ("faction spain values treasury+=-5", "a whole number"),
    ];
    for (text, cause) in refused {
        let defects = edit(&before, text).err().unwrap().to_string();
        assert!(defects.contains(cause), "{defects}");
    }

    let stored = Source::new("stored", "From: Ann\nSubject: gift\n\nfaction spain values treasury=+5\n> remove unit 1");
    let replayed = edits::replay(before.clone(), &stored, dice()).unwrap().world;
    assert_eq!(replayed.hash(), edited(&before, "faction spain values treasury=5").hash());
}
