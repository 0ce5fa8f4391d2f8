//! `workspace/executeCommand`. A command is one function, and one line of [`COMMANDS`].

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use serde_json::{Value, json};
use skill_analysis::prose::clip;
use skill_analysis::{Analysis, Depth, EntryKind, Query, SkillId};
use tokio_util::sync::CancellationToken;
use tower_lsp::lsp_types::request::ApplyWorkspaceEdit;
use tower_lsp::lsp_types::{ApplyWorkspaceEditParams, Url, WorkspaceEdit};

use super::{pages, tools, verify, writing};

use crate::lsp::documents::Open;
use crate::lsp::editor::Editor;
use crate::lsp::events::{Event, Events, Needs, Request};
use crate::lsp::snapshot::Snapshot;
use crate::render::page::Page;
use crate::render::{audit, listing, report, review};

/// The event loop answers this one itself.
pub const STATUS: &str = "skill-analyzer.status";
pub const AUDIT: &str = "skill-analyzer.audit";
pub const REVIEW: &str = "skill-analyzer.review";
pub const REWRITE: &str = "skill-analyzer.rewrite";
pub const DRAFT_TESTS: &str = "skill-analyzer.draftTests";
pub const VERIFY: &str = "skill-analyzer.verify";
pub const REWRITE_WITH_MODEL: &str = "skill-analyzer.rewriteWithModel";
pub const DRAFT_TESTS_WITH_MODEL: &str = "skill-analyzer.draftTestsWithModel";
pub const REVIEW_WITH_MODEL: &str = "skill-analyzer.reviewWithModel";
pub const PART: &str = "skill-analyzer.part";
pub const REVEAL: &str = "skill-analyzer.reveal";
pub const APPLY_FIX: &str = "skill-analyzer.applyFix";

/// How long an editor may take to report an edit that it has made for the server.
const ECHO: Duration = Duration::from_secs(2);

pub struct Command {
    pub name: &'static str,
    pub needs: Needs,
    pub run: fn(&Call) -> Result<Value>,
}

pub static COMMANDS: &[Command] = &[
    Command { name: "skill-analyzer.rank", needs: Needs::Index, run: rank },
    Command { name: "skill-analyzer.report", needs: Needs::Index, run: report },
    Command { name: "skill-analyzer.ask", needs: Needs::Index, run: verify::ask_who_wins },
    Command { name: VERIFY, needs: Needs::Index, run: verify::verify },
    Command { name: "skill-analyzer.listing", needs: Needs::Index, run: listing },
    Command { name: AUDIT, needs: Needs::Index, run: audit },
    Command { name: REVIEW, needs: Needs::Index, run: review },
    Command { name: "skill-analyzer.saveTest", needs: Needs::TurnToWrite, run: tools::save_test },
    Command { name: DRAFT_TESTS, needs: Needs::TurnToWrite, run: tools::draft_tests },
    Command { name: REWRITE, needs: Needs::TurnToWrite, run: tools::rewrite },
    Command { name: APPLY_FIX, needs: Needs::TurnToWrite, run: tools::apply_fix },
    Command { name: REVEAL, needs: Needs::Index, run: tools::reveal },
    Command { name: REWRITE_WITH_MODEL, needs: Needs::Index, run: writing::rewrite },
    Command { name: DRAFT_TESTS_WITH_MODEL, needs: Needs::Index, run: writing::draft_tests },
    Command { name: REVIEW_WITH_MODEL, needs: Needs::Index, run: writing::review },
    Command { name: PART, needs: Needs::Index, run: writing::part },
];

pub fn find(name: &str) -> Result<&'static Command> {
    let command = COMMANDS.iter().find(|command| command.name == name);
    command.with_context(|| format!("unknown command `{name}`"))
}

/// One run of a command, on a thread of its own, where it may block.
pub struct Call {
    pub snapshot: Snapshot,
    pub arguments: Vec<Value>,
    pub cancel: CancellationToken,
    pub editor: Editor,
    pub events: Events,
    /// The model that the user named when the server was started.
    pub model_name: Option<String>,
}

impl Call {
    pub fn query(&self, position: usize) -> Result<&str> {
        let query = self.arguments.get(position).and_then(Value::as_str).unwrap_or_default().trim();
        ensure!(!query.is_empty(), "the query is empty");
        Ok(query)
    }

    /// The skill whose URI is the first argument, and the library as that file sees it.
    pub fn skill(&self) -> Result<(Snapshot, SkillId)> {
        let uri = self.arguments.first().and_then(Value::as_str);
        let uri = uri.context("the first argument is a skill's URI")?;
        let skill = Url::parse(uri).ok().and_then(|uri| self.snapshot.for_uri(&uri));
        let skill = skill.filter(|(it, id)| it.analysis.entry(*id).kind() == EntryKind::Skill);
        skill.with_context(|| format!("no skill is at {uri}"))
    }

