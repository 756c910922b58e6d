#include "filters/selection/names.hpp"

#include <gmock/gmock.h>

#include "filters/selection/suggestions.hpp"

namespace jfr::filters {
namespace {

TEST(Glob, CoversTheWholeTextAndRespectsCase) {
  EXPECT_TRUE(glob_matches("jdk.*Flag*", "jdk.LongFlagChanged"));
  EXPECT_TRUE(glob_matches("*", ""));
  EXPECT_TRUE(glob_matches("caf?-?", "café-注"));
  EXPECT_FALSE(glob_matches("Flag", "LongFlag"));
  EXPECT_FALSE(glob_matches("longflag", "LongFlag"));
  EXPECT_FALSE(glob_matches("a?", "a"));
}

TEST(TypeName, MatchesSimpleQualifiedAndJdk9Spellings) {
  EXPECT_TRUE(type_name_matches("CPULoad", "jdk.CPULoad"));
  EXPECT_TRUE(type_name_matches("jdk.CPULoad", "com.oracle.jdk.CPULoad"));
  EXPECT_FALSE(type_name_matches("jdk.ExecutionSample", "datadog.ExecutionSample"));
}

TEST(EditDistance, CountsASwapOnceAndIgnoresCase) {
  EXPECT_EQ(edit_distance("Sokcet", "socket", 2), 1);
  EXPECT_EQ(edit_distance("abc", "abcde", 2), 2);
  EXPECT_EQ(edit_distance("abc", "xyzzy", 2), 3);
}

TEST(Suggestion, OffersTheNearestOrNothing) {
  const std::vector<std::string> names{"jdk.FileWrite",    "jdk.FileRead",    "abs", "stats", "--jobs",
                                       "--include-events", "--exclude-events"};
  EXPECT_EQ(suggestion("FileRaed", names), "; did you mean 'jdk.FileRead'?");
  EXPECT_EQ(suggestion("avg", names), "; did you mean 'stats'?");
  EXPECT_EQ(suggestion("--events", names), "; did you mean '--exclude-events' or '--include-events'?");
  EXPECT_EQ(suggestion("--json", names), "");
}

}  // namespace
}  // namespace jfr::filters
