//! `workspace/executeCommand`.

use std::sync::Arc;

use anyhow::{Context as _, bail, ensure};
use serde_json::{Value, json};
use skill_analysis::prose::clip;
use skill_analysis::{Depth, Query, SkillId};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::Url;

use crate::io::workspace;
use crate::lsp::server::off_thread;
use crate::lsp::snapshot::Snapshot;
use crate::lsp::state::Shared;
use crate::render::{audit, report, review};

const RANK: &str = "skill-analyzer.rank";
const SAVE_TEST: &str = "skill-analyzer.saveTest";
const STATUS: &str = "skill-analyzer.status";
const REPORT: &str = "skill-analyzer.report";
pub const AUDIT: &str = "skill-analyzer.audit";
pub const REVIEW: &str = "skill-analyzer.review";
pub const REWRITE: &str = "skill-analyzer.rewrite";
pub const DRAFT_TESTS: &str = "skill-analyzer.draftTests";

pub const ALL: [&str; 8] = [RANK, SAVE_TEST, STATUS, REPORT, AUDIT, REVIEW, REWRITE, DRAFT_TESTS];

/// The library, once the workspace has been indexed.
pub async fn whole_analysis(shared: &Shared) -> Result<Snapshot> {
    let _ = shared.indexed.subscribe().wait_for(|indexed| *indexed).await;
    shared.lock().snapshot(shared.abilities).ok_or_else(Error::internal_error)
}

pub async fn execute(shared: &Arc<Shared>, command: &str, arguments: Vec<Value>) -> Result<Value> {
    if command == STATUS {
        return Ok(json!(shared.lock().status()));
    }
    let mut snapshot = whole_analysis(shared).await?;
    // A command is asked for, so it may wait for the model.
    snapshot.analysis = snapshot.analysis.with_embedder(shared.lock().computing.clone());
    let call = Call { shared: shared.clone(), snapshot, arguments };
    let command = command.to_owned();
    off_thread(move || call.run(&command))
        .await?
        .map_err(|error| Error::invalid_params(format!("{error:#}")))
}

pub(super) struct Call {
    pub shared: Arc<Shared>,
    pub snapshot: Snapshot,
    arguments: Vec<Value>,
}

impl Call {
    fn run(&self, command: &str) -> anyhow::Result<Value> {
        let analysis = &self.snapshot.analysis;
        match command {
            RANK => self.rank(),
            SAVE_TEST => {
                let should_trigger = self.arguments.get(2).and_then(Value::as_bool).unwrap_or(true);
                self.save_tests(self.skill()?, &[(self.query(1)?.to_owned(), should_trigger)])
            }
            REWRITE => self.rewrite(self.skill()?),
            DRAFT_TESTS => self.draft_tests(self.skill()?),
            AUDIT => {
                let id = self.skill()?;
                self.open_page(id, "audit", &audit::markdown(analysis, id))
            }
            REVIEW => {
                let id = self.skill()?;
                let text = match self.snapshot.buffer(id) {
                    Some(open) => open.text.to_string(),
                    None => workspace::read_text(&analysis.entry(id).file)?.0,
                };
                self.open_page(id, "review", &review::markdown(analysis, id, &text))
            }
            REPORT => {
                let assessments = analysis.assess_all(
                    &analysis.own_ids().collect::<Vec<_>>(),
                    Depth::Findings,
                    || (),
                );
                ensure!(!assessments.is_empty(), "the workspace has no skills");
                Ok(json!({"html": report::page(analysis, &assessments)}))
            }
            _ => bail!("unknown command `{command}`"),
        }
    }

    fn query(&self, position: usize) -> anyhow::Result<&str> {
        let query = self.arguments.get(position).and_then(Value::as_str).unwrap_or_default().trim();
        ensure!(!query.is_empty(), "the query is empty");
        Ok(query)
    }

    /// The skill whose URI is the first argument.
    fn skill(&self) -> anyhow::Result<SkillId> {
        let uri = self
            .arguments
            .first()
            .and_then(Value::as_str)
            .context("the first argument is a skill's URI")?;
        Url::parse(uri)
            .ok()
            .and_then(|uri| self.snapshot.skill_at(&uri))
            .with_context(|| format!("no skill is at {uri}"))
    }

    fn rank(&self) -> anyhow::Result<Value> {
        let snapshot = &self.snapshot;
        let analysis = &self.snapshot.analysis;
        let query = Query::build(&[self.query(0)?], analysis.embedder()).remove(0);
        let top = self.arguments.get(1).and_then(Value::as_u64).unwrap_or(10) as usize;
        let ranking = analysis.predictor().route(&query, None, top).into_iter().map(|route| {
            let id = route.skill;
            let skill = analysis.skill(route.skill);
            json!({
                "name": skill.name,
                "path": analysis.entry(id).path,
                "uri": snapshot.uri(id),
                "line": snapshot.range(id, &skill.anchor()).start.line,
                "description": clip(&skill.listing, 300),
                "probability": route.probability,
                "score": route.score,
                "reliable": route.reliable,
                "why": analysis.predictor().explain(&query, id).to_string(),
            })
        });
        Ok(
            json!({"semantic": analysis.embedder().available(), "ranking": ranking.collect::<Vec<_>>()}),
        )
    }
}
