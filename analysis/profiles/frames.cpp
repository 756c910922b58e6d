#include "analysis/profiles/frames.hpp"

#include "jfr/limits.hpp"
#include "libjfr/model/java_names.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr {
namespace {

std::string function_name(const Value& method) {
  std::string scratch;
  // async-profiler gives native code this descriptor, and its library for a class.
  const bool is_native = method.get("descriptor").text(scratch) == "()L;";
  const std::string owner = is_native ? "" : class_name(method.get("type"));
  const std::string name(method.get("name").text(scratch));
  if (name.empty() && owner.empty()) return "[unknown]";
  return owner.empty() ? name : owner + "." + name;
}

std::int32_t known_line(std::uint64_t stored) { return std::max(0, static_cast<std::int32_t>(stored)); }

}  // namespace

std::uint32_t FrameTable::frame(const std::string& function, std::int32_t line) {
  const std::lock_guard lock(mutex_);
  const auto [named, is_new_name] = functions_.try_emplace(function, functions_.size());
  if (is_new_name) {
    name_bytes_ += function.size();
    if (name_bytes_ > limits::rendered_bytes) throw Error("the names of methods expand beyond the limit of 512 MiB");
    profile_.functions.push_back(function);
  }
  const auto [placed, is_new] = frames_.try_emplace({named->second, line}, frames_.size());
  if (is_new) profile_.frames.push_back({named->second, line});
  return placed->second;
}

void StackReader::read_class(const Type& type, const Constant& java_class, std::vector<std::uint32_t>& frames) {
  const auto [known, is_new] = classes_.try_emplace(&java_class);
  if (is_new) {
    const std::string name = source_name(Value(chunk_, type, java_class));
    known->second = table_.frame(name.empty() ? "[unknown]" : name, 0);
  }
  frames.push_back(known->second);
}

void StackReader::read_stack(const Type& type, const Constant& stack, std::vector<std::uint32_t>& frames) {
  const Value array = Value(chunk_, type, stack).get("frames");
  if (array.size() == 0) return;
  const Field* method = array.type()->field("method");
  if (method != nullptr && method->pooled && !array.field()->pooled &&
      std::all_of(array.type()->fields.begin(), array.type()->fields.end(), std::mem_fn(&Field::is_varint))) {
    return read_plain_frames(array, *method, frames);
  }
  const auto read_frame = [&](const Value& frame) {
    const Value line = frame.get("lineNumber");
    const bool has_line = with_lines_ && line.kind() == Value::Kind::integer;
    frames.push_back(table_.frame(function_name(frame.get("method")), has_line ? known_line(line.integer()) : 0));
  };
  array.for_each_element(read_frame, depth_);
}

// For frames that are integers and keys and nothing else, as every known writer's are.
void StackReader::read_plain_frames(const Value& array, const Field& method, std::vector<std::uint32_t>& frames) {
  if (method_type_ != method.type) {
    method_type_ = method.type;
    recent_.assign(1 << recent_bits, {});
    sites_.clear();
  }
  const Field* line_field = with_lines_ ? array.type()->field("lineNumber") : nullptr;
  const std::size_t line_index = line_field != nullptr ? line_field->index : SIZE_MAX;
  const std::size_t field_count = array.type()->fields.size();
  const std::size_t count = std::min(array.size(), depth_);
  frames.resize(frames.size() + count);
  Cursor cursor = array.cursor();
  for (std::uint32_t& frame : std::span(frames).last(count)) {
    std::uint64_t key = 0;
    std::int32_t line = 0;
    for (std::size_t index = 0; index < field_count; ++index) {
      if (index == method.index) {
        key = cursor.varint();
      } else if (index == line_index) {
        line = known_line(cursor.varint());
      } else {
        cursor.skip_varint();
      }
    }
    Site& site = recent_[(key + (static_cast<std::uint64_t>(line) << 40)) * 0x9e3779b97f4a7c15 >> (64 - recent_bits)];
    if (site.method != key || site.line != line || site.frame == UINT32_MAX) [[unlikely]]
      site = {key, line, frame_at(*method.type, key, line)};
    frame = site.frame;
  }
}

std::uint32_t StackReader::frame_at(const Type& methods, std::uint64_t key, std::int32_t line) {
  const auto [known, is_new] = sites_.try_emplace({key, line});
  if (is_new) {
    const Constant* method = chunk_.find_constant(methods, key);
    known->second = table_.frame(function_name(method != nullptr ? Value(chunk_, methods, *method) : Value()), line);
  }
  return known->second;
}

}  // namespace jfr
