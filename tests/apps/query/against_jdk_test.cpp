#include <absl/strings/str_split.h>

#include <nlohmann/json.hpp>

#include "jfr/type_names.hpp"
#include "tests/apps/query/querying.hpp"

namespace jfr::test {
namespace {

using nlohmann::json;

// Fractions are added up in another order than Java's.
void round_fractions(json& rows) {
  for (json& row : rows) {
    for (json& value : row) {
      if (value.is_number_float()) value = static_cast<float>(value.get<double>());
    }
  }
}

TEST_F(Querying, AgreesWithTheJdkOnEveryPredicateOperatorAndWindow) {
  const std::string cases = output_of(jdk_program("java") + " -XX:+UseSerialGC -XX:TieredStopAtLevel=1 " +
                                      shell_quoted(source_dir() / "tests/apps/query/Expected.java") + " in.jfr");
  std::size_t checked = 0;
  for (const auto line : absl::StrSplit(cases, '\n', absl::SkipEmpty())) {
    json one = json::parse(line);
    std::string command = "jfr-tool query --format json in.jfr";
    for (const json& argument : one[0]) command += " " + shell_quoted(argument);
    json actual = json::parse(output_of(command));
    for (json* rows : {&actual, &one[2]}) {
      round_fractions(*rows);
      if (one[1] == false) std::sort(rows->begin(), rows->end());
    }
    EXPECT_FALSE(actual.empty()) << command;
    EXPECT_EQ(actual, one[2]) << command;
    ++checked;
  }
  EXPECT_GT(checked, 40U);
}

TEST_F(Querying, GivesEventsTheValuesThatConvertGives) {
  const std::string converted = output_of("jfr-tool convert in.jfr | jq -c .values");
  EXPECT_TRUE(output_of("jfr-tool query in.jfr events --format json | jq -c '.[] | del(.eventType)'") == converted);
  const std::string fields =
      "flag,tiny,large,unsigned,letter,single,precise,unknown,text,nothing,type,worker,timeout,absent,opened";
  const std::string values = output_of("jfr-tool convert in.jfr --include-events Everything --fields " + fields +
                                       " | sed 's/.*\"values\"://; s/}$//'");
  EXPECT_EQ(rows("Everything | select(" + fields + ")"), values);
  EXPECT_EQ(rows("Everything | top(1, by=tiny) | select(" + fields + ")"), values);
}

TEST_F(Querying, CountsTheCorpusByType) {
  const std::vector<CorpusFile> files = corpus();
  if (files.empty()) GTEST_SKIP() << "JFR_CORPUS is not set";
  for (const CorpusFile& file : files) {
    if (file.damaged || file.format == "0.9") continue;
    std::map<std::string, std::uint64_t> counts;
    const std::string result =
        output_of("jfr-tool query --format json " + shell_quoted(file.path) + " 'events | groupBy(eventType)'");
    for (const json& row : json::parse(result)) counts[row["key"]] = row["count"];
    std::map<std::string, std::uint64_t> expected;
    for (const auto& [type, count] : file.counts) expected[modern_type_name(type)] += count;
    EXPECT_EQ(counts, expected) << file.path;
  }
}

}  // namespace
}  // namespace jfr::test
