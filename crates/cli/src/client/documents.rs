//! `report` and `orders template`: documents that the server writes, to print or to keep.

use std::path::Path;

use daymarch_api::v1::ReportFormat;

use super::retry::streamed;
use super::server::{Server, about};
use crate::args::Report;
use crate::output::{self, Output};

pub async fn report(Report { name, turn, html, output }: Report, server: &Server, out: Output) -> anyhow::Result<()> {
    let document = if out.json && !html {
        let request = about!(server, name, GetReportRequest { turn, whole_map: false });
        output::json(&streamed!(server.reporting().get_report(request)).await?)?
    } else {
        let format = if html { ReportFormat::Html } else { ReportFormat::Text };
        let request = about!(server, name, RenderReportRequest { turn, format: format.into() });
        let page = streamed!(server.reporting().render_report(request)).await?;
        out.render(&page, |page| page.lines.clone())?
    };
    let Some(path) = output else { return output::print(&document) };
    output::save(&path, &document)?;
    out.wrote(&path)
}

pub async fn template(name: String, output: Option<&Path>, server: &Server, out: Output) -> anyhow::Result<()> {
    let request = about!(server, name, GetOrderTemplateRequest {});
    let template = streamed!(server.reporting().get_order_template(request)).await?;
    let document = out.render(&template, |template| template.lines.clone())?;
    let Some(path) = output else { return output::print(&document) };
    // A report can be fetched again; the orders that a player has written cannot.
    if path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
        anyhow::bail!("{} exists, and may hold your orders: remove it, or name another file", path.display());
    }
    output::save(path, &document)?;
    out.wrote(path)
}
