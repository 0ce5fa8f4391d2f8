"""Split labelled data by library: two thirds to tune on, and a third to measure on.

usage: set_aside.py DATA OUT

The third is the libraries whose names have the lowest SHA-256. OUT/tune and OUT/aside each get
the layout of DATA, which docs/accuracy.md describes.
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
