//! The log on disk: appending to it, and finding what a reader must fold.

use daymarch_api::internal::{
    CampaignRef, Checkpoint, CommitReply, Cursor, Entry, EntryBody, EntryHeader, LogState, ReadHeadersRequest,
    ReadHeadersResponse, ReadLogRequest,
};
use daymarch_api::{Failure, disagreement, moved};
use daymarch_chassis::store::{Key, Rows, Table, Writer};
use daymarch_worker::checkpoints;
use prost::Message;
use prost::bytes::Bytes;
use tonic::Status;

use crate::alias_secret;

const STATES: Table<LogState> = Table::new("logs");
const HEADERS: Table<EntryHeader> = Table::new("entry-headers");
const BODIES: Table<EntryBody> = Table::new("entry-bodies");
/// The entry that each key was committed as.
const KEYS: Table<Cursor> = Table::new("entry-keys");

/// A reader that is further behind than this gets a checkpoint, where there is one.
const LONGEST_WALK: usize = 256;

/// How many of the newest entries are enough to show that a log has gone on without its orchestrator.
const NEWEST: u64 = 1024;

fn key(campaign: &str, sequence: u64) -> Key {
    Key::of(campaign).number(sequence)
}

/// Refuses a request of an orchestrator whose head is not in this log.
pub fn state(rows: &impl Rows, campaign: &CampaignRef) -> Result<LogState, Status> {
    let state = rows.get(&STATES, &Key::of(&campaign.id))?.ok_or_else(|| disagreement("map.redb has no log of it"))?;
    if state.released {
        return Err(moved());
    }
    if let Some(head) = campaign.agreement.as_ref().and_then(|agreement| agreement.head.as_ref())
        && !header(rows, &campaign.id, head.sequence)?.is_some_and(|entry| head.is(&entry))
    {
        return Err(disagreement("map.redb lacks what orchestrator.redb has published"));
    }
    Ok(state)
}

/// The ids of the campaigns whose logs are here.
pub fn campaigns(rows: &impl Rows) -> Result<Vec<String>, Status> {
    let mut ids = Vec::new();
    rows.each(STATES.name, &Key::default(), |key, state| {
        if !daymarch_api::decode::<LogState>(state.as_slice())?.released {
            ids.push(Key::first_text(key));
        }
        Ok(())
    })?;
    Ok(ids)
}

/// The start has a header too, with nothing but its digest.
fn header(rows: &impl Rows, campaign: &str, sequence: u64) -> Result<Option<EntryHeader>, Status> {
    match sequence {
        0 => Ok(checkpoints::digest(rows, campaign, 0)?.map(|digest| EntryHeader { digest, ..EntryHeader::default() })),
        _ => rows.get(&HEADERS, &key(campaign, sequence)),
    }
}

pub fn headers(rows: &impl Rows, request: ReadHeadersRequest) -> Result<ReadHeadersResponse, Status> {
    let campaign = request.campaign.unwrap_or_default();
    let (id, LogState { tip, epoch, .. }) = (&campaign.id, state(rows, &campaign)?);
    let named = request.sequences.into_iter().filter_map(|sequence| header(rows, id, sequence).transpose());
    let first_later = request.after.unwrap_or(tip).max(tip.saturating_sub(NEWEST)) + 1;
    let later = rows.page(&HEADERS, &Key::of(id), &key(id, first_later), usize::MAX)?;
    Ok(ReadHeadersResponse { named: named.collect::<Result<_, _>>()?, later, epoch })
}

/// The header with its parent's digest, and then its own.
fn chained(header: EntryHeader, parent_digest: Bytes, body: &[u8]) -> EntryHeader {
    let header = EntryHeader { parent_digest, digest: Bytes::new(), ..header };
    EntryHeader { digest: digest(&[&header.encode_length_delimited_to_vec(), body]), ..header }
}

fn digest(parts: &[&[u8]]) -> Bytes {
    let mut hasher = blake3::Hasher::new();
    parts.iter().for_each(|part| _ = hasher.update(part));
    Bytes::copy_from_slice(hasher.finalize().as_bytes())
}

