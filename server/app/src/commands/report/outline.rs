//! What the text and the Markdown of a report say, section by section.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use similar::{ChangeTag, TextDiff};
use skill_analysis::debug::resolution::Strategy;
use skill_analysis::prose::{and_list, clip, count, percent, quote};
use skill_analysis::severity::Severity;

use super::against::Comparison;
use super::blocks::{Block, Item, Line};
use super::document::{Change, Conflict, Document, TopEdit, Totals};
use super::heatmap;
use crate::output::PREDICTION;

/// How many skills, words or phrases one row names.
const NAMED: usize = 6;

/// How much of a changed text is shown, in characters.
const CHANGE: usize = 400;

struct Outline<'a> {
    document: &'a Document<'a>,
    /// By path. Where skills share a name, the plugin or the path is used.
    names: FxHashMap<&'a str, String>,
    top: usize,
    blocks: Vec<Block>,
}

/// Each section has at most `top` rows.
pub fn of<'a>(document: &'a Document<'a>, top: usize) -> Vec<Block> {
    let skills = &document.skills;
    let by_name = skills.iter().counts_by(|skill| skill.name);
    let in_plugin = skills.iter().counts_by(|skill| (skill.plugin, skill.name));
    let names = skills.iter().map(|skill| match skill.plugin {
        _ if by_name[skill.name] == 1 => (skill.path, skill.name.to_owned()),
        Some(plugin) if in_plugin[&(skill.plugin, skill.name)] == 1 => {
            (skill.path, format!("{plugin}/{}", skill.name))
        }
        _ => (skill.path, skill.path.to_owned()),
    });
    let mut outline = Outline { document, names: names.collect(), top, blocks: Vec::new() };
    outline.summary();
    if let Some(comparison) = &document.comparison {
        outline.comparison(comparison);
    }
    outline.top_edits();
    outline.conflicts();
    outline.tables();
    outline.heatmap();
    let model =
        if document.semantic { "" } else { " These were made without the embedding model." };
    outline.blocks.push(Block::Note(format!("{PREDICTION}{model}")));
    outline.blocks
}

