#include "tests/apps/batch/command_test.hpp"

namespace jfr::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* password = "made-up-Zq81x7";

std::string one_event(const std::string& type, const std::string& key, const std::string& value) {
  ChunkBuilder chunk;
  chunk.event_type(type, {"key String", "value String"});
  return chunk.event(type, event_start().text(key).text(value)).checkpoint({}).build();
}

// In `in`, the first file holds a password bare, and only the second says that it is one.
class BatchRedactionTest : public CommandTest {
 protected:
  BatchRedactionTest() {
    std::filesystem::create_directory(scratch_ / "in");
    scratch_.write("in/1.jfr", one_event("t.Note", "greeting", password));
    scratch_.write("in/2.jfr", one_event("jdk.InitialEnvironmentVariable", "DB_PASSWORD", password));
  }

  static std::string bundle() { return shell_quoted(source_dir() / "scripts/sanitize-and-bundle"); }
};

TEST_F(BatchRedactionTest, ARepositoryLearnsAsOneRecordingAndABatchDoesNot) {
  EXPECT_THAT(succeeds("jfr-tool scrub --repository in -").out, Not(HasSubstr(password)));
  succeeds("jfr-tool scrub in/2.jfr in/1.jfr --output-dir out --jobs 1");
  EXPECT_THAT(scratch_.read("out/1.jfr"), HasSubstr(password));
  EXPECT_THAT(scratch_.read("out/2.jfr"), Not(HasSubstr(password)));
}

TEST_F(BatchRedactionTest, OnePseudonymKeyServesTheRun) {
  scratch_.write("a.jfr", one_event("jdk.InitialSystemProperty", "user.name", "somebody42"));
  succeeds("cp a.jfr b.jfr; jfr-tool scrub --policy strict ?.jfr --output-dir out; cmp out/a.jfr out/b.jfr");
  EXPECT_THAT(scratch_.read("out/a.jfr"), Not(HasSubstr("somebody42")));
}

TEST_F(BatchRedactionTest, SalvagedOutputIsRedactedWithAWarning) {
  const Outcome outcome = succeeds("(cat in/1.jfr; head -c 99 a.jfr; cat in/2.jfr) | jfr-tool scrub --salvage -");
  EXPECT_THAT(outcome.out, Not(HasSubstr(password)));
  EXPECT_THAT(outcome.out, HasSubstr("greeting"));
  EXPECT_THAT(outcome.err, HasSubstr("read the lost bytes without their types"));
}

TEST_F(BatchRedactionTest, TheExampleScriptBundlesScrubbedCopies) {
  scratch_.write("values", "greeting\n");
  succeeds(bundle() + " in 'my ticket.tar.gz' --secrets-from values --policy=strict; mkdir x; cd x; " +
           "tar xf ../my*; sha256sum --check SHA256SUMS");
  EXPECT_EQ(files_in("x"), "SHA256SUMS,recordings/1.jfr,recordings/2.jfr,summary.txt\n");
  EXPECT_THAT(scratch_.read("x/recordings/1.jfr"), Not(HasSubstr("greeting")));
  EXPECT_THAT(scratch_.read("x/recordings/2.jfr"), Not(HasSubstr(password)));
  EXPECT_THAT(error_of(bundle() + " in my*"), HasSubstr("exists"));
}

TEST_F(BatchRedactionTest, TheExampleScriptLeavesNoBundleAfterAFindingOrAnError) {
  EXPECT_EQ(scratch_.shell(bundle() + " in ticket.tar.gz --policy none").status, 1);
  error_of("touch in/empty.jfr; " + bundle() + " in ticket.tar.gz");
  EXPECT_EQ(succeeds("ls -A").out, "a.jfr\nb.jfr\nin\n");
}

}  // namespace
}  // namespace jfr::test
