"""Converts a fleet's recordings to one Parquet data set on Spark, with one pseudonym key.

usage: spark-submit spark_load.py --key-file KEY RECORDINGS OUT [CONVERT OPTION...]

RECORDINGS is a folder or a pattern, and OUT a new folder. The workers need pyarrow. See docs/load.md.
"""
import argparse
import errno
import os
import re
import subprocess
import sys
import tempfile
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyarrow import fs
from pyspark import SparkFiles
from pyspark.sql import SparkSession, functions

TASK_BYTES = 2 << 30
TASK_FILES = 1000
RECORDING_NAME = re.compile(r"\.(jfr|zip)(\.(gz|zst|lz4))?$", re.IGNORECASE)
# No fault of a recording, so another attempt may succeed.
WORKER_TROUBLES = ("memory", *map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.EMFILE, errno.ESTALE)))

Failures = dict[str, str]  # What went wrong, by recording.


def locate(uri: str) -> tuple[Any, str]:
    """Arrow's file system and path for Hadoop's name of a file."""
    if uri.startswith("file:"):
        return fs.LocalFileSystem(), "/" + uri.removeprefix("file:").lstrip("/")
    scheme, authority, path = re.split("://|/", uri, maxsplit=2)
    system, root = fs.FileSystem.from_uri(f"{'s3' if scheme in ('s3a', 's3n') else scheme}://{authority}/")
    return system, f"{root.rstrip('/')}/{path}"


def download(uri: str, folder: Path) -> str:
    """Returns the name that jfr-tool is given, and writes as `recording`. A copy's relative path is its URI."""
    system, path = locate(uri)
    if uri.startswith("file:"):
        return path
    if ".." in uri.split("/"):
        raise ValueError(f"{uri}: a name with .. in it cannot be copied")
    (folder / uri).parent.mkdir(parents=True, exist_ok=True)
    fs.copy_files(path, str(folder / uri), source_filesystem=system, destination_filesystem=fs.LocalFileSystem())
    return uri


def upload(file: Path, uri: str, work: str) -> None:
    """Another attempt at the same task may be running, so the file gets its name only when it is whole."""
    system, path = locate(uri)
    _, temporary = locate(f"{work}/{uuid.uuid4()}")
    system.create_dir(path.rpartition("/")[0])
    fs.copy_files(str(file), temporary, source_filesystem=fs.LocalFileSystem(), destination_filesystem=system)
    system.move(temporary, path)


@dataclass(frozen=True)
class Converter:
    """What the workers do."""

    command: list[str]
    key_name: str
    work: str  # The folder in which the data set grows.

    def run(self, uris: list[str], options: list[str], folder: Path) -> tuple[str, Failures]:
        """Leaves out the recordings that fail. Any other failure raises, so that Spark tries again."""
        names = {download(uri, folder): uri for uri in uris}
        failures: Failures = {}
        while names:
            command = [*self.command, "--key-file", SparkFiles.get(self.key_name), *options, "--", *names]
            result = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
            if result.returncode == 0:
                sys.stderr.write(result.stderr)
                return result.stdout, failures
            errors = re.findall(r"^jfr-tool: error: (.*)", result.stderr, re.MULTILINE)
            blamed = {name: error for error in errors for name in names
                      if len(names) == 1 or error.startswith((f"{name}:", f"{name}("))}
            causes = [error.removeprefix(name) for name, error in blamed.items()]
            if result.returncode != 2 or not blamed or any(word in why for why in causes for word in WORKER_TROUBLES):
                raise RuntimeError(f"jfr-tool ended with status {result.returncode}:\n{result.stderr}")
            failures |= {names.pop(name): error for name, error in blamed.items()}
        return "", failures

    def survey(self, uris: list[str]) -> tuple[set[str], Failures]:
        with tempfile.TemporaryDirectory() as folder:
            schema, failures = self.run(uris, ["--print-schema", "--output", "-"], Path(folder))
        return set(schema.splitlines()), failures

    def write(self, task: int, uris: list[str], schema: str) -> Failures:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "schema").write_text(schema)
            _, failures = self.run(uris, ["--schema", "schema", "--output", "tables"], folder)
            for file in folder.glob("tables/*/*.parquet"):
                table = "repeated-stacks" if file.parent.name == "stacks" else f"tables/{file.parent.name}"
                upload(file, f"{self.work}/{table}/{file.name.replace('-', f'-{task:05}-')}", self.work)
        return failures


class Place:
    """A path on one of Hadoop's file systems, for the driver. Spark's own readers pass over names with _ or a dot."""

    def __init__(self, spark: Any, name: str) -> None:
        path = spark._jvm.org.apache.hadoop.fs.Path(name)
        self.system = path.getFileSystem(spark._jsc.hadoopConfiguration())
        if self.system.getScheme() == "file":
            self.system = self.system.getRawFileSystem()  # It keeps no checksums beside the files.
        self.path = self.system.makeQualified(path)
        self.uri: str = self.path.toString()

    def files(self) -> dict[str, int]:
        """The sizes of all that the path matches, or that is in a folder that it matches, at any depth."""
        sizes = {}
        waiting = list(self.system.globStatus(self.path) or ())
        while waiting:
            status = waiting.pop()
            if status.isDirectory():
                waiting.extend(self.system.listStatus(status.getPath()))
            else:
                sizes[status.getPath().toString()] = status.getLen()
        return dict(sorted(sizes.items()))


