//! Making [causes](Cause). Each passes through a lens, which names its units as their reader may know them.

use smol_str::{SmolStr, ToSmolStr};

use super::lens::Lens;
use crate::model::{
    Cause, Detail, FactionId, Fighter, Order, Place, Points, Reason, Ref, Refusal, RuleId, Ruling, Troops, UnitId,
};

/// Declares an enum of the things that a module can report, each with its default wording. The compiler checks that
/// a wording uses all of its variant's fields and no others.
macro_rules! causes {
    (enum $name:ident $(<$life:lifetime>)? {
        $($variant:ident $({ $($field:ident: $type:ty),* })? = $pattern:literal,)*
    }) => {
        enum $name $(<$life>)? {
            $($variant $({ $($field: $type),* })?,)*
        }

        impl $(<$life>)? $crate::state::Explain for $name $(<$life>)? {
            fn explain(self, _lens: $crate::state::Lens<'_>) -> $crate::model::Cause {
                match self {
                    $(Self::$variant $({ $($field),* })? => {
                        _ = format_args!($pattern $($(, $field = "")*)?);
                        let kind = &$crate::model::CauseKind {
                            name: stringify!($variant),
                            fields: &[$($(stringify!($field)),*)?],
                            pattern: $pattern,
                        };
                        let details = Box::new([$($($crate::state::IntoDetail::detail($field, _lens)),*)?]);
                        $crate::model::Cause { kind, details }
                    })*
                }
            }
        }
    };
}

pub(crate) use causes;

pub(crate) trait Explain {
    fn explain(self, lens: Lens<'_>) -> Cause;
}

/// What a field of a cause can be.
pub(crate) trait IntoDetail {
    fn detail(self, lens: Lens<'_>) -> Detail;
}

macro_rules! details {
    ($($type:ty: |$value:ident, $lens:pat_param| $detail:expr,)*) => {
        $(impl IntoDetail for $type {
            fn detail(self, $lens: Lens<'_>) -> Detail {
                let $value = self;
                $detail
            }
        })*
    };
}

details! {
    UnitId: |unit, lens| Detail::Unit(lens.title(unit)),
    &Fighter: |fighter, lens| Detail::Unit(lens.title_with(fighter.unit, &fighter.troops)),
    FactionId: |faction, lens| {
        let faction = lens.world().faction(faction);
        Detail::Faction(faction.id.clone(), faction.name.as_str().into())
    },
    Place: |place, lens| {
        Detail::Place(if lens.knows(place) { lens.board().title(place) } else { lens.board().name(place) })
    },
    Thousandths: |chance, _| Detail::Chance(chance.0),
    Points: |points, lens| Detail::Points(points, lens.rules().scale),
    &Troops: |troops, lens| Detail::Troops(troops.named(&lens.rules().vocabulary)),
    i32: |number, _| Detail::Number(number.into()),
    i64: |number, _| Detail::Number(number.into()),
    u32: |number, _| Detail::Number(number.into()),
    u64: |number, _| Detail::Number(number.into()),
    Reason: |reason, _| Detail::Reason(reason),
    &RuleId: |rule, _| Detail::Rule(rule.clone()),
    &str: |text, _| Detail::Text(text.into()),
    &Ref: |written, _| Detail::Text(written.to_smolstr()),
    &Order: |written, _| Detail::Text(written.to_smolstr()),
    Vec<String>: |words, _| Detail::Words(words),
    Nearest: |nearest, _| Detail::Nearest(nearest),
    Cause: |cause, _| Detail::Cause(cause),
}

/// A chance.
pub(crate) struct Thousandths(pub u32);

/// What [`nearest`] gives.
pub(crate) type Nearest = Option<SmolStr>;

impl Lens<'_> {
    pub(crate) fn refusal(self, reason: Reason, rule: &RuleId, why: impl Explain) -> Refusal {
        Refusal { reason, rule: rule.clone(), cause: why.explain(self) }
    }

    pub(crate) fn refuse<T>(self, reason: Reason, rule: &RuleId, why: impl Explain) -> Result<T, Refusal> {
        Err(self.refusal(reason, rule, why))
    }

    pub(crate) fn done(self, what: impl Explain) -> Ruling {
        Ruling::done(what.explain(self))
    }

    pub(crate) fn accepted(self, what: impl Explain) -> Ruling {
        Ruling::accepted(what.explain(self))
    }
}
