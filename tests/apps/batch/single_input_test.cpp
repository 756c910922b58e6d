#include "tests/apps/batch/command_test.hpp"
#include "tests/support/fixtures.hpp"

namespace jfr::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

using SingleInputTest = CommandTest;

TEST_F(SingleInputTest, AStreamGivesTheSameBytesAsAFile) {
  succeeds(
      "cp " + sample() +
      " s.jfr; jfr-tool scrub s.jfr; mkdir spool; export TMPDIR=$PWD/spool; "
      "for pack in cat gzip zstd lz4 'zip -q - -'; do $pack < s.jfr | jfr-tool scrub - | cmp - s-scrubbed.jfr; done; "
      "jfr-tool scrub - < s.jfr | cmp - s-scrubbed.jfr; jfr-tool scrub <(cat s.jfr) | cmp - s-scrubbed.jfr; "
      "jfr-tool scrub s.jfr out.gz; gzip -dc out.gz | cmp - s-scrubbed.jfr; rmdir spool");
}

TEST_F(SingleInputTest, TheDefaultOutputLiesBesideTheInput) {
  succeeds(
      "mkdir -p d/chunks; gzip < a.jfr > d/gz.jfr.gz; zip -q d/zip.zip a.jfr; cp a.jfr 'd/名 前.rec'; cp ?.jfr "
      "d/chunks; "
      "for f in d/*.*; do jfr-tool scrub \"$f\"; done; cd d/chunks; jfr-tool scrub --repository .");
  EXPECT_EQ(succeeds("cd d; LC_ALL=C; echo *-scrubbed.jfr").out,
            "chunks-scrubbed.jfr gz-scrubbed.jfr zip-scrubbed.jfr 名 前-scrubbed.jfr\n");
  EXPECT_EQ(events_in("d/chunks-scrubbed.jfr"), 8);
}

TEST_F(SingleInputTest, AnOutputIsAsPrivateAsItsInput) {
  EXPECT_EQ(succeeds("umask 022; chmod 600 a.jfr; chmod 666 b.jfr; jfr-tool scrub ?.jfr --output-dir out; "
                     "stat -c %a out/*")
                .out,
            "600\n644\n");
}

TEST_F(SingleInputTest, AnOpenChunkIsClosedInTheOutput) {
  scratch_.write("hs_err_pid1.jfr", ticks(3) + ticks(4, 2, 9) + "unflushed");
  EXPECT_THAT(succeeds("jfr-tool scrub hs_err_pid1.jfr out.jfr").err, ContainsRegex("chunk 2.*last flush"));
  EXPECT_EQ(succeeds("jfr-tool summary out.jfr").err, "");
  EXPECT_EQ(jdk_digests({scratch_ / "out.jfr"}, JdkReads::whole_file).at(0).at("t.Tick").count, 7);
}

TEST_F(SingleInputTest, DamageIsAnErrorUnlessSalvaged) {
  succeeds("(cat a.jfr; head -c -40 b.jfr; cat b.jfr) > bad.jfr");
  for (const std::string command : {"scrub bad.jfr out", "convert bad.jfr out", "summary bad.jfr"})
    EXPECT_THAT(error_of("jfr-tool " + command), ContainsRegex("bad.jfr: chunk 2, offset [0-9]+: .*--salvage"));
  EXPECT_EQ(files_in("."), "a.jfr,b.jfr,bad.jfr\n");
  EXPECT_THAT(succeeds("cat bad.jfr | jfr-tool scrub --salvage - out").err,
              ContainsRegex("chunk 2.*lost [0-9]+ bytes"));
  EXPECT_EQ(events_in("out"), 8);
  EXPECT_EQ(events_in("--salvage bad.jfr"), 8);
}

TEST_F(SingleInputTest, AFullDiskLeavesTheOldFile) {
  EXPECT_THAT(error_of("jfr-tool scrub a.jfr /dev/full"), HasSubstr("No space left"));
  EXPECT_THAT(error_of("jfr-tool summary a.jfr > /dev/full"), HasSubstr("No space left"));
  EXPECT_THAT(error_of("ulimit -f 8; jfr-tool scrub " + sample() + " -o b.jfr"), HasSubstr("b.jfr: cannot write"));
  EXPECT_EQ(files_in("."), "a.jfr,b.jfr\n");
  EXPECT_EQ(scratch_.read("b.jfr"), ticks(5, 2));
}

TEST_F(SingleInputTest, AClosedPipeEndsTheRunQuietly) {
  scratch_.write("long.jfr", ticks(50'000));
  EXPECT_EQ(succeeds("jfr-tool convert long.jfr | head -n 1").err, "");
}

// The writer is past the pipe's capacity, so the tool is at work when the signal comes.
TEST_F(SingleInputTest, ASignalLeavesNothingBehind) {
  scratch_.write("long.jfr", ticks(20'000));
  succeeds("mkfifo pipe; mkdir spool");
  for (const std::string command : {"scrub", "convert --force"}) {
    for (const auto& [signal, status] : {std::pair{"INT", 130}, {"TERM", 143}, {"KILL", 137}}) {
      const Outcome outcome =
          scratch_.shell("set -m; TMPDIR=spool jfr-tool " + command + " pipe -o b.jfr & exec 3> pipe; " +
                         "for _ in {1..20}; do cat long.jfr; done >&3; kill -" + signal + " $!; wait $!");
      EXPECT_EQ(outcome.status, status);
      EXPECT_EQ(files_in("."), "a.jfr,b.jfr,long.jfr,pipe\n");
      EXPECT_EQ(scratch_.read("b.jfr"), ticks(5, 2));
    }
  }
}

// The tool waits for its reader, which shrinks the input after the first line.
TEST_F(SingleInputTest, AnInputThatShrinksIsAnError) {
  scratch_.write("part", ticks(20'000));
  EXPECT_THAT(error_of("for _ in {1..50}; do cat part; done > long.jfr; "
                       "jfr-tool convert long.jfr | (read -r; truncate -s 1000 long.jfr; cat > /dev/null)"),
              HasSubstr("long.jfr: the file shrank"));
}

TEST_F(SingleInputTest, EachDamagedPublicRecordingGetsItsPlaceAndCause) {
  if (corpus().empty()) GTEST_SKIP() << "JFR_CORPUS is not set";
  for (const CorpusFile& file : corpus()) {
    if (!file.damaged) continue;
    for (const std::string command : {"scrub -o out ", "convert -o out ", "summary "}) {
      EXPECT_THAT(error_of("jfr-tool " + command + shell_quoted(file.path)),
                  AllOf(ContainsRegex("chunk [0-9]+, offset [0-9]+: [a-z]"), HasSubstr("--salvage")));
    }
  }
  EXPECT_EQ(files_in("."), "a.jfr,b.jfr\n");
}

}  // namespace
}  // namespace jfr::test
