//! The manual lists what the code has.

use daymarch_engine::Reason;

#[test]
fn every_reason_code_has_a_row_in_the_table() {
    let page = include_str!("../../../../docs/orders.md");
    let has_row = |code: &&str| page.lines().any(|line| line.starts_with(&format!("| `{code}` |")));
    let missing: Vec<_> = Reason::ALL.iter().map(|reason| reason.code()).filter(|code| !has_row(code)).collect();
    assert!(missing.is_empty(), "docs/orders.md lacks {missing:?}");
}
