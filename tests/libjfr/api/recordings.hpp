#pragma once

#include <gtest/gtest.h>

#include "jfr/jfr.hpp"
#include "tests/support/chunk_builder.hpp"
#include "tests/support/fixtures.hpp"

namespace jfr::test {

inline std::filesystem::path sample_path() { return source_dir() / "testdata/sample.jfr"; }

inline Recording open_bytes(const std::string& bytes, const OpenOptions& options = {}) {
  return Recording(as_bytes(bytes), options);
}

// Chunks of t.Step events whose `number` counts from 0, with a t.Other after each.
inline std::string steps(int chunks, int per_chunk) {
  std::string bytes;
  for (int chunk = 0, number = 0; chunk < chunks; ++chunk) {
    ChunkBuilder builder(10 + chunk % 2);
    builder.header.start_nanos += chunk * builder.header.duration_nanos;
    builder.event_type("t.Step", {"number long", "text String"}).event_type("t.Other", {});
    for (int index = 0; index < per_chunk; ++index) {
      builder.event("t.Step", event_start(index, 1).number(number++).utf16(u"größer als ein kurzer Text"));
      builder.event("t.Other", event_start());
    }
    bytes += builder.checkpoint({{"java.lang.Thread", {{1, thread_entry("wörker of the steps")}}}}).build();
  }
  return bytes;
}

struct Step {
  std::int64_t number;
};
JFR_EVENT(Step, "t.Step", number);

// One t.Trace on thread 7 with stack 3, and one with neither.
inline ChunkBuilder traces() {
  ChunkBuilder builder;
  builder.header.ticks_per_second = 2'000'000'000;
  builder.header.start_ticks = 1000;
  builder.type("t.Pair", {"name String", "count int"})
      .event_type("t.Trace", {"pair t.Pair", "numbers int array", "state jdk.types.FrameType pooled"})
      .event("t.Trace",
             event_start(3000, 7, 3, 500).latin1("caf\xe9").number(4).number(2).number(5).number(6).number(0))
      .event("t.Trace", event_start(0, 0, 99).null().number(0).number(0).number(9));
  const Payload stack =
      Payload().byte(1).number(2).number(1).number(10).number(0).number(0).number(2).number(20).number(0).number(0);
  const auto method = [](int name) { return Payload().number(0).number(name).number(0).number(0).byte(0); };
  builder.checkpoint({{"java.lang.Thread", {{7, thread_entry("main")}}},
                      {"jdk.types.StackTrace", {{3, stack}}},
                      {"jdk.types.Method", {{1, method(1)}, {2, method(2)}}},
                      {"jdk.types.Symbol", {{1, Payload().text("inner")}, {2, Payload().utf16(u"äußere")}}},
                      {"jdk.types.FrameType", {{0, Payload().text("Interpreted")}}}});
  return builder;
}

template <class Exception = Error, class Work>
std::string message_of(Work work) {
  try {
    work();
  } catch (const Exception& error) {
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace jfr::test
