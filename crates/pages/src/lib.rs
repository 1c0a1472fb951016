//! The API's messages as people read them, for both the server and the command line.
//!
//! A report comes as [`text`] or as [`html`], and an order file to fill in as a [`template`]. Each is a list of lines.
//!
//! ```
//! use daymarch_api::v1::GetReportResponse;
//!
//! let report = GetReportResponse { campaign: "north".into(), faction: "red".into(), turn: 3, ..Default::default() };
//! assert_eq!(daymarch_pages::text::report(&report)[0], "north: the report of red after turn 3");
//! ```

mod battle;
pub mod correspondence;
pub mod html;
pub mod names;
pub mod news;
mod outline;
pub mod phrases;
mod remarks;
mod sheet;
pub mod status;
pub mod template;
pub mod text;
