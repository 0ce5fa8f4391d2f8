//! The commands that ask a real model.

use std::sync::{Arc, Mutex, TryLockError};

use anyhow::{Result, anyhow, bail, ensure};
use itertools::Itertools;
use serde_json::{Value, json};
use skill_analysis::prose::{count, quote};
use skill_analysis::verify::{Batching, Plan, RequestItem, Tally};
use skill_analysis::{Evidence, Host, Query};
use tower_lsp::lsp_types::MessageType;

use super::commands::{self, Call};
use crate::io::ask::{self, Limits};
use crate::io::verdicts;
use crate::io::verify::{self, Asker, DEFAULT_JOBS, Verification};
use crate::lsp::events::{DiskChange, Event};
use crate::lsp::progress::Progress;

/// Held while a skill is verified, so that a second click pays for nothing twice.
static RUNNING: Mutex<()> = Mutex::new(());

/// "Verify this skill": asks what is open or stale, on the text in the editor, and records it.
pub fn verify(call: &Call) -> Result<Value> {
    let _running = match RUNNING.try_lock() {
        Err(TryLockError::WouldBlock) => bail!("a skill is being verified already"),
        guard => guard,
    };
    let (snapshot, id) = call.skill()?;
    let name = &snapshot.analysis.skill(id).name;
    let root = &snapshot.settings.root;
    ensure!(!snapshot.settings.has_broken_config, "nothing is recorded while the config is broken");
    if let Err(absence) = snapshot.analysis.listed(id) {
        bail!("no model is shown `{name}`: {absence}");
    }
    // The server may not have caught up with the last run.
    let mut analysis = snapshot.analysis.with_verdicts(Arc::new(verdicts::read(root)?));
    let plan = Plan::new(&analysis, &[id], Evidence::Judged);
    let mut calls = 0;
    if !plan.is_empty() {
        let asker = Asker::Model(call.model()?);
        let progress = Progress::begin(&call.editor, &format!("Verifying {name}"));
        let verification = Verification {
            asker: &asker,
            root,
            skills: &[id],
            batch: Batching::DEFAULT_SIZE,
            jobs: DEFAULT_JOBS,
            most_calls: usize::MAX,
            limits: Limits {
                timeout: ask::DEFAULT_TIMEOUT,
                is_cancelled: &|| call.cancel.is_cancelled(),
            },
            progress: &|done, total| progress.report(done, total),
        };
        call.editor.tell(MessageType::INFO, &verification.announcement(&analysis, &plan));
        let result = verification.run(&analysis);
        call.events.send(Event::Disk(DiskChange::of(vec![verdicts::path(root)])));
        let outcome;
        (analysis, outcome) = result?;
        calls = outcome.calls;
        let troubles = outcome.errors().chain(outcome.warnings()).take(3).join("; ");
        if !troubles.is_empty() {
            call.editor.tell(MessageType::ERROR, &troubles);
        }
    }
    let tests = Tally::of(&analysis, [id]);
    let judged = analysis.judged_rivals(id);
    let overlaps = judged.filter(|(_, verdict)| verdict.both_claim.is_some()).count();
    let summary = format!("`{name}`: {tests}; {}.", count(overlaps, "confirmed overlap"));
    call.editor.tell(MessageType::INFO, &summary);
    Ok(json!({"tests": tests, "overlaps": overlaps, "calls": calls}))
}

/// "Which skill wins?", put to the model. The request is no test, so its answer isn't recorded.
pub fn ask_who_wins(call: &Call) -> Result<Value> {
    let analysis = &call.snapshot.analysis;
    let request = call.query(0)?;
    let query = Query::build(&[request], analysis.embedder()).remove(0);
    let routes = analysis.local().route(&query, None, 0);
    let best = routes.iter().find(|route| analysis.stamp(route.skill).is_some());
    let host = best.map_or(Host::Spec, |route| analysis.main_host(route.skill));
    ensure!(best.is_some(), "no skill here is shown to a model");

    let model = call.model()?;
    let plan = Plan {
        requests: vec![RequestItem::unlabelled(analysis, request, host)],
        pairs: Vec::new(),
    };
    let question = plan.questions(analysis, Batching { size: 1, controls: true }).remove(0);
    let source = model.source();
    let notice = format!(
        "The skills' names and descriptions, and the request, go to {}.",
        source.destination
    );
    call.editor.tell(MessageType::INFO, &notice);
    let limits =
        Limits { timeout: ask::DEFAULT_TIMEOUT, is_cancelled: &|| call.cancel.is_cancelled() };
    let answers = verify::ask(&*model, analysis, &question, limits, &mut 0)
        .map_err(|failure| anyhow!("`{}` {}", source.name, failure.cause))?;
    let Some(verdict) = answers.verdicts.requests.first() else {
        bail!("`{}` chose nothing: {}", source.name, answers.left_open.concat());
    };
    let winner = verdict.answer().map_or("no skill".into(), |stamp| format!("`{}`", stamp.name()));
    call.editor.tell(MessageType::INFO, &format!("{} loads {winner} (judged).", quote(request)));
    commands::ranking(call, &analysis.with_verdicts(Arc::new(answers.verdicts)))
}
