//! `report` and `orders template`: documents that the server writes, to print or to keep.

use std::path::Path;

use daymarch_api::pieces::join;
use daymarch_api::v1::reporting_service_client::ReportingServiceClient;
use daymarch_api::v1::{GetOrderTemplateRequest, GetReportRequest, RenderReportRequest, ReportFormat};

use super::{Server, persist};
use crate::args::Report;
use crate::output::{self, Output};

pub async fn report(Report { name, turn, html, output }: Report, server: &Server, out: Output) -> anyhow::Result<()> {
    let (reporting, as_faction) = (|| ReportingServiceClient::new(server.link()), server.as_faction.clone());
    let document = if out.json && !html {
        let request = GetReportRequest { campaign: name, as_faction, turn };
        output::json(&persist(async || join(reporting().get_report(request.clone()).await?).await).await?)?
    } else {
        let format = if html { ReportFormat::Html } else { ReportFormat::Text };
        let request = RenderReportRequest { campaign: name, as_faction, turn, format: format.into() };
        let page = persist(async || join(reporting().render_report(request.clone()).await?).await).await?;
        out.render(&page, |page| page.lines.clone())?
    };
    let Some(path) = output else { return output::print(&document) };
    output::save(&path, &document)?;
    out.wrote(&path)
}

pub async fn template(name: String, output: Option<&Path>, server: &Server, out: Output) -> anyhow::Result<()> {
    let request = GetOrderTemplateRequest { campaign: name, as_faction: server.as_faction.clone() };
    let reporting = || ReportingServiceClient::new(server.link());
    let template = persist(async || join(reporting().get_order_template(request.clone()).await?).await).await?;
    let document = out.render(&template, |template| template.lines.clone())?;
    let Some(path) = output else { return output::print(&document) };
    // A report can be fetched again; the orders that a player has written cannot.
    if path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
        anyhow::bail!("{} exists, and may hold your orders: remove it, or name another file", path.display());
    }
    output::save(path, &document)?;
    out.wrote(path)
}
