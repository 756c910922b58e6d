#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <set>

#include "tests/apps/profiles/profiles_test.hpp"

namespace jfr::test {
namespace {

using Views = Profiles;
using Lines = std::multiset<std::string>;

// By title: the headings and rows, with single spaces.
std::map<std::string, Lines> tables_in(const std::string& text) {
  std::vector<std::string> lines = absl::StrSplit(text, '\n');
  for (std::string& line : lines) absl::RemoveExtraAsciiWhitespace(&line);
  lines.resize(lines.size() + 4);
  const auto is_rule = [&](std::size_t at) {
    return lines[at].starts_with("--") && lines[at].find_first_not_of("- ") == std::string::npos;
  };
  std::map<std::string, Lines> tables;
  std::string title;
  for (std::size_t at = 0; at + 4 < lines.size(); ++at) {
    if (lines[at].empty() || is_rule(at) || lines[at].starts_with("No events found")) continue;
    const bool starts_form = is_rule(at + 1) && lines[at + 2].empty();
    const bool starts_table = lines[at + 1].empty() && is_rule(at + 3) && !lines[at + 4].empty();
    if (starts_form || starts_table) {
      title = lines[at].substr(0, lines[at].find(" (Experimental)"));
    } else {
      tables[title].insert(lines[at]);
    }
  }
  return tables;
}

class EveryView : public Tool {
 protected:
  void SetUp() override {
    if (folder.shell(jdk_program("jfr") + " help view | grep -c method-timing").status != 0) {
      GTEST_SKIP() << "needs JDK 25";
    }
    output_of(jdk_program("javac") + " -d . " + shell_quoted(source_dir() / "tests/apps/views/EveryView.java"));
    output_of("env -i \"$(command -v " + jdk_program("java") +
              ")\" -XX:+UseG1GC -XX:NativeMemoryTracking=summary EveryView a.jfr");
  }
};

TEST_F(EveryView, HasTheValuesOfTheJdk) {
  // Corrected, or with a stack in another order, or laid out otherwise, or dependent on a chunk's clock or the order of
  // equal events.
  const std::set<std::string> different{"Allocation by Class",
                                        "Allocation by Site",
                                        "Allocation by Thread",
                                        "Java Methods that Execute the Most",
                                        "Java Methods that Execute the Most from CPU Time Sampler",
                                        "Blocked by System.gc()",
                                        "CPU Information",
                                        "System Information",
                                        "Method Timing",
                                        "Safepoints",
                                        "GC Pause Phases",
                                        "Recording Information",
                                        "Deoptimization by Site",
                                        "Memory Leak Candidates by Class",
                                        "Memory Leak Candidates by Site"};
  // The JDK reads every chunk by the first one's clock, and rounds nanoseconds its own way.
  const std::string masked = " | sed -E 's/[0-9]{2}:[0-9]{2}:[0-9.]+/TIME/g; s/0[.]00[0-9]+ ms/SHORT/g'";
  const auto theirs = tables_in(output_of(jdk_program("jfr") + " view --width 600 all-views a.jfr" + masked));
  auto ours = tables_in(output_of("jfr-tool view all-views a.jfr" + masked));
  EXPECT_GT(theirs.size(), 55);  // The machine decides on some, such as the container's.
  for (const auto& [title, lines] : theirs) {
    EXPECT_TRUE(ours.contains(title)) << title;
    if (!different.contains(title)) {
      EXPECT_EQ(ours[title], lines) << title;
    }
  }
  EXPECT_EQ(output_of(jdk_program("jfr") +
                      " help view | grep -E '^ [a-z][a-z -]+$' | tr ' ' '\\n' | sort -u >theirs; "
                      "jfr-tool help view | tr -s ' ,.' '\\n' | sort -u | comm -13 - theirs | tr -d '\\n'"),
            "");

  // Here only the ends of stacks differ, on purpose.
  const std::string options = " print --events 'Job,File*,OldObjectSample,*Sample,GCHeapMemoryPoolUsage' a.jfr" +
                              masked +
                              " | grep -v '^ *[.][.][.]$' | "
                              "sort";
  const std::string printed = output_of("jfr-tool" + options);
  EXPECT_THAT(printed, testing::AllOf(HasSubstr("Context: Job.name = \"round 0\""), HasSubstr("long[40000]"),
                                      HasSubstr("max = -1 byte")));
  EXPECT_EQ(printed, output_of(jdk_program("jfr") + options));
}

TEST_F(Views, EachIsAQueryThatRunsOnAnyRecording) {
  folder.write("empty.jfr", ChunkBuilder().build());
  const std::string nothing = output_of("jfr-tool view all-views empty.jfr | sort -u | grep -vc '^No events found'");
  EXPECT_EQ(nothing, "1\n");
  const std::string query =
      output_of("jfr-tool view --verbose contention-by-class in.jfr | sed -n '/^JavaMonitorEnter/,$p'");
  EXPECT_EQ(output_of("jfr-tool query in.jfr --format csv " + shell_quoted(query) + " | tail -n +2"),
            output_of("jfr-tool view contention-by-class --format csv in.jfr | tail -n +2"));
}

TEST_F(Views, AllOfThemAreReadFromAPipe) {
  for (const std::string name : {"all-views", "all-events", "types", "Request"}) {
    EXPECT_EQ(output_of("cat in.jfr | jfr-tool view --format jsonl " + name + " -"),
              output_of("jfr-tool view --format jsonl " + name + " in.jfr"))
        << name;
  }
  EXPECT_EQ(output_of("jfr-tool view all-events --format json in.jfr | jq length"),
            output_of("jfr-tool summary --json in.jfr | jq .events"));
  EXPECT_EQ(output_of("jfr-tool view all-views --format json in.jfr | jq '.[] | select(.view == \"gc-pauses\") | "
                      ".\"Number of Pauses\"'"),
            output_of("jfr-tool convert --include-events jdk.GCPhasePause in.jfr | wc -l"));
}

TEST_F(Views, CellsAreCutAndWrapped) {
  ChunkBuilder chunk = with_stack();
  chunk.event_type("a.Note", {"stackTrace jdk.types.StackTrace pooled", "odd.name String", "size int"}, {}, true)
      .event("a.Note", Payload().number(1).text("0123456789abcdefghij\x1b").number(12345));
  folder.write("a.jfr", chunk.build());
  const auto rows = [&](const std::string& options) {
    return output_of("jfr-tool view Note a.jfr " + options + " | tail -n +5");
  };
  EXPECT_EQ(rows(""), "a.B.inner(String, long[][])  0123456789abcdefghij\\u001b  12,345\n");
  EXPECT_EQ(rows("--width 34"), "a.B.inner(S…  0123456789a…  12,345\n");
  EXPECT_EQ(rows("--width 34 --truncate beginning"), "…, long[][])  …fghij\\u001b  12,345\n");
  EXPECT_EQ(rows("--cell-height 2"),
            "a.B.inner(String, long[][])  0123456789abcdefghij\\u001b  12,345\na.B.outer(String, long[][])\n");
  EXPECT_THAT(rows("--cell-height 2 --width 34"), HasSubstr("0123456789ab  12,345\nring, long[…  cdefghij\\u0…\n"));
}

TEST_F(Views, TakeWindowsPoliciesAndFolders) {
  EXPECT_THAT(output_of("jfr-tool view environment-variables --policy secrets in.jfr"),
              testing::ContainsRegex("DB_PASSWORD +.REDACTED"));
  output_of("mkdir fleet");
  folder.write("fleet/a.jfr", sampled(1, 10).build());
  folder.write("fleet/b.jfr", sampled(2, 20, 5000).build());
  EXPECT_EQ(output_of("jfr-tool view hot-methods --format csv --until 490ms fleet"),
            "Method,Samples,Percent\na.B.m1(),50,0.5\na.B.m2(),50,0.5\n");
  EXPECT_THAT(output_of("jfr-tool view hot-methods fleet/a.jfr"),
              HasSubstr("Counted 100 jdk.ExecutionSample; a sample is 10 ms. In fleet/a.jfr"));
}

TEST_F(Views, AMistypedNameGetsASuggestion) {
  EXPECT_THAT(error_of("jfr-tool view hot-method in.jfr"), HasSubstr("did you mean 'hot-methods'"));
  EXPECT_THAT(error_of("jfr-tool view in.jfr"), HasSubstr("the view is missing"));
  EXPECT_THAT(error_of("jfr-tool view in.jfr gc"), HasSubstr("comes before the recordings"));
  EXPECT_THAT(error_of("jfr-tool query in.jfr samples/cpuu"), HasSubstr("expected samples/cpu"));
}

TEST_F(Views, TheirOperatorsWorkInQueries) {
  ChunkBuilder chunk;
  chunk.event_type("a.Size", {"name String", "size int"});
  for (const int size : {10, 20, 30, 40})
    chunk.event("a.Size", event_start(size / 30).text(size == 20 ? "b" : "a").number(size));
  folder.write("a.jfr", chunk.build());
  const auto answer = [&](const std::string& query) {
    return output_of("jfr-tool query a.jfr --format jsonl 'Size | " + query + "' | jq -c '[.[]]' | paste -sd ' '");
  };
  EXPECT_EQ(answer("groupBy(percentile(size, 0.5), percentile(size, 0.7), percentile(size, 0.9), set(name))"),
            "[25,35,40,[\"a\",\"b\"]]\n");
  EXPECT_EQ(answer("groupBy(name, sum(size) as total) | share(total)"), "[\"a\",80,0.8] [\"b\",20,0.2]\n");
  EXPECT_EQ(answer("latest() | select(size)"), "[30] [40]\n");
  EXPECT_EQ(answer("latest(size, per=name) | select(size)"), "[20] [40]\n");
}

}  // namespace
}  // namespace jfr::test
