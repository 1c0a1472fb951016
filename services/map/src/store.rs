//! The log on disk: appending to it, and finding the way from one entry to another.

use daymarch_api::internal::{CampaignRef, Checkpoint, CommitReply, Cursor, Entry, EntryBody, EntryHeader, LogState};
use daymarch_api::{Failure, moved};
use daymarch_chassis::checkpoints;
use daymarch_chassis::store::{Key, Rows, Table, Writer};
use prost::bytes::Bytes;
use tonic::Status;

use crate::secret;

pub const STATES: Table<LogState> = Table::new("logs");
const HEADERS: Table<EntryHeader> = Table::new("entry-headers");
const BODIES: Table<EntryBody> = Table::new("entry-bodies");
/// The entry that each key was committed as.
const KEYS: Table<Cursor> = Table::new("entry-keys");

/// A reader that is further behind than this gets a checkpoint, where there is one.
const LONGEST_WALK: usize = 256;

fn key(campaign: &str, sequence: u64) -> Key {
    Key::of(campaign).number(sequence)
}

pub fn state(rows: &impl Rows, campaign: &CampaignRef) -> Result<LogState, Status> {
    match rows.get(&STATES, &Key::of(&campaign.id))? {
        None => Err(Failure::Damaged.because("The map's store has no log of this campaign.")),
        Some(state) if state.released => Err(moved()),
        Some(state) => Ok(state),
    }
}

/// Starts a campaign's log, unless it has been started.
pub fn found(rows: &mut Writer, campaign: &CampaignRef, snapshot: Bytes) -> Result<(), Status> {
    if rows.get(&STATES, &Key::of(&campaign.id))?.is_none() {
        rows.put(
            &STATES,
            &Key::of(&campaign.id),
            &LogState { epoch: campaign.epoch, has_secret: true, ..LogState::default() },
        )?;
        checkpoints::put(rows, &campaign.id, &Checkpoint { sequence: 0, snapshot: secret::add(snapshot)? })?;
    }
    Ok(())
}

pub fn delete(rows: &mut Writer, campaign: &str) -> Result<(), Status> {
    for table in [STATES.name, HEADERS.name, BODIES.name, KEYS.name] {
        rows.remove(table, &Key::of(campaign))?;
    }
    checkpoints::clear(rows, campaign)
}

/// Starts the copy of a log that is moving here, in place of whatever an earlier epoch has left.
pub fn receive(rows: &mut Writer, campaign: &CampaignRef, snapshot: Bytes) -> Result<(), Status> {
    if rows.get(&STATES, &Key::of(&campaign.id))?.is_some_and(|state| state.epoch < campaign.epoch) {
        delete(rows, &campaign.id)?;
    }
    found(rows, campaign, snapshot)
}

/// Refuses older epochs from now on. Gives the published entry, unless the log has moved on.
pub fn open(rows: &mut Writer, campaign: &CampaignRef) -> Result<Option<u64>, Status> {
    let key = Key::of(&campaign.id);
    let state = rows.get(&STATES, &key)?.filter(|state| !state.released && state.epoch <= campaign.epoch);
    let Some(state) = state else { return Ok(None) };
    rows.put(&STATES, &key, &LogState { epoch: campaign.epoch, ..state }).map(|()| Some(state.published))
}

/// Drops a log that is kept elsewhere, unless it has come back since. Says whether it did.
pub fn release(rows: &mut Writer, campaign: &CampaignRef) -> Result<bool, Status> {
    let key = Key::of(&campaign.id);
    if rows.get(&STATES, &key)?.is_some_and(|state| state.epoch > campaign.epoch) {
        return Ok(false);
    }
    delete(rows, &campaign.id)?;
    rows.put(&STATES, &key, &LogState { epoch: campaign.epoch, released: true, ..LogState::default() }).map(|()| true)
}

