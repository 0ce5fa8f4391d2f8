//! Plugin and marketplace manifests: what they declare, and what is wrong with them.

use jsonc_parser::ast::{Object, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::paths;
use crate::base::span::Span;
use crate::hosts::Host;
use crate::hosts::plugins::{ManifestFile, manifest_files};
use crate::syntax::frontmatter::mark_length;

/// The fields that hold paths. All but the first two may hold their parts in place of a path.
const PATH_FIELDS: [&str; 6] =
    ["skills", "agents", "commands", "hooks", "mcpServers", "outputStyles"];

/// What a manifest's path says that it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ManifestKind {
    pub host: Host,
    pub file: &'static ManifestFile,
}

impl ManifestKind {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        manifest_files().map(|(host, file)| Self { host, file })
    }

    /// The kind of the file at `path`, which has `/` between folders.
    pub fn of(path: &str) -> Option<Self> {
        let fits = |kind: &Self| {
            let above = path.strip_suffix(kind.file.path);
            above.is_some_and(|above| above.is_empty() || above.ends_with('/'))
        };
        Self::all().filter(fits).max_by_key(|kind| kind.file.path.len())
    }

    /// The folder of the plugin or marketplace whose manifest is at `path`.
    pub fn root(self, path: &str) -> &str {
        path.strip_suffix(self.file.path).unwrap_or(path).trim_end_matches('/')
    }
}

/// The plugins that one file declares.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Manifest {
    pub host: Host,
    /// The folder of the plugin or marketplace.
    pub root: String,
    pub is_marketplace: bool,
    pub plugins: Vec<Plugin>,
    /// What the file alone shows to be wrong.
    pub faults: Vec<Fault>,
}

/// A plugin, as its own manifest or a marketplace's entry declares it.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Plugin {
    pub name: String,
    /// Its folder, from the manifest's root, as written.
    pub source: String,
    pub source_span: Option<Span>,
    pub skills: Vec<DeclaredPath>,
    /// `None` leaves the host to look in `commands/`.
    pub commands: Option<Vec<DeclaredPath>>,
    /// Where an entry that names the plugin's parts says `"strict": false`. The host then refuses
    /// a plugin that has a manifest of its own too.
    pub claims_whole: Option<Span>,
    /// The host refuses it.
    pub is_refused: bool,
}

/// A path in a manifest, from its plugin's folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DeclaredPath {
    pub text: String,
    /// With its quotes.
    pub span: Span,
}

/// Something that makes a host refuse a plugin, or a whole marketplace.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    pub span: Span,
    pub kind: FaultKind,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FaultKind {
    /// With the parser's own words.
    NotJson(String),
    /// A field, and what it must be.
    Needs(&'static str, &'static str),
    /// A path that doesn't start with `./`.
    BarePath(String),
}

impl Manifest {
    /// Reads the manifest at `path`. `None` means that the file is some other tool's.
    pub fn parse(kind: ManifestKind, path: &str, text: &str) -> Option<Self> {
        if kind.file.marker.is_some_and(|marker| !text.contains(marker)) {
            return None;
        }
        let root = kind.root(path);
        let is_marketplace = kind.file.is_marketplace;
        let checks = kind.host.table().plugins.checks_manifests;
        let mut reader = Reader { start: mark_length(text), checks, faults: Vec::new() };
        let mut plugins = match reader.object(text) {
            Some(object) if is_marketplace => reader.marketplace(&object),
            Some(object) => vec![reader.plugin(&object)],
            None if is_marketplace => Vec::new(),
            None => vec![Plugin { is_refused: true, ..Plugin::default() }],
        };
        for plugin in plugins.iter_mut().filter(|plugin| plugin.name.is_empty()) {
            plugin.name = paths::name(&paths::join(root, &plugin.source)).to_owned();
        }
        let faults = reader.faults;
        Some(Self { host: kind.host, root: root.to_owned(), is_marketplace, plugins, faults })
    }

    /// Stands for the manifest that an installed plugin may leave out.
    pub fn implied(host: Host, name: &str, root: &str) -> Self {
        let plugins = vec![Plugin { name: name.to_owned(), ..Plugin::default() }];
        Self { host, root: root.to_owned(), is_marketplace: true, plugins, faults: Vec::new() }
    }

