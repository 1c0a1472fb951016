//! The mark of a clean stop, `SERVICE.seal`. A store that nobody has touched since is spared the check of every page.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use super::lock::private_file;

/// The longest tick of the clock that dates files.
const TICK: Duration = Duration::from_millis(10);

/// What any change, copy or replacement of the file alters.
fn stamp(store: &Path) -> io::Result<String> {
    let metadata = fs::metadata(store)?;
    #[cfg(unix)]
    let identity = {
        use std::os::unix::fs::MetadataExt;
        (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
    };
    #[cfg(not(unix))]
    let identity = metadata.created()?;
    Ok(format!("{} {:?} {identity:?}\n", metadata.len(), metadata.modified()?))
}

/// For a store that is closed and synced, and still locked.
pub fn mark(store: &Path) -> io::Result<()> {
    let mut mark = private_file(&store.with_extension("seal"))?;
    mark.set_len(0)?;
    mark.write_all(stamp(store)?.as_bytes())?;
    // A change within the same tick would leave the stamp as it is.
    std::thread::sleep(TICK);
    Ok(())
}

/// Removes the mark, and says whether the store is as it was marked.
pub fn take_mark(store: &Path) -> bool {
    let mark = store.with_extension("seal");
    let holds = fs::read_to_string(&mark).is_ok_and(|marked| stamp(store).is_ok_and(|stamp| stamp == marked));
    fs::remove_file(mark).is_ok() && holds
}
