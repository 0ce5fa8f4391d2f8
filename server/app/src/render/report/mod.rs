//! A library's report, as text, Markdown, JSON or a page.

pub mod against;
pub mod document;
mod evidence;
mod gather;
mod heatmap;
pub mod html;
mod items;
mod library;
pub mod outline;

use skill_analysis::{Analysis, Assessment};

use self::document::Document;

/// The page lists every conflict, so more of them get one.
pub const TOP_OF_PAGE: usize = 100;

/// The report on these assessments, as one page.
pub fn page(analysis: &Analysis, assessments: &[Assessment]) -> String {
    html::page(analysis, &Document::new(analysis, assessments, TOP_OF_PAGE))
}
