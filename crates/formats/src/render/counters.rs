//! Units, as counters that bear their ids, and their health where it is known.

use daymarch_engine::{Lens, Unit, UnitId};

use super::canvas::Canvas;
use super::markup::{Escaped, INK, Point, shortened};
use super::palette::Paint;
use super::scene::Scene;
use crate::buffer::Buffer;
use crate::english;
use crate::wording::Worded;

/// A counter's outline, by the element that the unit moves in. The first that fits is taken, so a fleet with
/// aircraft is a fleet. Land also serves for any other element.
pub(super) const SHAPES: [(&str, &str); 3] =
    [("land", "M-14-6h28v12h-28z"), ("sea", "M-18-6h36l-6 12h-24z"), ("air", "M-18 0l6-6h24l6 6-6 6h-24z")];
/// How many counters fit in a place.
const STACK: usize = 3;
/// With more units than this, tooltips would be most of the file.
const MOST_TOOLTIPS: usize = 5000;
/// The most characters of an id on a counter.
const LONGEST_ID: usize = 8;

pub(super) fn define(out: &mut Buffer) {
    for (element, path) in SHAPES {
        writeln!(out, r#"<path id="{element}" d="{path}" stroke="{INK}"/>"#);
    }
}

/// The element of one of the [`SHAPES`].
pub(super) fn shape(lens: Lens<'_>, unit: &Unit) -> &'static str {
    let vocabulary = &lens.rules().vocabulary;
    let elements = unit.troops.iter().map(|(troop, _)| vocabulary.troop(troop).element).collect();

    let own = SHAPES.iter().find(|(element, _)| vocabulary.tag_words(elements).any(|word| word == *element));
    own.unwrap_or(&SHAPES[0]).0
}

pub(super) fn draw(out: &mut Buffer, scene: &Scene<'_>, canvas: &impl Canvas) {
    let (lens, world) = (scene.lens, scene.lens.world());
    let stacks: Vec<_> =
        canvas.places().iter().filter_map(|place| scene.stacks.get(place).zip(canvas.centre(*place))).collect();
    let has_tooltip = stacks.iter().map(|(stack, _)| stack.len()).sum::<usize>() <= MOST_TOOLTIPS;
    writeln!(out, r#"<g font-size="10" font-weight="bold">"#);
    for (stack, centre) in stacks {
        let rows = stack.len().min(STACK);
        for (row, id) in stack.iter().enumerate().take(STACK) {
            // A stack grows upward from the foot of the cell, to leave a settlement in view.
            let at = centre + Point(0, 12 - 12 * (rows - 1 - row) as i64);
            let stands_for = if row == STACK - 1 { &stack[row..] } else { &stack[row..=row] };
            let label = match stands_for {
                [only] => label(lens, *only, |unit| short_id(lens, unit)),
                several => format!("+{}", several.len()),
            };
            let unit = world.unit(*id);
            if has_tooltip {
                let lines: Vec<_> = stands_for.iter().map(|id| Escaped(&described(lens, *id)).to_string()).collect();
                write!(out, "<g><title>{}</title>", lines.join("\n"));
            }
            counter(out, at, shape(lens, unit), scene.palette.get(unit.faction), &label);
            if let Some(left) = lens.health(unit).filter(|_| stands_for.len() == 1) {
                health_bar(out, at, left, lens.rules().full_health(left));
            }
            writeln!(out, "{}", if has_tooltip { "</g>" } else { "" });
        }
    }
    writeln!(out, "</g>");
}

fn counter(out: &mut Buffer, Point(x, y): Point, shape: &str, paint: Paint, label: &str) {
    let label = shortened(label, 9);
    write!(out, r##"<use href="#{shape}" x="{x}" y="{y}" fill="{}"/>"##, paint.colour);
    write!(out, r#"<text x="{x}" fill="{}" "#, paint.ink);
    match label.chars().count() {
        ..=3 => write!(out, r#"y="{}""#, y + 4),
        length => write!(out, r#"y="{}" font-size="{}""#, y + 3, (40 / length).clamp(5, 9)),
    }
    write!(out, ">{}</text>", Escaped(&label));
}

/// Along a counter's foot.
pub(super) fn health_bar(out: &mut Buffer, Point(x, y): Point, left: u32, full: u32) {
    const WIDTH: u64 = 24;
    let (x, y, filled) = (x - 12, y + 6, (u64::from(left) * WIDTH).div_ceil(full.max(1).into()));
    let colour = if filled * 3 > WIDTH * 2 {
        "#5fd068"
    } else if filled * 3 > WIDTH {
        "#ffd23f"
    } else {
        "#ff5a45"
    };
    write!(out, r#"<path d="M{x} {y}h{WIDTH}" stroke="{INK}" stroke-width="3.4"/>"#);
    write!(out, r#"<path class="health" d="M{x} {y}h{filled}" stroke="{colour}" stroke-width="2"/>"#);
}

/// What tells a unit from its faction's others. The build `red-7-1` is `7.1`, and a long id keeps its two ends.
fn short_id(lens: Lens<'_>, unit: UnitId) -> String {
    let (id, prefix) = (lens.id(unit).as_str(), lens.world().build_prefix(lens.world().unit(unit).faction));
    let built = id.strip_prefix(prefix.as_str()).and_then(|rest| rest.strip_prefix('-')?.split_once('-'));
    let built = built.filter(|(turn, _)| turn.parse::<u32>().is_ok());
    let id: Vec<_> = built.map_or(id.into(), |(turn, rest)| format!("{turn}.{rest}")).chars().collect();
    match id.len() {
        ..=LONGEST_ID => id.into_iter().collect(),
        length => id[..3].iter().chain(&['…']).chain(&id[length - (LONGEST_ID - 4)..]).collect(),
    }
}

/// What a unit is called, and in brackets its cargo.
fn label(lens: Lens<'_>, id: UnitId, call: impl Fn(UnitId) -> String) -> String {
    let cargo = lens.by_id(lens.world().cargo(id).filter(|passenger| lens.sees_unit(*passenger)));
    let cargo: Vec<_> = cargo.into_iter().map(&call).collect();
    if cargo.is_empty() { call(id) } else { format!("{}[{}]", call(id), cargo.join(",")) }
}

fn described(lens: Lens<'_>, id: UnitId) -> String {
    let (unit, who) = (lens.world().unit(id), label(lens, id, |unit| lens.title(unit).words()));
    let (faction, at) = (lens.world().faction(unit.faction).title(), lens.board().title(unit.at));
    let troops = unit.troops.named(&lens.rules().vocabulary);
    let troops = english::troops(troops.iter().map(|(word, count)| (word, count)));
    let health = lens.health(unit).map(|left| format!(", health {left} of {}", lens.rules().full_health(left)));
    format!("{who} of {faction} at {at}: {troops}{}", health.unwrap_or_default())
}
