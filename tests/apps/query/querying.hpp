#pragma once

#include "tests/apps/core/tool.hpp"

namespace jfr::test {

// The real program, with XDG folders of its own.
class Querying : public Tool {
 protected:
  Outcome run(const std::string& command) const {
    return folder.shell("export XDG_CONFIG_HOME=$PWD/config XDG_DATA_HOME=$PWD/data XDG_STATE_HOME=$PWD/state; " +
                        command);
  }

  // The rows as JSON lines.
  std::string rows(const std::string& query, const std::string& arguments = "in.jfr") const {
    return output_of("jfr-tool query --format jsonl " + arguments + " " + shell_quoted(query));
  }

  // The message of a command that must fail without output.
  std::string refusal_of(const std::string& command) const {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_EQ(outcome.out, "") << command;
    return outcome.err;
  }
};

// A chunk that starts `second` seconds into the recording and lasts one, with the threads "one" and "two". Their keys
// are 1 and 2, plus `key_offset`.
inline ChunkBuilder chunk_at(std::int64_t second, std::uint64_t key_offset = 0) {
  ChunkBuilder chunk(10 + key_offset);
  chunk.header.start_nanos += second * 1'000'000'000;
  chunk.header.start_ticks = second * 1'000'000'000;
  const auto thread = [](std::string_view name, std::uint64_t id) {
    return Payload().text("os").number(id).text(name).number(id);
  };
  chunk.checkpoint({{"java.lang.Thread", {{key_offset + 1, thread("one", 1)}, {key_offset + 2, thread("two", 2)}}}});
  return chunk;
}

}  // namespace jfr::test
