//! Orders, answers and edits as they come from mail, chat, phones and spreadsheets.

use base64::prelude::{BASE64_STANDARD, Engine};
use daymarch_engine::{Id, Outcome, Reason};
use daymarch_formats::Source;
use daymarch_formats::answers::AnswerFile;
use daymarch_formats::orders::{Author, Intake, passed_over};

use crate::playing::{edit, edited, turn, world};
use crate::saved::{NAMES, savings, utf16};

/// Each line that is read, as `number: order`, and then each that is refused, as `number! message`.
fn read(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let mut intake = Intake::new(Some("autumn"), 7, Author::Anyone);
    intake.add_text(&Source::decode("red.orders", bytes.as_ref()));
    let orders = intake.commands.iter().map(|command| format!("{}: {}", command.origin.line, command.order));
    orders.chain(intake.refused.iter().map(|line| format!("{}! {}", line.origin.line, line.ruling.message))).collect()
}

/// An expected refusal gives its line, and some words of its message.
#[track_caller]
fn assert_read(text: impl AsRef<[u8]>, expected: &[&str]) {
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
    ("stance blue war", &["Stance: blue war.", "\"stance\",\"blue\",\"war\""]),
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
        ("~~12 hold~~", "`~~12`"),
        ("“Old Guard hold", "not closed"),
        ("unit,order,row,column", "`order` is not an order"),
        ("{\\rtf1\\ansi\n12 hold\n}", "rich text"),
        ("PK\x03\x04\x14\n12 hold", "Excel"),
    ];
    doubtful.iter().for_each(|(typed, why)| assert_read(typed, &[&format!("1! {why}")]));
    assert_read(b"\"\xd1\xf2\xe0\xf0\xe0\xff\" hold\n2 hold # \xd1\xf2\xe0\xf0\xe0\xff", &["2: 2 hold", "1! UTF-8"]);
    assert_read(b"1 hold\n\xff\xfe junk\n3 hold\n", &["1: 1 hold", "3: 3 hold", "2! `junk` is not an order"]);
    assert_read(format!("1 hold\n{}\n3 hold", "x".repeat(10_000)), &["1: 1 hold", "3: 3 hold", "2! Expected a unit"]);
}

#[test]
fn orders_keep_their_lines_however_they_were_saved_and_joined() {
    let first = "turn 7\n\"Garde Impériale\" hold\n";
    let expected = ["2: \"Garde Impériale\" hold", "4: 3 1 2"];
    for (how, bytes) in savings(&format!("{first}\n3 1 2\n")) {
        assert_eq!(read(bytes), expected, "{how}");
    }
    let ways = |text: &str| savings(text).into_iter().filter(|(how, _)| !["UTF-32", "CR"].contains(how));
    for ((one, head), (other, tail)) in
        ways(first).flat_map(|head| ways("faction red\n3 1 2\n").map(move |tail| (head.clone(), tail)))
    {
        // Without a mark, nothing tells which way round the second file's bytes are.
        if !(one.contains("16") && other.contains("unmarked")) {
            assert_eq!(read([head, tail].concat()), expected, "{one}, and then {other}");
        }
    }
    assert_read(
        "1 hold # east\u{feff}2 hold\u{feff}3 1 1\u{feff}4 2",
        &["1: 1 hold", "1: 2 hold", "1: 3 1 1", "1: 4 2"],
    );
    assert_read("1 hold\u{2028}2 hold\x0b3 hold", &["1: 1 hold", "2: 2 hold", "3: 3 hold"]);
    assert_read(utf16("\u{feff}上海 hold\n“上 海” hold", u16::to_le_bytes), &["1: 上海 hold", "2: \"上 海\" hold"]);
}

