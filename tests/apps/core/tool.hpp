#pragma once

#include <gmock/gmock.h>

#include "tests/support/chunk_builder.hpp"
#include "tests/support/fixtures.hpp"

namespace jfr::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// Runs the real program in a folder that holds the sample as in.jfr.
class Tool : public testing::Test {
 protected:
  Tool() { folder.write("in.jfr", read_file(source_dir() / "testdata/sample.jfr")); }

  // Standard output, of a command that must succeed.
  std::string output_of(const std::string& command) const {
    const Outcome outcome = folder.shell(command);
    EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.err;
    return outcome.out;
  }

  // Standard error, of a command that must fail.
  std::string error_of(const std::string& command) const {
    const Outcome outcome = folder.shell(command);
    EXPECT_EQ(outcome.status, 2) << command;
    return outcome.err;
  }

  // Filters in.jfr into out.jfr.
  Outcome scrub(const std::string& options) const {
    return folder.shell("jfr-tool scrub --policy none in.jfr --output out.jfr " + options);
  }

  // The distinct results of a jq filter on the events that the options keep, with spaces between.
  std::string kept(const std::string& options, const std::string& filter = ".type") const {
    EXPECT_EQ(scrub(options).status, 0) << options;
    return output_of("jfr-tool convert out.jfr | jq -r '" + filter +
                     "' | LC_ALL=C sort -u | paste -sd ' ' | tr -d '\\n'");
  }

  Scratch folder;
};

}  // namespace jfr::test
