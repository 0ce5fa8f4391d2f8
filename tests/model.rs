//! The embedding model: its vectors, its download, and the commands that need it.

mod command;
mod download;
mod hub;
mod vectors;

use std::path::PathBuf;
use std::process::Command;

use skill_embedding::{ENGLISH, Files, Store};

use self::hub::Hub;
use crate::support::{Outcome, Sandbox};

/// The real model, which a fresh machine downloads here.
fn real_files() -> Files {
    Store::from_env().fetch(&ENGLISH, &|_| {}).unwrap()
}

/// A machine with empty caches, whose only hub is a server on loopback.
struct Machine {
    sandbox: Sandbox,
    hub: Hub,
}

impl Machine {
    fn new() -> Self {
        Self { sandbox: Sandbox::new(), hub: Hub::start(real_files()) }
    }

    fn cache(&self) -> PathBuf {
        self.sandbox.home.join("cache")
    }

    fn model_folder(&self) -> PathBuf {
        self.cache().join("models/all-MiniLM-L6-v2-751bff37")
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = self.sandbox.command(args);
        command.env("SKILL_ANALYZER_CACHE", self.cache()).env("HF_ENDPOINT", &self.hub.url);
        command.env("HF_HOME", self.sandbox.home.join("hf"));
        command.env_remove("HF_HUB_CACHE").env_remove("HF_HUB_OFFLINE");
        for proxy in ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY"] {
            command.env_remove(proxy).env_remove(proxy.to_lowercase());
        }
        command
    }

    fn run(&self, args: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(args))
    }

    fn fetch(&self) {
        let outcome = self.run(&["model", "fetch"]);
        assert_eq!(outcome.code, 0, "{}", outcome.stderr);
    }

    fn has_model(&self) -> bool {
        self.run(&["model", "status", "--format", "json"]).json()["present"] == true
    }
}
