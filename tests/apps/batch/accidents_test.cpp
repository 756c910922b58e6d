#include "tests/apps/batch/command_test.hpp"

namespace jfr::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using AccidentsTest = CommandTest;

TEST_F(AccidentsTest, AnAuditDoesNotVouchForWhatItSkipped) {
  succeeds(
      "mkdir clean other link; tee {clean,other,link}/a.jfr other/a.jfr.bak < a.jfr; ln -s ../b.jfr link; "
      "echo x > notes; zip -q mixed.zip a.jfr notes; zip -qr clean.zip clean b.jfr");
  EXPECT_EQ(succeeds("jfr-tool audit -q clean clean.zip").err, "");
  for (const std::string skipped : {"other/a.jfr.bak", "link/b.jfr", "mixed.zip(notes)"}) {
    const std::string input = skipped.substr(0, skipped.find_first_of("/("));
    const Outcome outcome = scratch_.shell("jfr-tool audit -q --report report.json " + input);
    EXPECT_EQ(outcome.status, 1) << input;
    EXPECT_THAT(outcome.err, HasSubstr("warning: Skipped " + skipped));
    EXPECT_THAT(scratch_.read("report.json"), HasSubstr(R"("skipped":[")" + skipped + R"("],)"));
  }
  EXPECT_THAT(scratch_.shell("touch clean/{1..25}; jfr-tool audit -q clean").err, HasSubstr("Skipped 5 more"));
}

TEST_F(AccidentsTest, AReportReplacesNoRecordingAndNoFileOfThePolicy) {
  succeeds("cp a.jfr dump.bin; echo '# made up for this test' | tee key rules values; sha256sum * > .sums");
  for (const std::string command : {"jfr-tool audit ", "jfr-tool scrub --dry-run "}) {
    for (const char* arguments : {"--report *.jfr", "--report dump.bin b.jfr", "--report new.jfr.gz b.jfr"})
      EXPECT_THAT(error_of(command + arguments), HasSubstr("names a recording"));
    for (const char* arguments : {"./key --key-file key", "rules --rules rules", "values --secrets-from values"})
      EXPECT_THAT(error_of(command + "a.jfr --report " + arguments), HasSubstr("which this run reads"));
    error_of(command + "--report values absent.jfr");
  }
  succeeds("sha256sum * | cmp - .sums");
}

TEST_F(AccidentsTest, TextReplacesARecordingOnlyByForce) {
  for (const std::string command : {"convert", "print"})
    EXPECT_THAT(error_of("jfr-tool " + command + " -o *.jfr"), HasSubstr("a.jfr is a recording"));
  EXPECT_EQ(events_in("a.jfr"), 3);
  EXPECT_EQ(succeeds("jfr-tool convert --force -o *.jfr; wc -l < a.jfr").out, "5\n");
}

TEST_F(AccidentsTest, AnUnknownExtensionGetsAWarning) {
  EXPECT_THAT(succeeds("jfr-tool convert a.jfr x.out").err, AllOf(HasSubstr(".out"), HasSubstr("JSON lines")));
  EXPECT_THAT(error_of("jfr-tool convert a.jfr x.svg"), HasSubstr("a flame graph is .html"));
  for (const std::string output : {"x.JSONL.gz", "x.ndjson", "x.csv", "plain", "x.txt --format jsonl"})
    EXPECT_THAT(succeeds("jfr-tool convert a.jfr " + output).err, Not(HasSubstr("warning"))) << output;
}

TEST_F(AccidentsTest, NobodyIsLedToThinkThatAPolicyApplies) {
  scratch_.write("key", "\xff\xfe" + std::string(30, '\0'));
  scratch_.write("values", "nowhere-to-be-found\n");
  for (const std::string command : {"jfr-tool convert a.jfr ", "jfr-tool print a.jfr "}) {
    EXPECT_THAT(error_of(command + "--key-file key"), HasSubstr("add --policy"));
    succeeds(command + "--key-file key --policy strict");
    succeeds(command + "--key-file key --policy none");
    EXPECT_THAT(succeeds(command + "--secrets-from values").err, HasSubstr("under the policy 'none'"));
  }
}

TEST_F(AccidentsTest, LostChunksAreAGapInRedactionOnlyIfThereIsRedaction) {
  succeeds("(cat a.jfr; head -c 99 b.jfr) > cut.jfr");
  const std::string command = "jfr-tool convert --salvage --last 1h cut.jfr";
  EXPECT_THAT(succeeds(command).err, Not(HasSubstr("redaction")));
  EXPECT_THAT(succeeds(command + " --policy secrets").err,
              HasSubstr("redaction read the lost bytes without their types"));
}

TEST_F(AccidentsTest, AQueryTakesItsInputsAsABatchDoes) {
  EXPECT_THAT(succeeds("touch notes; jfr-tool query . 't.Tick | count()'").err, HasSubstr("Skipped ./notes"));
  EXPECT_THAT(error_of("echo a.jfr | jfr-tool query - --files-from - t.Tick"), HasSubstr("only once"));
}

}  // namespace
}  // namespace jfr::test
