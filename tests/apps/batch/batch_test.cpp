#include "tests/apps/batch/command_test.hpp"

namespace jfr::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

using BatchTest = CommandTest;

TEST_F(BatchTest, MirrorsAFolderAndSaysWhatItSkipped) {
  succeeds(
      "mkdir -p in/sub/2024_01_02_03_04_05_6 in/out; cp a.jfr 'in/ä b.JFR'; gzip < b.jfr > in/sub/b.jfr.gz; "
      "cp ?.jfr in/sub/2024*; cp a.jfr in/out/old.jfr; zip -q in/one.zip a.jfr; zip -q in/two.zip ?.jfr; "
      "echo x | tee in/notes.txt in/._a.jfr | gzip > in/log.gz; ln -s ../a.jfr in/link.jfr; ln -s . in/loop");
  EXPECT_THAT(succeeds("jfr-tool scrub in --output-dir in/out").err,
              AllOf(HasSubstr("Skipped in/notes.txt"), HasSubstr("Skipped in/log.gz"),
                    HasSubstr("Skipped in/link.jfr: a link"), HasSubstr("Skipped in/loop: a link")));
  EXPECT_EQ(files_in("in/out"),
            "old.jfr,one.jfr,sub/2024_01_02_03_04_05_6.jfr,sub/b.jfr,two/a.jfr,two/b.jfr,ä b.jfr\n");
  EXPECT_EQ(events_in("in/out/sub/2024*"), 8);
  succeeds("jfr-tool scrub b.jfr - | cmp - in/out/sub/b.jfr");
}

TEST_F(BatchTest, NamesOutputsByWhatIsWritten) {
  succeeds("cp a.jfr c.bin; cp a.jfr d.2024; jfr-tool convert a.jfr c.bin d.2024 --output-dir out --compress zst");
  EXPECT_EQ(files_in("out"), "a.jsonl.zst,c.jsonl.zst,d.2024.jsonl.zst\n");
  succeeds("jfr-tool convert a.jfr | cmp - <(zstd -dc out/c.jsonl.zst)");
}

TEST_F(BatchTest, ReportsEachBadFileAndGoesOn) {
  succeeds("head -c 100 a.jfr > cut.jfr; touch empty.jfr");
  EXPECT_THAT(error_of("jfr-tool scrub a.jfr cut.jfr none.jfr empty.jfr b.jfr --output-dir out"),
              AllOf(ContainsRegex("cut.jfr: chunk 1, offset 0: .*--salvage"), HasSubstr("none.jfr: cannot open"),
                    HasSubstr("empty.jfr: it is empty"), HasSubstr("3 of 5 recordings failed")));
  EXPECT_EQ(files_in("out"), "a.jfr,b.jfr\n");
  const Outcome summary = scratch_.shell("jfr-tool summary b.jfr cut.jfr <(cat a.jfr) a.jfr");
  EXPECT_EQ(summary.status, 2);
  EXPECT_THAT(summary.out, ContainsRegex("==> b.jfr.*==> /dev/fd.*==> a.jfr"));
}

TEST_F(BatchTest, RefusesCollidingNamesBeforeWritingAnything) {
  succeeds("mkdir -p in/x tree/a.jfr; cp ?.jfr in; cp a.jfr in/x; cp b.jfr tree/a.jfr; gzip -k b.jfr");
  for (const std::string inputs : {"a.jfr b.jfr b.jfr.gz", "b.jfr a.jfr in/x/a.jfr", "in in/x", "a.jfr tree"})
    EXPECT_THAT(error_of("jfr-tool scrub --output-dir out " + inputs), HasSubstr("would both need the name"));
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "out"));
  EXPECT_THAT(error_of("jfr-tool scrub in --output-dir in"), HasSubstr("never overwritten"));
  EXPECT_THAT(error_of("jfr-tool scrub in --output-dir in/x/.."), HasSubstr("never overwritten"));
  EXPECT_THAT(error_of("mkdir out; ln -s ../b.jfr out/a.jfr; jfr-tool scrub ?.jfr --output-dir out"),
              HasSubstr("never overwritten"));
}

TEST_F(BatchTest, AZipEntryCannotLeadOutOfTheOutputFolder) {
  succeeds("mkdir d; cd d; zip -q ../up.zip ../?.jfr; cd ..; jfr-tool scrub up.zip --output-dir d");
  EXPECT_EQ(files_in("d"), "up/a.jfr,up/b.jfr\n");
}

