//! Wesnoth's codes, against how units move on each by the game's `data/core/terrain.cfg`.

use daymarch_engine::World;
use daymarch_engine::model::BoardKind;
use daymarch_test_support::playing::place;

use crate::import::{bordered, games_on, imported, words};

/// Two lands, with this code at `1,2` in the water between them.
fn strait(code: &str, game: &str) -> World {
    let rows = ["1 Kh, Gg, Gg", "Gg, Gg, Gg", &format!("Wo, {code}, Wo"), "Gg, Gg, Gg", "Gg, Gg, 2 Kh"];
    imported(&bordered(&rows), game, None).unwrap().0
}

fn terrain(code: &str, game: &str) -> String {
    let world = strait(code, game);
    words(&world, place(&world, "1,2"))
}

#[track_caller]
fn assert_alike(codes: &str, like: &str) {
    for game in games_on(BoardKind::FlatHex) {
        let expected = terrain(like, game.id);
        codes.split(' ').for_each(|code| assert_eq!(terrain(code, game.id), expected, "{code} in {}", game.id));
    }
}

#[test]
fn a_bridge_has_a_road_the_way_that_it_runs_whatever_its_code_ends_in() {
    let ways = [('|', ["1,1-1,2", "1,2-1,3"].as_slice()), ('/', &["1,2-0,3"]), ('\\', &["1,2-2,3"])];
    for kind in ["Bw_", "Bw_r", "Bsb_", "Bsa_", "Bs_", "Bh_", "Bcx_", "Bp_", "Br_"] {
        for (stroke, expected) in ways {
            let world = strait(&format!("Wo^{}", kind.replace('_', &stroke.to_string())), "peoples-tactics");
            let board = world.board();
            let roads: Vec<_> = board.edges().map(|(a, b, _)| format!("{}-{}", board.name(a), board.name(b))).collect();
            assert_eq!(roads, expected, "{kind} {stroke}");
        }
    }
}

#[test]
fn only_a_bridge_over_water_has_water_under_it() {
    assert!(terrain("Wo^Bw|r", "conquer").starts_with("water bridge"));
    for code in ["Uu^Br|", "Qxu^Bs|", "Gg^Bw|"] {
        assert!(terrain(code, "conquer").starts_with("flat good road"), "{code}");
    }
}

#[test]
fn a_settlement_that_moves_as_its_base_does_is_water_on_water_and_closed_on_a_wall() {
    assert_alike("Ww^Vm Wwt^Vm Wwr^Vm Ww^Vov Ww^Cov Ww^Kov", "Ww");
    assert_alike("Wo^Vm", "Wo");
    assert_alike("Xu^Vov Xos^Cov Qxu^Kov", "Xu");
    assert_alike("Gg^Vm Gg^Vov Ww^Vh Wo^Vhs Xu^Vu Vt", "Gg^Vh");
}

#[test]
fn shut_gates_fences_and_ravines_are_impassable() {
    assert_alike(r"Rr^Pr| Rr^Pr/ Rr^Pr\ Rr^Pw| Rr^Pw/ Rr^Pw\ Gg^Eqf Gg^Eqp Gg^Qhux Gg^Qov Ww^Xo Mm^Xm Gg^_s", "Xu");
}

#[test]
fn open_gates_and_ornaments_change_nothing() {
    assert_alike(r"Hh^Pr|o Hh^Pw/o Hh^Pw\o Hh^Eff Hh^Qhh Hh^Qhu Hh^Do Hh^Wm Hh^Ii Hh^Xxxx Hh^_mh", "Hh");
}

#[test]
fn the_worse_of_a_wood_or_rubble_and_its_base_counts() {
    assert_alike("Ww^Ft Ww^Dr Ww^Tf Ww^Wkf", "Ww");
    assert_alike("Mm^Fp Md^Dr", "Mm");
    assert_alike("Ss^Fp Ss^Dr", "Ss");
    assert_alike("Xos^Dr Qxu^Fet", "Xu");
    assert_alike("Gg^Qhhf Gg^Qhuf Gg^Tf Tb Ft Ww^Uf", "Gg^Fp");
    assert_alike("Gg^Dr Hh^Dc", "Hh");
    assert_eq!(terrain("Kud^Fet", "peoples-tactics"), "town port");
    assert_eq!(terrain("Kud^Fet", "medokh"), "forest fort");
}

#[test]
fn paths_and_floors_in_caves_are_flat() {
    assert_alike("Ur Urb Urc Iwr Rt", "Gg");
}

#[test]
fn a_fake_border_is_off_the_map() {
    assert_eq!(strait("Gg^_fme", "medokh").board().find("1,2"), None);
}
