//! Order text: reading it, and settling whose orders they are. `docs/orders.md` is its reference.

mod attempt;
mod cells;
mod keywords;
mod line;
mod petitions;
mod sheet;
mod tokens;
mod words;
mod wrapping;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use daymarch_engine::model::Origin;
use daymarch_engine::{Command, Id, Order, Reason, Refusal, Verdict};

use self::attempt::is_attempt;
pub use self::keywords::LEADING_WORDS;
use self::line::Line;
pub use self::petitions::Petition;
use self::sheet::Sheet;
pub(crate) use self::tokens::{Token, tokens};
pub(crate) use self::words::Words;
use self::words::unreadable;
use crate::defect::excerpt;
use crate::limits::{PASSED_OVER_LINES, UNREADABLE_LINES};
pub use crate::message::PETITION;
use crate::message::{self, LineKind, Message, Status};
use crate::{Defect, Source};

/// Who hands the orders in.
#[derive(Clone, Debug)]
pub enum Author {
    /// Whoever runs a scenario without a server: an order is its unit's owner's.
    Anyone,
    /// The game master, who says with `faction` lines whose orders follow.
    GameMaster,
    Faction(Id),
}

/// Takes in the order files of one submission or one turn.
pub struct Intake {
    campaign: Option<Id>,
    turn: u32,
    author: Author,
    /// The orders that the engine is to judge.
    pub commands: Vec<Command>,
    /// The lines that did not get that far.
    pub refused: Vec<Verdict>,
    /// The lines that are for the game master.
    pub petitions: Vec<Petition>,
    /// By ordinal, what those of the commands would ask that could as well be petitions.
    ambiguous: BTreeMap<u32, String>,
    /// The lines that are neither carried out nor refused, as far as [`PASSED_OVER_LINES`].
    pub passed_over: Vec<PassedOver>,
    unreadable: usize,
    /// How many lines have tried to be orders, and how many may.
    tried: usize,
    most: usize,
}

/// A line that is, or was meant to be, an order.
struct Entry {
    line: u32,
    faction: Option<Id>,
    /// A line that cannot be read keeps its text.
    order: Result<Statement, (String, Refusal)>,
}

enum Statement {
    Order(Order),
    Petition(String),
    /// An order if the faction has a unit called `petition`, and else a petition.
    Either(Order, String),
}

/// A line that does not try to be an order, or is not the sender's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PassedOver {
    pub file: Arc<str>,
    pub line: u32,
    /// Its beginning.
    pub text: String,
    pub why: String,
}

impl Intake {
    /// `campaign` is the name that a `campaign` line must match; with none, any will do.
    pub fn new(campaign: Option<&str>, turn: u32, author: Author) -> Self {
        let (campaign, commands, refused) = (campaign.map(Id::new), Vec::new(), Vec::new());
        Self {
            campaign,
            turn,
            author,
            commands,
            refused,
            petitions: Vec::new(),
            ambiguous: BTreeMap::new(),
            passed_over: Vec::new(),
            unreadable: 0,
            tried: 0,
            most: usize::MAX,
        }
    }

    /// Stops reading as soon as more lines than this have tried to be orders, whether they are read or refused.
    pub fn at_most(self, orders: usize) -> Self {
        Self { most: orders, ..self }
    }

    /// Whether reading has stopped at [the limit](Self::at_most). What was read is then only a part, and must not be played.
    pub fn is_over(&self) -> bool {
        self.tried > self.most
    }

