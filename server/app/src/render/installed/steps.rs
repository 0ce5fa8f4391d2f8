//! The commands and settings that switch a plugin or a skill off.

use itertools::Itertools;
use serde::Serialize;
use skill_analysis::installed::{Reason, SourceKind, Step, Survey};
use skill_analysis::prose::count;
use skill_analysis::{EntryKind, Host, HostFolder, PluginSwitch};

use super::from_home;
use crate::io::workspace;
use crate::render::page::Page;

#[derive(Serialize)]
pub struct StepRow {
    /// A plugin's id, or a skill's name.
    pub name: String,
    pub kind: SourceKind,
    pub entries: usize,
    /// The room that it frees.
    pub frees: usize,
    pub reason: String,
    #[serde(flatten)]
    way: Way,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Way {
    Command(String),
    /// A part of the host's personal settings file.
    Setting(String),
    /// The file or folder to move elsewhere, where the host has no known switch.
    Remove(String),
}

impl StepRow {
    pub fn new(survey: &Survey<'_>, Step { source, reason }: &Step<'_>) -> Self {
        let switches = &survey.listing.host.table().switches;
        let way = match (source.kind, switches.plugin, switches.skills) {
            (SourceKind::Plugin, Some(PluginSwitch::Command(command)), _) => {
                Way::Command(format!("{command} {}", shell_words::quote(&source.name)))
            }
            (SourceKind::Plugin, Some(PluginSwitch::Setting(setting)), _) => {
                Way::Setting(setting(&source.name))
            }
            (SourceKind::Plugin, None, _) => Way::Remove(format!("the plugin {}", source.name)),
            (_, _, Some(setting)) => Way::Setting(setting(&[source.name.as_str()])),
            (_, _, None) => {
                let entry = survey.analysis.entry(source.entries[0]);
                let folder =
                    if entry.kind() == EntryKind::Skill { entry.file.parent() } else { None };
                Way::Remove(from_home(folder.unwrap_or(&entry.file)))
            }
        };
        let entries = source.entries.len();
        let reason = match reason {
            Reason::Doubled { other, .. } if entries == 1 => {
                format!("`{}` does its job", other.name)
            }
            Reason::Doubled { entries: doubled, other } => {
                format!("{doubled} of its {entries} entries are doubled, as in `{}`", other.name)
            }
            Reason::NeverFired => "it never fired".to_owned(),
            Reason::LittleUsed(uses) => format!("it was used {}", count(*uses, "time")),
            Reason::Large if entries > 1 => format!("its size: {entries} entries"),
            Reason::Large => "its size".to_owned(),
        };
        let name = source.name.clone();
        Self { name, kind: source.kind, entries, frees: source.size, reason, way }
    }
}

/// The file that the host's settings go in.
pub fn settings_file(host: Host) -> Option<String> {
    let (folder, name) = host.table().settings?.personal;
    Some(from_home(&workspace::personal_folder(HostFolder::named(folder)?)?.join(name)))
}

/// The settings of all these steps together.
pub fn setting(host: Host, steps: &[StepRow]) -> Option<String> {
    let mut parts = Vec::new();
    let mut skills = Vec::new();
    for step in steps {
        match &step.way {
            Way::Setting(text) if step.kind == SourceKind::Plugin => parts.push(text.clone()),
            Way::Setting(_) => skills.push(step.name.as_str()),
            Way::Command(_) | Way::Remove(_) => {}
        }
    }
    if !skills.is_empty() {
        parts.extend(host.table().switches.skills.map(|setting| setting(&skills)));
    }
    (!parts.is_empty()).then(|| parts.join("\n"))
}

/// Lines to copy.
pub fn show(page: &mut Page, host: Host, steps: &[StepRow]) {
    let mut lines = Vec::new();
    for step in steps {
        match &step.way {
            Way::Command(command) => lines.push(command.clone()),
            Way::Remove(what) => lines.push(format!("# Remove {what}")),
            Way::Setting(_) => {}
        }
    }
    if let (Some(file), Some(setting)) = (settings_file(host), setting(host, steps)) {
        lines.push(format!("# In {file}:"));
        lines.extend(setting.lines().map(str::to_owned));
    }
    page.figure(&lines.iter().map(|line| format!("  {line}")).collect_vec());
}
