//! The manual lists what the code has.

use daymarch_engine::Reason;
use daymarch_engine::turn::Concern;

#[test]
fn every_reason_code_has_a_row_in_the_table() {
    let page = include_str!("../../../../docs/orders.md");
    let has_row = |code: &&str| page.lines().any(|line| line.starts_with(&format!("| `{code}` |")));
    let missing: Vec<_> = Reason::ALL.iter().map(|reason| reason.code()).filter(|code| !has_row(code)).collect();
    assert!(missing.is_empty(), "docs/orders.md lacks {missing:?}");
}

#[test]
fn every_warning_code_has_a_row_in_the_table() {
    let page = include_str!("../../../../docs/orders.md");
    for code in Concern::CODES {
        assert!(page.contains(&format!("\n| `{code}` |")), "docs/orders.md lacks {code}");
    }
}
