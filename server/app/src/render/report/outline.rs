//! What the text and the Markdown of a report say, section by section.

use itertools::Itertools;
use skill_analysis::Severity;
use skill_analysis::prose::{clip, count, percent, quote};

use super::against::Comparison;
use super::document::{Change, Document, Totals};
use super::evidence::Verified;
use super::heatmap;
use super::items::{Item, Names};
use crate::render::page::Page;

const FOOTER: &str = "What is predicted is the router's guess; `verify` asks a real model.";

struct Outline<'a> {
    document: &'a Document<'a>,
    names: Names<'a>,
    top: usize,
    page: Page,
}

/// Each section has at most `top` rows.
pub fn write(document: &Document<'_>, top: usize, start: fn(&str) -> Page) -> String {
    let page = start(&format!("Library health: {:.1} of 100", document.health));
    let names = Names::new(&document.skills);
    let mut outline = Outline { document, names, top, page };
    outline.summary();
    if let Some(comparison) = &document.comparison {
        outline.comparison(comparison);
    }
    outline.failures();
    outline.advice();
    outline.costs();
    outline.heatmap();
    let basis =
        if document.semantic { "" } else { " With no embedding model, it goes by words alone." };
    outline.page.finish_with(&format!("{FOOTER}{basis}"))
}

impl Outline<'_> {
    fn summary(&mut self) {
        let Totals { skills, files, findings, hints, pairs, clusters, clustered_skills, .. } =
            self.document.totals;
        let copies = if files > skills { format!(", in {files} files") } else { String::new() };
        let members =
            if clusters > 0 { format!(", of {clustered_skills} skills") } else { String::new() };
        let library = self.document.library.as_ref();
        self.page.facts([
            ("Library", library.map(|library| library.name.clone()).unwrap_or_default()),
            ("Commit", library.and_then(|library| library.commit.clone()).unwrap_or_default()),
            ("Skills", format!("{skills}{copies}")),
            (
                "Findings",
                format!(
                    "{} critical, {} high, {} medium, {} low, and {}",
                    findings.critical,
                    findings.high,
                    findings.medium,
                    findings.low - hints,
                    count(hints, "hint")
                ),
            ),
            (
                "Pairs",
                format!("{} critical, {} fail, {} warn", pairs.critical, pairs.fail, pairs.warn),
            ),
            ("Clusters", format!("{clusters}{members}")),
            ("Verdicts", pair_verdicts(&self.document.verified)),
            ("Tests", tests(self.document)),
        ]);
    }

    /// Hints are only counted, in the summary.
    fn failures(&mut self) {
        let verified = self.document.failures.iter().filter(|failure| failure.verified);
        let rows = verified.map(|failure| {
            let wanted = if failure.should_trigger { "Should" } else { "Shouldn't" };
            let what =
                format!("{wanted} fire on {}, which {}.", quote(&failure.query), failure.outcome);
            [self.names.of(failure.path).to_owned(), what]
        });
        self.table("Trigger tests that fail", ["Skill", "Test"], rows.collect());
    }

    fn comparison(&mut self, comparison: &Comparison) {
        let before = comparison.health_before;
        let after = self.document.health;
        let change = format!("{:+.2}", after - before);
        let health = ["Health".to_owned(), format!("{before:.2}"), format!("{after:.2}"), change];
        let [before, after] = [&comparison.totals_before, &self.document.totals].map(measures);
        let totals = before.into_iter().zip(after).map(|((label, before), (_, after))| {
            let change = after as i64 - before as i64;
            let change = if change == 0 { "0".to_owned() } else { format!("{change:+}") };
            [label.to_owned(), before.to_string(), after.to_string(), change]
        });
        self.page.heading("Before and after");
        comparison.warnings.iter().for_each(|warning| self.page.paragraph(warning));
        self.page
            .table(["Measure", "Before", "After", "Change"], [health].into_iter().chain(totals));

        let shown = |value: Option<u32>| value.map_or("none".to_owned(), |value| value.to_string());
        let pairs = comparison.pairs.iter().map(|pair| {
            let [before, after] = [pair.before, pair.after].map(|it| shown(it.map(u32::from)));
            [before, after, format!("{} and {}", self.names.of(&pair.a), self.names.of(&pair.b))]
        });
        self.table(
            "Pairs whose overlap changed band",
            ["Before", "After", "Pair"],
            pairs.collect(),
        );
        let skills = comparison.skills.iter();
        let skills =
            skills.map(|it| [shown(it.before), shown(it.after), self.names.of(&it.path).into()]);
        self.table("Skills whose health changed", ["Before", "After", "Skill"], skills.collect());
    }

    fn advice(&mut self) {
        let document = self.document;
        if let Some(last) = document.top_edits.last() {
            self.page.heading("The edits that would raise health most");
            self.page.paragraph(&format!(
                "Each was tried after those above it. Together they are predicted to take health to {:.2}.",
                last.health_after
            ));
            for (number, edit) in (1..).zip(&document.top_edits) {
                let Item { title, lines } = Item::top_edit(edit);
                self.page.step(number, &title, &lines);
                for change in edit.changes.iter().filter(|change| needs_yaml(change)) {
                    self.page.paragraph(&format!("As YAML, to paste into {}:", change.path));
                    self.page.figure(&change.lines.after.lines().map(String::from).collect_vec());
                }
            }
        }
        self.items("Worst conflicts", &document.conflicts, Item::conflict);

        let wanted = |severity| severity > Severity::Low || self.top == usize::MAX;
        let duplicates = document.duplicate_triggers.iter().filter(|it| wanted(it.severity));
        let duplicates = duplicates
            .map(|it| [it.severity.to_string(), clip(&it.phrase, 36), self.names.list(&it.skills)]);
        self.table(
            "Duplicate triggers",
            ["Severity", "Phrase", "Claimed by"],
            duplicates.collect(),
        );
        self.items("Clusters", &document.clusters, Item::cluster);
    }

    fn costs(&mut self) {
        let budgets = self.document.budgets.iter();
        let fullest = budgets.sorted_by(|a, b| (b.used * a.limit).cmp(&(a.used * b.limit)));
        let budgets = fullest.map(|budget| {
            let share = percent(budget.used as f32 / budget.limit as f32);
            let share = if budget.overflows() { format!("{share}, over") } else { share };
            let characters = format!("{} of {}", budget.used, budget.limit);
            [
                budget.host.to_string(),
                share,
                characters,
                budget.skills.to_string(),
                budget.set.clone(),
            ]
        });
        let header = ["Host", "Used", "Characters", "Skills", "Installed together"];
        self.table("Listing budget", header, budgets.collect());

        let rules = self.document.rules.iter().map(|it| {
            [
                it.rule.to_string(),
                it.findings.to_string(),
                it.skills.to_string(),
                it.points.to_string(),
            ]
        });
        self.table("What costs health", ["Rule", "Findings", "Skills", "Points"], rules.collect());
    }

    fn heatmap(&mut self) {
        let heatmap = &self.document.heatmap;
        let names =
            heatmap.skills.iter().take(heatmap::ROWS).map(|it| self.names.of(it)).collect_vec();
        self.page.heading("Heatmap");
        let pass = heatmap.bands[0];
        if names.is_empty() {
            return self.page.paragraph(&format!("No pair's overlap is above {pass}."));
        }
        let rest = match heatmap.skills.len() - names.len() {
            0 => String::new(),
            more => format!(" `--format html` has the other {}.", count(more, "skill")),
        };
        self.page.figure(&heatmap::lines(heatmap, &names));
        self.page
            .paragraph(&format!("Each cell is a pair's overlap; a dot is {pass} or less.{rest}"));
    }

    fn items<T>(&mut self, heading: &str, all: &[T], item: fn(&T, &Names<'_>) -> Item) {
        if !all.is_empty() {
            self.page.heading(heading);
            self.steps(all.iter().take(self.top).map(|each| item(each, &self.names)).collect());
            self.more(all.len());
        }
    }

    fn steps(&mut self, items: Vec<Item>) {
        for (number, Item { title, lines }) in (1..).zip(items) {
            self.page.step(number, &title, &lines);
        }
    }

    fn table<const N: usize>(&mut self, heading: &str, header: [&str; N], rows: Vec<[String; N]>) {
        let total = rows.len();
        if total > 0 {
            self.page.heading(heading);
            self.page.table(header, rows.into_iter().take(self.top));
            self.more(total);
        }
    }

    fn more(&mut self, total: usize) {
        if total > self.top {
            self.page
                .paragraph(&format!("And {} more; raise `--top` to see them.", total - self.top));
        }
    }
}