impl Outline<'_> {
    fn summary(&mut self) {
        let Totals { skills, files, findings, pairs, clusters, .. } = self.document.totals;
        let copies = if files > skills { format!(" in {files} files") } else { String::new() };
        self.blocks.extend([
            Block::Title(format!("Library health: {:.1} of 100", self.document.health)),
            Block::Paragraph(format!(
                "{}{copies}. Findings: {} critical, {} high, {} medium, {} low. \
                 Pairs: {} critical, {} fail, {} warn. {}.",
                count(skills, "skill"),
                findings.critical,
                findings.high,
                findings.medium,
                findings.low,
                pairs.critical,
                pairs.fail,
                pairs.warn,
                count(clusters, "cluster"),
            )),
        ]);
    }

    fn comparison(&mut self, comparison: &Comparison) {
        let (before, after) = (comparison.health_before, self.document.health);
        let health = [before, after].map(|health| format!("{health:.2}"));
        let [first, second] = health;
        let health = ["Health".to_owned(), first, second, format!("{:+.2}", after - before)];
        let totals =
            measures(&comparison.totals_before).into_iter().zip(measures(&self.document.totals));
        let totals = totals.map(|((label, before), (_, after))| {
            let change = after as i64 - before as i64;
            let change = if change == 0 { String::new() } else { format!("{change:+}") };
            [label.to_owned(), before.to_string(), after.to_string(), change]
        });
        let header = ["Measure", "Before", "After", "Change"].map(String::from);
        let rows = [header, health].into_iter().chain(totals).map(Vec::from);
        self.blocks
            .extend([Block::Heading("Before and after".into()), Block::Table(rows.collect())]);

        let shown = |value: Option<u32>| value.map_or("-".to_owned(), |value| value.to_string());
        let pairs = comparison.pairs.iter().map(|pair| {
            let [before, after] = [pair.before, pair.after].map(|it| shown(it.map(u32::from)));
            [before, after, format!("{} and {}", self.name(&pair.a), self.name(&pair.b))]
        });
        self.table(
            "Pairs whose overlap changed band",
            ["Before", "After", "Pair"],
            pairs.collect(),
        );
        let skills = comparison.skills.iter();
        let skills =
            skills.map(|it| [shown(it.before), shown(it.after), self.name(&it.path).into()]);
        self.table("Skills whose health changed", ["Before", "After", "Skill"], skills.collect());
    }

    fn top_edits(&mut self) {
        let edits = &self.document.top_edits;
        let Some(last) = edits.last() else { return };
        let lead = format!(
            "Each was tried after those above it. Together they would take health to {:.2}.",
            last.health_after
        );
        let items = edits.iter().map(|edit| self.top_edit(edit)).collect();
        self.blocks.extend([
            Block::Heading("The edits that would raise health most".into()),
            Block::Paragraph(lead),
            Block::Numbered(items),
        ]);
    }

    fn top_edit(&self, edit: &TopEdit<'_>) -> Item {
        let gain =
            if edit.gain < 0.1 { format!("{:.3}", edit.gain) } else { format!("{:.2}", edit.gain) };
        let cleared = match edit.findings_cleared {
            0 => String::new(),
            cleared => format!(", and {} fewer", count(cleared, "finding")),
        };
        let mut lines = vec![Line::Said(format!("Health +{gain}{cleared}."))];
        lines.extend(edit.merge.iter().map(|merge| {
            Line::Said(format!(
                "Move what only {} says into {}, then delete it and point its hand-offs there.",
                merge.from, merge.into
            ))
        }));
        lines.extend(edit.changes.iter().flat_map(changed));
        Item { title: edit.title.clone(), lines }
    }

    fn conflicts(&mut self) {
        let conflicts = &self.document.conflicts;
        if conflicts.is_empty() {
            return;
        }
        let items = conflicts.iter().take(self.top).map(|it| self.conflict(it)).collect();
        self.blocks.extend([Block::Heading("Worst conflicts".into()), Block::Numbered(items)]);
        self.more(conflicts.len());
    }

    fn conflict(&self, conflict: &Conflict<'_>) -> Item {
        let Conflict { pair, advice, resolution, .. } = conflict;
        let (a, b) = (self.name(pair.a), self.name(pair.b));
        let class = pair.class.map_or_else(String::new, |class| format!(", {class}"));
        let title = format!(
            "{a} and {b}: overlap {} ({}{class}), collision {:.2} ({})",
            pair.overlap, pair.band, pair.collision, pair.collision_band
        );
        let mut said = Vec::new();
        let triggers = pair.shared_triggers.iter().map(|trigger| quote(trigger));
        let shared = triggers.take(NAMED).chain(pair.shared_keywords.iter().take(NAMED).cloned());
        said.extend(
            Some(shared.format(", ").to_string())
                .filter(|it| !it.is_empty())
                .map(|it| format!("Shared: {it}.")),
        );
        if let Some(found) = resolution.as_ref().and_then(|it| it.ambiguous.as_ref()) {
            let [first, second] = found.probabilities.map(|it| percent(it as f32));
            let query = quote(&found.query);
            said.push(format!("Most ambiguous: {query} ({}): {first} and {second}.", found.origin));
        }
        let goes = advice.merge.as_ref().map_or_else(String::new, |merge| {
            format!(" Move `{}` into `{}`.", self.name(merge.from), self.name(merge.into))
        });
        let plugins =
            if conflict.needs_both_plugins { " It takes both plugins installed." } else { "" };
        said.push(format!(
            "{} ({} confidence): {}{goes}{plugins}",
            advice.action, advice.confidence, advice.reason
        ));
        let mut lines = said.into_iter().map(Line::Said).collect_vec();
        if let Some(found) = resolution.as_ref().filter(|it| it.strategy != Some(Strategy::Merge)) {
            let lead = if advice.merge.is_some() { "Or keep both. " } else { "" };
            let after =
                found.overlap_after.map(|after| format!(" Overlap {} → {after}.", pair.overlap));
            lines.push(Line::Said(format!("{lead}{}{}", found.summary, after.unwrap_or_default())));
        }
        Item { title, lines }
    }

    fn tables(&mut self) {
        let document = self.document;
        let duplicates = document.duplicate_triggers.iter();
        let duplicates =
            duplicates.filter(|it| it.severity > Severity::Low || self.top == usize::MAX);
        let duplicates = duplicates.map(|found| {
            [found.severity.to_string(), clip(&found.phrase, 36), self.names(&found.skills)]
        });
        self.table(
            "Duplicate triggers",
            ["Severity", "Phrase", "Claimed by"],
            duplicates.collect(),
        );

        let clusters = document.clusters.iter().take(self.top).map(|cluster| {
            let words = Some(cluster.keywords.join(", ")).filter(|words| !words.is_empty());
            let words = words.map(|words| format!(", over: {words}")).unwrap_or_default();
            let worst = count(cluster.pairs, "pair");
            let names = self.names(&cluster.skills);
            Item {
                title: format!("{}{words}", count(cluster.skills.len(), "skill")),
                lines: vec![Line::Said(format!(
                    "{names} ({worst}, overlap up to {})",
                    cluster.worst_overlap
                ))],
            }
        });
        let clusters = clusters.collect_vec();
        if !clusters.is_empty() {
            self.blocks.extend([Block::Heading("Clusters".into()), Block::Numbered(clusters)]);
            self.more(document.clusters.len());
        }

        let budgets = document.budgets.iter();
        let budgets =
            budgets.sorted_by(|a, b| (b.used * a.limit).cmp(&(a.used * b.limit))).map(|it| {
                let share = percent(it.used as f32 / it.limit as f32);
                let share = if it.overflows() { format!("{share}, over") } else { share };
                let characters = format!("{} of {}", it.used, it.limit);
                [it.host.to_string(), share, characters, it.skills.to_string(), it.set.clone()]
            });
        let header = ["Host", "Used", "Characters", "Skills", "Installed together"];
        self.table("Listing budget", header, budgets.collect());

        let rules = document.rules.iter().map(|it| {
            [
                it.rule.to_owned(),
                it.findings.to_string(),
                it.skills.to_string(),
                it.points.to_string(),
            ]
        });
        self.table("What costs health", ["Rule", "Findings", "Skills", "Points"], rules.collect());
    }

    fn heatmap(&mut self) {
        let heatmap = &self.document.heatmap;
        let names = heatmap.skills.iter().take(heatmap::ROWS).map(|it| self.name(it)).collect_vec();
        if names.is_empty() {
            self.blocks.push(Block::Paragraph("No two skills compete.".into()));
            return;
        }
        let part = match heatmap.skills.len() - names.len() {
            0 => String::new(),
            more => format!(" `--format html` has the other {}.", count(more, "skill")),
        };
        let key =
            format!("Each cell is a pair's overlap; a dot is {} or less.{part}", heatmap.bands[0]);
        let figure = Block::Figure(heatmap::lines(heatmap, &names));
        self.blocks.extend([Block::Heading("Heatmap".into()), figure, Block::Note(key)]);
    }

    fn table<const N: usize>(&mut self, heading: &str, header: [&str; N], rows: Vec<[String; N]>) {
        let total = rows.len();
        if total > 0 {
            let rows =
                [header.map(String::from)].into_iter().chain(rows.into_iter().take(self.top));
            let table = Block::Table(rows.map(Vec::from).collect());
            self.blocks.extend([Block::Heading(heading.into()), table]);
            self.more(total);
        }
    }

    fn more(&mut self, total: usize) {
        if total > self.top {
            let note = format!("And {} more; `--top N` shows them.", total - self.top);
            self.blocks.push(Block::Note(note));
        }
    }

    fn name<'b>(&'b self, path: &'b str) -> &'b str {
        self.names.get(path).map_or(path, String::as_str)
    }

    fn names(&self, paths: &[&str]) -> String {
        let more = (paths.len() > NAMED).then(|| format!("{} more", paths.len() - NAMED));
        and_list(paths.iter().take(NAMED).map(|path| self.name(path).to_owned()).chain(more))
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

/// A file's path, then each run of words that a change removes or adds.
fn changed(change: &Change<'_>) -> Vec<Line> {
    let [before, after] =
        [&change.before, &change.after].map(|text| text.split_whitespace().collect_vec());
    let diff = TextDiff::from_slices(&before, &after);
    let runs = diff.iter_all_changes().chunk_by(|change| change.tag());
    let runs = runs.into_iter().filter_map(|(tag, words)| {
        let text = clip(&words.map(|word| word.value()).join(" "), CHANGE);
        match tag {
            ChangeTag::Equal => None,
            ChangeTag::Delete => Some(Line::Removed(text)),
            ChangeTag::Insert => Some(Line::Added(text)),
        }
    });
    [Line::Said(format!("In {}:", change.path))].into_iter().chain(runs).collect()
}
