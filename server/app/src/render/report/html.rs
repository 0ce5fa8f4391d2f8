//! The report as one page. A skill's text reaches it only as JSON, which its script shows as text.

use base64::prelude::{BASE64_STANDARD, Engine};
use rustc_hash::FxHashMap;
use serde::Serialize;
use sha2::{Digest, Sha256};
use skill_analysis::rules::heuristics::is_hint;
use skill_analysis::{Analysis, Severity, Span, rarity, text};

use super::document::{Document, Skill};
use super::items::Names;

const STYLE: &str = include_str!("page/page.css");
const SCRIPT: &str = include_str!("page/page.generated.js");

/// What the page's data follows. `--against` finds it by this too.
pub const DATA_TAG: &str = r#"<script type="application/json" id="data">"#;

/// How many of one skill's findings the page lists.
const FINDINGS: usize = 20;

/// Words that are more common than this aren't worth marking.
const RARE: f32 = 0.28;

/// The page's data. `page/data.ts` has the same shape.
#[derive(Serialize)]
struct Data<'a> {
    report: &'a Document<'a>,
    /// One for each of the report's skills.
    texts: Vec<Text<'a>>,
}

#[derive(Serialize)]
struct Text<'a> {
    /// Its name, and more where another skill has that name too.
    label: String,
    listing: &'a str,
    /// The words and triggers that it claims. Two with the same key are shared.
    words: Vec<Mark>,
    triggers: Vec<Mark>,
    findings: Vec<(Severity, &'static str, &'a str)>,
}

/// A start and an end in UTF-16 units, and a key.
type Mark = [usize; 3];

pub fn page(analysis: &Analysis, report: &Document<'_>) -> String {
    let mut keys = FxHashMap::default();
    let names = Names::new(&report.skills);
    let texts = report.skills.iter().map(|it| Text::new(analysis, it, &names, &mut keys)).collect();
    let data = serde_json::to_string(&Data { report, texts }).unwrap_or_default();
    // With no `<`, nothing in the data can end its element.
    let data = data.replace('<', "\\u003c");
    let [style, script] = [STYLE, SCRIPT].map(|text| BASE64_STANDARD.encode(Sha256::digest(text)));
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Skill library report</title>
<style>{STYLE}</style>
</head>
<body>
<noscript>This page needs JavaScript. <code>skill-analyzer report --format markdown</code> does not.</noscript>
{DATA_TAG}{data}</script>
<script>{SCRIPT}</script>
</body>
</html>
"#
    )
}

impl<'a> Text<'a> {
    fn new(
        analysis: &'a Analysis,
        shown: &Skill<'a>,
        names: &Names<'_>,
        keys: &mut FxHashMap<String, usize>,
    ) -> Self {
        let skill = analysis.skill(shown.id);
        let mut units = vec![0; skill.listing.len() + 1];
        for (at, character) in skill.listing.char_indices() {
            units[at + character.len_utf8()] = units[at] + character.len_utf16();
        }
        let mut mark = |span: &Span, key: String| {
            let next = keys.len();
            [units[span.start], units[span.end], *keys.entry(key).or_insert(next)]
        };
        let words = text::words(&skill.listing, skill.language).into_iter().filter(|word| {
            let triggers = skill.parts.triggers.iter().map(|trigger| &trigger.span);
            let mut claims = skill.parts.statement.iter().chain(triggers);
            !word.stop
                && rarity(&word.stem) >= RARE
                && claims.any(|claim| claim.contains(&word.span.start))
        });
        let words = words.map(|word| mark(&word.span, word.stem.into())).collect();
        let triggers = skill.parts.triggers.iter().zip(analysis.trigger_keys(shown.id));
        let findings = shown.found.iter().filter(|finding| !is_hint(finding)).take(FINDINGS);
        Self {
            label: names.of(shown.path).to_owned(),
            listing: &skill.listing,
            words,
            triggers: triggers.map(|(trigger, key)| mark(&trigger.span, key.clone())).collect(),
            findings: findings
                .map(|it| (it.severity, it.rule.as_str(), it.message.as_str()))
                .collect(),
        }
    }
}
