//! Administering a campaign: auditing, copying, moving and closing it.

use std::fs::Metadata;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, ensure};
use daymarch_api::v1::{ActivityKind, ExportCampaignResponse, File, ImportCampaignRequest};
use daymarch_chassis::Quotas;
use indicatif::ProgressBar;
use tempfile::NamedTempFile;
use tonic::Streaming;

use super::position;
use super::progress::{exporting, with_progress};
use super::retry::{streamed, unary};
use super::server::{Server, about, change};
use super::upload::{attach_path, upload};
use crate::args::Admin;
use crate::input::file_name;
use crate::output::{self, Output};
use crate::text;

pub async fn run(command: Admin, server: &Server, out: Output) -> anyhow::Result<()> {
    match command {
        Admin::Audit { name } => {
            let request = about!(server, name, ListAuditRequest {});
            out.show(&streamed!(server.campaigns().list_audit(request)).await?, text::audit)
        }
        Admin::Verify { name } => {
            let request = about!(server, name.clone(), VerifyCampaignRequest {});
            let verified = streamed!(server.campaigns().verify_campaign(request));
            let verified = with_progress(server, ActivityKind::Verify, &name, verified).await?;
            out.show(&verified, text::verified)?;
            ensure!(verified.verified, "the campaign's record does not agree with itself");
            Ok(())
        }
        Admin::Export { name, output } => {
            let (bar, request) = (exporting(&name), about!(server, name, ExportCampaignRequest {}));
            let pieces = unary!(server.campaigns().export_campaign(request)).await?;
            if output == Path::new("-") {
                return copy(pieces, &mut std::io::stdout(), bar).await;
            }
            save(pieces, &output, bar).await?;
            let wrote =
                format!("Wrote {}. It holds the seed and every order: keep it from the players.", output.display());
            out.show(&ExportCampaignResponse::default(), |_| vec![wrote])
        }
        Admin::Write { name, output } => position::write(name, &output, server, out).await,
        Admin::Import { file, name } => {
            let (export, request_id) = (upload_export(server, &file).await?, server.change_id());
            let request = ImportCampaignRequest { name: name.unwrap_or_default(), export, request_id };
            let imported = streamed!(server.campaigns().import_campaign(request));
            let imported = with_progress(server, ActivityKind::Import, &file_name(&file), imported).await?;
            out.show(&imported, text::imported)?;
            server.invite(out, &imported.name, &imported.seats).await
        }
        Admin::Move { name, orchestrator, map, reporting } => {
            let [orchestrator, map, reporting] = [orchestrator, map, reporting].map(Option::unwrap_or_default);
            let request = about!(server, name.clone(), MoveCampaignRequest { orchestrator, map, reporting });
            let moved = unary!(server.campaigns().move_campaign(request));
            out.show(&with_progress(server, ActivityKind::Move, &name, moved).await?, |moved| text::moved(&name, moved))
        }
        Admin::End { name, winners, because } => {
            let request = change!(server, name, EndCampaignRequest { winners, because: because.unwrap_or_default() });
            let status = unary!(server.campaigns().end_campaign(request)).await?.status;
            out.show(&status.unwrap_or_default(), text::status)
        }
        Admin::Archive { name } => {
            let request = change!(server, name, ArchiveCampaignRequest {});
            let status = unary!(server.campaigns().archive_campaign(request)).await?.status;
            out.show(&status.unwrap_or_default(), text::headline)
        }
        Admin::Delete { name } => {
            let request = change!(server, name.clone(), DeleteCampaignRequest {});
            let deleted = unary!(server.campaigns().delete_campaign(request)).await?;
            out.show(&deleted, |_| vec![format!("Deleted {name}.")])
        }
    }
}

/// An export may be larger than any other file, so only the server limits it.
async fn upload_export(server: &Server, path: &Path) -> anyhow::Result<Option<File>> {
    let Some(size) = path.metadata().ok().filter(Metadata::is_file).map(|file| file.len()) else {
        return attach_path(server, "", path).await;
    };
    let file = std::fs::File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    upload(server, "", file_name(path), size.try_into()?, file).await.map(Some)
}

async fn copy(
    mut pieces: Streaming<ExportCampaignResponse>,
    to: &mut impl Write,
    bar: ProgressBar,
) -> anyhow::Result<()> {
    let mut size = 0;
    while let Some(piece) = pieces.message().await? {
        to.write_all(&piece.data).context("cannot write the export")?;
        bar.inc(piece.data.len() as u64);
        size += piece.data.len();
    }
    if size > Quotas::DEFAULT.upload {
        let needed = size.div_ceil(1 << 20);
        bar.suspend(|| output::warn(format_args!("to import this, a server needs --max-upload {needed} or more.")));
    }
    to.flush().context("cannot write the export")
}

/// The file appears whole or not at all, so an export that fails leaves the last backup as it was.
async fn save(pieces: Streaming<ExportCampaignResponse>, path: &Path, bar: ProgressBar) -> anyhow::Result<()> {
    let unwritable = || format!("cannot write {}", path.display());
    if path.metadata().is_ok_and(|there| !there.is_file()) {
        return copy(pieces, &mut std::fs::File::create(path).with_context(unwritable)?, bar).await;
    }
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(path)).with_context(unwritable)?;
    copy(pieces, &mut file, bar).await?;
    file.as_file().sync_all().with_context(unwritable)?;
    file.persist(path).map(drop).with_context(unwritable)
}
