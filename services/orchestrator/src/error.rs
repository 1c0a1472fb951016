//! Why a command is rejected, and the one table that gives each cause its code and its words on the wire.

use std::fmt::{self, Display};

use daymarch_api::Failure;
use daymarch_convert::refused;
use daymarch_engine::{Reason, Refusal};
use tonic::Status;

/// A failure that has one of the rules' reasons, as a refused order has.
struct Refused(Reason);

impl Refused {
    fn because(self, message: impl Display) -> Status {
        refused(Refusal::general(self.0, message.to_string()))
    }
}

macro_rules! errors {
    ($($failure:expr => { $($name:ident $({ $($field:ident: $type:ty),* })? = $message:literal,)* })*) => {
        #[derive(Debug, PartialEq)]
        pub enum Error {
            $($($name $({ $($field: $type),* })?,)*)*
        }

        impl Display for Error {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self { $($(Self::$name $({ $($field),* })? => write!(f, $message),)*)* }
            }
        }

        impl From<Error> for Status {
            fn from(error: Error) -> Self {
                match error { $($(Error::$name { .. })|* => $failure.because(error),)* }
            }
        }
    };
}

errors! {
    Failure::BadToken => {
        UnknownToken = "This server does not know that token. It may have been revoked or replaced.",
    }
    Failure::BadCode => { BadCode = "That code is wrong or used, is more than a day old, or was for a seat that has been given up.", }
    Failure::NameTaken => {
        FactionNameTaken { name: String } = "A faction is called {name} already. Choose another name.",
        FactionAbandoned { name: String, id: String } =
            "A faction is called {name} already, and has no player. Take `{id}` over, or choose another name.",
        AddressTaken = "Another seat of this campaign has that address, so it cannot be used to join.",
    }
    Failure::NoRoom => {
        MostFactions { most: usize } = "The campaign has its {most} factions. Try again when some have gone.",
        MostApplicants = "Too many are waiting to join. Try again later.",
        NoStart = "The world has no room for another faction just now. Try again when some have gone.",
    }
    Failure::UnknownArticle => { UnknownArticle = "You have no such article.", }
    Failure::NotAllowed => {
        NotOpen = "This campaign is not open to newcomers.",
        WrongCode = "Joining this campaign takes its invitation code.",
        HostHasNoAddress = "The host has no seat, and so no address. Use a seat's token.",
        NotAPlayer = "Only a player's seat can do that.",
        NotOwnQuestion = "Only the game master enters the result of a battle. You can propose one.",
    }
    Failure::BadRequest => {
        BadFactionName { most: usize } = "A faction's name has a letter or a digit, and {most} characters at most.",
        NameAndTakeover = "Give a name for a new faction, or one to take over, but not both.",
        BadArticle { title: usize, text: usize } =
            "An article needs a title of {title} characters at most, and a text of {text} at most.",
        BadAddress = "Write one mail address, such as name@example.org.",
        OwnAddress = "That is the server's own address.",
        AddressNeeded = "Joining this campaign takes a mail address, which you must confirm.",
        UnknownRequest { word: String } = "The subject has `{word}` after the secret, so nothing was done. Put `help` there for the words that it can have.",
        NoFile = "The request has no file.",
        NoRulesetWaits { turn: u32 } = "The request has no ruleset, and none waits for turn {turn}.",
        BadMessage { most: usize } = "A message has some text, {most} bytes at most.",
        BadExtension = "Extend it by some time, or to a time in the coming year.",
        SeatExists { id: String, campaign: String } = "`{id}` cannot be a new seat, since it is one already. If its \
            token was lost, `daymarch seat replace {campaign} {id}` stops that one and prints another.",
        BadSeatId { id: String } =
            "`{id}` cannot be a new seat: use letters, digits and hyphens, and an id that is not taken.",
        MasterWithFaction = "A game master has no faction, and no units.",
        IncompleteSeat = "A seat needs a role, and a player or a watcher a faction.",
        PlayerWithoutUnits = "Name the player's units. The faction's first seat keeps the rest.",
        WatcherWithUnits = "A watcher commands no units.",
        EmptySeatUpdate = "Give the seat an occupant, or units.",
        BotNotPlayer = "Only a player's seat can go to a bot.",
        SeatListsNoUnits { seat: String } = "{seat} lists no units: only a faction's further players do.",
        FirstSeatStays = "A faction keeps its first seat. Revoke it, or hand it to a bot.",
        UnitNotOwned { faction: String, unit: String } = "{faction} has no unit `{unit}`.",
        UnitTaken { unit: String, seat: String } = "{unit} is commanded by {seat}: take it from that seat first.",
        NotABattle { id: String } = "`{id}` is no battle for the table.",
        BadSetting { why: String } = "{why}",
        SetAndReset { name: String } = "`{name}` is both set and reset.",
        UnknownSetting { name: String, hint: String } = "There is no setting `{name}`.{hint}",
        UnknownWebhookFormat = "This server knows no such format of webhook.",
        UnknownWebhookTopic = "This server knows no such topic of webhooks.",
        NoText { what: &'static str } = "{what} needs some text.",
        BadRecipients = "A letter goes to one faction or more, other than its writer's own.",
        BadDice = "Write dice such as 2d6, d20 or 3d6-2: up to 100 dice of 2 to 1000 sides, and up to 1000 more or less.",
    }
    Failure::BadCorrection => {
        BadRerunOrder { file: String, line: u32, why: String } = "Nothing has changed. {file}:{line}: {why}",
        NoRerunOrders = "Nothing has changed: the file has no orders.",
        RerunRenumbers { order: String } = "Nothing has changed. A further build may change the ids of the turn's new \
            units, and so the meaning of `{order}`. Give all of that faction's orders, without amending.",
        RerunFailed { why: String } = "Nothing has changed. {why}",
    }
    Failure::AddressNotAllowed => { AddressNotAllowed { why: String } = "That address may not be called: {why}.", }
    Failure::TooLarge => {
        TooManyArticles { most: usize } = "You can write {most} articles for one issue. Remove one first.",
        TooLong { what: &'static str, most: usize } = "{what} has {most} bytes at most.",
        MailTooLarge { most: u32 } = "A mail has {most} MiB at most. None of this one was read.",
        RulesetTooLarge = "A ruleset has 1 MiB at most.",
        TooManyRulesets { most: usize } = "At most {most} rulesets can wait for their turn. Withdraw one first.",
        TooManySeats { most: usize } = "A faction has {most} seats at most.",
        TooManyUnits { most: usize } = "A faction's seats list {most} units at most.",
        TooManyWebhooks { most: usize } = "A seat has {most} webhooks at most.",
        TooManyLetters { most: u32 } = "A faction may write {most} letters in a turn at most. This one was not sent.",
        TooManyRecipients { most: usize } = "A letter goes to {most} factions at most.",
        TooManyPetitions { most: usize } = "A faction may have {most} petitions at most that are open or of this turn.",
        TooManyAddresses { most: usize } = "A seat can ask {most} addresses to confirm in a day.",
        TooManyRolls { most: usize } = "A petition has {most} rolls at most.",
    }
    Failure::Overloaded => { QueueFull = "Too many changes to this campaign are waiting. Try again shortly.", }
    Failure::TooManyJoins => { TooManyJoins = "Too many have asked to join in the last hour. Try again later.", }
    Failure::UnknownCampaign => { Deleted = "The campaign has been deleted.", }
    Failure::UnknownFaction => { UnknownFaction { id: String, hint: String } = "There is no faction `{id}`.{hint}", }
    Failure::UnknownSeat => {
        UnknownSeat { id: String, hint: String } = "There is no seat `{id}`.{hint}",
        UnknownApplicant { id: String, hint: String } = "Nobody is waiting to join as `{id}`.{hint}",
    }
    Failure::UnknownQuestion => { UnknownQuestion { id: String, hint: String } = "No question `{id}` is open.{hint}", }
    Failure::UnknownLetter => { UnknownLetter { id: u32 } = "You have no letter {id}.", }
    Failure::UnknownPetition => { UnknownPetition { id: String, hint: String } = "You have no petition `{id}`.{hint}", }
    Failure::UnknownWebhook => { WebhookRemoved = "The webhook that this request made has been removed since.", }
    Failure::WrongTurn => {
        WrongTurn { turn: u32, open: u32 } = "That was for turn {turn}, but turn {open} is open.",
        TurnPlayed { turn: u32, open: u32 } = "Turn {turn} has been played, and turn {open} is open.",
        MailTooLate { open: u32 } = "Your mail came before turn {open} began, and was fetched after its own had ended.",
        TooLate { turn: u32 } = "The deadline has passed, and turn {turn} is being played.",
    }
    Failure::WrongRevision => {
        WrongRevision { sent: u64, now: u64 } = "That was for revision {sent}, but it is now {now}. Look again first.",
    }
    Failure::WrongState => {
        Ended = "The campaign has ended.",
        Archived = "The campaign is archived.",
        StillRunning = "The campaign is running: end it or archive it first.",
        UnderReview = "The turn has been played, and is under review.",
        NoDraft = "No turn is under review.",
        NothingToDiscard = "No turn is under review, or waiting for answers.",
        NotSealed = "Live orders are played at once, and cannot be withdrawn. `UNIT hold` ends a standing order.",
        BuiltOn { open: u32, last: u32 } =
            "Turn {open} has had live orders or edits, or a battle's result, so turn {last} stands. Edit the world instead.",
        NotAbandoned = "No faction with that id is abandoned, and free to be taken over.",
        NotAdmitted { why: &'static str } = "{why} The token will work then.",
        NoMail = "This server sends no mail. Its host would have to start it with --smtp.",
        NoAddress = "The seat has no mail address.",
        AlreadyAsked = "That address has been asked to confirm already. Use that mail, or try again a day after it.",
        NoGazette = "Only a public campaign has a gazette.",
        NoTurnPlayed = "No turn has been played yet.",
        LettersAreOpen = "The game master can now read the letters that are written, so this one was not sent.",
        PetitionClosed { id: String, fate: &'static str } = "Petition {id} has been {fate}.",
    }
    Failure::NotYourGo => {
        OthersGo { faction: String } = "It is the go of {faction}.",
        NoGoLeft = "Every faction has had its go.",
        Out = "Your faction is out of the game, and has no go.",
    }
    Failure::TurnWaiting => {
        AwaitsAnswers = "The turn is waiting for answers.",
        AwaitsReview = "The turn is waiting for the game master's review.",
    }
    Failure::BadAnswer => { BadAnswer { objection: String } = "{objection}", }
    Failure::Unavailable => {
        Abandoned = "The orders were not seen through. Send them again, with the same request id.",
    }
    Failure::Damaged => {
        ScriptHasNoEnd = "A turn's script has no end.",
        NotARerun = "The input of a re-run is not one.",
        BadSeed = "The seed is damaged.",
    }
    Refused(Reason::NotYourUnit) => { NotYourUnit { unit: String } = "{unit} is not among this seat's units.", }
    Refused(Reason::AmbiguousName) => { AmbiguousUnit { name: String } = "Several units are named {name}: use an id.", }
    Refused(Reason::UnknownUnit) => { UnknownUnit { unit: String } = "The faction has no unit {unit}.", }
}