    /// Every path, from the root, whose absence a finding may rest on.
    pub fn references(&self) -> Vec<String> {
        let mut references = Vec::new();
        for plugin in &self.plugins {
            references.push(plugin.reference(""));
            references.extend(plugin.claims_whole.as_ref().map(|_| self.own_manifest(plugin)));
            references.extend(plugin.paths().map(|path| plugin.reference(&path.text)));
        }
        references
    }

    /// The path, from the root, at which a plugin of this marketplace has its own manifest.
    pub fn own_manifest(&self, plugin: &Plugin) -> String {
        let mut files = self.host.table().plugins.manifests.iter();
        plugin.reference(files.find(|file| !file.is_marketplace).map_or("", |file| file.path))
    }
}

impl Plugin {
    /// The paths of its skills and commands.
    pub fn paths(&self) -> impl Iterator<Item = &DeclaredPath> {
        self.skills.iter().chain(self.commands.iter().flatten())
    }

    /// A path in this plugin, from the manifest's root.
    pub fn reference(&self, path: &str) -> String {
        let parts = self.source.split('/').chain(path.split('/'));
        parts.filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/")
    }
}

struct Reader {
    /// Where the JSON begins in the file.
    start: usize,
    /// The host holds the file to a schema.
    checks: bool,
    faults: Vec<Fault>,
}

impl Reader {
    fn span(&self, node: &impl Ranged) -> Span {
        self.start + node.start()..self.start + node.end()
    }