/// Appends an entry, or answers a key that has been committed with what was stored then.
pub fn commit(rows: &mut Writer, campaign: &CampaignRef, Entry { header, body }: Entry) -> Result<CommitReply, Status> {
    let (id, mut header, mut state) = (&campaign.id, header.unwrap_or_default(), state(rows, campaign)?);
    if campaign.epoch < state.epoch {
        return Err(moved());
    }
    state.epoch = campaign.epoch;
    let entry_key = header.key.unwrap_or_default();
    let lookup = key(id, entry_key.input).number(entry_key.run).number(entry_key.step);
    if let Some(Cursor { sequence }) = rows.get(&KEYS, &lookup)? {
        let Entry { header, body } = entry(rows, id, sequence)?;
        return Ok(CommitReply { header, earlier_body: Some(body) });
    }

    // An entry goes on with the draft, or abandons it for a new one. Only a re-run goes further
    // back, and only an entry with no events takes up a draft that was left, to publish it.
    let parent = header.parent;
    let fits = parent == state.tip
        || parent == state.published
        || match rows.get(&HEADERS, &key(id, parent))? {
            Some(EntryHeader { publishes: false, .. }) => header.publishes && body.is_empty(),
            known => entry_key.run > 0 && (known.is_some() || parent == 0),
        };
    if !fits {
        return Err(Failure::Damaged.because(format_args!("Entry {parent} is not the end of the campaign's log.")));
    }
    state.tip += 1;
    header.sequence = state.tip;
    if header.publishes {
        state.published = state.tip;
    }
    rows.put(&HEADERS, &key(id, state.tip), &header)?;
    rows.put_encoded(&BODIES, &key(id, state.tip), &body)?;
    rows.put(&KEYS, &lookup, &Cursor { sequence: state.tip })?;
    rows.put(&STATES, &Key::of(id), &state)?;
    Ok(CommitReply { header: Some(header), earlier_body: None })
}

pub fn entry(rows: &impl Rows, campaign: &str, sequence: u64) -> Result<Entry, Status> {
    let key = key(campaign, sequence);
    let body = rows.encoded(BODIES.name, &key, &key, 1)?.pop();
    let body = body.ok_or_else(|| Failure::Damaged.because(format_args!("Entry {sequence} of the log is missing.")))?;
    Ok(Entry { header: Some(rows.need(&HEADERS, &key)?), body })
}

/// What a reader must fold to get from one world to another.
#[derive(Debug, PartialEq, Eq)]
pub struct Way {
    /// The checkpoint to start from, if the reader's own world will not do.
    pub checkpoint: Option<u64>,
    pub entries: Vec<u64>,
}

/// The whole log, with the branches that were left.
pub fn everything(rows: &impl Rows, campaign: &CampaignRef) -> Result<Way, Status> {
    Ok(Way { checkpoint: Some(0), entries: (1..=state(rows, campaign)?.tip).collect() })
}

pub fn way(
    rows: &impl Rows,
    campaign: &CampaignRef,
    have: Option<u64>,
    want: u64,
    every_entry: bool,
) -> Result<Way, Status> {
    state(rows, campaign)?;
    let is_usable = |at| if every_entry { Ok(at == 0) } else { checkpoints::has(rows, &campaign.id, at) };
    let (mut entries, mut at, mut nearest) = (Vec::new(), want, None);
    let checkpoint = loop {
        if Some(at) == have {
            break None;
        }
        if nearest.is_none() && is_usable(at)? {
            nearest = Some((at, entries.len()));
        }
        // Sequence numbers only grow, so once the walk is past `have`, that is on another branch.
        let hopeless = have.is_none_or(|have| at < have) || entries.len() > LONGEST_WALK;
        if let Some((checkpoint, length)) = nearest.filter(|_| hopeless) {
            entries.truncate(length);
            break Some(checkpoint);
        }
        entries.push(at);
        at = rows.need(&HEADERS, &key(&campaign.id, at))?.parent;
    };
    entries.reverse();
    Ok(Way { checkpoint, entries })
}

#[cfg(test)]
mod tests {
    use daymarch_api::internal::EntryKey;
    use daymarch_chassis::{Disk, Service, Store};

    use super::*;

    fn campaign() -> CampaignRef {
        CampaignRef { id: "c".into(), epoch: 1, ..CampaignRef::default() }
    }

