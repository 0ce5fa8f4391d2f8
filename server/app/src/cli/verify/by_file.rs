//! Questions written to a file, and replies read from one, for a model that we don't call.

use std::cell::LazyCell;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use serde_json::json;
use skill_analysis::prose::{clip, count, quote};
use skill_analysis::verify::{Batching, Plan, Question};
use skill_analysis::{Analysis, Evidence, SkillId, VerdictFile};

use crate::io::project::Project;
use crate::io::verify::{Outcome, due};
use crate::io::writer::{AnswersFile, VERSION};
use crate::io::{output, verdicts};

pub fn write_questions(
    analysis: &Analysis,
    skills: &[SkillId],
    batch: usize,
    file: &Path,
) -> Result<()> {
    let plan = Plan::new(analysis, skills, Evidence::Judged);
    let questions = plan.questions(analysis, Batching { size: batch, controls: false });
    let as_json = |question: &Question| {
        let id = &question.id;
        let prompt = question.prompt();
        if let Some((skills, requests)) = question.requests() {
            return json!({"id": id, "kind": "route", "prompt": prompt, "skills": skills, "requests": requests});
        }
        let paths = |pair: [SkillId; 2]| pair.map(|id| &analysis.entry(id).path);
        let pairs = question.pairs().into_iter().map(paths).collect_vec();
        json!({"id": id, "kind": "pair", "prompt": prompt, "pairs": pairs})
    };
    let all = questions.iter().map(as_json).collect_vec();
    output::json(Some(file), &json!({"version": VERSION, "questions": all}))?;
    if plan.is_empty() {
        output::note("nothing is open or stale");
    } else {
        let tokens = questions.iter().map(Question::tokens).sum();
        output::note(due(&plan, questions.len(), Some(tokens)));
    }
    Ok(())
}

pub fn record_answers(project: &mut Project, skills: &[SkillId], file: &Path) -> Result<Outcome> {
    let name = file.display();
    let read = AnswersFile::read(file)?;
    let by = clip(read.model.as_deref().unwrap_or("answers"), 60);

    let analysis = &project.analysis;
    let plan = Plan::new(analysis, skills, Evidence::Judged);
    // The questions may have been written for one skill, which groups them in another way.
    let plans = LazyCell::new(|| Plan::for_each(analysis, skills));
    let of_one_skill = |id: &str| plans.iter().find_map(|plan| plan.question(analysis, id));
    let mut outcome = Outcome::default();
    let mut new = VerdictFile::default();
    let mut unknown = Vec::new();
    for answer in read.answers.iter().unique_by(|answer| &answer.id) {
        let id = &answer.id;
        let Some(question) = plan.question(analysis, id).or_else(|| of_one_skill(id)) else {
            unknown.push(id);
            continue;
        };

        match question.read(analysis, &answer.text(), &by) {
            Ok(answers) => {
                outcome.add(&answers);
                new.update(&answers.verdicts);
            }
            Err(rejection) => output::error(format_args!("{name}: {id} stays open: {rejection}")),
        }
    }
    if let Some(first) = unknown.first() {
        output::warning(format_args!(
            "{name}: passed over {}, such as {}. It is recorded already, or a skill has changed \
             since it was asked, or it was asked for other skills than those named now",
            count(unknown.len(), "answer"),
            quote(first)
        ));
    }
    let file = verdicts::record(&project.root, &new)?;
    project.analysis = analysis.with_verdicts(Arc::new(file));
    Ok(outcome)
}
