//! The models that can be downloaded, each pinned to exact bytes.

/// One revision of a Hugging Face repository.
#[derive(Debug, PartialEq)]
pub struct Pinned {
    pub name: &'static str,
    pub repository: &'static str,
    pub revision: &'static str,
    pub tokenizer: PinnedFile,
    pub weights: PinnedFile,
}

#[derive(Debug, PartialEq)]
pub struct PinnedFile {
    /// Inside the repository.
    pub path: &'static str,
    pub bytes: u64,
    pub sha256: &'static str,
}

impl Pinned {
    /// The size of the whole download.
    pub fn bytes(&self) -> u64 {
        self.tokenizer.bytes + self.weights.bytes
    }
}

pub static MULTILINGUAL: Pinned = Pinned {
    name: "paraphrase-multilingual-MiniLM-L12-v2",
    repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    tokenizer: PinnedFile {
        path: "tokenizer.json",
        bytes: 9_081_518,
        sha256: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
    },
    weights: PinnedFile {
        path: "model.safetensors",
        bytes: 470_641_600,
        sha256: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    },
};
