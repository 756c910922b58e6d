"""Judges our Parquet with DuckDB and pyarrow: counts against the JDK's, and every value against JSON lines.

usage: parquet.py JFR_TOOL SAMPLE, with JFR_CORPUS set to judge the corpus too.
"""
import csv
import json
import math
import os
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)


def expect(what: str, ours: object, wanted: object) -> None:
    if ours != wanted:
        sys.exit(f"{what}: expected {str(wanted)[:500]}, got {str(ours)[:500]}")


def with_plain_times(kind: Any) -> Any:
    """Python's own times end at the year 9999."""
    if pa.types.is_timestamp(kind):
        return pa.int64()
    if pa.types.is_struct(kind):
        return pa.struct([member.with_type(with_plain_times(member.type)) for member in kind])
    return pa.list_(with_plain_times(kind.value_type)) if pa.types.is_list(kind) else kind


def rows_of(table: Any) -> Iterator[dict[str, Any]]:
    for batch in table.cast(pa.schema(with_plain_times(pa.struct(table.schema)))).to_batches(10_000):
        yield from batch.to_pylist()


def nanos_of(text: str) -> int:
    seconds = datetime.fromisoformat(text[:19] + "+00:00") - EPOCH
    return (seconds.days * 86400 + seconds.seconds) * 10**9 + int(text[20:29])


def same(kind: Any, stored: Any, value: Any, stacks: dict[int, Any]) -> bool:
    """Whether what Parquet has stored is the value of JSON lines, which have no infinity."""
    if stored is None or value is None:
        return value is None and (stored is None or stored == math.inf)
    if pa.types.is_struct(kind):
        return same_members(kind, stored, value, stacks)
    if pa.types.is_list(kind):
        return len(stored) == len(value) and all(same(kind.value_type, *pair, stacks) for pair in zip(stored, value))
    if pa.types.is_timestamp(kind):
        return value[0] in "+-" or bool(stored == nanos_of(value) // 1000)
    if pa.types.is_integer(kind) and isinstance(value, dict):
        return bool(stacks[stored] == {"truncated": None, "frames": None} | value)
    if pa.types.is_string(kind) and not isinstance(value, str):
        return bool(json.loads(stored) == value)
    if stored != value and pa.types.is_floating(kind):
        return bool(stored == struct.unpack("f", struct.pack("f", value))[0])
    return bool(stored == value)


def same_members(kind: Any, stored: dict[str, Any], values: dict[str, Any], stacks: dict[int, Any]) -> bool:
    for name, value in values.items():
        if not same(kind.field(name).type, stored[name], value, stacks):
            return False
        rest = stored.get(f"{name}NanoOfMicro")
        if rest is not None and rest != int(value[-4:-1]):
            return False
    return all(stored[name] is None for name in stored.keys() - values.keys() if not name.endswith("NanoOfMicro"))


def check(tool: str, recordings: list[str], options: list[str], folder: Path) -> Counter[tuple[str, str]]:
    """Returns the events by file and type."""
    data, lines = folder / "data", folder / "lines"
    for arguments in (["--format", "parquet", "--output", str(data)], ["--split-by-type", "--output", str(lines)]):
        subprocess.run([tool, "convert", "--quiet", *options, *arguments, *recordings], check=True)
    stack_rows = pq.read_table(data / "stacks").to_pylist()
    stacks = {row.pop("id"): row for row in stack_rows}
    expect("distinct ids of stacks", len(stacks), len(stack_rows))
    expect("distinct stacks", len({json.dumps(stack) for stack in stack_rows}), len(stacks))
    expect("tables", {table.name for table in data.iterdir()} - {"stacks", "recordings"},
           {file.stem for file in lines.iterdir()})

    counts: Counter[tuple[str, str]] = Counter()
    for file in lines.iterdir():
        table = pq.read_table(data / file.stem)
        kind = pa.struct(table.schema)
        with file.open(encoding="utf-8", newline="\n") as texts:
            for row, text in zip(rows_of(table), texts, strict=True):
                event, recording = json.loads(text), row.pop("recording")
                expect("a recording", recording, event.get("recording", recordings[0]))
                if not same_members(kind, row, event["values"], stacks):
                    expect(f"a row of {file.stem} from {recording}", row, event["values"])
                counts[Path(recording).name, event["type"]] += 1
    for name in data.iterdir():
        arrows = pq.read_table(name)  # noqa: F841
        differing = f"select count(*) from (from '{name}/*.parquet' except all from arrows)"
        expect(f"rows of {name.name} that DuckDB reads otherwise", duckdb.sql(differing).fetchall(), [(0,)])
    expect("recordings", duckdb.sql(f"select count(*), sum(events) from '{data}/recordings/*.parquet'").fetchall(),
           [(len(recordings), counts.total())])
    return counts


def check_encodings(file: Path) -> None:
    group = pq.read_metadata(file).row_group(0)
    columns = {group.column(at).path_in_schema: group.column(at) for at in range(group.num_columns)}
    expect("delta-encoded times", "DELTA_BINARY_PACKED" in columns["startTime"].encodings, True)
    expect("a dictionary of threads", "RLE_DICTIONARY" in columns["eventThread.javaName"].encodings, True)
    expect("compression", {column.compression for column in columns.values()}, {"ZSTD"})
    for name in ("startTime", "url", "status"):
        values = pq.read_table(file).column(name).to_pylist()
        expect(f"statistics of {name}", (columns[name].statistics.min, columns[name].statistics.max),
               (min(values), max(values)))


def check_corpus(tool: str, corpus: Path, folder: Path) -> None:
    def table(name: str) -> list[dict[str, str]]:
        with (corpus / name).open() as file:
            return list(csv.DictReader(file, delimiter="\t"))

    readable = [str(file) for file in sorted((corpus / "files").iterdir())
                if subprocess.run([tool, "summary", file], capture_output=True).returncode == 0]
    counts = check(tool, readable, ["--stack-depth", "3"], folder)
    # Format 0.9 has other names, and other events for its settings.
    modern = {row["file"] for row in table("manifest.tsv") if row["format"] != "0.9"}
    modern &= {Path(file).name for file in readable}
    wanted = {(row["file"], row["type"].replace("com.oracle.jdk.", "jdk.")): int(row["count"])
              for row in table("counts.tsv") if row["file"] in modern}
    expect("counts that differ", {item for item in counts.items() if item[0][0] in modern} ^ wanted.items(), set())
    print(f"ok: {counts.total()} events of {len(readable)} public recordings in Parquet")


def main() -> None:
    tool, sample = sys.argv[1:]
    with tempfile.TemporaryDirectory() as name:
        check(tool, [sample], [], Path(name))
        check_encodings(Path(name, "data/shop.Request/part-00000.parquet"))
        print("ok: the sample in Parquet")
    if corpus := os.environ.get("JFR_CORPUS"):
        with tempfile.TemporaryDirectory() as name:
            check_corpus(tool, Path(corpus), Path(name))


if __name__ == "__main__":
    main()
