//! Units, as counters that bear their ids.

use daymarch_engine::{Lens, Unit, UnitId};

use super::canvas::Canvas;
use super::markup::{Escaped, INK, Point, shortened};
use super::palette::Paint;
use super::scene::Scene;
use crate::buffer::Buffer;

/// A counter's outline, by the element that the unit moves in. The first that fits is taken, so a fleet with
/// aircraft is a fleet. Land also serves for any other element.
pub(super) const SHAPES: [(&str, &str); 3] =
    [("land", "M-14-6h28v12h-28z"), ("sea", "M-18-6h36l-6 12h-24z"), ("air", "M-18 0l6-6h24l6 6-6 6h-24z")];
/// How many counters fit in a place.
const STACK: usize = 3;
/// With more units than this, tooltips would be most of the file.
const MOST_TOOLTIPS: usize = 5000;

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
                [only] => label(lens, *only),
                several => format!("+{}", several.len()),
            };
            let unit = world.unit(*id);
            if has_tooltip {
                let lines: Vec<_> = stands_for.iter().map(|id| Escaped(&described(lens, *id)).to_string()).collect();
                write!(out, "<g><title>{}</title>", lines.join("\n"));
            }
            counter(out, at, shape(lens, unit), scene.palette.get(unit.faction), &label);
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

/// A unit's id, and in brackets those of its cargo.
fn label(lens: Lens<'_>, id: UnitId) -> String {
    let world = lens.world();
    let cargo = lens.by_id(world.cargo(id).filter(|passenger| lens.sees_unit(*passenger)));
    let cargo: Vec<_> = cargo.iter().map(|passenger| lens.id(*passenger).as_str()).collect();
    let own = lens.id(id);
    if cargo.is_empty() { own.to_string() } else { format!("{own}[{}]", cargo.join(",")) }
}

fn described(lens: Lens<'_>, id: UnitId) -> String {
    let unit = lens.world().unit(id);
    let (faction, at) = (&lens.world().faction(unit.faction).id, lens.board().name(unit.at));
    let mut text = format!("{} of {faction} at {at}", label(lens, id));
    if lens.is_privy_to(unit.faction) {
        text.extend(unit.name.iter().map(|name| format!(", {name}")));
        text += &format!(": {}", unit.troops.show(&lens.rules().vocabulary));
    }
    text
}
