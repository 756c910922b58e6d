#pragma once

#include "tests/apps/formats/formats_test.hpp"

namespace jfr::test {

inline constexpr std::int64_t ms = 1'000'000;

class Profiles : public Formats {
 protected:
  // Stack N is the one frame a.B.mN, and stack 9 is a truncated one of the same. Thread N is tN, with the ids N.
  static ChunkBuilder with_methods(const std::vector<std::string>& classes = {}) {
    std::vector<Pool> pools{{"jdk.types.Symbol", {{100, Payload().text("a/B")}, {101, Payload().text("()V")}}},
                            {"java.lang.Class", {{100, Payload().number(100)}}},
                            {"jdk.types.Method"},
                            {"jdk.types.StackTrace"},
                            {"java.lang.Thread"}};
    for (std::uint64_t key = 1; key <= 12; ++key) {
      const std::string number = std::to_string(key);
      pools[0].entries.emplace_back(key, Payload().text("m" + number));
      pools[2].entries.emplace_back(key, Payload().number(100).number(key).number(101).number(0).byte(0));
      pools[3].entries.emplace_back(
          key, Payload().byte(key == 9 ? 1 : 0).number(1).number(key).number(7).number(0).number(0));
      pools[4].entries.emplace_back(key, Payload().text("os").number(key).text("t" + number).number(key));
    }
    for (std::uint64_t key = 1; const std::string& name : classes) {
      pools[0].entries.emplace_back(200 + key, Payload().text(name));
      pools[1].entries.emplace_back(key, Payload().number(200 + key));
      ++key;
    }
    ChunkBuilder chunk;
    chunk.checkpoint(pools).event_type("jdk.ActiveSetting", {"id long", "name String", "value String"});
    return chunk;
  }

  static void set(ChunkBuilder& chunk, const std::string& type, const std::string& name, const std::string& value) {
    chunk.event("jdk.ActiveSetting", event_start().number(chunk.id_of(type)).text(name).text(value));
  }

  // One on thread 1 in each period of the chunk's second.
  static ChunkBuilder sampled(std::uint64_t stack, int period_ms, std::int64_t start_ms = 0,
                              std::int64_t length_ms = 1000) {
    ChunkBuilder chunk = with_methods();
    chunk.header.start_nanos += start_ms * ms;
    chunk.header.duration_nanos = length_ms * ms;
    chunk.event_type("jdk.ExecutionSample", {});
    set(chunk, "jdk.ExecutionSample", "period", std::to_string(period_ms) + " ms");
    for (std::int64_t time = 0; time < length_ms; time += period_ms)
      chunk.event("jdk.ExecutionSample", event_start(time * ms, 1, stack));
    return chunk;
  }

  // Sorted.
  std::string collapsed(const std::string& recording, const std::string& options = "") const {
    folder.write("a.jfr", recording);
    return output_of("jfr-tool convert --format collapsed a.jfr " + options + " | LC_ALL=C sort");
  }

  static Payload in_stack(std::int64_t duration = 0) { return event_start(0, 1, 1, duration); }
};

}  // namespace jfr::test
