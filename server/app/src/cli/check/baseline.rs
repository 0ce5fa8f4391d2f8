//! Reading and writing a baseline's file.

use std::path::Path;

use anyhow::Result;
use skill_analysis::Assessment;
use skill_analysis::baseline::Baseline;
use skill_analysis::prose::count;

use crate::io::project::{Project, saved};
use crate::io::{files, output};

pub fn read(file: &Path) -> Result<Baseline> {
    saved::read(file, "a baseline from `check --write-baseline`", Baseline::VERSION)
}

pub fn write(file: &Path, project: &Project, assessments: &[Assessment]) -> Result<()> {
    let baseline = Baseline::of(&project.analysis, assessments);
    files::write(file, baseline.to_json()?.as_bytes())?;
    let (findings, pairs) = baseline.size();
    output::note(format_args!(
        "recorded {} and {} in {}",
        count(findings, "finding"),
        count(pairs, "pair"),
        file.display()
    ));
    Ok(())
}

pub fn leave_out(baseline: &Baseline, project: &Project, assessments: &mut [Assessment]) {
    if baseline.semantic != project.semantic() {
        let [then, now] = if baseline.semantic { ["with", "without"] } else { ["without", "with"] };
        output::warning(format_args!(
            "the baseline was made {then} the embedding model and this run is {now} it, so old \
             findings can look new; give both the same --semantic"
        ));
    }
    if baseline.is_first_format() {
        output::note(
            "the baseline is from an earlier release, so it leaves out newer rules and can't tell \
             which descriptions changed; --write-baseline brings it up to date",
        );
    }
    let dropped = baseline.leave_out(&project.analysis, assessments);
    output::note(format_args!("left out {} in the baseline", count(dropped, "finding")));
}