    fn object<'a>(&mut self, text: &'a str) -> Option<Object<'a>> {
        let json = &text[self.start..];
        // The tree with places comes from a lenient parser, so a strict one reads the text first.
        if let Err(error) = serde_json::from_str::<serde_json::Value>(json) {
            let lines = json.split_inclusive('\n').take(error.line().saturating_sub(1));
            let offset = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
            let at = text.floor_char_boundary(self.start + offset);
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default().to_owned();
            let span = at..text.ceil_char_boundary(at + 1);
            self.faults.push(Fault { span, kind: FaultKind::NotJson(cause) });
            return None;
        }
        let parsed = parse_to_ast(json, &CollectOptions::default(), &ParseOptions::default());
        if let Some(Value::Object(object)) = parsed.ok().and_then(|parsed| parsed.value) {
            return Some(object);
        }
        let kind = FaultKind::NotJson("a manifest is an object, in braces".into());
        self.faults.push(Fault { span: self.start..self.start, kind });
        None
    }

    /// Notes that the field `key` isn't `what` it must be.
    fn needs(&mut self, object: &Object, key: &'static str, what: &'static str) {
        if !self.checks {
            return;
        }
        let brace = self.start + object.start();
        let span = object.get(key).map_or(brace..brace + 1, |field| self.span(&field.name));
        self.faults.push(Fault { span, kind: FaultKind::Needs(key, what) });
    }

    fn marketplace(&mut self, object: &Object) -> Vec<Plugin> {
        if object.get_string("name").is_none() {
            self.needs(object, "name", "text");
        }
        if object.get_object("owner").is_none() {
            self.needs(object, "owner", "an object with a `name`");
        }
        let Some(entries) = object.get_array("plugins") else {
            self.needs(object, "plugins", "a list");
            return Vec::new();
        };
        let is_refused = !self.faults.is_empty();
        let shelf = object.get_object("metadata").and_then(|it| it.get_string("pluginRoot"));
        let entries = entries.elements.iter().filter_map(Value::as_object);
        let local = entries.filter_map(|entry| self.entry(entry, shelf.map(|it| &*it.value)));
        local
            .map(|plugin| Plugin { is_refused: is_refused || plugin.is_refused, ..plugin })
            .collect()
    }

    /// A marketplace's entry, unless its plugin is somewhere else.
    fn entry(&mut self, entry: &Object, shelf: Option<&str>) -> Option<Plugin> {
        let local = entry
            .get_object("source")
            .filter(|source| source.get_string("source").is_some_and(|kind| kind.value == "local"));
        let written = entry.get_string("source").or_else(|| local?.get_string("path"))?;
        let mut plugin = self.plugin(entry);
        plugin.source_span = Some(self.span(written));
        plugin.source = written.value.to_string();
        if self.is_bare(&written.value) || (shelf.is_some() && !written.value.starts_with('.')) {
            match shelf {
                Some(shelf) => plugin.source = format!("{shelf}/{}", written.value),
                None => {
                    let kind = FaultKind::BarePath(plugin.source.clone());
                    self.faults.push(Fault { span: self.span(written), kind });
                    plugin.is_refused = true;
                }
            }
        }
        let names_parts =
            ["skills", "commands", "agents"].iter().any(|key| entry.get(key).is_some());
        if let Some(strict) = entry.get_boolean("strict")
            && !strict.value
            && names_parts
            && self.checks
        {
            plugin.claims_whole = Some(self.span(strict));
        }
        Some(plugin)
    }

    fn is_bare(&self, path: &str) -> bool {
        self.checks && path != "." && !path.starts_with("./")
    }

    fn plugin(&mut self, object: &Object) -> Plugin {
        let faults_before = self.faults.len();
        let name = object.get_string("name").map_or("", |name| &name.value);
        if name.is_empty() || name.contains(' ') {
            self.needs(object, "name", "text with no spaces");
        }
        if object.get("version").is_some() && object.get_string("version").is_none() {
            self.needs(object, "version", "text, in quotes");
        }
        let [skills, agents, commands, ..] = PATH_FIELDS.map(|key| self.paths(object, key));
        if agents.iter().flatten().any(|path| !path.text.ends_with(".md")) {
            self.needs(object, "agents", "a list of `.md` files, and no folder");
        }
        Plugin {
            name: name.to_owned(),
            skills: skills.unwrap_or_default(),
            commands,
            is_refused: self.faults.len() > faults_before,
            ..Plugin::default()
        }
    }

    /// The path or paths under `key`, if that field is there.
    fn paths(&mut self, object: &Object, key: &'static str) -> Option<Vec<DeclaredPath>> {
        let values = match &object.get(key)?.value {
            Value::Array(array) => array.elements.as_slice(),
            one => std::slice::from_ref(one),
        };
        let strings: Vec<_> = values.iter().filter_map(Value::as_string_lit).collect();
        if strings.len() < values.len() && PATH_FIELDS[..2].contains(&key) {
            self.needs(object, key, "a path or a list of paths");
        }
        let mut paths = Vec::new();
        for string in strings {
            let path = DeclaredPath { text: string.value.to_string(), span: self.span(string) };
            // A bundle of servers may be named by its address.
            if self.is_bare(&path.text) && !path.text.contains("://") {
                let kind = FaultKind::BarePath(path.text.clone());
                self.faults.push(Fault { span: path.span.clone(), kind });
            }
            paths.push(path);
        }
        Some(paths)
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

    fn parse(path: &str, text: &str) -> Option<Manifest> {
        Manifest::parse(ManifestKind::of(path)?, path, text)
    }

    #[test]
    fn only_a_false_policy_makes_a_skill_manual() {
        assert!(forbids_implicit_use("policy:\r\n  allow_implicit_invocation: false\r\n"));
        assert!(forbids_implicit_use("policy: { \"allow_implicit_invocation\": False }"));
        assert!(!forbids_implicit_use("policy:\n  allow_implicit_invocation: true # not false"));
        assert!(!forbids_implicit_use("policy:\n  # allow_implicit_invocation: false"));
    }

    #[test]
    fn a_path_says_whose_manifest_it_is() {
        let manifest = parse("sea/.github/plugin/plugin.json", "{}").unwrap();
        assert_eq!((manifest.host, &*manifest.plugins[0].name), (Host::CopilotCli, "sea"));
        assert_eq!(parse("sea/plugin.json", "{ broken"), None);
        assert_eq!(parse("my.claude-plugin/marketplace.json", "{}"), None);
    }

    #[test]
    fn only_local_entries_are_plugins() {
        let text = r#"{"plugins": [
            {"name": "a", "source": {"source": "local", "path": "./a"}},
            {"name": "b", "source": {"source": "github", "repo": "o/b", "path": "b"}}]}"#;
        assert_eq!(parse(".agents/plugins/marketplace.json", text).unwrap().references(), ["a"]);
    }
}
