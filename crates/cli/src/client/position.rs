//! `campaign write`: the position as a workbook or a scenario, with the files that it names.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use daymarch_api::v1::{GetPositionResponse, PositionFormat};

use super::retry::streamed;
use super::server::{Server, about};
use crate::input::file_name;
use crate::output::Output;

pub async fn write(name: String, output: &Path, server: &Server, out: Output) -> anyhow::Result<()> {
    let format = match output.extension().map(|ending| ending.to_ascii_lowercase()) {
        Some(ending) if ending == "xlsx" => PositionFormat::Workbook,
        Some(ending) if ending == "toml" => PositionFormat::Scenario,
        _ => bail!("end the file's name with .xlsx for a workbook, or with .toml for a scenario"),
    };
    let request = about!(server, name, GetPositionRequest { format: format.into() });
    let GetPositionResponse { parts, notes } = streamed!(server.reporting().get_position(request)).await?;

    let mut files = Vec::new();
    for (nth, parts) in parts.chunk_by(|a, b| a.name == b.name).enumerate() {
        let data: Vec<_> = parts.iter().flat_map(|part| part.data.iter().copied()).collect();
        let path =
            if nth == 0 { output.to_owned() } else { output.with_file_name(file_name(Path::new(&parts[0].name))) };
        // The user has named only the first.
        let is_free = nth == 0 || path != output && std::fs::read(&path).ok().is_none_or(|there| there == data);
        ensure!(is_free, "{} is in the way of the campaign's own: move it, or write to another folder", path.display());
        files.push((path, data));
    }
    for (path, data) in &files {
        std::fs::write(path, data).with_context(|| format!("cannot write {}", path.display()))?;
    }
    let wrote = files.iter().map(|(path, _)| format!("Wrote {}", path.display()));
    out.show(&GetPositionResponse { parts: Vec::new(), notes }, |answer| wrote.chain(answer.notes.clone()).collect())
}