    pub fn add_text(&mut self, source: &Source) {
        let file = source.name.as_str().into();
        let message = match Message::open(source, line::classify, is_attempt) {
            Ok(message) => message,
            Err(Defect { line, message, .. }) => {
                let order = Err((String::new(), Refusal::general(Reason::Unreadable, message)));
                return self.add(&file, Entry { line, faction: None, order });
            }
        };
        let (first, mut mismatch, mut faction) = (self.commands.len(), None, None);
        let first_petition = self.petitions.len();
        let mut lines = wrapping::unwrapped(message.lines_through(Sheet::new));
        while !self.is_over()
            && let Some(message::Line { number, text, status, .. }) = lines.next()
        {
            let line = match read(&text, status) {
                Reading::Line(line) => line,
                Reading::PassedOver(why) => {
                    self.pass_over(PassedOver { file: file.clone(), line: number, text: excerpt(text.trim()), why });
                    continue;
                }
            };
            // What follows a heading that cannot be read is not the last faction's.
            if line.is_err() && line::is_about_faction(&text) {
                faction = None;
            }
            let order = match line {
                Ok(Line::Blank) => continue,
                Ok(Line::Faction(id)) => {
                    faction = Some(id);
                    continue;
                }
                Ok(Line::Order(order)) => match petitions::read(&text) {
                    Some(Ok(asked)) => Ok(Statement::Either(order, asked)),
                    _ => Ok(Statement::Order(order)),
                },
                Ok(Line::Petition(asked)) => Ok(Statement::Petition(asked)),
                Ok(heading) => {
                    let Some(refusal) = self.mismatch(&heading) else { continue };
                    Err(mismatch.insert(refusal).clone())
                }
                Err(refusal) => Err(refusal),
            };
            let order = order.map_err(|refusal| (excerpt(text.trim()), refusal));
            self.add(&file, Entry { line: number, faction: faction.clone(), order });
        }
        if let Some(refusal) = mismatch {
            let fallen = self.commands.drain(first..).map(|command| Verdict::on(&command, refusal.clone().into()));
            self.refused.extend(fallen);
            self.refused.extend(self.petitions.drain(first_petition..).map(|one| one.refused(refusal.clone())));
            self.refused.sort_by_key(|verdict| verdict.origin.ordinal);
        }
    }

    /// Orders that did not come as text. Each counts as a line of `file`.
    pub fn add_orders(&mut self, file: &str, orders: impl IntoIterator<Item = (Option<Id>, Result<Order, Refusal>)>) {
        let (file, mut orders) = (file.into(), (1..).zip(orders));
        while !self.is_over()
            && let Some((line, (faction, order))) = orders.next()
        {
            let order = order.map(Statement::Order).map_err(|refusal| (String::new(), refusal));
            self.add(&file, Entry { line, faction, order });
        }
    }

    /// The factions with a line such as `petition attack lille`, which is taken for an order until it is
    /// [settled](Self::settle_petitions).
    pub fn ambiguous_factions(&self) -> BTreeSet<Id> {
        let ambiguous = self.commands.iter().filter(|command| self.ambiguous.contains_key(&command.origin.ordinal));
        ambiguous.filter_map(|command| command.faction.clone()).collect()
    }

    /// Makes petitions of such lines, unless their faction has a unit called [`PETITION`].
    pub fn settle_petitions(&mut self, has_unit: impl Fn(Option<&Id>) -> bool) {
        let mut texts = std::mem::take(&mut self.ambiguous);
        if texts.is_empty() {
            return;
        }
        self.commands.retain(|Command { faction, origin, .. }| {
            let Some(text) = texts.remove(&origin.ordinal).filter(|_| !has_unit(faction.as_ref())) else { return true };
            self.petitions.push(Petition { origin: origin.clone(), faction: faction.clone(), text });
            false
        });
        self.petitions.sort_by_key(|petition| petition.origin.ordinal);
    }

    /// Where no petition is filed: gives each a verdict that says what becomes of it, among the `refused`.
    pub fn accept_petitions(&mut self, fate: &str) {
        self.refused.extend(self.petitions.drain(..).map(|petition| petition.accepted(fate)));
    }

    /// Where a petition has no place: lists each as passed over.
    pub fn pass_over_petitions(&mut self, why: &str) {
        for Petition { origin: Origin { file, line, .. }, text, .. } in std::mem::take(&mut self.petitions) {
            self.pass_over(PassedOver { file, line, text: excerpt(&format!("{PETITION} {text}")), why: why.into() });
        }
    }

