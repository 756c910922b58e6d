#include "tests/support/chunk_builder.hpp"

#include <absl/strings/str_split.h>

#include <bit>

#include "libjfr/encoding/encode.hpp"
#include "libjfr/io/input.hpp"

namespace jfr::test {

Payload& Payload::number(std::uint64_t value) {
  for (int count = 0; value > 0x7f && count < 8; ++count, value >>= 7) byte(value | 0x80);
  return byte(value);
}

Payload& Payload::byte(std::uint8_t value) {
  bytes += static_cast<char>(value);
  return *this;
}

Payload& Payload::real(double value) {
  for (int shift = 56; shift >= 0; shift -= 8) byte(std::bit_cast<std::uint64_t>(value) >> shift);
  return *this;
}

Payload& Payload::text(std::string_view utf8) {
  byte(3).number(utf8.size()).bytes += utf8;
  return *this;
}

Payload& Payload::utf16(std::u16string_view units) {
  byte(4).number(units.size());
  for (const char16_t unit : units) number(unit);
  return *this;
}

Payload& Payload::latin1(std::string_view raw) {
  byte(5).number(raw.size()).bytes += raw;
  return *this;
}

Payload event_start(std::int64_t ticks, std::uint64_t thread, std::uint64_t stack, std::int64_t duration) {
  return Payload().number(ticks).number(duration).number(thread).number(stack);
}

Payload thread_entry(std::string_view java_name, std::string_view os_name) {
  Payload entry = Payload().text(os_name).number(100);
  return (java_name.empty() ? entry.null() : entry.text(java_name)).number(1);
}

ChunkBuilder::ChunkBuilder(std::uint64_t first_id) : next_id_(first_id) {
  tree.root = {"root", {}, {{"metadata"}, {"region", {{"locale", "en"}, {"gmtOffset", "0"}}}}};
  for (const char* name : {"boolean", "byte", "short", "int", "long", "char", "float", "double", "java.lang.String"})
    type(name, {});
  for (const auto& [name, fields] :
       std::map<std::string, std::vector<std::string>>{{"jdk.jfr.Category", {"value String array"}},
                                                       {"jdk.jfr.Description", {"value String"}},
                                                       {"jdk.jfr.Timespan", {"value String"}},
                                                       {"jdk.jfr.Timestamp", {"value String"}},
                                                       {"jdk.jfr.Unsigned", {}}}) {
    type(name, fields)
        .tree.root.children[0]
        .children.back()
        .attributes.emplace_back("superType", "java.lang.annotation.Annotation");
  }
  type("java.lang.Thread", {"osName String", "osThreadId long", "javaName String", "javaThreadId long"});
  type("jdk.types.Symbol", {"string String"}, true);
  type("jdk.types.FrameType", {"description String"}, true);
  type("java.lang.Class", {"name jdk.types.Symbol pooled"});
  type("jdk.types.Method", {"type java.lang.Class pooled", "name jdk.types.Symbol pooled",
                            "descriptor jdk.types.Symbol pooled", "modifiers int", "hidden boolean"});
  type("jdk.types.StackFrame",
       {"method jdk.types.Method pooled", "lineNumber int", "bytecodeIndex int", "type jdk.types.FrameType pooled"});
  type("jdk.types.StackTrace", {"truncated boolean", "frames jdk.types.StackFrame array"});
}

std::uint64_t ChunkBuilder::id_of(const std::string& type) {
  const auto [entry, added] = ids_.try_emplace(type == "String" ? "java.lang.String" : type, next_id_);
  if (added) ++next_id_;
  return entry->second;
}

Element ChunkBuilder::annotation(const std::string& type,
                                 const std::vector<std::pair<std::string, std::string>>& members) {
  Element element{"annotation", {{"class", id_text(type)}}};
  for (const auto& [key, value] : members) element.attributes.emplace_back(tree.own(key), tree.own(value));
  return element;
}

Element ChunkBuilder::field(const std::string& description) {
  const std::vector<std::string> words = absl::StrSplit(description, ' ');
  Element element{"field", {{"name", tree.own(words[0])}, {"class", id_text(words[1])}}};
  for (std::size_t index = 2; index < words.size(); ++index) {
    const std::pair<std::string, std::string> word = absl::StrSplit(words[index], '=');
    if (word.first == "pooled") element.attributes.emplace_back("constantPool", "true");
    if (word.first == "array") element.attributes.emplace_back("dimension", "1");
    if (word.first == "unsigned") element.children.push_back(annotation("jdk.jfr.Unsigned", {}));
    if (word.first == "timespan") element.children.push_back(annotation("jdk.jfr.Timespan", {{"value", word.second}}));
    if (word.first == "timestamp")
      element.children.push_back(annotation("jdk.jfr.Timestamp", {{"value", word.second}}));
  }
  return element;
}

ChunkBuilder& ChunkBuilder::type(const std::string& name, const std::vector<std::string>& fields, bool simple) {
  Element element{"class", {{"name", tree.own(name)}, {"id", id_text(name)}}};
  if (simple) element.attributes.emplace_back("simpleType", "true");
  for (const std::string& description : fields) element.children.push_back(field(description));
  tree.root.children[0].children.push_back(std::move(element));
  return *this;
}

ChunkBuilder& ChunkBuilder::event_type(const std::string& name, std::vector<std::string> fields,
                                       const std::vector<std::string>& categories, bool bare) {
  if (!bare) {
    fields.insert(fields.begin(), {"startTime long timestamp=TICKS", "duration long timespan=TICKS",
                                   "eventThread java.lang.Thread pooled", "stackTrace jdk.types.StackTrace pooled"});
  }
  Element& element = type(name, fields).tree.root.children[0].children.back();
  element.attributes.emplace_back("superType", "jdk.jfr.Event");
  std::vector<std::pair<std::string, std::string>> levels;
  levels.reserve(categories.size());
  for (const std::string& level : categories) levels.emplace_back("value-" + std::to_string(levels.size()), level);
  if (!levels.empty()) element.children.push_back(annotation("jdk.jfr.Category", levels));
  return *this;
}

ChunkBuilder& ChunkBuilder::checkpoint(const std::vector<Pool>& pools) {
  const std::uint64_t offset = ChunkHeader::encoded_size + records_.size();
  const std::uint64_t previous = std::exchange(header.checkpoint_offset, offset);
  Payload payload =
      Payload().number(0).number(0).number(previous == 0 ? 0 : previous - offset).byte(1).number(pools.size());
  for (const Pool& pool : pools) {
    payload.number(id_of(pool.type)).number(pool.entries.size());
    for (const auto& [key, value] : pool.entries) payload.number(key).bytes += value.bytes;
  }
  return record(Record::checkpoint_id, payload);
}

ChunkBuilder& ChunkBuilder::record(std::uint64_t type_id, const Payload& payload) {
  put_record(records_, type_id, as_bytes(payload.bytes));
  return *this;
}

std::string ChunkBuilder::build() {
  if (header.checkpoint_offset == 0) checkpoint({});
  Buffer metadata;
  put_metadata_record(metadata, 0, metadata_id, encode_elements(tree.root).bytes());
  header.metadata_offset = ChunkHeader::encoded_size + records_.size();
  header.size = header.metadata_offset + metadata.size();
  return std::string(as_text(header.encode())).append(records_.text()).append(metadata.text());
}

std::shared_ptr<const Chunk> first_chunk(const std::string& recording) {
  return std::make_shared<Chunk>(*open_input(as_bytes(recording), "built.jfr")->read()->next());
}

}  // namespace jfr::test
