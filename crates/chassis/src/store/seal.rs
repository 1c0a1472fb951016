//! `SERVICE.seal`, which spares a store that nobody has touched since an orderly stop the check of every page.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use super::private_file;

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
pub fn affix(store: &Path) -> io::Result<()> {
    let mut seal = private_file(&store.with_extension("seal"))?;
    seal.set_len(0)?;
    seal.write_all(stamp(store)?.as_bytes())?;
    // A change within the same tick would leave the stamp as it is.
    std::thread::sleep(TICK);
    Ok(())
}

/// Breaks the seal, and says whether it was whole.
pub fn take(store: &Path) -> bool {
    let seal = store.with_extension("seal");
    let sealed = fs::read_to_string(&seal).is_ok_and(|sealed| stamp(store).is_ok_and(|stamp| stamp == sealed));
    fs::remove_file(seal).is_ok() && sealed
}
