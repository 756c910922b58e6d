// What the process is given: descriptors, limits, and a folder in which others are at work.

#include "tests/apps/batch/command_test.hpp"
#include "tests/support/fixtures.hpp"

namespace jfr::test {
namespace {

using testing::AnyOf;
using testing::HasSubstr;

using ProcessTest = CommandTest;

TEST_F(ProcessTest, ClosedDescriptors) {
  succeeds("jfr-tool scrub a.jfr expected.jfr");
  for (const std::string closed : {"2>&-", ">&- 2>&-", "<&- >&- 2>&-"})
    succeeds("jfr-tool scrub a.jfr -o out.jfr " + closed + "; cmp out.jfr expected.jfr; rm out.jfr");
  succeeds("jfr-tool scrub - -o out.jfr <a.jfr 2>&-; cmp out.jfr expected.jfr");
  EXPECT_THAT(error_of("jfr-tool convert a.jfr >&-"), HasSubstr("standard output: cannot write"));
  EXPECT_THAT(error_of("jfr-tool convert - <&-"), HasSubstr("standard input: cannot read"));
}

TEST_F(ProcessTest, TooLittleMemoryEndsInSuccessOrAnError) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizer reserves terabytes";
#endif
  succeeds("for i in 1 2 3 4; do cat " + sample() + "; done | gzip -1 >in.jfr; jfr-tool scrub in.jfr expected.jfr");
  int failures = 0;
  for (int mebibytes = 16; mebibytes < 120; mebibytes += 3) {
    const std::string limit = "rm -f out.jfr; ulimit -v " + std::to_string(mebibytes << 10);
    const Outcome outcome = scratch_.shell(limit + "; exec jfr-tool scrub -j 16 in.jfr out.jfr");
    if (outcome.status == 127) continue;  // Too little for the loader.
    ASSERT_THAT(outcome.status, AnyOf(0, 2)) << limit << outcome.err;
    if (outcome.status == 0) succeeds("cmp out.jfr expected.jfr");
    if (outcome.status == 0) continue;
    ++failures;
    EXPECT_THAT(outcome.err, HasSubstr("memory")) << limit;
    EXPECT_FALSE(std::filesystem::exists(scratch_ / "out.jfr"));
  }
  EXPECT_GT(failures, 0);
}

TEST_F(ProcessTest, AnOutputReplacesNoFileThatTheRunReads) {
  succeeds(
      "echo '# made up for this test' | tee key rules values; echo a.jfr >list; ln -s key link; sha256sum * >.sums");
  for (const std::string command : {"jfr-tool scrub --policy strict ", "jfr-tool convert --policy strict "}) {
    for (const char* arguments : {"a.jfr --key-file key -o link", "a.jfr --rules rules -o rules",
                                  "a.jfr --secrets-from values --force ./values", "--files-from list -o list"})
      EXPECT_THAT(error_of(command + arguments), HasSubstr("this run reads it")) << arguments;
  }
  succeeds("sha256sum * | cmp - .sums");
}

TEST_F(ProcessTest, AFileThatAppearsDuringTheRunNeedsForceToo) {
  // The pipe takes the last byte only once the program is reading, and so has looked at its arguments.
  scratch_.write("long.jfr", ticks(150'000));
  const std::string feed = "rm -f out; (cat long.jfr; echo theirs >out; cat b.jfr) | jfr-tool ";
  for (const char* command : {"scrub - out", "scrub --policy none - out", "convert - out", "assemble - out"}) {
    EXPECT_THAT(error_of(feed + command), HasSubstr("has appeared")) << command;
    EXPECT_EQ(scratch_.read("out"), "theirs\n");
    EXPECT_EQ(files_in("."), "a.jfr,b.jfr,long.jfr,out\n");
  }
  succeeds(feed + "scrub --force - out; jfr-tool summary out");
}

TEST_F(ProcessTest, AnAuditDoesNotVouchForWhatCompressionHides) {
  succeeds(R"((zstd <a.jfr; printf '\x50\x2a\x4d\x18\6\0\0\0hidden') >a.zst; gzip -k a.jfr; jfr-tool audit a.jfr.gz)");
  const Outcome outcome = scratch_.shell("jfr-tool audit -q a.zst");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("Skipped a.zst(skippable frame)"));
}

TEST_F(ProcessTest, AnExclusionOfAnUnknownSimpleNameIsAnError) {
  EXPECT_THAT(error_of("jfr-tool scrub a.jfr --exclude-events EnvVars"), HasSubstr("nor in any JDK"));
  EXPECT_EQ(succeeds("! jfr-tool scrub - --exclude-events EnvVars <a.jfr").out, "");
  succeeds("jfr-tool scrub a.jfr --exclude-events 'SystemProcess,com.example.Login,*Login'");
}

TEST_F(ProcessTest, TimeIsLinearInTheFilesOfARepository) {
  // Counted in system calls, which a busy machine does not change.
  if (scratch_.shell("strace -o /dev/null true").status != 0) GTEST_SKIP() << "strace cannot run here";
  const auto calls_for = [&](int files) {
    for (int index = 0; index < files; ++index) scratch_.write("r/" + std::to_string(index) + ".jfr", ticks(1, index));
    return std::stoi(succeeds("export ASAN_OPTIONS=detect_leaks=0; strace -f -o calls jfr-tool scrub -j 1 --dry-run "
                              "--repository r; wc -l <calls")
                         .out);
  };
  const int few = calls_for(100);
  EXPECT_LT(calls_for(400), 5 * few);
}

TEST_F(ProcessTest, ALargeChunkDoesNotStayResident) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizer holds on to memory";
#endif
  ChunkBuilder chunk;
  chunk.event_type("t.Note", {"text String"});
  const Payload note = event_start().text(std::string(4000, '.'));
  for (int index = 0; index < 40'000; ++index) chunk.event("t.Note", note);
  scratch_.write("large.jfr", chunk.build());
  for (const std::string command : {"summary", "convert", "scrub -o out.jfr", "scrub -o -"}) {
    const Outcome outcome = succeeds("/usr/bin/time -f %M jfr-tool " + command + " -q -j 2 large.jfr >/dev/null");
    EXPECT_LT(std::stoi(outcome.err), 100'000) << command;
  }
}

TEST_F(ProcessTest, TooFewProcessesEndInAnError) {
  // The limit does not bind root, who therefore becomes nobody.
  const std::string limited =
      "cp $(type -P jfr-tool) .; chmod -R a+rX .; ASAN_OPTIONS=detect_leaks=0 "
      "$( ((EUID)) || echo setpriv --reuid=65534) prlimit --nproc=1 ./jfr-tool summary a.jfr";
  EXPECT_THAT(error_of(limited + " --jobs 4"), HasSubstr("cannot start a thread"));
  EXPECT_THAT(succeeds(limited + " --jobs 1").out, HasSubstr("t.Tick"));
}

}  // namespace
}  // namespace jfr::test
