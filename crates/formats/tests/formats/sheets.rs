//! Orders in spreadsheets, which are read by their headings.

use crate::pasted::{assert_read, intake};

/// Asserts the same of the sheet with each delimiter, and as a table in a chat.
#[track_caller]
fn assert_sheet(sheet: &str, expected: &[&str]) {
    let table: String = sheet.lines().map(|row| format!("| {} |\n", row.replace(';', " | "))).collect();
    let quoted = |row: &str| row.split(';').map(|cell| format!("\"{cell}\"")).collect::<Vec<_>>().join(",") + "\r\n";
    for text in [sheet.into(), sheet.replace(';', "\t"), sheet.lines().map(quoted).collect(), table] {
        assert_read(text, expected);
    }
}

#[test]
fn a_turncard_is_read_whatever_the_sequence_of_its_columns() {
    assert_read(",1,2,3,4\n3,1,1,,\n4,1,,,\n", &["2: 3 1 1", "3: 4 1"]);
    assert_read("#,Army,Step 1,Step 2\n1,3,1,1\n2,4,1,1\n", &["2: 3 1 1", "3: 4 1 1"]);
    let sheets = [
        "Army;1;2\n3;1;2",
        "Step 2;Step 1;Army no.\n2;1;3",
        ";Unit ID;Direction;Direction\n0;3;1;2",
        "No;Army;Directions;;\n1;3;1;2;",
        "Name;Army;Notes;Box 1;Strength;Box 2\nOld Guard;3;see 4 at 21:00;1;5;2",
        "Army;Order\n3;1 2",
        "Row;Army;1st;2nd\n1;3;1;2",
        "#;Army;Day 1;Day 2;Notes\n#REF!;3;1;2;#N/A",
        "Army;Step 1;Step 2\n3.0;01;2.0",
    ];
    sheets.iter().for_each(|sheet| assert_sheet(sheet, &["2: 3 1 2"]));
    assert_sheet("Army;Step 1;March\n3;1;9\n4;2;\n5;;\n;;", &["2: 3 9 1", "3: 4 2"]);
}

#[test]
fn an_order_is_put_together_from_its_columns() {
    let sheets = [
        "Unit;Order;Place;Notes\n12;move;4,7;if it is dry",
        "Notes;Destination;Unit\n1 hold;4,7;12",
        "Unit;Order;Row;Column\n12;move;7;4",
        "Y;X;Action;Unit\n7;4;move to;12",
        "Orders;Comments\n12 move 4,7;at last",
    ];
    sheets.iter().for_each(|sheet| assert_sheet(sheet, &["2: 12 move 4,7"]));
    assert_sheet(
        "Pace;Place;Target;Order;Unit\nforced;51 Sea Zone;;move;Old Guard\n;5,7;12;unload;20\n;;#263;pursue;3\n;;;stance blue war;",
        &[
            "2: \"Old Guard\" move \"51 Sea Zone\" pace=forced",
            "3: 20 unload 12 5,7",
            "4: 3 pursue 263",
            "5: stance blue war",
        ],
    );
    assert_sheet("Army;Step 1;Step 2\nguard;n;north-east\n4;hold;", &["2: guard go n north-east", "3: 4 hold"]);
    assert_read("Unit,Order,Place\n12,move,4,7\n4 move 6,3\nThanks, Ann", &["2: 12 move 4,7", "3: 4 move 6,3"]);
    assert_read(
        "Unit,Order,Notes\n1,hold,\"or else\n\n2 move 3,4\n\"\"soon\"\"\"\n3,hold,",
        &["2: 1 hold", "6: 3 hold"],
    );
    assert_read("sep=;\nTurn 7;;\nMy orders;;\n\nArmy;Box 1;Box 2\n3;1;2", &["6: 3 1 2"]);
}

#[test]
fn a_rows_faction_and_turn_count() {
    let read = intake("Unit,Faction,Order\n1,red,hold\n2,blue,hold").commands;
    let factions: Vec<_> = read.iter().map(|command| command.faction.as_ref().unwrap().as_str()).collect();
    assert_eq!(factions, ["red", "blue"]);
    assert_sheet("Turn;Army;Step 1\n6;3;1", &["2! for turn 6", "2! for turn 6"]);
}

