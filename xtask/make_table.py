# /// script
# requires-python = ">=3.11"
# dependencies = ["numpy", "pyyaml", "torch", "transformers"]
# ///
"""Make the built-in table of word vectors.

usage: make_table.py DATA OUT_FILE

Each token starts with the vector that MiniLM gives it alone. The vectors are then tuned twice, on
the skills in DATA/distinct: so that a phrase's sum is near MiniLM's vector for the phrase, and so
that the requests in DATA/requests.jsonl find their own skill among its neighbours.

Libraries in DATA/routing are left out: the router is fitted on those, and would trust a table too
much that had seen them. server/embedding/src/table.rs describes the file,
and must split text in the same way.
"""

import json
import math
import random
import re
import struct
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
import yaml
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

SOURCE = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
VERSION = 1
DIMENSIONS = 384
TOKEN_BYTES = 20

# A word that MiniLM splits gets a row of its own if this many libraries use it.
LIBRARIES_FOR_A_ROW = 2
PHRASES_OF_A_LIBRARY = 4000
PHRASE_PASSES = 3
BATCH_PHRASES = 256
BATCH_SKILLS = 32
LONGEST_TEXT = 128


@dataclass
class Skill:
    words: list[str]
    requests: list[list[str]]
    phrases: list[str]


Libraries = dict[str, list[Skill]]


def words_of(text: str) -> list[str]:
    """Runs of letters and digits, in lower case and without accents."""
    letters = unicodedata.normalize("NFD", text.lower())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return [word for word in re.findall(r"[^\W_]+", plain) if word.isascii()][:LONGEST_TEXT]


def phrases_of(text: str) -> list[str]:
    """The short sentences, headings and list items of a skill, outside its code."""
    prose = re.sub(r"```.*?```", "", text, flags=re.DOTALL)
    pieces = map(words_of, re.split(r"[.:;|]\s|\n", prose))
    return [" ".join(words) for words in pieces if 3 <= len(words) <= 10]


def read_libraries(data: Path) -> Libraries:
    libraries: Libraries = defaultdict(list)
    for line in (data / "requests.jsonl").read_text(encoding="utf8").splitlines():
        row = json.loads(line)
        if (data / "routing" / row["library"]).is_dir():
            continue
        file = data / "distinct" / row["library"] / row["skill"] / "SKILL.md"
        try:
            text = file.read_text(encoding="utf8")
            fields = next(yaml.safe_load_all(text.split("\n---")[0]))
            words = words_of(f"{row['skill']} {fields['description']}")
        except (OSError, yaml.YAMLError, KeyError, TypeError) as error:
            print(f"{file} is left out: {type(error).__name__}", file=sys.stderr)
            continue
        requests = [words for words in map(words_of, row["requests"]) if words]
        if words and requests:
            libraries[row["library"]].append(Skill(words, requests, phrases_of(text)))
    return libraries


class MiniLM:
    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(SOURCE, revision=REVISION)
        self.model = AutoModel.from_pretrained(SOURCE, revision=REVISION).eval()

    def split(self, text: str) -> list[int]:
        ids: list[int] = self.tokenizer.encode(text, add_special_tokens=False)
        return ids

    def embed(self, texts: list[list[int]]) -> Tensor:
        """A direction for each row of token ids, less what they all have in common."""
        rows_by_length = defaultdict(list)
        for row, ids in enumerate(texts):
            rows_by_length[len(ids)].append(row)
        first = self.tokenizer.cls_token_id
        last = self.tokenizer.sep_token_id
        vectors = torch.zeros(len(texts), DIMENSIONS)
        for rows in rows_by_length.values():
            for start in range(0, len(rows), BATCH_PHRASES):
                batch = rows[start : start + BATCH_PHRASES]
                inputs = torch.tensor([[first, *texts[row], last] for row in batch])
                with torch.no_grad():
                    vectors[batch] = self.model(inputs).last_hidden_state.mean(dim=1)
        vectors = functional.normalize(vectors)
        return functional.normalize(vectors - vectors.mean(dim=0))


def vocabulary(source: MiniLM, libraries: Libraries) -> dict[str, list[int]]:
    """The table's tokens in order, with MiniLM's ids for each. `##` marks a word's later part."""
    ids = {
        token: [number]
        for token, number in source.tokenizer.get_vocab().items()
        if re.fullmatch(r"(##)?[a-z0-9]+", token)
    }
    users: Counter[str] = Counter()
    for skills in libraries.values():
        texts = (text for skill in skills for text in [skill.words, *skill.requests])
        users.update({word for text in texts for word in text})
    for word, count in users.items():
        if count >= LIBRARIES_FOR_A_ROW and word not in ids:
            ids[word] = source.split(word)
    return {token: ids[token] for token in sorted(ids) if len(token) <= TOKEN_BYTES}


