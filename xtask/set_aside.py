"""Split labelled data by library: two thirds to tune on, and a third to measure on.

usage: set_aside.py DATA OUT

The third is the libraries whose names have the lowest SHA-256. OUT/tune and OUT/aside each get
the layout of DATA:

  libraries/LIBRARY/  Each repository as it is.
  distinct/LIBRARY/   One copy of each skill, for requests.jsonl.
  routing/LIBRARY/    The same, for queries.jsonl.
  pairs/LIBRARY/      The same, for pairs.jsonl.
  requests.jsonl      {"library", "skill", "requests"}: model-written, for the word vectors.
  queries.jsonl       {"library", "skill", "query", "should_trigger"}: labelled by the authors.
  pairs.jsonl         {"library", "a", "b", "label"}: model-labelled from names and descriptions,
                      as DUPLICATE, OVERLAP or DISTINCT. A "weight" under 1 keeps a pair out of
                      the main figures. benches/pairs.jsonl is a sample.

To retrain, run these in order, and rebuild after each. The first takes four minutes on one core,
and is needed only for new word vectors.

  uv run xtask/make_table.py OUT/tune server/embedding/data/table.bin
  skill-analyzer fit OUT/tune --rarity server/analysis/data/scores/rarity.txt
  skill-analyzer fit OUT/tune --weights server/analysis/data/scores/weights.toml

The last prints the figures that docs/accuracy.md gives for the tuning libraries. The signals were
chosen on those, and the word vectors saw about half of them, though none with labelled requests.
It also fits on the short, model-written pairs of written-pairs.txt, which count in no figure.

The set-aside figures compare the JSON of `check` and `rank` with the labels in OUT/aside. A pair
that passes counts as 0, and a request fires from a probability of 0.5.
"""

import hashlib
import json
import shutil
import sys
from pathlib import Path

FOLDERS = ("libraries", "distinct", "pairs", "routing")
LABELS = ("pairs.jsonl", "queries.jsonl", "requests.jsonl")


def copy_part(data: Path, out: Path, libraries: list[str]) -> None:
    for folder in FOLDERS:
        for library in libraries:
            if (data / folder / library).is_dir():
                shutil.copytree(data / folder / library, out / folder / library, symlinks=True)
    for name in LABELS:
        lines = (data / name).read_text(encoding="utf8").splitlines(keepends=True)
        kept = [line for line in lines if json.loads(line)["library"] in libraries]
        (out / name).write_text("".join(kept), encoding="utf8")


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    data = Path(sys.argv[1])
    out = Path(sys.argv[2])
    libraries = [folder.name for folder in (data / "libraries").iterdir()]
    libraries.sort(key=lambda name: hashlib.sha256(name.encode()).digest())
    third = len(libraries) // 3
    copy_part(data, out / "aside", libraries[:third])
    copy_part(data, out / "tune", libraries[third:])
    print("Set aside:", ", ".join(sorted(libraries[:third])))


if __name__ == "__main__":
    main()
