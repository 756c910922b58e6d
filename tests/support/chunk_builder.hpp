#pragma once

#include <map>
#include <string>
#include <vector>

#include "jfr/detail/chunk.hpp"
#include "libjfr/encoding/element_tree.hpp"

namespace jfr::test {

// Encoded values, one after the other: `Payload().number(7).text("x")`.
struct Payload {
  Payload& number(std::uint64_t value);  // Any integer, char, count or key.
  Payload& byte(std::uint8_t value);     // Also a boolean.
  Payload& real(double value);
  Payload& text(std::string_view utf8);
  Payload& utf16(std::u16string_view units);
  Payload& latin1(std::string_view raw);
  Payload& pooled(std::uint64_t key) { return byte(2).number(key); }
  Payload& null() { return byte(0); }

  std::string bytes;
};

// The fields that every event of a ChunkBuilder starts with.
Payload event_start(std::int64_t ticks = 0, std::uint64_t thread = 0, std::uint64_t stack = 0,
                    std::int64_t duration = 0);
// An entry of the java.lang.Thread pool. An empty Java name is null.
Payload thread_entry(std::string_view java_name, std::string_view os_name = "os-thread");

struct Pool {
  std::string type;
  std::vector<std::pair<std::uint64_t, Payload>> entries;
};

// Hand-built chunks that the JDK reads. The primitives and HotSpot's core types are declared, with these fields:
//   java.lang.Thread      osName, osThreadId, javaName, javaThreadId
//   jdk.types.Symbol      string (simple)          jdk.types.FrameType  description (simple)
//   java.lang.Class       name*                    jdk.types.Method     type*, name*, descriptor*, modifiers, hidden
//   jdk.types.StackTrace  truncated, frames[]      jdk.types.StackFrame method*, lineNumber, bytecodeIndex, type*
// A field is written "name type", then any of "pooled", "array", "unsigned", "timespan=UNIT" and "timestamp=UNIT".
// "String" is java.lang.String.
class ChunkBuilder {
 public:
  // Type ids are given out from `first_id`, in the order of first mention.
  explicit ChunkBuilder(std::uint64_t first_id = 10);

  ChunkBuilder& type(const std::string& name, const std::vector<std::string>& fields, bool simple = false);
  // With startTime, duration, eventThread and stackTrace before these fields, unless `bare`.
  ChunkBuilder& event_type(const std::string& name, std::vector<std::string> fields,
                           const std::vector<std::string>& categories = {}, bool bare = false);

  // Records, in file order. Checkpoints are chained backwards, as HotSpot chains them.
  ChunkBuilder& event(const std::string& type, const Payload& payload) { return record(id_of(type), payload); }
  ChunkBuilder& checkpoint(const std::vector<Pool>& pools);
  ChunkBuilder& record(std::uint64_t type_id, const Payload& payload);

  std::uint64_t id_of(const std::string& type);
  std::string build();

  ChunkHeader header{.minor = 1, .start_nanos = 1'700'000'000'000'000'000, .duration_nanos = 1'000'000'000};
  std::uint64_t metadata_id = 1;
  ElementTree tree;  // root, with `metadata` and `region`.

 private:
  Element annotation(const std::string& type, const std::vector<std::pair<std::string, std::string>>& members);
  Element field(const std::string& description);
  std::string_view id_text(const std::string& type) { return tree.own(std::to_string(id_of(type))); }

  std::uint64_t next_id_;
  std::map<std::string, std::uint64_t> ids_;
  Buffer records_;
};

// The first chunk of a recording in memory, with no pipeline.
std::shared_ptr<const Chunk> first_chunk(const std::string& recording);

}  // namespace jfr::test