class Table(nn.Module):
    """A word's vector is the sum of its tokens' vectors, each times its weight."""

    def __init__(self, tokens: list[str], vectors: Tensor, libraries: Libraries) -> None:
        super().__init__()
        self.rows = {token: row for row, token in enumerate(tokens)}
        self.vectors = nn.Embedding.from_pretrained(vectors.clone(), freeze=False, sparse=True)
        self.mix = nn.Parameter(torch.eye(DIMENSIONS))
        skills = [skill for skills in libraries.values() for skill in skills]
        texts = [text for skill in skills for text in [skill.words, *skill.requests]]
        counts: Counter[int] = Counter()
        for text in texts:
            counts.update({row for word in text for row in self.split(word)})
        rarity = [math.log((len(texts) + 9) / (counts[row] + 3)) for row in range(len(tokens))]
        self.log_weights = nn.Parameter(torch.tensor(rarity).log())

    def split(self, word: str) -> list[int]:
        """The rows of a word's tokens, taking the longest that fits each time."""
        rows: list[int] = []
        while word:
            mark = "##" if rows else ""
            end = next(end for end in range(len(word), 0, -1) if mark + word[:end] in self.rows)
            rows.append(self.rows[mark + word[:end]])
            word = word[end:]
        return rows

    def weighted(self, rows: Tensor) -> Tensor:
        directions = functional.normalize(self.vectors(rows) @ self.mix)
        return directions * self.log_weights[rows].exp()[:, None]

    def embed(self, words: list[str]) -> Tensor:
        splits = [self.split(word) for word in words]
        rows = torch.tensor([row for split in splits for row in split])
        owners = torch.tensor([at for at, split in enumerate(splits) for _ in split])
        return torch.zeros(len(words), DIMENSIONS).index_add(0, owners, self.weighted(rows))

    def compare(self, requests: list[list[str]], skills: list[list[str]]) -> tuple[Tensor, Tensor]:
        """For each request and skill: the texts' cosine, and the mean best cosine of its words."""
        asked, asked_counts = self.embed_texts(requests)
        listed, listed_counts = self.embed_texts(skills)
        pooled = cosines(asked_counts @ asked, listed_counts.sqrt() @ listed)
        by_word = cosines(asked, listed)
        best = torch.stack([by_word[:, own > 0].amax(dim=1) for own in listed_counts], dim=1)
        shares = functional.normalize(asked_counts * asked.norm(dim=1), p=1)
        return pooled, shares @ best

    def embed_texts(self, texts: list[list[str]]) -> tuple[Tensor, Tensor]:
        """The vector of each distinct word, and how often each text has it."""
        words = sorted({word for text in texts for word in text})
        places = {word: at for at, word in enumerate(words)}
        counts = [
            torch.bincount(torch.tensor([places[word] for word in text]), minlength=len(words))
            for text in texts
        ]
        return self.embed(words), torch.stack(counts).float()


def cosines(left: Tensor, right: Tensor) -> Tensor:
    return functional.normalize(left) @ functional.normalize(right).T


def batches(libraries: Libraries) -> list[list[Skill]]:
    """Skills in batches from one library each, so that the wrong answers are near ones."""
    found = []
    for skills in libraries.values():
        shuffled = random.sample(skills, len(skills))
        found += [shuffled[at : at + BATCH_SKILLS] for at in range(0, len(skills), BATCH_SKILLS)]
    return random.sample(found, len(found))


def descend(table: Table, losses: Iterator[Tensor], rate: float) -> None:
    shared = [{"params": [table.log_weights], "lr": 1e-2}, {"params": [table.mix], "lr": 3e-4}]
    optimisers = [torch.optim.SparseAdam([table.vectors.weight], lr=rate), torch.optim.Adam(shared)]
    for loss in losses:
        table.zero_grad()
        loss.backward()
        for optimiser in optimisers:
            optimiser.step()


def phrase_losses(table: Table, source: MiniLM, libraries: Libraries) -> Iterator[Tensor]:
    phrases: list[str] = []
    for skills in libraries.values():
        own = sorted({phrase for skill in skills for phrase in skill.phrases})
        phrases += random.sample(own, min(len(own), PHRASES_OF_A_LIBRARY))
    targets = source.embed([source.split(phrase) for phrase in phrases])
    for _ in range(PHRASE_PASSES):
        for batch in torch.randperm(len(phrases)).split(BATCH_PHRASES):
            words, counts = table.embed_texts([phrases[at].split() for at in batch])
            yield 1 - functional.cosine_similarity(counts @ words, targets[batch]).mean()


def request_losses(table: Table, libraries: Libraries) -> Iterator[Tensor]:
    """One pass. More of them route no better, and lose paraphrases."""
    for skills in batches(libraries):
        requests = [request for skill in skills for request in skill.requests]
        owners = torch.tensor([at for at, skill in enumerate(skills) for _ in skill.requests])
        pooled, aligned = table.compare(requests, [skill.words for skill in skills])
        loss = functional.cross_entropy(15 * pooled, owners)
        yield loss + functional.cross_entropy(30 * aligned, owners)


def pack(tokens: list[str], table: Table) -> bytes:
    with torch.no_grad():
        vectors = table.weighted(torch.arange(len(tokens)))
    # A rotation keeps every cosine, and spreads a vector evenly over the few bits it is kept in.
    vectors = vectors @ torch.linalg.qr(torch.randn(DIMENSIONS, DIMENSIONS)).Q
    steps = vectors.square().mean(dim=1).sqrt() / 3
    levels = ((vectors / steps[:, None]).floor() + 8).clamp(0, 15).to(torch.uint8)
    pairs = levels[:, : DIMENSIONS // 2] << 4 | levels[:, DIMENSIONS // 2 :]
    weights = (steps / steps.max() * 255).round().clamp(min=1).to(torch.uint8)
    header = struct.pack("<II", VERSION, len(tokens))
    names = b"".join(token.encode().ljust(TOKEN_BYTES, b"\0") for token in tokens)
    rows: bytes = torch.cat([weights[:, None], pairs], dim=1).numpy().tobytes()
    return header + names + rows


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    random.seed(0)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    libraries = read_libraries(Path(sys.argv[1]))
    source = MiniLM()
    ids = vocabulary(source, libraries)
    tokens = list(ids)
    table = Table(tokens, source.embed(list(ids.values())), libraries)
    descend(table, phrase_losses(table, source, libraries), rate=3e-3)
    descend(table, request_losses(table, libraries), rate=2e-3)
    Path(sys.argv[2]).write_bytes(pack(tokens, table))


if __name__ == "__main__":
    main()