/// Whether typing a change's words isn't enough, as the file needs quotes or escapes too.
fn needs_yaml(change: &Change<'_>) -> bool {
    let Some(listing) = &change.listing else { return false };
    // A skill in a list has no YAML of its own.
    let has_file = change.path.to_lowercase().ends_with(".md");
    let unwrapped = |text: &str| text.split_whitespace().join(" ");
    let typed = unwrapped(&change.lines.before)
        .replace(&unwrapped(&listing.before), &unwrapped(&listing.after));
    has_file && typed != unwrapped(&change.lines.after)
}

fn pair_verdicts(verified: &Verified) -> String {
    match (verified.pairs_confirmed, verified.pairs_dismissed) {
        (0, 0) => "none on pairs, so every overlap is predicted".to_owned(),
        (confirmed, dismissed) => format!(
            "{} judged to overlap, and {dismissed} not to; other overlaps are predicted",
            count(confirmed, "pair")
        ),
    }
}

/// Empty when the library has no trigger tests.
fn tests(document: &Document<'_>) -> String {
    let Verified { tests, tests_judged, tests_observed, .. } = document.verified;
    if tests == 0 {
        return String::new();
    }
    let failing = document.failures.iter().filter(|failure| failure.verified).count();
    format!(
        "{tests} ({tests_judged} judged, {tests_observed} observed): {failing} failing, and {}",
        count(document.failures.len() - failing, "unverified hint")
    )
}

fn measures(totals: &Totals) -> [(&'static str, usize); 10] {
    [
        ("Skills", totals.skills),
        ("Critical findings", totals.findings.critical),
        ("High findings", totals.findings.high),
        ("Medium findings", totals.findings.medium),
        ("Low findings and hints", totals.findings.low),
        ("Pairs that fail or are critical", totals.pairs.fail + totals.pairs.critical),
        ("Pairs that warn", totals.pairs.warn),
        ("Clusters", totals.clusters),
        ("Skills in clusters", totals.clustered_skills),
        ("Duplicate triggers", totals.duplicate_triggers),
    ]
}
