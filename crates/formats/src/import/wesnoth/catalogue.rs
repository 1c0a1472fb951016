//! Every base and overlay of Wesnoth's core, and how units move on it.
//!
//! The facts are those of `data/core/terrain.cfg` in The Battle for Wesnoth: `mvt_alias`, or else `aliasof`, in
//! version 1.16 and the development of 1.18.

use self::Overlay::*;
use crate::draft::Landscape::{self, *};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Overlay {
    /// The base alone counts.
    Ornament,
    /// The worse of this and the base counts.
    Hindrance(Landscape),
    /// The base does not count.
    Replacement(Landscape),
    /// A settlement that can be entered whatever it stands on.
    Building(Landscape),
    /// A settlement that is entered as its base is, such as a village of merfolk.
    Site(Landscape),
    /// A bridge or rails: level ground, whatever is under it.
    Way,
    Hole,
}

/// `None` is a hole.
const BASES: &[(Option<Landscape>, &str)] = &[
    (None, "_off _s _f"),
    (Some(Open), "Gg Gs Gd Gll Gt Rt Irs Ias Icr Icn Iwr Ior Isr Isa Isc Iwc Iwo Urc"),
    (Some(Open), ROADS),
    (Some(Forest), "Ft Tb Tt Uft"),
    (Some(Hills), "Hh Hhd Hd Ha Ht"),
    (Some(Mountain), "Mm Md Ms Mdd Mt"),
    (Some(Swamp), "Ss Sm St"),
    (Some(Desert), "Dd Ds Dt"),
    (Some(Snow), "Aa Ai At"),
    (Some(Cave), "Uu Uue Uh Uhe Ut"),
    (Some(Ford), "Wwf"),
    (Some(Shallows), "Ww Wwg Wwt Wwr Wwrg Wwrt Wst Wrt"),
    (Some(Sea), "Wo Wog Wot Wdt"),
    (Some(Lava), "Ql Qlf Mv"),
    (Some(Impassable), "Qxu Qxe Qxua Qt Xu Xuc Xue Xuce Xos Xol Xom Xoi Xoc Xoa Xot Xof Xv Xt"),
    (Some(Village), "Vt"),
    (Some(Castle), "Ce Cer Cea Co Coa Ch Cha Chr Chw Chs Cv Cvr Cva Cud Cf Cfr Cfa Cd Cdr Cte Cm Cme Ct"),
    (Some(Keep), "Ke Ker Ket Kea Ko Koa Kh Kha Khr Khw Khs Kv Kvr Kva Kud Kf Kfr Kfa Kd Kdr Kte Km Kme"),
];

const ROADS: &str = "Rb Re Rd Rr Rrc Rrd Rra Rp Ur Urb";

const OVERLAYS: &[(Overlay, &str)] = &[
    (Hole, "_usr _fme"),
    (Ornament, "Efm Es Esa Esd Em Emf Edp Edpp Edt Edb Ecf Efs Eb Ebn Eff Ewl Ewf Ewsh Gvs Wm Do Ii"),
    // Open gates and doors, and what only draws heights.
    (Ornament, r"Pr|o Pr/o Pr\o Pw|o Pw/o Pw\o Qhh Qhu _mh _mhh _ml _mll Xxxx"),
    (Hindrance(Forest), "Fet Feta Fetd Feth Ft Ftr Ftd Ftp Fts Fp Fpa Fds Fdf Fdw Fda Fms Fmf Fmw Fma"),
    (Hindrance(Forest), "Tf Tfi Qhhf Qhuf"),
    (Hindrance(Hills), "Dr"),
    (Hindrance(Desert), "Dc"),
    (Hindrance(Swamp), "Wkf"),
    (Replacement(Forest), "Uf Ufi"),
    (Replacement(Impassable), r"Xm Xo Qov Qhux Eqf Eqp _s Pr| Pr/ Pr\ Pw| Pw/ Pw\"),
    (Building(Village), "Vda Vdr Vdt Vct Vo Voa Ve Vea Vd Vka Vu Vud Vc Vca Vl Vla Vaa Vwm"),
    (Building(Village), "Vh Vha Vhr Vhc Vhca Vhcr Vhh Vhha Vhhr Vht Vhs"),
    (Site(Village), "Vm Vov"),
    (Site(Castle), "Cov"),
    (Site(Keep), "Kov"),
    (Way, r"Bw| Bw/ Bw\ Bw|r Bw/r Bw\r Bsb| Bsb/ Bsb\ Bsa| Bsa/ Bsa\ Br| Br/ Br\"),
    (Way, r"Bs| Bs/ Bs\ Bh| Bh/ Bh\ Bcx| Bcx/ Bcx\ Bp| Bp/ Bp\"),
];

pub(super) fn base(code: &str) -> Option<Option<Landscape>> {
    find(BASES, code)
}

pub(super) fn overlay(code: &str) -> Option<Overlay> {
    find(OVERLAYS, code)
}

pub(super) fn is_road(base: &str) -> bool {
    ROADS.split(' ').any(|road| road == base)
}

fn find<T: Copy>(catalogue: &[(T, &str)], code: &str) -> Option<T> {
    catalogue.iter().find(|(_, codes)| codes.split(' ').any(|known| known == code)).map(|(meaning, _)| *meaning)
}
