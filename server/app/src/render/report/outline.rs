//! What the text and the Markdown of a report say, section by section.

use itertools::Itertools;
use skill_analysis::Severity;
use skill_analysis::prose::{clip, count, percent};

use super::against::Comparison;
use super::document::{Document, Totals};
use super::heatmap;
use super::items::{Item, Names};
use crate::render::page::Page;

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
    outline.advice();
    outline.costs();
    outline.heatmap();
    outline.page.finish(document.semantic)
}

impl Outline<'_> {
    fn summary(&mut self) {
        let Totals { skills, files, findings, pairs, clusters, clustered_skills, .. } =
            self.document.totals;
        let copies = if files > skills { format!(", in {files} files") } else { String::new() };
        let members =
            if clusters > 0 { format!(", of {clustered_skills} skills") } else { String::new() };
        self.page.facts([
            ("Skills", format!("{skills}{copies}")),
            (
                "Findings",
                format!(
                    "{} critical, {} high, {} medium, {} low",
                    findings.critical, findings.high, findings.medium, findings.low
                ),
            ),
            (
                "Pairs",
                format!("{} critical, {} fail, {} warn", pairs.critical, pairs.fail, pairs.warn),
            ),
            ("Clusters", format!("{clusters}{members}")),
        ]);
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
                "Each was tried after those above it. Together they would take health to {:.2}.",
                last.health_after
            ));
            self.steps(document.top_edits.iter().map(Item::top_edit).collect());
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

fn measures(totals: &Totals) -> [(&'static str, usize); 10] {
    [
        ("Skills", totals.skills),
        ("Critical findings", totals.findings.critical),
        ("High findings", totals.findings.high),
        ("Medium findings", totals.findings.medium),
        ("Low findings", totals.findings.low),
        ("Pairs that fail or are critical", totals.pairs.fail + totals.pairs.critical),
        ("Pairs that warn", totals.pairs.warn),
        ("Clusters", totals.clusters),
        ("Skills in clusters", totals.clustered_skills),
        ("Duplicate triggers", totals.duplicate_triggers),
    ]
}
