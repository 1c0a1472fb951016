//! Whether a campaign has been won, and ending it.

use daymarch_api::internal::Halt;
use daymarch_api::internal::standings_reply::Standing;
use daymarch_api::v1::{Ending, Victory};

use super::notification::Notification;
use super::{Campaign, Sender};

pub fn end(campaign: &mut Campaign, sender: &Sender, ending: Ending) {
    let winners = if ending.winners.is_empty() { "nobody".into() } else { ending.winners.join(", ") };
    campaign.record_audited(sender, "end", format!("Won by {winners}. {}", ending.because));
    campaign.notifications.push(Notification::CampaignEnded { turn: ending.turn });
    campaign.set_halt(Halt::Unspecified);
    campaign.progress.ending = Some(ending);
}

/// `turn` is the one that has just ended.
pub fn judge(victory: &Victory, standings: &[Standing], turn: u32) -> Option<Ending> {
    let those = |won: &dyn Fn(&Standing) -> bool| standings.iter().filter(|one| won(one)).collect::<Vec<_>>();
    let left = those(&|one| one.has_units || one.places > 0);
    let at_one =
        |one: &&Standing| left.iter().all(|other| other.faction == one.faction || one.allies.contains(&other.faction));
    let most = standings.iter().map(|one| one.places).max().unwrap_or(0);
    let holders = those(&|one| one.has_key_places);

    let (winners, because) = if victory.conquest && left.len() < standings.len() && left.iter().all(at_one) {
        (left.clone(), "No rival is left.".to_owned())
    } else if (1..=most).contains(&victory.places) {
        (those(&|one| one.places == most), format!("They own {most} places, and needed {}.", victory.places))
    } else if !victory.own.is_empty() && !holders.is_empty() {
        (holders, format!("They own {}.", victory.own.join(" and ")))
    } else if (1..=turn).contains(&victory.last_turn) {
        (those(&|one| one.places == most), format!("After the last turn they own the most places, {most}."))
    } else {
        return None;
    };
    Some(Ending { turn, winners: winners.into_iter().map(|one| one.faction.clone()).collect(), because })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The winners after turn 5, among factions a, b and c with so many places; a and b may be allies.
    fn winners(victory: Victory, places: [u32; 3], allied: bool) -> Option<String> {
        let standings = ["a", "b", "c"].into_iter().zip(places).map(|(id, places)| Standing {
            faction: id.into(),
            places,
            has_units: false,
            has_key_places: id == "b" && places > 1,
            allies: if allied && id != "c" { vec!["a".into(), "b".into()] } else { Vec::new() },
        });
        judge(&victory, &standings.collect::<Vec<_>>(), 5).map(|ending| ending.winners.concat())
    }

    #[test]
    fn conquest_needs_every_rival_gone() {
        let conquest = || Victory { conquest: true, ..Victory::default() };
        assert_eq!(winners(conquest(), [1, 1, 0], false), None);
        assert_eq!(winners(conquest(), [1, 1, 1], true), None);
        assert_eq!(winners(conquest(), [1, 1, 0], true).unwrap(), "ab");
        assert_eq!(winners(conquest(), [0, 0, 1], true).unwrap(), "c");
    }

    #[test]
    fn places_and_turns_are_counted() {
        let none = Victory::default;
        assert_eq!(winners(Victory { places: 4, ..none() }, [3, 3, 3], false), None);
        assert_eq!(winners(Victory { places: 4, ..none() }, [4, 3, 5], false).unwrap(), "c");
        assert_eq!(winners(Victory { own: vec!["x".into()], ..none() }, [9, 1, 0], false), None);
        assert_eq!(winners(Victory { own: vec!["x".into()], ..none() }, [9, 2, 0], false).unwrap(), "b");
        assert_eq!(winners(Victory { last_turn: 6, ..none() }, [2, 1, 2], false), None);
        assert_eq!(winners(Victory { last_turn: 5, ..none() }, [2, 1, 2], false).unwrap(), "ac");
    }
}