#[test]
fn what_is_ambiguous_is_refused_with_the_cause() {
    assert_sheet("Nr;Armee;Schritt 1;Schritt 2\n1;3;1;1\n4;hold;;", &["3: 4 hold", "2! headings in line 1"]);
    assert_sheet("#;Armee;1;2\n1;3;1;1", &["2! headings in line 1"]);
    assert_sheet("Lfd. Nr.;Nummer der eigenen Armee\n1;3;1", &["2! headings in line 1"]);
    assert_sheet("Army;Step 1;Step 2\n#REF!;1;2\n3;1;#N/A", &["2! error #REF!", "3! error #N/A"]);
    assert_sheet("#REF!;1;2\n3;1;#DIV/0!;2", &["1! error #REF!", "2! error #DIV/0!"]);
    assert_sheet("ID;Army;Step 1\n1;3;1", &["1! `ID` and `Army`", "2! headings in line 1"]);
    assert_sheet("#;Step 1;Step 2\n3;1;1", &["1! No column is headed", "2! headings in line 1"]);
    assert_sheet("Army;Direction;Steps\n3;1;2", &["1! `Direction` and `Steps`", "2! headings in line 1"]);
    assert_sheet("Army;Step 1;Stpe 2\n3;1;2", &["1! `Stpe 2` may hold a step", "2! headings in line 1"]);
    assert_sheet(";3;4\n1;1;2", &["1! army's cell", "2! headings in line 1"]);
    assert_sheet("Army;Step 1;Step 2\n;1;2", &["2! army's cell"]);
    assert_sheet("Army;Move\n3;1,2", &["2! a place or a direction"]);
    assert_sheet("Army;Order;Step 1;Step 2\n3;move;1;2", &["2! a place or a direction"]);
    assert_sheet("Army;X;Y\n3;1;2", &["2! what the unit is to do"]);
    assert_sheet("Army;Pace;Step 1\n3;1;2", &["2! the pace is 8, 9 or empty"]);
    assert_sheet("No;Order\n3;1 2", &["2! which number is the army's"]);
    assert_sheet("Unit;Order;Notes\n3;hodl;", &["2! Did you mean `hold`"]);
    assert_read("Unit,Order,Steps,Notes\n12,go,ne,se,soon", &["2! more cells than there are headings"]);
    assert_read("Unit,Order,Notes\n1,hold,\"or\n2,hold,", &["2! not closed"]);
    assert_read("No Army Step1 Step2\n1 3 1 1", &["2! headings in line 1"]);
    assert_read("3\t1\t2\n\t1\t2\n\t4 1 1", &["1: 3 1 2", "2! army's cell", "3! army's cell"]);
    assert_read("\t3 1 1\n\t4 1", &["1: 3 1 1", "2: 4 1"]);
}

#[test]
fn rows_under_another_tables_headings_are_refused() {
    for headings in ["Army;Regiments;Supplies", "Strength;Unit;Supplies"] {
        let sheet = format!("Army;Order\n4;hold\n{headings}\n4;3;2\nArmy;Step 1\n5;1");
        assert_sheet(&sheet, &["2: 4 hold", "6: 5 1", "4! Line 3 may head another table"]);
    }
    assert_read("Army,Order\n4,hold\n\nArmee,Regimenter,Vorrat\n4,3,2", &["2: 4 hold", "5! Line 4 may head"]);
    assert_sheet("Army;To\n4;metz\nArmy;Location\n5;toul", &["2: 4 move metz", "4! Line 3 may head another table"]);
    assert_read("Army;Step 1;Notes\nNorth;;\nguard;;rests\n4;3;", &["4: 4 3"]);
    assert_read("Army,Order\nSorry, one more\n4,hold", &["3: 4 hold"]);
}

#[test]
fn columns_and_rows_that_are_not_read_are_listed() {
    let listed = intake("Army,Step 1,Strength,Notes\n3,1,5,\n4,,6,rests").passed_over;
    assert_eq!(listed.iter().map(|line| line.line).collect::<Vec<_>>(), [1, 3]);
    assert!(listed[0].why.ends_with("not read: Strength."), "{listed:?}");
}

#[test]
fn a_sheet_in_a_reply_ends_at_the_earlier_mail() {
    for introduction in ["On Mon, Dec 28, 2026, Ann wrote:", "From: Smith, Ann\nTo: Master, Game\nSubject: a, b"] {
        assert_read(format!("#,Army,Step 1\n1,3,1\n\n{introduction}\n\n#,Army,Step 1\n1,4,1"), &["2: 3 1"]);
    }
}
