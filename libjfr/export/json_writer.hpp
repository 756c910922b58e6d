#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "jfr/value.hpp"
#include "libjfr/encoding/buffer.hpp"
#include "libjfr/export/cached_field.hpp"
#include "libjfr/model/java_names.hpp"
#include "libjfr/reading/metadata_memo.hpp"

namespace jfr {

enum class JsonShape : std::uint8_t {
  plain,  // Suits jq and DuckDB.
  jdk,    // The values of `jfr print --json`.
};

struct JsonOptions {
  JsonShape shape = JsonShape::plain;
  std::size_t stack_depth = SIZE_MAX;
};

// How one type is written, worked out once for each metadata.
struct JsonLayout {
  Role role = Role::other;  // If the shape has a form of its own for it.
  bool is_frame = false;
  std::vector<std::string> labels;  // By field: `,"name":`.

  // Of a frame: its method, line, bytecode index and type. Any may be null.
  std::array<const Field*, 4> frame_fields{};
  // They are all that it has, in that order, and the method is a key: what every known writer does.
  bool usual_frame = false;

  std::string event_opening;
};

// By type index.
std::vector<JsonLayout> json_layouts(const Metadata& metadata, const JsonOptions& options);

// One for a job; then one JsonChunk for each chunk, which threads share; then one JsonWriter for each thread.
class JsonFormat {
 public:
  explicit JsonFormat(JsonOptions options) : options_(options) {}

  const JsonOptions& options() const { return options_; }
  std::shared_ptr<const std::vector<JsonLayout>> layouts(const Metadata& metadata) {
    return layouts_.get(metadata, [&] { return json_layouts(metadata, options_); });
  }

 private:
  JsonOptions options_;
  MetadataMemo<std::vector<JsonLayout>> layouts_;
};

struct JsonChunk {
  JsonChunk(JsonFormat& format, const Chunk& source)
      : chunk(source),
        options(format.options()),
        layouts(format.layouts(source.metadata())),
        cache(2 * source.constant_count()) {}

  const Chunk& chunk;
  const JsonOptions& options;
  std::shared_ptr<const std::vector<JsonLayout>> layouts;
  ConstantTextCache cache;  // Two slots a constant: as a value, and as the method of a frame.
};

// Writes compact JSON. A constant that contains itself is null where it comes round again.
class JsonWriter {
 public:
  explicit JsonWriter(JsonChunk& shared)
      : shared_(shared), chunk_(shared.chunk), options_(shared.options), layouts_(shared.layouts->data()) {}

  // {"type":…,"values":{…}}
  void put_event(Buffer& out, const Type& type, const Record& event);
  void put_value(Buffer& out, const Value& value);

 private:
  enum class Use : std::uint8_t { value, frame_method };

  void begin(Buffer& out);
  void put(const Value& value);
  void put_field(const Field& field, Cursor& cursor);
  void put_decoded(const Value& value);
  void put_number(const Value& integer);
  void put_time(const Value& value);
  void put_struct(const Value& value);
  void put_members(const Value& value);
  void put_thread(const Value& thread);
  void put_frame(const Value& frame);
  void put_usual_frames(const Value& array, std::size_t count);
  void put_frame_method(const Value& method);
  void put_method_members(const Value& method);
  void put_array(const Value& array);

  bool put_cached(const Constant& constant, Use use);
  template <class Render>
  void put_constant(const Constant& constant, Use use, Render render);
  void close_object(std::size_t opening);
  void check_limits(std::size_t depth);

  JsonChunk& shared_;
  const Chunk& chunk_;
  const JsonOptions& options_;
  const JsonLayout* layouts_;

  Buffer* out_ = nullptr;
  std::size_t start_ = 0;
  const std::uint8_t* place_ = nullptr;
  std::string scratch_;

  std::vector<const Constant*> open_constants_;
  std::size_t depth_ = 0;
  std::size_t deepest_ = 0;
  std::size_t cycles_cut_ = 0;
};

}  // namespace jfr