    /// Puts the engine's verdicts and the refused lines together, in the sequence of the lines.
    pub fn merge(refused: Vec<Verdict>, mut verdicts: Vec<Verdict>) -> Vec<Verdict> {
        verdicts.extend(refused);
        verdicts.sort_by_key(|verdict| verdict.origin.ordinal);
        verdicts
    }

    fn pass_over(&mut self, mut line: PassedOver) {
        if self.passed_over.len() == PASSED_OVER_LINES {
            line.why =
                format!("More than {PASSED_OVER_LINES} lines are passed over. Those after this one are not listed.");
        }
        if self.passed_over.len() <= PASSED_OVER_LINES {
            self.passed_over.push(line);
        }
    }

    /// A verdict is hundreds of times the size of a short line, so only so many unreadable lines get one.
    fn listed(&mut self, refusal: Refusal) -> Option<Refusal> {
        self.unreadable += 1;
        match self.unreadable.saturating_sub(UNREADABLE_LINES) {
            0 => Some(refusal),
            1 => Some(Refusal::general(
                Reason::Unreadable,
                format!("More than {UNREADABLE_LINES} lines cannot be read. Those after this one are not listed."),
            )),
            _ => None,
        }
    }

    fn mismatch(&self, heading: &Line) -> Option<Refusal> {
        match (heading, &self.campaign) {
            (Line::Turn(turn), _) if *turn != self.turn => Some(Refusal::general(
                Reason::WrongTurn,
                format!("The file is for turn {turn}, but turn {} is open.", self.turn),
            )),
            (Line::Campaign(name), Some(own)) if Id::new(name) != *own => Some(Refusal::general(
                Reason::WrongCampaign,
                format!("The file is for the campaign {name}, not {own}."),
            )),
            _ => None,
        }
    }

    fn add(&mut self, file: &Arc<str>, Entry { line, faction, order }: Entry) {
        self.tried += 1;
        let ordinal = (self.commands.len() + self.refused.len() + self.petitions.len()) as u32;
        let origin =
            Origin { file: file.clone(), line, ordinal, by_game_master: !matches!(self.author, Author::Faction(_)) };
        let (faction, unauthorised) = match (&self.author, faction) {
            (Author::Faction(own), Some(other)) if other != *own => {
                let message = format!("This follows `faction {other}`, but you give the orders of {own}.");
                (Some(own.clone()), Some(Refusal::general(Reason::NotYourFaction, message)))
            }
            (Author::Faction(own), _) => (Some(own.clone()), None),
            (Author::GameMaster, None) => {
                let message = "Put a `faction` line before the order, or act as a faction.";
                (None, Some(Refusal::general(Reason::FactionNeeded, message)))
            }
            (_, faction) => (faction, None),
        };
        let (text, refusal) = match (order, unauthorised) {
            (Ok(Statement::Order(order)), None) => return self.commands.push(Command { faction, order, origin }),
            (Ok(Statement::Petition(text)), None) => return self.petitions.push(Petition { origin, faction, text }),
            (Ok(Statement::Either(order, text)), None) => {
                self.ambiguous.insert(ordinal, text);
                return self.commands.push(Command { faction, order, origin });
            }
            (Ok(Statement::Order(order) | Statement::Either(order, _)), Some(refusal)) => (order.to_string(), refusal),
            (Ok(Statement::Petition(text)), Some(refusal)) => (format!("{PETITION} {text}"), refusal),
            (Err((text, refusal)), _) => match self.listed(refusal) {
                Some(refusal) => (text, refusal),
                None => return,
            },
        };
        self.refused.push(Verdict { origin, faction, text, ruling: refusal.into() });
    }
}

/// Whether a line is an order, or was meant as one.
pub fn is_meant_as_order(text: &str) -> bool {
    line::classify(text) == LineKind::Statement || is_attempt(text)
}

enum Reading {
    Line(Result<Line, Refusal>),
    PassedOver(String),
}