/// Checkpoint 0.
fn start(snapshot: Bytes) -> Result<Checkpoint, Status> {
    let snapshot = alias_secret::add(snapshot)?;
    Ok(Checkpoint { sequence: 0, digest: digest(&[&snapshot]), snapshot })
}

/// Makes each log of format 1 what it would be if it were committed now, with a secret and with digests. The later
/// checkpoints have no aliases, so they are dropped, and made again as the log is followed.
pub fn upgrade_format_1(rows: &mut Writer) -> Result<(), Status> {
    for id in campaigns(rows)? {
        let start = start(checkpoints::get(rows, &id, 0)?.snapshot)?;
        checkpoints::clear(rows, &id)?;
        checkpoints::put(rows, &id, &start)?;
        let mut digests = vec![start.digest];
        for sequence in 1..=rows.need(&STATES, &Key::of(&id))?.tip {
            let Entry { header, body } = entry(rows, &id, sequence)?;
            let header = header.unwrap_or_default();
            let parent_digest = digests.get(header.parent as usize).cloned().unwrap_or_default();
            let header = chained(header, parent_digest, &body);
            rows.put(&HEADERS, &key(&id, sequence), &header)?;
            digests.push(header.digest);
        }
    }
    Ok(())
}

/// Starts a campaign's log, unless it has been started.
pub fn create(rows: &mut Writer, campaign: &CampaignRef, snapshot: Bytes) -> Result<(), Status> {
    if rows.get(&STATES, &Key::of(&campaign.id))?.is_none() {
        rows.put(&STATES, &Key::of(&campaign.id), &LogState { epoch: campaign.epoch, ..LogState::default() })?;
        checkpoints::put(rows, &campaign.id, &start(snapshot)?)?;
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
    create(rows, campaign, snapshot)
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
    if let Some(Cursor { sequence, .. }) = rows.get(&KEYS, &lookup)? {
        let Entry { header, body } = entry(rows, id, sequence)?;
        return Ok(CommitReply { header, earlier_body: Some(body) });
    }

    // An entry goes on with the draft, or abandons it for a new one. Only a re-run goes further
    // back, and only an entry with no events takes up a draft that was left, to publish it.
    let parent = self::header(rows, id, header.parent)?;
    let parent = parent.filter(|parent| header.parent_digest.is_empty() || header.parent_digest == parent.digest);
    let parent = parent.ok_or_else(|| disagreement("map.redb lacks the entry that the next one follows"))?;
    let fits = match parent.sequence {
        end if end == state.tip || end == state.published => true,
        1.. if !parent.publishes => header.publishes && body.is_empty(),
        _ => entry_key.run > 0,
    };
    if !fits {
        return Err(disagreement("map.redb has gone on from the entry that the next one follows"));
    }
    state.tip += 1;
    header = chained(EntryHeader { sequence: state.tip, ..header }, parent.digest, &body);
    if header.publishes {
        state.published = state.tip;
    }
    rows.put(&HEADERS, &key(id, state.tip), &header)?;
    rows.put_encoded(&BODIES, &key(id, state.tip), &body)?;
    rows.put(&KEYS, &lookup, &Cursor { sequence: state.tip, ..Cursor::default() })?;
    rows.put(&STATES, &Key::of(id), &state)?;
    Ok(CommitReply { header: Some(header), earlier_body: None })
}

pub fn entry(rows: &impl Rows, campaign: &str, sequence: u64) -> Result<Entry, Status> {
    let key = key(campaign, sequence);
    let body = rows.encoded(BODIES.name, &key, &key, 1)?.pop();
    let body = body.ok_or_else(|| missing(sequence))?;
    Ok(Entry { header: Some(rows.need(&HEADERS, &key)?), body })
}

/// What a reader must fold to get from one world to another.
#[derive(Debug, PartialEq, Eq)]
pub struct ReadPlan {
    /// The checkpoint to start from, if the reader's own world will not do.
    pub checkpoint: Option<u64>,
    pub entries: Vec<u64>,
}

/// The whole log, with the branches that were left.
pub fn everything(rows: &impl Rows, campaign: &CampaignRef) -> Result<ReadPlan, Status> {
    Ok(ReadPlan { checkpoint: Some(0), entries: (1..=state(rows, campaign)?.tip).collect() })
}

pub fn plan_read(rows: &impl Rows, request: ReadLogRequest) -> Result<ReadPlan, Status> {
    let ReadLogRequest { campaign, mut have, want, every_entry, held } = request;
    let campaign = campaign.unwrap_or_default();
    state(rows, &campaign)?;
    let is_usable = |at| {
        if every_entry { Ok(at == 0) } else { checkpoints::digest(rows, &campaign.id, at).map(|kept| kept.is_some()) }
    };
    let latest_held = held.iter().map(|entry| entry.sequence).max();
    let (mut entries, mut at, mut nearest) = (Vec::new(), want, None);
    let checkpoint = loop {
        // Sequence numbers only grow, so once the walk is past what the reader has, that is on another branch.
        while let Some(left) = have.filter(|have| every_entry && at < *have) {
            have = published_before(rows, &campaign.id, left)?;
        }
        let entry = header(rows, &campaign.id, at)?.ok_or_else(|| missing(at))?;
        if Some(at) == have || held.iter().any(|held| held.is(&entry)) {
            break None;
        }
        if nearest.is_none() && is_usable(at)? {
            nearest = Some((at, entries.len()));
        }
        let needs_checkpoint = have.max(latest_held).is_none_or(|have| at <= have) || entries.len() > LONGEST_WALK;
        if let Some((checkpoint, length)) = nearest.filter(|_| needs_checkpoint) {
            entries.truncate(length);
            break Some(checkpoint);
        }
        entries.push(at);
        at = entry.parent;
    };
    entries.reverse();
    Ok(ReadPlan { checkpoint, entries })
}

/// The last entry on the way to one that was published, or the start. There is none if the log lacks that entry.
fn published_before(rows: &impl Rows, campaign: &str, sequence: u64) -> Result<Option<u64>, Status> {
    let mut at = sequence;
    while let Some(entry) = header(rows, campaign, at)? {
        if at == 0 || at < sequence && entry.publishes {
            return Ok(Some(at));
        }
        at = entry.parent;
    }
    Ok(None)
}

fn missing(sequence: u64) -> Status {
    Failure::Damaged.because(format_args!("Entry {sequence} of the log is missing."))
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
            create(rows, &campaign(), Bytes::new())?;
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
    async fn a_reader_on_an_abandoned_branch_is_started_from_a_checkpoint_or_the_fork_or_what_else_it_holds() {
        with_log(|rows| {
            append(rows, (3, 0, 0), 3, false)?; // 4: a draft, which 5 abandons
            append(rows, (4, 0, 0), 3, true)?;
            append(rows, (2, 1, 0), 2, true)?; // 6: a re-run of the job that made 3
            checkpoints::put(rows, "c", &Checkpoint { sequence: 2, ..Checkpoint::default() })?;
            let request = ReadLogRequest { campaign: Some(campaign()), ..Default::default() };
            let plan = |have, want, every_entry| {
                plan_read(rows, ReadLogRequest { have, want, every_entry, ..request.clone() }).unwrap()
            };
            let holding = |held| plan_read(rows, ReadLogRequest { held, want: 5, ..request.clone() }).unwrap();
            let at = |sequence| Cursor { sequence, digest: header(rows, "c", sequence).unwrap().unwrap().digest };

            assert_eq!(plan(Some(1), 5, false), ReadPlan { checkpoint: None, entries: vec![2, 3, 5] });
            assert_eq!(plan(Some(4), 5, false), ReadPlan { checkpoint: Some(2), entries: vec![3, 5] });
            assert_eq!(plan(Some(5), 6, true), ReadPlan { checkpoint: None, entries: vec![6] });
            assert_eq!(plan(Some(9), 6, true), ReadPlan { checkpoint: Some(0), entries: vec![1, 2, 6] });
            assert_eq!(holding(vec![at(3), at(4)]), ReadPlan { checkpoint: None, entries: vec![5] });
            let of_another_history = Cursor { sequence: 5, ..at(3) };
            assert_eq!(holding(vec![of_another_history]), ReadPlan { checkpoint: Some(2), entries: vec![3, 5] });
            assert_eq!(plan(None, 0, false), ReadPlan { checkpoint: Some(0), entries: vec![] });
            Ok(())
        })
        .await;
    }
}