    pub fn check_cancelled(&self) -> Result<()> {
        ensure!(!self.cancel.is_cancelled(), "it was cancelled");
        Ok(())
    }

    /// The state as it is now, for a command that has run a while.
    pub fn fresh_snapshot(&self) -> Result<Snapshot> {
        let (reply, answer) = crossbeam_channel::bounded(1);
        let run = Box::new(move |snapshot| drop(reply.send(snapshot)));
        self.events.send(Event::Request(Request { needs: Needs::Nothing, run }));
        answer.recv().context("the server is stopping")
    }

    /// Has the editor make an edit, unless the command was cancelled.
    pub fn apply(&self, edit: WorkspaceEdit) -> Result<()> {
        ensure!(self.editor.abilities.applies_edits, "this editor takes no edits from a server");
        self.check_cancelled()?;
        let params = ApplyWorkspaceEditParams { label: None, edit };
        let answer = self.editor.ask::<ApplyWorkspaceEdit>(params)?;
        ensure!(answer.applied, "the editor refused the edit; the file may have changed meanwhile");
        Ok(())
    }

    /// Waits for the editor to send a newer text of a document, so that the next command to write
    /// starts from it.
    pub fn await_change(&self, open: &Open) -> Result<()> {
        let deadline = Instant::now() + ECHO;
        while Instant::now() < deadline {
            let now = self.fresh_snapshot()?;
            if now.document(&open.uri).is_none_or(|now| now.version != open.version) {
                break;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(())
    }

    pub fn show_page(&self, skill_name: &str, kind: &str, markdown: &str) -> Result<Value> {
        self.check_cancelled()?;
        let uri = pages::write(skill_name, kind, markdown)?;
        self.editor.show(uri.clone());
        Ok(json!({"uri": uri}))
    }
}

fn rank(call: &Call) -> Result<Value> {
    ranking(call, &call.snapshot.analysis)
}

/// The skills for the call's request, best first. `analysis` has the snapshot's skills.
pub fn ranking(call: &Call, analysis: &Analysis) -> Result<Value> {
    let snapshot = &call.snapshot;
    let query = Query::build(&[call.query(0)?], analysis.embedder()).remove(0);
    let top = call.arguments.get(1).and_then(Value::as_u64).unwrap_or(10) as usize;
    let ranking = analysis.predictor().route(&query, None, top).into_iter().map(|route| {
        let id = route.skill;
        let skill = analysis.skill(route.skill);
        json!({
            "name": skill.name,
            "kind": analysis.entry(id).kind(),
            "path": analysis.entry(id).path,
            "uri": snapshot.uri(id),
            "line": snapshot.range(id, &skill.anchor()).start.line,
            "description": clip(&skill.listing, 300),
            "probability": route.probability,
            "evidence": route.evidence,
            "score": route.score,
            "reliable": route.reliable,
            "why": analysis.predictor().explain(&query, id).to_string(),
        })
    });
    let ranking: Vec<Value> = ranking.collect();
    Ok(json!({"semantic": analysis.embedder().available(), "ranking": ranking}))
}

fn report(call: &Call) -> Result<Value> {
    let analysis = &call.snapshot.analysis;
    let ids: Vec<SkillId> = analysis.own_ids().collect();
    let assessments = analysis.assess_all(&ids, Depth::Findings, || ());
    ensure!(!assessments.is_empty(), "the workspace has no skills");
    Ok(json!({"html": report::page(analysis, &assessments)}))
}

fn listing(call: &Call) -> Result<Value> {
    let analysis = &call.snapshot.analysis;
    let host = match call.arguments.first().and_then(Value::as_str) {
        Some(id) => id.parse().map_err(anyhow::Error::msg)?,
        None => analysis.commonest_host(),
    };
    let page = listing::page(analysis, &analysis.listing(host), Page::markdown);
    call.show_page(host.id(), "listing", &page)
}

fn audit(call: &Call) -> Result<Value> {
    let (Snapshot { analysis, .. }, id) = call.skill()?;
    call.show_page(&analysis.skill(id).name, "audit", &audit::markdown(&analysis, id))
}

fn review(call: &Call) -> Result<Value> {
    let (snapshot, id) = call.skill()?;
    let analysis = &snapshot.analysis;
    let text = writing::text(&snapshot, id)?;
    call.show_page(&analysis.skill(id).name, "review", &review::markdown(analysis, id, &text))
}
