//! The wordings that are recognised in a conversation.

use std::sync::LazyLock;

use regex::{Regex, RegexBuilder};

/// Each field is explained in `data/transcript/cues.toml`.
pub struct Cues {
    pub colour: Regex,
    pub label: Regex,
    pub heading: Regex,
    pub compaction: Regex,
    pub call: Vec<Regex>,
    pub mention: Vec<Regex>,
    pub unreal: Regex,
    pub authoring: Regex,
    pub reproach: Regex,
    pub objection: Regex,
    pub lapse: Regex,
    pub rules: Regex,
}

pub static CUES: LazyLock<Cues> = LazyLock::new(|| {
    let table: std::collections::BTreeMap<String, Vec<String>> =
        toml::from_str(include_str!("../../../data/transcript/cues.toml"))
            .expect("the bundled cues are valid");
    let compile = |pattern: &str| {
        // Word boundaries are ASCII, which keeps the search fast in any language.
        let pattern = pattern.replace(r"\b", r"(?-u:\b)").replace("NAME", &table["name"][0]);
        RegexBuilder::new(&pattern).case_insensitive(true).build().expect("a valid pattern")
    };
    let any = |key: &str| compile(&table[key].join("|"));
    let each = |key: &str| table[key].iter().map(|pattern| compile(pattern)).collect();
    Cues {
        colour: any("colour"),
        label: any("label"),
        heading: any("heading"),
        compaction: any("compaction"),
        call: each("call"),
        mention: each("mention"),
        unreal: any("unreal"),
        authoring: any("authoring"),
        reproach: any("reproach"),
        objection: any("objection"),
        lapse: any("lapse"),
        rules: any("rules"),
    }
});
