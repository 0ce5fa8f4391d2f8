//! Where a model's files are, and whether they can be trusted.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use crate::download::{download, sha256, take_turn};
use crate::{Error, Pinned, PinnedFile, Progress};

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
/// Where a folder may keep its weights, in order of preference.
const WEIGHTS: [&str; 3] = ["onnx/model.onnx", "model.onnx", "model.safetensors"];

/// A model on disk.
#[derive(Debug, Clone, PartialEq)]
pub struct Files {
    pub tokenizer: PathBuf,
    pub weights: PathBuf,
}

impl Files {
    /// The model in a folder of the user's.
    pub fn in_folder(folder: &Path) -> Result<Self, Error> {
        fs::read_dir(folder).map_err(|cause| Error::file(folder, cause))?;
        let find = |names: &[&str]| {
            let found = names.iter().map(|name| folder.join(name)).find(|path| path.is_file());
            let lack = || format!("the model folder has no {}", names.join(" or "));
            found.ok_or_else(|| Error::file(folder, lack()))
        };
        Ok(Self { tokenizer: find(&["tokenizer.json"])?, weights: find(&WEIGHTS)? })
    }

    /// Changes when either file does.
    pub(crate) fn fingerprint(&self) -> Result<String, Error> {
        Ok(fingerprint(&self.tokenizer)? + &fingerprint(&self.weights)?)
    }
}

fn fingerprint(path: &Path) -> Result<String, Error> {
    let unreadable = |cause| Error::file(path, cause);
    let metadata = fs::metadata(path).map_err(unreadable)?;
    let modified = metadata.modified().map_err(unreadable)?.duration_since(UNIX_EPOCH);
    let path = fs::canonicalize(path).map_err(unreadable)?;
    let bytes = metadata.len();
    let modified = modified.unwrap_or_default().as_nanos();
    Ok(format!("{bytes} {modified} {}\n", path.display()))
}

/// The cache folders, and how to reach the hub.
#[derive(Clone)]
pub struct Store {
    /// This program's cache.
    pub folder: Option<PathBuf>,
    /// The cache of Hugging Face's own clients, which is only read.
    pub hub_cache: Option<PathBuf>,
    pub endpoint: String,
    /// The user's access token for the hub.
    pub token: Option<String>,
    pub offline: bool,
    /// The longest silence to put up with in a download.
    pub timeout: Duration,
}

