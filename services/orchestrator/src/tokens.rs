//! Making tokens. Only their hashes are stored.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use daymarch_chassis::store::private_file;
use daymarch_chassis::{SHORTEST_SECRET, is_guessable, random_bytes};
use daymarch_text::bare_token;

pub fn new_secret() -> String {
    hex::encode(random_bytes::<24>())
}

/// A plain hash is enough: a token is too random to be guessed from it.
pub fn hash(token: &str) -> blake3::Hash {
    blake3::hash(token.as_bytes())
}

pub fn host_token_path(data: &Path) -> PathBuf {
    data.join("admin.token")
}

/// The file is the host's token: a new one is drawn whenever it is missing or empty.
pub fn host_token_hash(data: &Path) -> anyhow::Result<blake3::Hash> {
    let path = host_token_path(data);
    let read = || {
        let mut file = private_file(&path)?;
        if bare_token(&std::fs::read(&path)?).is_empty() {
            file.write_all(format!("{}\n", new_secret()).as_bytes())?;
            file.sync_all()?;
        }
        #[cfg(unix)]
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
        std::fs::read(&path).map(|saved| bare_token(&saved))
    };
    let token = read().with_context(|| format!("cannot keep the host's token in {}", path.display()))?;
    ensure!(
        !is_guessable(&token),
        "the host's token in {} is too easy to guess: delete that file to have a new one drawn, or put \
         {SHORTEST_SECRET} or more random characters in it",
        path.display()
    );
    Ok(hash(&token))
}