def plan_tasks(sizes: dict[str, int], workers: int) -> list[list[str]]:
    most = min(TASK_BYTES, sum(sizes.values()) / workers)
    tasks: list[list[str]] = []
    size = 0
    for uri, more in sizes.items():
        if not tasks or size >= most or len(tasks[-1]) == TASK_FILES:
            tasks.append([])
            size = 0
        tasks[-1].append(uri)
        size += more
    return tasks


def convert(spark: Any, converter: Converter, sizes: dict[str, int]) -> Failures:
    """The first round finds the columns, so that every part of a table has the same."""
    context = spark.sparkContext
    tasks = plan_tasks(sizes, context.defaultParallelism)
    surveys = context.parallelize(tasks, len(tasks)).map(converter.survey).collect()
    schema = context.broadcast("\n".join(sorted({line for lines, _ in surveys for line in lines})))
    failures = {uri: error for _, failed in surveys for uri, error in failed.items()}
    sound = [(number, [uri for uri in task if uri not in failures]) for number, task in enumerate(tasks)]
    parts = context.parallelize(sound, len(sound)).map(lambda task: converter.write(task[0], task[1], schema.value))
    return failures | {uri: error for failed in parts.collect() for uri, error in failed.items()}


def publish(spark: Any, work: Place, out: Place) -> None:
    stacks = f"{work.uri}/tables/stacks"
    spark.read.parquet(f"{work.uri}/repeated-stacks").dropDuplicates(["id"]).write.parquet(stacks, compression="zstd")
    for name in Place(spark, stacks).files():
        if not name.endswith(".parquet"):
            work.system.delete(Place(spark, name).path, False)
    if out.system.exists(out.path) or not out.system.rename(Place(spark, f"{work.uri}/tables").path, out.path):
        raise OSError(f"cannot create {out.uri}")


def show(spark: Any, out: Place, query: str) -> None:
    """Each table that the query names is a view, with _ for a dot. `events` has them all, with `values` as JSON."""
    everything = spark.sql("select '' as recording, '' as type, '' as values where false")
    words = set(re.findall(r"\w+", query.lower()))
    for status in out.system.listStatus(out.path):
        name = status.getPath().getName()
        view = re.sub(r"\W", "_", name).lower()
        joins = "events" in words and name not in ("stacks", "recordings")
        if view not in words and not joins:
            continue
        table = spark.read.parquet(f"{out.uri}/{name}")
        table.createOrReplaceTempView(view)
        if joins:
            fields = [table[f"`{column.replace('`', '``')}`"] for column in table.columns[1:]] or [functions.lit(None)]
            values = functions.to_json(functions.struct(*fields))
            everything = everything.union(table.select("recording", functions.lit(name), values))
    everything.createOrReplaceTempView("events")
    spark.sql(query).show(1000, truncate=False)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--key-file", required=True, help="gives a name the same pseudonym in every recording")
    parser.add_argument("--policy", default="strict")
    parser.add_argument("--tool", default="jfr-tool", help="the program's path on the workers")
    parser.add_argument("--sql", default="select type, count(*) as events from events group by type order by 2 desc")
    parser.add_argument("recordings")
    parser.add_argument("out")
    parser.add_argument("options", nargs=argparse.REMAINDER, help="for 'jfr-tool convert'")
    arguments = parser.parse_args()

    spark = SparkSession.builder.appName("jfr-tool").getOrCreate()
    spark.sparkContext.addFile(os.path.abspath(arguments.key_file))
    out, sizes = Place(spark, arguments.out), Place(spark, arguments.recordings).files()
    if out.system.exists(out.path) or not sizes:
        print(f"{out.uri} exists" if sizes else f"{arguments.recordings}: there is no such file", file=sys.stderr)
        return 2

    work = Place(spark, f"{out.uri}.partial-{uuid.uuid4()}")
    tool = os.path.abspath(arguments.tool) if "/" in arguments.tool else arguments.tool
    command = [tool, "convert", "--format", "parquet", "--quiet", "--jobs", "1", "--policy", arguments.policy]
    converter = Converter([*command, *arguments.options], os.path.basename(arguments.key_file), work.uri)
    try:
        work.system.mkdirs(work.path)
        failures = convert(spark, converter, sizes)
        for uri, error in sorted(failures.items()):
            print(f"{'left out' if RECORDING_NAME.search(uri) else 'skipped'} {uri}: {error}", file=sys.stderr)
        if len(failures) == len(sizes):
            return 2
        publish(spark, work, out)
    finally:
        work.system.delete(work.path, True)
    show(spark, out, arguments.sql)
    return 2 if any(map(RECORDING_NAME.search, failures)) else 0


if __name__ == "__main__":
    sys.exit(main())