impl Store {
    pub fn from_env() -> Self {
        let path = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let text = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let xdg = path("XDG_CACHE_HOME").filter(|path| path.is_absolute());
        let hub_home = path("HF_HOME").or_else(|| {
            let cache = xdg.clone().or_else(|| Some(dirs::home_dir()?.join(".cache")))?;
            Some(cache.join("huggingface"))
        });
        let offline = text("HF_HUB_OFFLINE").unwrap_or_default().to_lowercase();
        let seconds = text("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|value| value.parse::<u32>().ok());
        Self {
            folder: path("SKILL_ANALYZER_CACHE")
                .or_else(|| Some(xdg.or_else(dirs::cache_dir)?.join("skill-analyzer"))),
            hub_cache: path("HF_HUB_CACHE").or_else(|| Some(hub_home?.join("hub"))),
            endpoint: text("HF_ENDPOINT").unwrap_or_else(|| DEFAULT_ENDPOINT.into()),
            token: text("HF_TOKEN").map(|token| token.trim().to_owned()),
            offline: ["1", "on", "yes", "true"].contains(&offline.as_str()),
            timeout: (seconds.filter(|&seconds| seconds > 0))
                .map_or(DEFAULT_TIMEOUT, |seconds| Duration::from_secs(seconds.into())),
        }
    }

    /// A verified copy that is already on this machine.
    pub fn find(&self, model: &Pinned) -> Option<Files> {
        let tokenizer = self.find_file(model, &model.tokenizer)?;
        Some(Files { tokenizer, weights: self.find_file(model, &model.weights)? })
    }

    /// A verified copy, downloading whatever is missing or damaged.
    pub fn fetch(&self, model: &Pinned, progress: &dyn Fn(Progress)) -> Result<Files, Error> {
        if let Some(files) = self.find(model) {
            return Ok(files);
        }
        if self.offline {
            return Err(Error::Offline { model: model.name });
        }
        let folder = self.model_folder(model).ok_or(Error::NoCacheFolder)?;
        let total = model.bytes();
        let report = |done: u64| progress(Progress::Download { done: done.min(total), total });
        let _turn = take_turn(&folder, self.timeout, &report)?;
        let fetch_file = |file: &PinnedFile, before: u64| -> Result<PathBuf, Error> {
            if let Some(path) = self.find_file(model, file) {
                return Ok(path);
            }
            let endpoint = self.endpoint.trim_end_matches('/');
            let path = folder.join(name(file));
            let Pinned { repository, revision, .. } = model;
            let url = format!("{endpoint}/{repository}/resolve/{revision}/{}", file.path);
            download(&url, file, &path, self, &|done| report(before + done))?;
            self.stamp(model, file, &fingerprint(&path)?);
            Ok(path)
        };
        let tokenizer = fetch_file(&model.tokenizer, 0)?;
        let weights = fetch_file(&model.weights, model.tokenizer.bytes)?;
        report(total);
        Ok(Files { tokenizer, weights })
    }

    /// Makes the next look hash the model's files again.
    pub fn distrust(&self, model: &Pinned) {
        let stamps = [&model.tokenizer, &model.weights].map(|file| self.stamp_path(model, file));
        stamps.into_iter().flatten().for_each(|stamp| _ = fs::remove_file(stamp));
    }

    fn model_folder(&self, model: &Pinned) -> Option<PathBuf> {
        let name = format!("{}-{:.8}", model.name, model.revision);
        Some(self.folder.as_ref()?.join("models").join(name))
    }

    fn find_file(&self, model: &Pinned, file: &PinnedFile) -> Option<PathBuf> {
        let own = self.model_folder(model).map(|folder| folder.join(name(file)));
        // Any snapshot will do, as the checksum decides.
        let snapshots = self.hub_cache.iter().flat_map(|hub| {
            let repository = format!("models--{}", model.repository.replace('/', "--"));
            fs::read_dir(hub.join(repository).join("snapshots")).into_iter().flatten().flatten()
        });
        let mut copies = own.into_iter().chain(snapshots.map(|entry| entry.path().join(file.path)));
        copies.find(|path| self.is_intact(model, file, path))
    }

    /// Hashes a file only when its size, time or place isn't what was last verified.
    fn is_intact(&self, model: &Pinned, file: &PinnedFile, path: &Path) -> bool {
        if !fs::metadata(path).is_ok_and(|found| found.len() == file.bytes) {
            return false;
        }
        let Ok(fingerprint) = fingerprint(path) else { return false };
        let stamp = self.stamp_path(model, file).and_then(|stamp| fs::read_to_string(stamp).ok());
        if stamp.as_ref() == Some(&fingerprint) {
            return true;
        }
        let intact = sha256(path).is_ok_and(|digest| digest == file.sha256);
        if intact {
            self.stamp(model, file, &fingerprint);
        }
        intact
    }

    /// Notes that a file was verified. If the note can't be kept, the file is hashed again.
    fn stamp(&self, model: &Pinned, file: &PinnedFile, fingerprint: &str) {
        if let Some((folder, stamp)) = self.model_folder(model).zip(self.stamp_path(model, file)) {
            _ = fs::create_dir_all(folder).and_then(|()| fs::write(stamp, fingerprint));
        }
    }

    fn stamp_path(&self, model: &Pinned, file: &PinnedFile) -> Option<PathBuf> {
        Some(self.model_folder(model)?.join(format!("{}.verified", name(file))))
    }
}

fn name(file: &PinnedFile) -> &'static str {
    file.path.rsplit_once('/').map_or(file.path, |(_, name)| name)
}