TEST_F(BatchTest, ReadsListsAsEditorsSaveThem) {
  using namespace std::string_literals;
  const std::string expected = succeeds("jfr-tool summary a.jfr b.jfr").out;
  for (const std::string& list : {"a.jfr\nb.jfr\n"s,
                                  "\xef\xbb\xbf"
                                  "a.jfr\r\n\r\n \r\nb.jfr"s,
                                  " a.jfr \rb.jfr\t\r"s, "a.jfr\0b.jfr\0"s}) {
    scratch_.write("list", list);
    EXPECT_EQ(succeeds("jfr-tool summary --files-from list").out, expected);
    EXPECT_EQ(succeeds("cat list | jfr-tool summary --files-from -").out, expected);
  }
  scratch_.write("list",
                 "\xff\xfe"
                 "a\0"s);
  EXPECT_THAT(error_of("jfr-tool summary --files-from list"), HasSubstr("UTF-16"));
  EXPECT_THAT(error_of("jfr-tool summary --files-from a.jfr"), HasSubstr("takes a list"));
  EXPECT_THAT(error_of("jfr-tool summary --files-from /dev/null"), HasSubstr("lists no recording"));
}

TEST_F(BatchTest, RefusesArgumentsThatCouldBeAnAccident) {
  succeeds("mkdir in empty; cp a.jfr in; zip -q two.zip ?.jfr");
  EXPECT_THAT(error_of("jfr-tool scrub *.jfr"), HasSubstr("--force"));
  for (const std::string arguments : {"a.jfr b.jfr c.jfr", "in", "a.jfr in", "two.zip", "a.jfr b.jfr -o c.jfr"})
    EXPECT_THAT(error_of("jfr-tool scrub " + arguments), HasSubstr("--output-dir"));
  EXPECT_THAT(error_of("jfr-tool scrub --force a.jfr ./a.jfr"), HasSubstr("never overwritten"));
  EXPECT_THAT(error_of("jfr-tool scrub a.jfr - >> a.jfr"), HasSubstr("never overwritten"));
  EXPECT_THAT(error_of("jfr-tool summary empty"), HasSubstr("no recording"));
  EXPECT_EQ(files_in("."), "a.jfr,b.jfr,in/a.jfr,two.zip\n");
  EXPECT_EQ(scratch_.read("b.jfr"), ticks(5, 2));
  succeeds("jfr-tool scrub --force a.jfr b.jfr");
  EXPECT_EQ(events_in("b.jfr"), 3);
}

TEST_F(BatchTest, HoldsFewFilesOpen) {
  std::filesystem::create_directory(scratch_ / "in");
  for (int index = 0; index < 200; ++index) scratch_.write("in/" + std::to_string(index) + ".jfr", ticks(1));
  EXPECT_EQ(succeeds("ulimit -n 64; jfr-tool scrub -q --jobs 2 in --output-dir out; ls out | wc -l").out, "200\n");
}

TEST_F(BatchTest, ANameCannotControlTheTerminal) {
  EXPECT_THAT(error_of("jfr-tool summary $'\\e[2J.jfr'"), Not(HasSubstr("\x1b")));
}

TEST_F(BatchTest, ShowsOneProgressBarOnATerminalOnly) {
  // The pipe is fed only once the bar has appeared.
  const Outcome outcome = succeeds(
      "mkfifo pipe; (until grep -qs recordings screen; do sleep 0.05; done; cat b.jfr > pipe) & "
      "timeout 60 script -qefc 'jfr-tool scrub a.jfr pipe --output-dir out' screen");
  EXPECT_THAT(outcome.out, ContainsRegex("\\[[# ]+\\].* of 2 recordings"));
  EXPECT_THAT(succeeds("(sleep 0.6; cat a.jfr) | jfr-tool summary - b.jfr").err, Not(HasSubstr("recordings")));
  EXPECT_THAT(scratch_.shell("script -qec 'jfr-tool scrub a.jfr -; jfr-tool summary -' /dev/null").out,
              AllOf(HasSubstr("standard output is a terminal"), HasSubstr("standard input is a terminal")));
}

}  // namespace
}  // namespace jfr::test
