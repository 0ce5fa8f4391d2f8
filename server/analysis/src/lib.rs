//! The engine of skill-analyzer: text in, findings out.
//!
//! This crate knows no files, network, async, protocol or terminal. It takes embeddings as data,
//! and returns byte ranges and edits. Its layers are private, and this file lists all that the
//! binary may use. `docs/architecture.md` has the order of the layers, and a glossary.

mod base;
mod features;
mod hosts;
mod library;
mod lint;
mod predict;
mod syntax;
#[cfg(test)]
mod testing;

// The types and functions that most callers share.
pub use base::SKILLS_PER_TASK;
pub use base::decode::{Encoding, decode, encode};
pub use base::severity::Severity;
pub use base::source::{Position, Source};
pub use base::span::{Edit, Span};
pub use hosts::discovery::{
    HOST_FOLDERS, HostFolder, SKILL_FILE, is_skill_file as is_skill_file_name,
};
pub use hosts::listing::description_limit;
pub use hosts::parsing::{FIELDS, FieldSpec, field as known_field, is_prose};
pub use hosts::plugins::Store as PluginStore;
pub use hosts::settings::Settings as HostSettings;
pub use hosts::switches::PluginSwitch;
pub use hosts::{Host, HostSet};
pub use library::config::{
    Config, FILE_NAME as CONFIG_FILE, Level as RuleLevel, ModelChoice, Semantic,
};
pub use library::requests::{Origin, Request, authored as authored_requests};
pub use library::{
    Absence, Cut, EntryKind, Listed, Listing, Usage as ListingUsage, built_ins, hosts_in_use,
};
pub use library::{
    Budget, Entry, FoundFile, FoundIn, Layout, Library, Manifest, ManifestKind, Place, Setting,
    SkillId, SuiteFile, SuiteOwners, forbids_implicit_use, may_hold_trigger_tests,
};
pub use lint::assessment::{Assessment, Depth, health as skill_health};
pub use lint::context::{Context, RIVALS_SHOWN};
pub use lint::finding::{Finding, Fix, FixKind};
pub use lint::heuristics::{Grade, Heuristics, NAMES as HEURISTIC_NAMES, rounded};
pub use lint::risks::consequence::{Basis, Consequence};
pub use lint::risks::{Level, Mode, Risk};
pub use lint::rules::{Rule, RuleId};
pub use predict::VerdictState;
pub use predict::conflict::{Band, Class, Conflict};
pub use predict::embedding::{Embedder, Embedding, NoModel, Vector};
pub use predict::trials::{FIRES, Trial, try_requests};
pub use predict::{
    Analysis, Collision, Evidence, Explanation, Pair, Predictor, Query, Route, Shape, rarity,
};
pub use syntax::frontmatter::Frontmatter;
pub use syntax::skill::{MAX_BYTES as MAX_SKILL_BYTES, Skill};
pub use syntax::verdicts::{FILE_NAME as VERDICTS_FILE, RequestVerdict, VerdictFile};

// Helpers, by subject.
pub use base::{prose, text};
pub use library::Shares as SuiteShares;
pub use lint::{fixes, rules};
pub use predict::fit;
pub use syntax::{description, suite};

// One module for each feature.
pub use features::{
    audit, baseline, changes, compare, coverage, installed, negative, rename, report, review,
    rewrite, transcript, trigger_tests, verify, writing,
};
