//! Plugin and marketplace manifests, and the folders that they give to each plugin.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::paths;
use crate::hosts::Host;
use crate::hosts::discovery::MANIFEST_FOLDERS;

/// What a manifest's file name and folder say that it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ManifestKind {
    Plugin(Host),
    Marketplace(Host),
    /// A `plugin.json` in the plugin's own folder. Many tools use that name; the schema tells.
    Portable,
    GeminiExtension,
}

impl ManifestKind {
    pub fn of(folder_name: &str, file_name: &str) -> Option<Self> {
        let host = MANIFEST_FOLDERS.iter().find(|row| row.0 == folder_name).map(|row| row.1);
        match (host, file_name) {
            (Some(host), "plugin.json") => Some(Self::Plugin(host)),
            (Some(host), "marketplace.json") => Some(Self::Marketplace(host)),
            (None, "plugin.json") => Some(Self::Portable),
            (None, "gemini-extension.json") => Some(Self::GeminiExtension),
            _ => None,
        }
    }
}

/// A plugin, as one manifest or marketplace entry declares it.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Plugin {
    name: String,
    root: String,
    /// The `skills` field, as whole paths.
    listed: Vec<String>,
}

/// The plugins that one file declares.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Manifest {
    host: Host,
    /// The folder of the marketplace, when it is one.
    marketplace: Option<String>,
    plugins: Vec<Plugin>,
}

impl Manifest {
    /// Reads the manifest at `path`. `Ok(None)` means that the file is some other tool's.
    pub fn parse(kind: ManifestKind, path: &str, text: &str) -> Result<Option<Self>, String> {
        let folder = paths::parent(path);
        let (host, root) = match kind {
            ManifestKind::Plugin(host) | ManifestKind::Marketplace(host) => {
                (host, paths::parent(folder))
            }
            ManifestKind::Portable if text.contains("agent-plugins.org") => (Host::Codex, folder),
            ManifestKind::Portable => return Ok(None),
            ManifestKind::GeminiExtension => (Host::GeminiCli, folder),
        };
        let json: Value =
            serde_json::from_str(text).map_err(|error| format!("not valid JSON: {error}"))?;
        if !json.is_object() {
            return Err("a manifest must be a JSON object".into());
        }
        if !matches!(kind, ManifestKind::Marketplace(_)) {
            return Ok(Some(Self { host, marketplace: None, plugins: vec![plugin(&json, root)] }));
        }
        let entries = json["plugins"].as_array().ok_or("a marketplace needs a `plugins` list")?;
        let shelf = paths::join(root, json["metadata"]["pluginRoot"].as_str().unwrap_or(""));
        let local = entries.iter().filter_map(|entry| {
            let source = entry["source"].as_str()?;
            let from = if source.starts_with('.') { root } else { &shelf };
            Some(plugin(entry, &paths::join(from, source)))
        });
        Ok(Some(Self { host, marketplace: Some(root.to_owned()), plugins: local.collect() }))
    }

    /// Stands for the manifest that an installed plugin may leave out.
    pub fn implied(host: Host, name: &str, root: &str) -> Self {
        let plugin = Plugin { name: name.to_owned(), root: root.to_owned(), listed: Vec::new() };
        Self { host, marketplace: Some(root.to_owned()), plugins: vec![plugin] }
    }
}

fn plugin(json: &Value, root: &str) -> Plugin {
    let listed = match &json["skills"] {
        Value::Array(items) => items.as_slice(),
        one => std::slice::from_ref(one),
    };
    Plugin {
        name: json["name"].as_str().unwrap_or(paths::name(root)).to_owned(),
        root: root.to_owned(),
        listed: listed.iter().filter_map(Value::as_str).map(|to| paths::join(root, to)).collect(),
    }
}

/// A plugin's claim on a skill's folder, or on a folder of skills.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Claim {
    pub plugin: String,
    pub host: Host,
    /// The folder of the plugin or marketplace that makes the claim.
    pub declared_in: String,
    /// The claim is on the skill in this very folder, and none below it.
    pub alone: bool,
}

