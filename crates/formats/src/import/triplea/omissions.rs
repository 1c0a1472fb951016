//! Telling the game master what an import has left out.

use std::collections::BTreeMap;

use crate::defect::excerpt;
use crate::import::Context;
use crate::import::xml::Element;

/// The largest of TripleA's games have about so many types of unit.
const MOST_LISTED: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Omitted {
    NoCounterpart,
    Neutral,
    Terrain,
    Contested,
    Crowded,
    NoRoomAboard,
    Resource,
    OverLimit,
}

/// How many of each thing are left out, for each reason.
#[derive(Default)]
pub(super) struct Omissions(BTreeMap<Omitted, BTreeMap<String, u64>>);

impl Omitted {
    fn heading(self) -> &'static str {
        match self {
            Self::NoCounterpart => "Left out, until `[unit-types]` in the terrain table gives them a counterpart",
            Self::Neutral => "Left out, because they are neutral or their player has no faction",
            Self::Terrain => "Left out, because they cannot be on their territory's terrain",
            Self::Contested => "Left out, because the game does not let them share a territory with another faction's",
            Self::Crowded => "Left out, because their territory holds no more units",
            Self::NoRoomAboard => "Left out, because they are at sea, and their faction's ships have no room for them",
            Self::Resource => "Left out, because the game has no value for such a resource",
            Self::OverLimit => "Left out, because the game allows a faction no more",
        }
    }
}

impl Omissions {
    pub fn add(&mut self, why: Omitted, what: &str, count: u64) {
        if count > 0 {
            let total = self.0.entry(why).or_default().entry(what.to_owned()).or_default();
            *total = total.saturating_add(count);
        }
    }

    pub fn report(self, context: &mut Context<'_>, game: Element<'_>) {
        for (why, things) in self.0 {
            let mut listed: Vec<_> =
                things.iter().take(MOST_LISTED).map(|(what, count)| format!("{count} `{}`", excerpt(what))).collect();
            listed
                .extend((things.len() > MOST_LISTED).then(|| format!("and {} more types", things.len() - MOST_LISTED)));
            context.warn(format!("{}: {}.", why.heading(), listed.join(", ")));
        }

        let has = |class: &str| {
            let mut attachments = game.within("attachment").chain(game.within("attatchment"));
            attachments.any(|attachment| attachment.get("javaClass").is_some_and(|name| name.contains(class)))
        };
        let rules = [
            ("its units' figures and prices", has("UnitAtta")),
            ("canals", has("CanalAtta")),
            ("triggers", has("TriggerAtta")),
            ("objectives and conditions", has("RulesAtta")),
            ("technology", has("TechAtta")),
            ("political actions", has("PoliticalActionAtta")),
            ("territory effects", has("TerritoryEffectAtta")),
            ("units that are held off the map", game.within("heldUnits").next().is_some()),
        ];
        let rules: Vec<_> = rules.into_iter().filter(|(_, has)| *has).map(|(what, _)| what).collect();
        if !rules.is_empty() {
            context.warn(format!(
                "Left out, because the ruleset's rules apply instead of the map's: {}.",
                rules.join("; ")
            ));
        }
    }
}
