"""Makes the benchmark's recordings when they are first asked for, and keeps them."""
import io
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import IO

from logs import write_logs

ROOT = Path(__file__).resolve().parents[2]

# Shape and megabytes. A recording ends at a flush, so it comes out a little larger.
RECORDED = {
    "ticks": ("ticks", 200), "service": ("service", 200), "profile": ("profile", 200), "onechunk": ("onechunk", 200),
    "small": ("service", 1), "service-15MB": ("service", 15), "chunk-1GB": ("onechunk", 1000),
    "threads": ("threads", 50), "service-secret": ("secret", 200),
}
PACKERS = {"zst": "zstd -q", "gz": "gzip", "lz4": "lz4 -q", "zip": "zip -q - -"}


def jdk_home(version: int) -> Path:
    found = subprocess.run([ROOT / "scripts/jdk", str(version)], check=True, stdout=subprocess.PIPE, text=True)
    return Path(found.stdout.strip())


def sound_corpus() -> list[tuple[Path, str, str]]:
    """The path, format and writer of each sound, uncompressed or gzipped recording in $JFR_CORPUS, the largest last."""
    if not os.environ.get("JFR_CORPUS"):
        return []
    folder = Path(os.environ["JFR_CORPUS"])
    rows = [line.split("\t") for line in (folder / "manifest.tsv").read_text().splitlines()[1:]]
    sound = sorted((row for row in rows if row[4] != "-" and row[2] in ("none", "gzip")), key=lambda row: int(row[4]))
    return [(folder / "files" / row[0], row[1][-3:], row[3]) for row in sound]


def corpus_files() -> dict[str, list[Path]]:
    """The largest recording of each kind of writer, and as `third-party` all that the JDK's format 2 has."""
    corpus = sound_corpus()
    kinds = {"Datadog" if "Datadog" in writer else f"{writer.split()[0]}-{version}": [path]
             for path, version, writer in corpus}
    return kinds | {"third-party": [path for path, version, _ in corpus if version >= "2"]} if corpus else {}


class Inputs:
    def __init__(self, folder: Path, jdk: int, seed: int) -> None:
        self.folder = folder.resolve() / f"jdk{jdk}-seed{seed}"
        self.jdk = jdk
        self.seed = seed

    def __getitem__(self, name: str) -> str:
        """The path, quoted for the shell."""
        return shlex.quote(str(self.path(name)))

    def path(self, name: str) -> Path:
        whole = Path(name).suffix[1:] in PACKERS or name in ("batch", "logs")
        path = self.folder / (name if whole else f"{name}.jfr")
        if not path.exists():
            print(f"bench: making {path}", file=sys.stderr)
            self.folder.mkdir(parents=True, exist_ok=True)
            unfinished = self.folder / "unfinished"
            shutil.rmtree(unfinished, ignore_errors=True)
            self.make(name, unfinished)
            unfinished.rename(path)
            os.sync()
        return path

    def make(self, name: str, path: Path) -> None:
        stem, _, packer = name.rpartition(".")
        if name in RECORDED:
            shape, megabytes = RECORDED[name]
            subprocess.run([ROOT / "tools/workload/record", jdk_home(self.jdk), shape, str(megabytes), path,
                            str(self.seed)], check=True)
        elif packer in PACKERS:
            subprocess.run(f"{PACKERS[packer]} <{self[stem]} >{shlex.quote(str(path))}", shell=True, check=True)
        elif name == "service-2GB":
            repeat(self.path("service").open("rb"), 2000, path)
        elif name == "tiny-chunks":
            repeat(io.BytesIO(sample_chunk()), 200, path)
        elif name == "logs":
            write_logs(path, 200, self.seed)
        elif name == "batch":
            path.mkdir()
            content = sample_chunk()
            for number in range(1000):
                (path / f"{number}.jfr").write_bytes(content)
        else:
            unpacked = tempfile.TemporaryFile()
            subprocess.run(["gzip", "-dcf", *corpus_files()[name]], check=True, stdout=unpacked)
            repeat(unpacked, 200, path)


def sample_chunk() -> bytes:
    """The sample's first chunk, which is a whole recording."""
    sample = (ROOT / "testdata/sample.jfr").read_bytes()
    return sample[:int.from_bytes(sample[8:16], "big")]


def repeat(content: IO[bytes], megabytes: int, path: Path) -> None:
    """In small pieces, because the commands that are timed inherit this process's peak memory."""
    with content, path.open("wb") as joined:
        while joined.tell() < megabytes * 1e6:
            content.seek(0)
            shutil.copyfileobj(content, joined)