/// Which plugins claim which folders.
#[derive(Debug, Clone, Default)]
pub(super) struct Plugins {
    pub claims: FxHashMap<String, Vec<Claim>>,
    /// The name of the plugin in each plugin's own folder.
    pub roots: FxHashMap<String, String>,
}

impl Plugins {
    /// `skills` are the folders that hold a `SKILL.md`.
    pub fn new(manifests: &[&Manifest], skills: &FxHashSet<String>) -> Self {
        let occupied: FxHashSet<&str> = skills.iter().flat_map(|at| paths::ancestors(at)).collect();
        let declared = || manifests.iter().flat_map(|m| m.plugins.iter().map(move |p| (*m, p)));
        let mut found = Self::default();
        let mut own_names = FxHashMap::default();
        for (manifest, plugin) in declared().filter(|(m, _)| m.marketplace.is_none()) {
            own_names.insert((manifest.host, &plugin.root), &plugin.name);
        }
        for (manifest, plugin) in declared() {
            // Entries that share the marketplace's folder split its skills between them.
            let splits = manifest.marketplace.as_ref() == Some(&plugin.root)
                && plugin.listed.iter().any(|folder| occupied.contains(folder.as_str()));
            let own_name = own_names.get(&(manifest.host, &plugin.root)).filter(|_| !splits);
            let name = own_name.copied().unwrap_or(&plugin.name);
            let mut claim = |folder: &str, alone| {
                let declared_in = manifest.marketplace.as_ref().unwrap_or(&plugin.root).clone();
                let claim = Claim { plugin: name.clone(), host: manifest.host, declared_in, alone };
                found.claims.entry(folder.to_owned()).or_default().push(claim);
            };
            for folder in &plugin.listed {
                claim(folder, skills.contains(folder));
            }
            let usual = paths::join(&plugin.root, "skills");
            if splits {
                continue;
            } else if occupied.contains(usual.as_str()) {
                claim(&usual, false);
            } else if plugin.listed.is_empty() {
                claim(&plugin.root, true);
            }
            found.roots.entry(plugin.root.clone()).or_insert_with(|| name.clone());
        }
        found
    }
}

/// Whether Codex's `agents/openai.yaml` keeps its skill from the model.
pub fn forbids_implicit_use(yaml: &str) -> bool {
    // One known key is all that is wanted, so a line scan spares expanding a stranger's aliases.
    yaml.lines().filter_map(|line| line.split('#').next()).any(|line| {
        let value = line.split_once("allow_implicit_invocation").map(|(_, rest)| rest);
        let value = value.map(|rest| rest.trim_start_matches(['"', '\'', ':', ' ', '\t']));
        value.is_some_and(|value| value.to_ascii_lowercase().starts_with("false"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_false_policy_makes_a_skill_manual() {
        assert!(forbids_implicit_use("policy:\r\n  allow_implicit_invocation: false\r\n"));
        assert!(forbids_implicit_use("policy: { \"allow_implicit_invocation\": False }"));
        assert!(!forbids_implicit_use("policy:\n  allow_implicit_invocation: true # not false"));
        assert!(!forbids_implicit_use("policy:\n  # allow_implicit_invocation: false"));
    }

    #[test]
    fn a_bad_manifest_says_why() {
        let parse = |kind, text| Manifest::parse(kind, ".claude-plugin/x.json", text);
        let error = parse(ManifestKind::Plugin(Host::ClaudeCode), "{\"name\":").unwrap_err();
        assert!(error.starts_with("not valid JSON"), "{error}");
        let error = parse(ManifestKind::Marketplace(Host::ClaudeCode), "{}").unwrap_err();
        assert_eq!(error, "a marketplace needs a `plugins` list");
        assert_eq!(parse(ManifestKind::Portable, "{ broken"), Ok(None));
    }
}
