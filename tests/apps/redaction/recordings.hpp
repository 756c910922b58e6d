#pragma once

#include <gmock/gmock.h>

#include "tests/support/chunk_builder.hpp"
#include "tests/support/fixtures.hpp"

namespace jfr::test {

using testing::HasSubstr;
using testing::Not;

inline const std::string secret = "tangerine-Otter-42";

// Declares an environment variable, a message and a login.
inline ChunkBuilder service_chunk(int number = 0) {
  ChunkBuilder chunk;
  chunk.header.start_nanos += number * chunk.header.duration_nanos;
  chunk.header.start_ticks += number * chunk.header.duration_nanos;
  chunk.event_type("jdk.InitialEnvironmentVariable", {"key String", "value String"});
  chunk.event_type("app.Message", {"text String"});
  chunk.event_type("app.Login", {"user String", "password String", "port int", "load double"});
  return chunk;
}

inline void add_variable(ChunkBuilder& chunk, std::string_view name, std::string_view value) {
  chunk.event("jdk.InitialEnvironmentVariable", event_start().text(name).text(value));
}

inline void add_message(ChunkBuilder& chunk, std::string_view text, std::uint64_t thread = 0) {
  chunk.event("app.Message", event_start(0, thread).text(text));
}

class Scrubbing : public testing::Test {
 protected:
  // Scrubs in.jfr to out.jfr, which must pass an audit and not change when scrubbed again. Returns its JSON lines.
  std::string scrub(const std::string& recording, const std::string& policy = "", const std::string& filters = "") {
    scratch_.write("in.jfr", recording);
    const Outcome outcome = scratch_.shell("jfr-tool scrub in.jfr -o out.jfr " + policy + " " + filters);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    messages_ = outcome.err;
    const Outcome again = scratch_.shell("jfr-tool audit out.jfr " + policy + " && jfr-tool scrub out.jfr - " + policy +
                                         " | cmp - out.jfr");
    EXPECT_EQ(again.status, 0) << again.out << again.err;
    return scratch_.shell("jfr-tool convert out.jfr").out;
  }

  // The message of a scrub that must fail and write nothing.
  std::string refusal(const std::string& recording, const std::string& options) {
    scratch_.write("in.jfr", recording);
    const Outcome outcome = scratch_.shell("jfr-tool scrub in.jfr - " + options);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.out, "");
    return outcome.err;
  }

  std::string output() const { return scratch_.read("out.jfr"); }

  Scratch scratch_;
  std::string messages_;
};

}  // namespace jfr::test