fn read(text: &str, status: Status) -> Reading {
    match status {
        Status::Own => match line::parse(text) {
            Err(_) if !is_attempt(text) => Reading::PassedOver(format!("This is not an order.{}", petitions::HINT)),
            line => Reading::Line(line),
        },
        Status::Doubted(why) => Reading::Line(unreadable(why)),
        Status::Boilerplate => Reading::PassedOver("This is a mail's header, or introduces another mail.".into()),
        Status::Skipped(why) => Reading::PassedOver(why),
        // Of a signature or another mail, only what could be missed is listed.
        Status::Aside(why) if is_meant_as_order(text) => Reading::PassedOver(why),
        Status::Quoted if line::classify(text) == LineKind::Statement => {
            Reading::PassedOver("This is quoted. To have it read, write it outside the quotation.".into())
        }
        Status::Aside(_) | Status::Quoted => Reading::Line(Ok(Line::Blank)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lines that are passed on, and those that are refused with their reasons.
    fn sort(author: Author, text: &str) -> (Vec<u32>, Vec<(u32, Reason)>) {
        let mut intake = Intake::new(Some("autumn"), 7, author);
        intake.add_text(&Source::new("red.orders", text));
        let refused = intake.refused.iter().map(|line| (line.origin.line, line.ruling.reason.as_ref().unwrap().0));
        (intake.commands.iter().map(|command| command.origin.line).collect(), refused.collect())
    }

    fn red() -> Author {
        Author::Faction(Id::new("red"))
    }

    #[test]
    fn a_bad_line_costs_only_itself_and_mail_is_passed_over() {
        let mail = "9 hodl\nturn 7\n1 hold\n> 2 hold\n3 hold\n-- \n4 hold";
        assert_eq!(sort(red(), mail), (vec![3, 5], vec![(1, Reason::Unreadable)]));
    }

    #[test]
    fn orders_and_headings_count_after_more_bad_lines_than_are_listed() {
        let noise = "1 ?\n".repeat(10_500);
        let (orders, refused) = sort(red(), &format!("{noise}1 hold"));
        assert_eq!((orders, refused.len()), (vec![10_501], 10_001));
        let (orders, refused) = sort(red(), &format!("{noise}turn 6\n1 hold"));
        assert_eq!((orders, refused.last()), (vec![], Some(&(10_502, Reason::WrongTurn))));
    }

    #[test]
    fn reading_stops_at_the_first_line_too_many() {
        let read = |text: &str| {
            let mut intake = Intake::new(None, 7, red()).at_most(3);
            intake.add_text(&Source::new("red.orders", text));
            (intake.is_over(), intake.commands.len() + intake.refused.len())
        };
        assert_eq!(read("turn 7\n1 1\n# east\n2 mvoe 4,7\n3 1"), (false, 3));
        assert_eq!(read(&"1 1\n".repeat(1000)), (true, 4));
        assert_eq!(read(&"1 mvoe 4,7\n".repeat(1000)), (true, 4));
    }

    #[test]
    fn a_wrong_heading_refuses_the_whole_file() {
        assert_eq!(sort(red(), "1 hold\nturn 6"), (vec![], vec![(1, Reason::WrongTurn), (2, Reason::WrongTurn)]));
        assert_eq!(sort(red(), "campaign spring"), (vec![], vec![(1, Reason::WrongCampaign)]));
        assert_eq!(sort(red(), "campaign Autumn\n1 hold"), (vec![2], vec![]));
    }

    #[test]
    fn only_the_game_master_speaks_for_several_factions() {
        let text = "1 hold\nfaction blue\n2 hold\nfaction RED\n3 hold";
        assert_eq!(sort(red(), text), (vec![1, 5], vec![(3, Reason::NotYourFaction)]));
        assert_eq!(sort(Author::GameMaster, text), (vec![3, 5], vec![(1, Reason::FactionNeeded)]));
        assert_eq!(sort(Author::Anyone, text), (vec![1, 3, 5], vec![]));
    }
}
