//! The stable codes that say why an order fell short or an event happened.

macro_rules! reasons {
    ($($name:ident = $code:literal: $meaning:literal,)*) => {
        /// A cause. Clients match on its [code](Self::code), so a code is never renamed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Reason {
            $(#[doc = $meaning] $name,)*
        }

        impl Reason {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub const fn code(self) -> &'static str {
                match self { $(Self::$name => $code,)* }
            }

            /// A clause that reads well after "because".
            pub const fn meaning(self) -> &'static str {
                match self { $(Self::$name => $meaning,)* }
            }

            pub fn from_code(code: &str) -> Option<Self> {
                match code {
                    $($code => Some(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
}

reasons! {
    Unreadable = "UNREADABLE": "the line is not an order",
    WrongCampaign = "WRONG_CAMPAIGN": "the orders are for another campaign",
    WrongTurn = "WRONG_TURN": "the orders are for another turn",
    FactionNeeded = "FACTION_NEEDED": "no `faction` line says whose order this is",
    NotYourFaction = "NOT_YOUR_FACTION": "the order is for another faction",
    NotYourUnit = "NOT_YOUR_UNIT": "another seat of the faction gives that order",
    NotYourGo = "NOT_YOUR_GO": "it is another faction's go",
    NotInRuleset = "NOT_IN_RULESET": "this game has no such order",
    Superseded = "SUPERSEDED": "a later line replaces this one",
    ForGameMaster = "FOR_GAME_MASTER": "it is a petition, on which only a game master can rule",
    TooManyPetitions = "TOO_MANY_PETITIONS": "the faction has as many petitions as it may",
    UnknownFaction = "UNKNOWN_FACTION": "there is no such faction",
    UnknownUnit = "UNKNOWN_UNIT": "the faction has no such unit",
    UnknownPlace = "UNKNOWN_PLACE": "there is no such place",
    UnknownWord = "UNKNOWN_WORD": "the game has no such troop, trait, pace or direction",
    AmbiguousName = "AMBIGUOUS_NAME": "more than one thing has that name",
    IdTaken = "ID_TAKEN": "that id has been used before",
    BadSplit = "BAD_SPLIT": "the unit cannot spare those troops",
    BadMerge = "BAD_MERGE": "those units cannot be joined",
    Aboard = "ABOARD": "the unit is aboard a carrier",
    NotAboard = "NOT_ABOARD": "the unit is not aboard that carrier",

    OutOfPoints = "OUT_OF_POINTS": "it has too few points left",
    OffMap = "OFF_MAP": "the map ends there",
    NotAdjacent = "NOT_ADJACENT": "the places do not adjoin",
    NoRoute = "NO_ROUTE": "no way there is known",
    SearchGaveUp = "SEARCH_GAVE_UP": "the search for a way was given up after four million places",
    Unexplored = "UNEXPLORED": "the ground is unexplored",
    ClosedTerrain = "CLOSED_TERRAIN": "the terrain is closed to it",
    HeldBack = "HELD_BACK": "the land is held back for newcomers",
    Protected = "PROTECTED": "a newcomer is under protection",
    ForeignGround = "FOREIGN_GROUND": "the place belongs to another faction",
    CannotStop = "CANNOT_STOP": "it may only pass through",
    Occupied = "OCCUPIED": "another faction's unit is in the way",
    StackFull = "STACK_FULL": "the place is full",
    EnemyContact = "ENEMY_CONTACT": "an enemy is in the next place",
    Contested = "CONTESTED": "another force made for the same place",
    Flanked = "FLANKED": "the commander would not march between two foreign forces",
    TargetNotScouted = "TARGET_NOT_SCOUTED": "its scouts did not report that army",
    TargetGone = "TARGET_GONE": "the army that it pursued is gone",
    ThrownOff = "THROWN_OFF": "the army that it pursued threw it off",
    TargetLost = "TARGET_LOST": "the unit that it pursued is out of sight",
    EnemyNear = "ENEMY_NEAR": "an enemy is in sight close by",
    Arrived = "ARRIVED": "it has arrived",
    CaughtUp = "CAUGHT_UP": "it has caught up with the enemy",
    Carried = "CARRIED": "it has been taken elsewhere",

    ZoneOfControl = "ZONE_OF_CONTROL": "the step would go from one place in an enemy's zone to another",
    OutOfOrders = "OUT_OF_ORDERS": "the faction has too few orders left",
    Fatigued = "FATIGUED": "it has made all the moves that it can this turn",
    CannotAfford = "CANNOT_AFFORD": "there is not enough to pay for it",
    Immobile = "IMMOBILE": "its status does not let it move",
    Fatal = "FATAL": "it would not survive there",
    Beached = "BEACHED": "it has run ashore",
    Blockaded = "BLOCKADED": "a wall or a garrison has stopped it",
    Pinned = "PINNED": "it can leave only by the way that it came",
    Steering = "STEERING": "it is being steered, and has not stopped",
    Unfit = "UNFIT": "that kind of unit cannot do it",
    NotOwned = "NOT_OWNED": "the faction does not own the place",
    NotASite = "NOT_A_SITE": "units cannot be built there",
    SpellFailed = "SPELL_FAILED": "the spell failed",

    NotACarrier = "NOT_A_CARRIER": "the unit cannot carry others in that way",
    NotAPassenger = "NOT_A_PASSENGER": "the unit cannot be carried in that way",
    OverCapacity = "OVER_CAPACITY": "the load is too heavy",
    OutOfRange = "OUT_OF_RANGE": "it is too far away",
    BadDestination = "BAD_DESTINATION": "it cannot be set down there",
    NotSeen = "NOT_SEEN": "the faction does not see that place now",
    NoTarget = "NO_TARGET": "no enemy is seen there",
    CannotFight = "CANNOT_FIGHT": "the unit has no troops that attack",
    CannotHit = "CANNOT_HIT": "its troops can hit none of the enemy's",
    AlreadyAttacked = "ALREADY_ATTACKED": "that attack has been made already in this turn",
    NotCleared = "NOT_CLEARED": "no attack of its own has cleared the place",
    Halted = "HALTED": "the place where it stands has ended its movement for the turn",
    MovesOver = "MOVES_OVER": "its faction has attacked, and moves no more in this turn",
    InBattle = "IN_BATTLE": "it is locked in a battle that waits for the table",
    Battlefield = "BATTLEFIELD": "a battle waits there",
    NoLanding = "NO_LANDING": "it had nowhere to land",
    Reinforcement = "REINFORCEMENT": "it was due as a reinforcement",
    Repulsed = "REPULSED": "the defenders held the shore",

    NoBeachhead = "NO_BEACHHEAD": "it cannot land on foreign ground unless it is led",
    LandingLimit = "LANDING_LIMIT": "no more troops can land there this turn",
    DrivenOff = "DRIVEN_OFF": "the fleet was sunk or driven off",

    Withdrew = "WITHDREW": "it chose to retreat",
    Harried = "HARRIED": "cavalry harried its retreat",
    Neutrals = "NEUTRALS": "the neutrals there stood against it",
    Disbanded = "DISBANDED": "the neutrals there disbanded",
    Joined = "JOINED": "the neutrals there joined it",
    Siege = "SIEGE": "the fortress is under siege",
    Surrendered = "SURRENDERED": "the fortress has fallen",
    Abandoned = "ABANDONED": "no unit stayed to hold it",
    Income = "INCOME": "its places have paid",
    Upkeep = "UPKEEP": "its places have paid, and its troops have been kept",
    Boon = "BOON": "a place has given it",
    Based = "BASED": "the faction has a base",
    NoBase = "NO_BASE": "the faction has lost its last base",
    NoRoom = "NO_ROOM": "what held the goods was lost",
    Grounded = "GROUNDED": "it has touched the ground",
    Ordered = "ORDERED": "it was ordered",
    Given = "GIVEN": "it was a gift",
    Battle = "BATTLE": "a battle was fought",
    CalledOff = "CALLED_OFF": "the game master called the battle off",
    Defeat = "DEFEAT": "it was beaten",
    NoRetreat = "NO_RETREAT": "it was beaten with nowhere to retreat to",
    CarrierLost = "CARRIER_LOST": "what carried it was lost",
    Entered = "ENTERED": "a unit entered it",
    Undefended = "UNDEFENDED": "nobody defended it",
    CutOff = "CUT_OFF": "it is cut off from supply",
    Starving = "STARVING": "it is starving",
    Supplied = "SUPPLIED": "it is in supply",
    Routing = "ROUTING": "it is routing",
    Rallied = "RALLIED": "it has rallied",
    Marched = "MARCHED": "it marched",
    Rested = "RESTED": "it rested",
    Edited = "EDITED": "the world was edited",
    Revised = "REVISED": "the game master revised the rules",
    Watch = "WATCH": "the faction looked around",
    TurnOver = "TURN_OVER": "the turn is over",
}
