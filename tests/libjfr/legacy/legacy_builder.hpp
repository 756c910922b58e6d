#pragma once

#include <string>
#include <vector>

#include "libjfr/encoding/big_endian.hpp"

// Writes small chunks of format 0.9.
namespace jfr::test::old {

template <class Number>
std::string number(Number value) {
  std::string bytes(sizeof value, '\0');
  store_big_endian(reinterpret_cast<std::uint8_t*>(bytes.data()), value);
  return bytes;
}
inline std::string i32(std::int32_t value) { return number(value); }
inline std::string i64(std::int64_t value) { return number(value); }
inline std::string utf(const std::string& text) { return number<std::uint16_t>(text.size()) + text; }

inline std::string utf16(std::u16string_view text) {
  std::string bytes = i32(text.size());
  for (const char16_t unit : text) bytes += number<std::uint16_t>(unit);
  return bytes;
}

inline std::string list(const std::vector<std::string>& items) {
  std::string bytes = i32(items.size());
  for (const std::string& item : items) bytes += item;
  return bytes;
}

inline std::string record(int type, const std::string& payload) {
  return i32(payload.size() + 8) + i32(type) + payload;
}
inline std::string pool(int content, const std::vector<std::string>& entries) { return i32(content) + list(entries); }
inline std::string checkpoint(std::int64_t ticks, const std::string& pools) {
  return record(1, i64(ticks) + i64(0) + pools);
}

enum Data : char { boolean, int16 = 3, int32 = 5, uint32, int64, uint64, utf8 = 11, text, structure = 14, structures };

inline std::string field(const std::string& name, Data type, int content = 0, int index = 0) {
  return utf(name) + utf(name) + utf("") + '\0' + static_cast<char>(type) + i32(content) + i32(index) + i32(0);
}

// With a start time, a thread and a stack trace.
inline std::string event_type(int id, const std::string& path, int struct_index) {
  return i32(id) + utf("Label") + utf("") + utf(path) + std::string("\1\1\1\0", 4) + i32(struct_index) + i32(0);
}

inline std::string content_type(int id, const std::string& name, Data key, int struct_index) {
  return i32(id) + utf(name) + utf("") + static_cast<char>(key) + i32(struct_index);
}

inline std::string producer(const std::string& uri, const std::vector<std::string>& structs,
                            const std::vector<std::string>& events, const std::vector<std::string>& contents = {}) {
  return i32(1) + utf("") + utf("") + utf(uri) + list({}) + list(structs) + list(events) + list(contents);
}

// Threads (7), Java threads (8), stack traces (9), classes (10), methods (32) and symbols (33), as JDK 7 has them.
inline std::string jvm_producer() {
  return producer("http://www.oracle.com/hotspot/jvm/",
                  {list({field("name", utf8)}), list({field("thread", uint32, 7)}),
                   list({field("frames", structures, 0, 3)}), list({field("method", uint64, 32), field("line", int32)}),
                   list({field("loaderClass", uint64, 10), field("name", uint64, 33), field("modifiers", int16)}),
                   list({field("class", uint64, 10), field("name", uint64, 33), field("signature", uint64, 33)}),
                   list({field("utf8", utf8)})},
                  {},
                  {content_type(7, "Thread", uint32, 0), content_type(8, "JavaThread", uint64, 1),
                   content_type(9, "StackTrace", uint64, 2), content_type(10, "Class", uint64, 4),
                   content_type(32, "Method", uint64, 5), content_type(33, "UTFConstant", uint64, 6)});
}

inline std::string event(int id, std::int64_t end, int thread, int stack, const std::string& fields) {
  return record(id, i64(end) + i64(end - 5) + i32(thread) + i64(stack) + fields);
}

// One second long, with a tick a nanosecond.
inline std::string chunk(const std::string& other_producer, const std::string& records,
                         std::int64_t start_millis = 1'500'000'000'000) {
  const std::string metadata = list({jvm_producer(), other_producer}) + i64(start_millis) + i64(start_millis + 1000) +
                               i64(0) + i64(1'000'000'000) + i64(0) + utf("en_GB") + i32(3'600'000);
  return std::string("FLR\0\0\0\0\x09", 8) + i64(16 + records.size()) + records + record(0, metadata);
}

}  // namespace jfr::test::old
