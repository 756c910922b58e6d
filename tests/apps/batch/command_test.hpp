#pragma once

#include <gmock/gmock.h>

#include "tests/support/chunk_builder.hpp"
#include "tests/support/process.hpp"

namespace jfr::test {

inline std::string ticks(int count, std::int64_t start = 1, std::uint8_t state = 0) {
  ChunkBuilder chunk;
  chunk.header.start_nanos += start;
  chunk.header.state = state;
  chunk.event_type("t.Tick", {"note String"});
  for (int index = 0; index < count; ++index) chunk.event("t.Tick", event_start(index, 1).text("tick"));
  return chunk.checkpoint({{"java.lang.Thread", {{1, thread_entry("main")}}}}).build();
}

// Runs command lines in a folder that holds a.jfr, with 3 events, and b.jfr, with 5.
class CommandTest : public testing::Test {
 protected:
  CommandTest() {
    scratch_.write("a.jfr", ticks(3));
    scratch_.write("b.jfr", ticks(5, 2));
  }

  Outcome succeeds(const std::string& command) const { return ends_with_status(0, "set -e; " + command); }
  std::string error_of(const std::string& command) const { return ends_with_status(2, command).err; }
  int events_in(const std::string& arguments) const {
    return std::stoi(succeeds("jfr-tool convert " + arguments + " | wc -l").out);
  }
  std::string files_in(const std::string& folder) const {
    return succeeds("cd " + folder + "; find . ! -type d -printf '%P\\n' | LC_ALL=C sort | paste -sd ,").out;
  }

  Scratch scratch_;

 private:
  Outcome ends_with_status(int status, const std::string& command) const {
    Outcome outcome = scratch_.shell(command);
    EXPECT_EQ(outcome.status, status) << command << '\n' << outcome.err;
    return outcome;
  }
};

}  // namespace jfr::test