    fn append(
        rows: &mut Writer,
        (input, run, step): (u64, u32, u32),
        parent: u64,
        publishes: bool,
    ) -> Result<CommitReply, Status> {
        let header = EntryHeader { key: Some(EntryKey { input, run, step }), parent, publishes, ..Default::default() };
        commit(rows, &campaign(), Entry { header: Some(header), body: vec![parent as u8].into() })
    }

    /// Runs a test on a log of two published jobs: 1 and 2, then 3.
    async fn with_log(test: impl FnOnce(&mut Writer) -> Result<(), Status> + Send + 'static) {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path(), Service::Map, &Disk::default()).await.unwrap();
        let test = |rows: &mut Writer| {
            found(rows, &campaign(), Bytes::new())?;
            append(rows, (1, 0, 0), 0, false)?;
            append(rows, (1, 0, 1), 1, true)?;
            append(rows, (2, 0, 0), 2, true)?;
            test(rows)
        };
        store.write(test).await.unwrap();
    }

    #[tokio::test]
    async fn a_repeated_key_gets_the_stored_entry_and_adds_none() {
        with_log(|rows| {
            let repeat = append(rows, (1, 0, 1), 3, true)?;
            assert_eq!((repeat.header.unwrap().sequence, repeat.earlier_body), (2, Some(vec![1].into())));
            assert_eq!(state(rows, &campaign())?.tip, 3);
            Ok(())
        })
        .await;
    }

    #[tokio::test]
    async fn a_stale_parent_or_epoch_is_refused() {
        with_log(|rows| {
            assert!(append(rows, (3, 0, 0), 2, true).is_err());
            assert!(append(rows, (3, 1, 0), 1, true).is_err(), "even a re-run starts from a published entry");
            let header =
                EntryHeader { key: Some(EntryKey { input: 3, run: 0, step: 0 }), parent: 3, ..Default::default() };
            let moved = CampaignRef { epoch: 0, ..campaign() };
            assert!(commit(rows, &moved, Entry { header: Some(header), body: Bytes::new() }).is_err());
            Ok(())
        })
        .await;
    }

    #[tokio::test]
    async fn a_log_that_has_left_is_fenced_and_one_that_has_come_back_outlives_late_requests() {
        with_log(|rows| {
            let later = |epoch| CampaignRef { epoch, ..campaign() };
            assert!(release(rows, &campaign())?);
            assert!(daymarch_api::has_moved(&append(rows, (3, 0, 0), 3, true).unwrap_err()));
            assert_eq!(open(rows, &campaign())?, None);

            receive(rows, &later(9), Bytes::new())?;
            receive(rows, &later(5), Bytes::new())?;
            assert!(!release(rows, &later(5))?);
            assert_eq!(state(rows, &campaign())?, LogState { epoch: 9, ..LogState::default() });
            Ok(())
        })
        .await;
    }

    #[tokio::test]
    async fn a_reader_on_an_abandoned_branch_is_started_from_a_checkpoint() {
        with_log(|rows| {
            append(rows, (3, 0, 0), 3, false)?; // 4: a draft, which 5 abandons
            append(rows, (4, 0, 0), 3, true)?;
            append(rows, (2, 1, 0), 2, true)?; // 6: a re-run of the job that made 3
            checkpoints::put(rows, "c", &Checkpoint { sequence: 2, snapshot: Bytes::new() })?;
            let way = |have, want, every_entry| way(rows, &campaign(), have, want, every_entry).unwrap();

            assert_eq!(way(Some(1), 5, false), Way { checkpoint: None, entries: vec![2, 3, 5] });
            assert_eq!(way(Some(4), 5, false), Way { checkpoint: Some(2), entries: vec![3, 5] });
            assert_eq!(way(Some(5), 6, true), Way { checkpoint: Some(0), entries: vec![1, 2, 6] });
            assert_eq!(way(None, 0, false), Way { checkpoint: Some(0), entries: vec![] });
            Ok(())
        })
        .await;
    }
}
