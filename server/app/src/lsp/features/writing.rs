//! The commands in which the user's model writes. A change is shown as a diff before it is made.

use anyhow::{Context as _, Result, anyhow};
use serde_json::{Value, json};
use skill_analysis::compare::Resolution;
use skill_analysis::review::Review;
use skill_analysis::rewrite::{Drafting, Options, Rewrite};
use skill_analysis::trigger_tests::draft::Draft;
use skill_analysis::writing::Writer;
use skill_analysis::{Fix, SkillId};
use tower_lsp::lsp_types::request::ShowMessageRequest;
use tower_lsp::lsp_types::{MessageActionItem, MessageType, ShowMessageRequestParams, Url};

use super::commands::Call;
use super::tools;
use crate::io::ask::{self, Limits, Model};
use crate::io::output::plain;
use crate::io::{bundle, workspace, writer};
use crate::lsp::snapshot::Snapshot;
use crate::render::compare::Comparison;
use crate::render::page::Page;
use crate::render::review::Report;
use crate::render::rewrite::Proposal;

const FOOTER: &str = "A model wrote this. Nothing is changed until you choose Apply.";

struct CallWriter<'a> {
    call: &'a Call,
    model: Box<dyn Model>,
}

impl Writer for CallWriter<'_> {
    fn write(&self, prompt: &str) -> Result<String, String> {
        let cancel = &self.call.cancel;
        let limits =
            Limits { timeout: ask::DEFAULT_TIMEOUT, is_cancelled: &|| cancel.is_cancelled() };
        writer::call(&*self.model, prompt, limits)
    }
}

impl Call {
    fn writer(&self) -> Result<CallWriter<'_>> {
        let model = self.model()?;
        let destination = model.source().destination;
        let notice = format!(
            "The skill's text and tests, and other skills' descriptions, go to {destination}."
        );
        self.editor.tell(MessageType::INFO, &notice);
        Ok(CallWriter { call: self, model })
    }

    /// Asks the user whether to make the change that a page has just shown.
    fn is_approved(&self, change: &str) -> Result<bool> {
        let button =
            |title: &str| MessageActionItem { title: title.into(), properties: Default::default() };
        let chosen = self.editor.ask::<ShowMessageRequest>(ShowMessageRequestParams {
            typ: MessageType::INFO,
            message: format!("skill-analyzer: {}?", plain(change)),
            actions: Some(vec![button("Apply"), button("Discard")]),
        })?;
        Ok(chosen.is_some_and(|button| button.title == "Apply"))
    }

    fn offer(&self, snapshot: &Snapshot, fix: Option<Fix>) -> Result<Value> {
        let Some(fix) = fix else { return Ok(json!({"changed": false})) };
        let is_approved = self.is_approved(&fix.title)?;
        if is_approved {
            self.apply(snapshot.fix_edit(&fix.edits)?)?;
        }
        Ok(json!({"changed": is_approved}))
    }
}

/// A skill's whole file, as the library has it.
pub fn text(snapshot: &Snapshot, id: SkillId) -> Result<String> {
    match snapshot.buffer(id) {
        Some(open) => Ok(open.text.to_string()),
        None => Ok(workspace::read_text(&snapshot.analysis.entry(id).file)?.0),
    }
}

pub fn rewrite(call: &Call) -> Result<Value> {
    let (snapshot, id) = call.skill()?;
    let writer = call.writer()?;
    let drafting = Drafting { writer: &writer, text: &text(&snapshot, id)?, most_characters: None };
    let options = Options { iterate: true, drafting: Some(drafting), ..Options::default() };
    let rewrite = Rewrite::with(&snapshot.analysis, id, &options);
    if let Some(error) = &rewrite.error {
        return Err(anyhow!("{error}"));
    }
    let proposal = Proposal::new(&snapshot.analysis, &rewrite);
    let mut page = Page::markdown(&format!("Rewrite of {}", proposal.skill));
    proposal.show(&mut page);
    proposal.show_rounds(&mut page);
    proposal.show_failures(&mut page);
    call.show_page(proposal.skill, "rewrite", &page.finish_with(FOOTER))?;
    call.offer(&snapshot, rewrite.fix())
}

/// Its arguments are the URIs of two skills.
pub fn part(call: &Call) -> Result<Value> {
    let (snapshot, id) = call.skill()?;
    let analysis = &snapshot.analysis;
    let uri = call.arguments.get(1).and_then(Value::as_str).and_then(|uri| Url::parse(uri).ok());
    let file = uri
        .and_then(|uri| snapshot.for_uri(&uri))
        .map(|(seen, id)| seen.analysis.entry(id).file.clone());
    let rival = analysis
        .ids()
        .find(|&other| other != id && Some(&analysis.entry(other).file) == file.as_ref());
    let rival = rival.context("the second argument is another skill's URI")?;
    let texts = [text(&snapshot, id)?, text(&snapshot, rival)?];
    let sides = [(id, texts[0].as_str()), (rival, texts[1].as_str())];
    let resolution = Resolution::by_model(analysis, sides, None, &call.writer()?);
    let resolution = resolution.map_err(|error| anyhow!(error))?;
    let comparison = Comparison::new(analysis, &resolution);
    let mut page = Page::markdown(&comparison.names.join(" and "));
    comparison.show(&mut page);
    call.show_page(&comparison.names[0], "compare", &page.finish_with(FOOTER))?;
    call.offer(&snapshot, resolution.fix.clone())
}

pub fn draft_tests(call: &Call) -> Result<Value> {
    let (snapshot, id) = call.skill()?;
    let draft = Draft::by_model(&snapshot.analysis, id, &text(&snapshot, id)?, &call.writer()?);
    let draft = draft.map_err(|error| anyhow!(error))?;
    let name = &snapshot.analysis.skill(id).name;
    let mut page = Page::markdown(&format!("Drafted trigger tests for {name}"));
    page.diff(draft.cases.iter().map(|case| {
        let label = if case.request.should_fire { "fire" } else { "stay out" };
        ('+', format!("{label}: {}", case.request.text))
    }));
    page.list(&draft.needs);
    call.show_page(name, "tests", &page.finish_with(FOOTER))?;
    if draft.cases.is_empty() || !call.is_approved(&format!("Add these tests to {name}"))? {
        return Ok(json!({"added": 0}));
    }
    tools::save_tests(call, &snapshot, id, &draft.labelled())
}

pub fn review(call: &Call) -> Result<Value> {
    let (snapshot, id) = call.skill()?;
    let analysis = &snapshot.analysis;
    let text = text(&snapshot, id)?;
    let files = bundle::read(&analysis.entry(id).file);
    let review =
        Review::new(analysis, id, &text, &files, None).by_model(&text, &files, &call.writer()?);
    let review = review.map_err(|error| anyhow!(error))?;
    let page = Report::new(analysis, id, &review).show(Page::markdown);
    call.show_page(&analysis.skill(id).name, "review", &page)
}
