#include "tests/apps/core/tool.hpp"

namespace jfr::test {
namespace {

using Filters = Tool;

TEST_F(Filters, AnEventMustPassEveryList) {
  EXPECT_EQ(kept("--include-events 'Query, Request,,CPULoad,jdk.ThreadEnd' --exclude-events Request,CPULoad"),
            "jdk.ThreadEnd shop.Query");
  EXPECT_EQ(kept("--include-events 'shop.*' --include-events '*.Qu?ry,CPULoad'"), "shop.Query");
}

TEST_F(Filters, CategoriesMatchAtAnyLevelAndByAcronym) {
  EXPECT_EQ(kept("--include-categories Shop --exclude-categories WS"), "shop.Everything shop.Query");
  EXPECT_THAT(kept("--include-categories OS"), HasSubstr("jdk.CPULoad"));
  EXPECT_THAT(kept("--exclude-categories JVM"), Not(HasSubstr("jdk.GarbageCollection")));
}

TEST_F(Filters, ThreadsAreFoundInEveryKindOfThreadField) {
  EXPECT_EQ(kept("--include-threads 'web-?' --include-events ExecutionSample,ThreadAllocationStatistics,Query",
                 ".values | (.eventThread // .sampledThread // .thread).javaName"),
            "web-1 web-2");
  const std::string threadless = kept("--exclude-threads '*'");
  EXPECT_THAT(threadless, HasSubstr("jdk.CPULoad"));
  EXPECT_THAT(threadless, Not(HasSubstr("jdk.ExecutionSample")));
  EXPECT_THAT(threadless, Not(HasSubstr("jdk.ThreadAllocationStatistics")));
  EXPECT_EQ(kept("--include-threads 'VM Thread'", ".values.eventThread.osName"), "VM Thread");
}

TEST_F(Filters, ARenamedThreadMatchesByItsNameInEachChunk) {
  std::string recording;
  for (const char* name : {"first", "second"}) {
    recording += ChunkBuilder()
                     .event_type("t.A", {})
                     .event("t.A", event_start(0, 1))
                     .checkpoint({{"java.lang.Thread", {{1, thread_entry(name)}}}})
                     .build();
  }
  folder.write("in.jfr", recording);
  EXPECT_EQ(kept("--exclude-threads second", ".values.eventThread.javaName"), "first");
  EXPECT_THAT(folder.read("out.jfr"), Not(HasSubstr("second")));
}

TEST_F(Filters, SaysWhenAnExcludedThreadsNameRemains) {
  EXPECT_THAT(scrub("--exclude-threads 'batch-*' --include-events JavaMonitorEnter").err,
              HasSubstr("still in the output"));
  EXPECT_THAT(scrub("--exclude-threads 'batch-*' --include-events Query").err, Not(HasSubstr("warning")));
  EXPECT_THAT(folder.read("out.jfr"), Not(HasSubstr("batch-")));

  folder.write("in.jfr", ChunkBuilder()
                             .event_type("jdk.ThreadDump", {"result String"})
                             .event("jdk.ThreadDump", event_start().text("Full dump\n\"batch-9\" #3 prio=5\n"))
                             .build());
  EXPECT_THAT(scrub("--exclude-threads 'batch-*'").err, HasSubstr("still in the output, in jdk.ThreadDump"));
}

TEST_F(Filters, OtherSpellingsOfJdkNamesMatch) {
  for (const std::string name : {"EnvironmentVariable", "jdk.EnvironmentVariable"}) {
    EXPECT_THAT(scrub("--exclude-events " + name).err, HasSubstr("jdk.InitialEnvironmentVariable 6/6"));
  }
  folder.write(
      "in.jfr",
      ChunkBuilder().event_type("com.oracle.jdk.CPULoad", {}).event("com.oracle.jdk.CPULoad", event_start()).build());
  EXPECT_EQ(kept("--include-events jdk.CPULoad"), "jdk.CPULoad");
}

TEST_F(Filters, ATypoInAnExclusionWritesNothing) {
  const std::vector<std::pair<std::string, std::string>> typos{
      {"--exclude-events InitialEnviromentVariable", "jdk.InitialEnvironmentVariable"},
      {"--exclude-events EnvironmentVariables", "jdk.InitialEnvironmentVariable"},
      {"--exclude-events Query,jdk.cpuload", "jdk.CPULoad"},
      {"--exclude-events shop.Reqeusts", "shop.Request"},
      {"--exclude-events 'jdk.Sokcet*'", "jdk.SocketRead"},
      {"--exclude-categories jvm", "Java Virtual Machine"},
      {"--exclude-categories Databse", "Database"}};
  for (const auto& [options, meant] : typos) {
    for (const std::string command :
         {"scrub in.jfr out.jfr ", "scrub in.jfr - ", "convert in.jfr ", "convert - <in.jfr "}) {
      const Outcome outcome = folder.shell(std::string("jfr-tool ").append(command).append(options));
      EXPECT_EQ(outcome.status, 2) << command << options;
      EXPECT_THAT(outcome.err, HasSubstr("did you mean '" + meant + "'"));
      EXPECT_EQ(outcome.out, "");
    }
  }
  EXPECT_THAT(folder.list(), ElementsAre("in.jfr"));
}

TEST_F(Filters, ATypoInAnInclusionThatKeepsNothingReplacesNoOutput) {
  folder.write("good.jsonl", "{}");
  const Outcome outcome = folder.shell("jfr-tool convert in.jfr --include-events CPULod -o good.jsonl");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("did you mean 'jdk.CPULoad'"));
  EXPECT_EQ(folder.read("good.jsonl"), "{}");
}

TEST_F(Filters, WhatMatchesNothingAndIsNoTypoGetsItsOwnWarning) {
  folder.write("in.jfr", ChunkBuilder().event_type("jdk.GCHeapSummary", {}).build() +
                             ChunkBuilder().event_type("t.Late", {}).event_type("t.Lake", {}).build());
  const Outcome outcome = scrub(
      "--exclude-events 'jdk.G1HeapSummary,acme.*,t.Late' --include-events 'GCHeapSumary,*' --exclude-threads nobody");
  EXPECT_EQ(outcome.status, 0);
  for (const char* item : {"'jdk.G1HeapSummary'", "'acme.*'", "'GCHeapSumary'", "'nobody'"})
    EXPECT_THAT(outcome.err, HasSubstr(item));
  EXPECT_THAT(outcome.err, Not(HasSubstr("t.Late")));
  EXPECT_EQ(scrub("--exclude-events ' '").status, 2);
}

}  // namespace
}  // namespace jfr::test