#[test]
fn only_the_senders_own_lines_are_orders() {
    let reply = "From: Ann <ann@example.org>\nSubject: Re: turn 6,\n and more\nX-Priority: 3\n\nHello all,\nTurn: 7\n1 hold\n\n\
        Sent from my phone\n\nOn Monday, the game master wrote:\n> turn 6\n\u{200f}>> 2 hold\n3 hold";
    assert_read(reply, &["8: 1 hold", "15: 3 hold", "6! not an order"]);

    let signed = "1 hold\n-- \nAnn\nCampaign Manager\nExample Ltd\n2 hold\nfaction blue\n3 hold";
    assert_read(signed, &["1: 1 hold", "8: 3 hold"]);
    assert_eq!(passed_over(&Source::new("mail", signed)).iter().map(|warning| warning.line).collect::<Vec<_>>(), [6]);
    assert_read("1 hold\n--\nAnn\n555 0100\n2 hold", &["1: 1 hold", "5! line 2 may begin a signature"]);
    assert_read("1 hold\n-- \nAnn\ncampaign spring\nturn 7", &["1! spring", "4! spring"]);

    for mark in [
        "-----Original Message-----\nFrom: Ann\nDate: Monday",
        "________________\nFrom: Ann\nTo: Bo",
        "From: Ann\nSent: Monday",
        "On Monday, Ann wrote:",
    ] {
        let found = read(format!("1 hold\n{mark}\n\nturn 6\nSome words\n1 move 4,7"));
        assert!(matches!(&found[..], [own, old] if own == "1: 1 hold" && old.contains("earlier mail")), "{found:?}");
    }
    assert_read("1 hold\n-- \nAnn\n\nFrom: Bo\nSubject: mine\n\n2 hold", &["1: 1 hold", "8! may be an earlier one"]);
    assert_read("1 hold\n\nFrom: Bo\nSubject: mine\n\nfaction blue\n2 hold", &["1: 1 hold", "7: 2 hold"]);
    assert_read("3\t1\t2\n\t1\t2\n\t4 1 1", &["1: 3 1 2", "3: 4 1 1", "2! army's cell"]);
    for meant in ["Army 12 move 4,7", "Unit 12 move to 4,7", "Army 12, 1, 1", "Unit,12,move,4,7"] {
        assert_eq!(read(meant).len(), 1, "`{meant}` is passed over as a heading");
    }
    assert_read("Subject: mine\nx-1: hold", &["2: x-1 hold"]);
    assert_read("```text\n1 hold\n-----\n2 hold\n```\n@gm", &["2: 1 hold", "4: 2 hold"]);
    assert_read("sep=;\nArmy;Box 1;Box 2\n3;1;2\n;;\n;1;2\n4;2;", &["3: 3 1 2", "6: 4 2", "5! army's cell"]);
    assert_read("\u{feff}\r\n \r\n> 1 hold\r\n", &[]);
}

#[test]
fn a_mail_is_read_out_of_its_coding() {
    let coded = "=E2=80=9CK=C3=B6ln=E2=80=9D split a inf=\nantry=3D20=20\n2 hold\n--=20\n3 hold";
    assert_read(coded, &["1: \"Köln\" split a infantry=20", "3: 2 hold"]);
    assert_read(
        "1 split a infantry=20\n2 split a infantry=\n3 hold",
        &["1: 1 split a infantry=20", "3: 3 hold", "2! number"],
    );

    let alternative = "From: Ann\nMIME-Version: 1.0\nContent-Type: multipart/alternative;\n boundary=\"b=1\"\n\n\
        This is a message in several parts.\n--b=1\nContent-Type: text/plain; charset=koi8-r\n\
        Content-Transfer-Encoding: quoted-printable\n\n\"=F0=CF=CC=CB\" hold\n--b=1\nContent-Type: text/html\n\n\
        <p>\n2 hold\n</p>\n--b=1--\n";
    assert_read(alternative, &["11: \"Полк\" hold"]);

    let attached = BASE64_STANDARD.encode(utf16("\u{feff}1 hold\r\n2 hold\r\n", u16::to_le_bytes));
    let mixed = format!(
        "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/plain\n\n-- \nAnn\n--b\n\
        Content-Type: application/octet-stream\nContent-Transfer-Encoding: base64\n\n{}\n{}\n--b\n\
        Content-Type: application/pdf\n\nAAAA\n--b--",
        &attached[..20],
        &attached[20..]
    );
    assert_read(mixed, &["12: 1 hold", "13: 2 hold", "15! application/pdf"]);
    let joined = "From: Ann\nContent-Type: text/plain\n\n1 hold\n\nFrom: Bo\nContent-Type: text/html\n\n<p>2 hold</p>";
    assert_read(joined, &["4: 1 hold", "6! only HTML"]);
    assert_read("From: Ann\nContent-Type: text/html\n\n<p>1 hold</p>", &["1! only HTML"]);
    assert_read("Content-Type: text/plain; format=flowed\n\n3 1 1 \n2 2\n4 1\n-- \n5 1", &["3: 3 1 1 2 2", "5: 4 1"]);
}

#[test]
fn a_wrapped_order_is_put_together() {
    for (step, tail) in [("ne ", "se s pace=forced"), ("1,2 ", "3,4 4,4")] {
        let start = format!("12 go {}", step.repeat(66 / step.len()));
        assert_read(format!("{}\n{tail}\n3 1 1", start.trim()), &[&format!("1: {start}{tail}"), "3: 3 1 1"]);
        assert_read(format!("{start}\nBest wishes"), &[&format!("1: {}", start.trim()), "2! not an order"]);
    }
    let card = format!("3{}", " 1".repeat(35));
    assert_read(format!("{card}\n2 2 2"), &[&format!("1: {card}"), "2! rest of line 1"]);
}

#[test]
fn orders_under_an_unreadable_heading_are_not_the_last_factions() {
    let mut intake = Intake::new(None, 1, Author::GameMaster);
    intake.add_text(&Source::new("all", "faction red\nfaction blue please\nstance green war"));
    let reasons: Vec<_> = intake.refused.iter().map(|line| line.ruling.cause.as_ref().unwrap().0).collect();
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
    for line in [r#"'6" Battery' hold"#, r#"'King's 6", 8" and 12"' hold"#, r#""The Lions' Own" hold"#] {
        assert_read(line, &[&format!("1: {line}")]);
    }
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
