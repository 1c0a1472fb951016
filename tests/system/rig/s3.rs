//! A real S3 server.

use std::process::Command;

use tempfile::TempDir;

use super::{Process, root};

pub struct S3 {
    pub process: Process,
    url: String,
    _folder: TempDir,
}

impl S3 {
    /// Its prefix has a space, as a folder's name may.
    pub const BACKUP: &str = "s3://daymarch/the%20club";

    pub fn start(address: &str) -> Self {
        let (folder, mut command) = (TempDir::new().unwrap(), Command::new(root().join("scripts/s3-server")));
        command.arg(folder.path()).arg(address);
        let mut process = Process::spawn(command);
        Self { url: process.wait_for("S3 is at "), process, _folder: folder }
    }

    pub fn variables(&self) -> [(&str, &str); 3] {
        [("AWS_ENDPOINT_URL", &self.url), ("AWS_ACCESS_KEY_ID", "test"), ("AWS_SECRET_ACCESS_KEY", "test")]
    }
}
