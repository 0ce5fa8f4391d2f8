//! The models: their vectors, their download, and the commands that need them.

mod command;
mod download;
mod hub;
mod vectors;

use std::path::PathBuf;
use std::process::Command;

use skill_embedding::{Files, Pinned, PinnedFile, Store};

use self::hub::Hub;
use crate::support::{Outcome, Sandbox};

/// A real network that is a fifth the size of the multilingual one.
static MINILM: Pinned = Pinned {
    name: "all-MiniLM-L6-v2",
    repository: "Xenova/all-MiniLM-L6-v2",
    revision: "751bff37182d3f1213fa05d7196b954e230abad9",
    tokenizer: PinnedFile {
        path: "tokenizer.json",
        bytes: 711_661,
        sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    },
    weights: PinnedFile {
        path: "onnx/model.onnx",
        bytes: 90_387_606,
        sha256: "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
    },
};

/// The files of [`MINILM`], which a fresh machine downloads here.
pub fn real_files() -> Files {
    Store::from_env().fetch(&MINILM, &|_| {}).unwrap()
}

/// A machine with empty caches, whose only hub is a server on loopback.
struct Machine {
    sandbox: Sandbox,
    hub: Hub,
}

impl Machine {
    fn new(config: &str) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("skill-analyzer.toml", config);
        sandbox.skill("fix-build", "Repairs broken builds. Use when user says: debug the build.");
        sandbox.skill("compile", "Fixes compiler errors. Use when user says: it won't compile.");
        Self { sandbox, hub: Hub::start(b"{}".into(), b"no weights".into()) }
    }

    fn cache(&self) -> PathBuf {
        self.sandbox.home.join("cache")
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = self.sandbox.command(args);
        command.env("SKILL_ANALYZER_CACHE", self.cache()).env("HF_ENDPOINT", &self.hub.url);
        command.env("HF_HOME", self.sandbox.home.join("hf"));
        command.env_remove("HF_HUB_CACHE").env_remove("HF_HUB_OFFLINE").env_remove("HF_TOKEN");
        for proxy in ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"] {
            command.env_remove(proxy).env_remove(proxy.to_lowercase());
        }
        command
    }

    fn run(&self, args: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(args))
    }
}
