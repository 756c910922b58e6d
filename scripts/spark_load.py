"""Converts a fleet's recordings on Spark, with one pseudonym key, and loads their events as a table.

usage: spark-submit spark_load.py --key-file KEY RECORDINGS OUT [CONVERT OPTION...]

RECORDINGS is a folder or a pattern, and OUT a new folder, on any file system that Spark reads. See docs/fleets.md.
"""
import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator

from pyspark import SparkFiles
from pyspark.sql import SparkSession, functions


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
    failures = spark.sparkContext.accumulator(0)

    def convert(recording: tuple[str, bytes]) -> Iterator[tuple[str]]:
        path, content = recording
        key = SparkFiles.get(os.path.basename(arguments.key_file))
        command = [arguments.tool, "convert", "--quiet", "--jobs", "1", "--policy", arguments.policy, "--key-file", key]
        # The lines wait in a file, so that a damaged recording contributes none of them.
        with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as lines:
            if subprocess.run([*command, *arguments.options, "-"], input=content, stdout=lines).returncode != 0:
                print(f"left out {path}", file=sys.stderr)
                failures.add(1)
                return
            lines.seek(0)
            opening = f'{{"recording":{json.dumps(path)},'
            yield from ((opening + line[1:-1],) for line in lines)

    lines = spark.createDataFrame(spark.sparkContext.binaryFiles(arguments.recordings).flatMap(convert), "line string")
    lines = lines.withColumn("event", functions.get_json_object("line", "$.type"))
    lines.write.partitionBy("event").text(arguments.out)

    # Types differ in their fields, so in the table of all events `values` stays JSON text.
    spark.read.schema("recording string, type string, values string").json(arguments.out).createTempView("events")
    spark.sql(arguments.sql).show(1000, truncate=False)
    if failures.value > 0:
        print(f"{failures.value} recording(s) were left out; the workers' logs say why", file=sys.stderr)
    return 2 if failures.value > 0 else 0


if __name__ == "__main__":
    sys.exit(main())
