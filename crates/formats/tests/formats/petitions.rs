//! The order line `petition TEXT`, however it arrives.

use daymarch_engine::{Id, Reason};
use daymarch_formats::wording::Worded;

use crate::pasted::{assert_read, intake};

/// What a file asks where no unit is called `petition`, and its orders. No line of it is refused.
#[track_caller]
fn asked(text: &str) -> (Vec<String>, Vec<String>) {
    let mut intake = intake(text);
    intake.settle_petitions(|_| false);
    assert_eq!(intake.refused, [], "{text}");
    let orders = intake.commands.iter().map(|command| command.order.to_string()).collect();
    (intake.petitions.into_iter().map(|petition| petition.text).collect(), orders)
}

#[test]
fn the_rest_of_the_line_is_kept_as_it_is_written() {
    let texts = [
        "Burn bridge #2 at LILLE # now",
        "Tell the \"Old Guard: it's  over",
        "army, move, place, #REF!",
        "# 3",
        "<b>pay</b> =SUM(A1) ~~500~~ *600*",
        "Write to ann@example.org <ann@example.org> on 28/12/2026 at 9:00:",
        "go around the lake",
        "attack lille # from the rear",
        "hold",
        "Сжечь мост…",
    ];
    for text in texts {
        for start in ["petition ", "PETITION: ", "  Petition\t", "- petition "] {
            let expected = (vec![text.to_owned()], vec!["1 hold".to_owned(), "2 hold".to_owned()]);
            assert_eq!(asked(&format!("1 hold\n{start}{text}\n2 hold")), expected, "{start}{text}");
        }
    }
    assert_eq!(asked("**petition Burn it**").0, ["Burn it"]);
}

#[test]
fn it_comes_in_sheets_and_in_mail_but_not_from_a_quotation() {
    assert_eq!(asked("Army,Order\n1,hold\n,\"petition Burn it, #2 too\"").0, ["Burn it, #2 too"]);
    assert_eq!(asked("\"petition Burn it, now\"").0, ["Burn it, now"]);
    assert_eq!(asked("Hello,\npetition New\n\n> petition Old\n-- \npetition Signed").0, ["New"]);
    let start = "Send the envoy to the garrison of Lille with a purse, and offer";
    let wrapped = asked(&format!("petition {start}\nthem safe passage home.\n1 hold"));
    assert_eq!(wrapped, (vec![format!("{start} them safe passage home.")], vec!["1 hold".into()]));
    for next in ["Regards", "1 hold", "stance blue war"] {
        assert_eq!(asked(&format!("petition {start}\n{next}")).0, [start]);
    }
}

#[test]
fn a_line_that_is_also_an_order_goes_to_a_unit_of_that_name() {
    let mut intake = intake("faction petition\npetition hold\nfaction blue\npetition hold\nstance petition war");
    assert_eq!(intake.ambiguous_factions(), ["blue", "petition"].map(Id::new).into());
    intake.settle_petitions(|faction| faction == Some(&Id::new("petition")));
    assert_eq!(Vec::from_iter(intake.commands.iter().map(|command| command.origin.line)), [2, 5]);
    assert_eq!(Vec::from_iter(intake.petitions.iter().map(|petition| petition.origin.line)), [4]);
}

#[test]
fn one_that_is_empty_too_long_or_for_another_turn_is_refused() {
    assert_read("petition", &["1! Write what you ask"]);
    assert_eq!(asked(&format!("petition {}", "a".repeat(4096))).0.len(), 1);
    assert_read(format!("petition {}", "a".repeat(4097)), &["1! 4096 bytes at most"]);
    let late = intake("petition Burn it\nturn 6");
    assert!(late.petitions.is_empty());
    assert_eq!(late.refused[0].ruling.reason.as_ref().unwrap().0, Reason::WrongTurn);
}

#[test]
fn what_is_not_understood_points_to_petitions() {
    let intake = intake("12 bribe the garrison\nBurn the bridge at Lille");
    assert!(intake.refused[0].ruling.cause.words().contains("begin the line with `petition`"));
    assert!(intake.passed_over[0].why.contains("begin the line with `petition`"));
}
