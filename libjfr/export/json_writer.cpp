#include "libjfr/export/json_writer.hpp"

#include <algorithm>
#include <cmath>

#include "jfr/limits.hpp"
#include "libjfr/model/scalars.hpp"
#include "libjfr/model/units.hpp"
#include "libjfr/reading/expansion_limit.hpp"

namespace jfr {
namespace {

std::string quoted_between(std::string_view before, std::string_view text, std::string_view after) {
  Buffer out;
  out.append(before);
  put_json_string(out, text);
  out.append(after);
  return std::string(out.text());
}

}  // namespace

std::vector<JsonLayout> json_layouts(const Metadata& metadata, const JsonOptions& options) {
  std::vector<JsonLayout> layouts(metadata.types().size());
  for (const Type& type : metadata.types()) {
    JsonLayout& layout = layouts[type.index];
    layout.is_frame = role_of(type) == Role::frame;
    const bool plain = options.shape == JsonShape::plain;
    if (plain && (role_of(type) != Role::java_class || type.field("name") != nullptr)) layout.role = role_of(type);
    for (const Field& field : type.fields) layout.labels.push_back(quoted_between(",", field.name, ":"));
    if (layout.is_frame) {
      layout.frame_fields = {type.field("method"), type.field("lineNumber"), type.field("bytecodeIndex"),
                             type.field("type")};
      layout.usual_frame =
          layout.role == Role::frame && !type.simple &&
          std::equal(type.fields.begin(), type.fields.end(), layout.frame_fields.begin(), layout.frame_fields.end(),
                     [](const Field& field, const Field* wanted) { return &field == wanted && field.is_varint; }) &&
          type.fields.front().pooled;
    }
    if (type.is_event) {
      layout.event_opening = quoted_between(R"({"type":)", plain ? type.modern_name : type.name, R"(,"values":)");
    }
  }
  return layouts;
}

using Kind = Value::Kind;

void JsonWriter::put_event(Buffer& out, const Type& type, const Record& event) {
  begin(out);
  place_ = event.begin;
  const Value values(chunk_, type, event.payload());
  out.append(layouts_[type.index].event_opening);
  put_members(values);
  out.push_back('}');
}

void JsonWriter::put_value(Buffer& out, const Value& value) {
  begin(out);
  place_ = value.stored().data();
  put(value);
}

void JsonWriter::begin(Buffer& out) {
  out_ = &out;
  start_ = out.size();
  depth_ = 0;
  open_constants_.clear();
}

void JsonWriter::put(const Value& value) {
  // A number is never cached: its text depends on the field that it was reached through.
  if (value.constant() == nullptr || value.kind() < Kind::string) return put_decoded(value);
  if (!put_cached(*value.constant(), Use::value))
    put_constant(*value.constant(), Use::value, [&] { put_decoded(value); });
}

[[gnu::always_inline]] inline void JsonWriter::put_number(const Value& integer) {
  if (is_unavailable(integer) && options_.shape == JsonShape::plain) [[unlikely]]
    return out_->append("null");
  put_integer(*out_, integer);
}

// As put(Value::read(…)), but a constant whose text is known is not decoded.
[[gnu::always_inline]] inline void JsonWriter::put_field(const Field& field, Cursor& cursor) {
  if (field.is_varint && field.pooled) {
    const Cursor at_key = cursor;
    const Constant* constant = chunk_.find_constant(*field.type, cursor.varint());
    if (constant == nullptr) return out_->append("null");
    if (put_cached(*constant, Use::value)) return;
    cursor = at_key;
  } else if (field.is_varint && field.time_kind == TimeKind::none && field.type->kind != TypeKind::character) {
    return put_number(Value::read_element(chunk_, field, cursor));
  }
  put(Value::read(chunk_, field, cursor));
}

void JsonWriter::put_decoded(const Value& value) {
  Buffer& out = *out_;
  switch (value.kind()) {
    case Kind::null: return out.append("null");
    case Kind::boolean: return out.append(value.boolean() ? std::string_view("true") : "false");
    case Kind::integer: return value.time_kind() == TimeKind::none ? put_number(value) : put_time(value);
    case Kind::character: return put_json_string(out, character_text(value));
    case Kind::real: return std::isfinite(value.real()) ? put_real(out, value) : out.append("null");
    case Kind::string: return put_json_string(out, value.text(scratch_));
    case Kind::structure:
    case Kind::array:
      check_limits(++depth_);
      value.kind() == Kind::array ? put_array(value) : put_struct(value);
      --depth_;
  }
}

void JsonWriter::put_time(const Value& value) {
  Buffer& out = *out_;
  const bool plain = options_.shape == JsonShape::plain;
  const bool span = value.time_kind() == TimeKind::timespan;
  if (plain && span) {
    const auto nanos = value.nanos();
    return nanos ? put_decimal(out, *nanos) : out.append("null");
  }
  const auto time = value.time();
  if (plain && !time) return out.append("null");
  out.push_back('"');
  if (plain) {
    put_timestamp(out, *time);
  } else if (span) {
    put_jdk_timespan(out, time);
  } else {
    put_jdk_timestamp(out, time, chunk_.metadata().utc_offset_seconds());
  }
  out.push_back('"');
}

void JsonWriter::put_struct(const Value& value) {
  switch (layouts_[value.type()->index].role) {
    case Role::thread: return put_thread(value);
    case Role::frame: return put_frame(value);
    case Role::java_class:
      return value.get("name").is_null() ? out_->append("null") : put_json_string(*out_, class_name(value));
    default: return put_members(value);
  }
}

void JsonWriter::put_members(const Value& value) {
  const std::size_t opening = out_->size();
  const std::string* label = layouts_[value.type()->index].labels.data();
  Cursor cursor = value.cursor();
  for (const Field& field : value.type()->fields) {
    out_->append(*label++);
    put_field(field, cursor);
  }
  close_object(opening);
}

void JsonWriter::put_thread(const Value& thread) {
  const std::size_t opening = out_->size();
  thread.for_each_field([&](const Field& field, const Value& member) {
    out_->append(layouts_[thread.type()->index].labels[field.index]);
    const bool is_group = member.kind() == Kind::structure && member.type()->field("name") != nullptr;
    put(is_group ? member.get("name") : member);
  });
  close_object(opening);
}

void JsonWriter::put_frame(const Value& frame) {
  const auto& [method, line, bci, type] = layouts_[frame.type()->index].frame_fields;
  const auto member = [&](const Field* field) { return field == nullptr ? Value() : frame.get(*field); };
  put_frame_method(member(method));
  out_->append(R"(,"line":)");
  put(member(line));
  out_->append(R"(,"bci":)");
  put(member(bci));
  out_->append(R"(,"type":)");
  put(member(type));
  out_->push_back('}');
}

// put_frame() for each, reading straight through: frames are most of the text of most recordings.
void JsonWriter::put_usual_frames(const Value& array, std::size_t count) {
  const auto& [method, line, bci, type] = layouts_[array.type()->index].frame_fields;
  check_limits(++depth_);
  for (Cursor cursor = array.cursor(); count > 0; --count) {
    out_->push_back(',');
    Cursor at_method = cursor;
    const Constant* called = chunk_.find_constant(*method->type, cursor.varint());
    if (called == nullptr || !put_cached(*called, Use::frame_method))
      put_frame_method(Value::read(chunk_, *method, at_method));
    out_->append(R"(,"line":)");
    put_field(*line, cursor);
    out_->append(R"(,"bci":)");
    put_field(*bci, cursor);
    out_->append(R"(,"type":)");
    put_field(*type, cursor);
    out_->push_back('}');
  }
  --depth_;
}

void JsonWriter::put_frame_method(const Value& method) {
  if (method.constant() == nullptr) return put_method_members(method);
  if (put_cached(*method.constant(), Use::frame_method)) return;
  put_constant(*method.constant(), Use::frame_method, [&] { put_method_members(method); });
}

void JsonWriter::put_method_members(const Value& method) {
  out_->append(R"({"class":)");
  put(method.get("type"));
  out_->append(R"(,"method":)");
  put(method.get("name"));
  out_->append(R"(,"descriptor":)");
  put(method.get("descriptor"));
}

void JsonWriter::put_array(const Value& array) {
  const std::size_t opening = out_->size();
  const JsonLayout& element = layouts_[array.type()->index];
  const std::size_t count = std::min(array.size(), element.is_frame ? options_.stack_depth : SIZE_MAX);
  if (element.usual_frame && !array.field()->pooled) {
    put_usual_frames(array, count);
  } else {
    const auto put_element = [&](const Value& value) {
      out_->push_back(',');
      put(value);
    };
    array.for_each_element(put_element, count);
  }
  if (out_->size() == opening) out_->push_back(',');
  out_->data()[opening] = '[';
  out_->push_back(']');
}

// Every member is written with a comma before it; the first one's becomes the brace.
void JsonWriter::close_object(std::size_t opening) {
  if (out_->size() == opening) out_->push_back(',');
  out_->data()[opening] = '{';
  out_->push_back('}');
}

[[gnu::always_inline]] inline bool JsonWriter::put_cached(const Constant& constant, Use use) {
  const auto* entry = shared_.cache.find(2 * std::size_t{constant.id} + static_cast<std::size_t>(use));
  if (entry == nullptr) return false;
  out_->append(entry->text);
  check_limits(depth_ + entry->note);
  return true;
}

template <class Render>
void JsonWriter::put_constant(const Constant& constant, Use use, Render render) {
  if (std::find(open_constants_.begin(), open_constants_.end(), &constant) != open_constants_.end()) {
    ++cycles_cut_;
    return use == Use::value ? out_->append("null") : put_method_members(Value());
  }
  const std::size_t start = out_->size();
  const std::size_t cut_before = cycles_cut_;
  const std::size_t deepest_before = std::exchange(deepest_, depth_);
  open_constants_.push_back(&constant);
  render();
  open_constants_.pop_back();
  // Where a cycle is cut depends on where it was entered, so such text cannot be used again.
  if (cycles_cut_ == cut_before) {
    shared_.cache.offer(2 * std::size_t{constant.id} + static_cast<std::size_t>(use), out_->text().substr(start),
                        deepest_ - depth_);
  }
  check_limits(deepest_before);
}

[[gnu::always_inline]] inline void JsonWriter::check_limits(std::size_t depth) {
  deepest_ = std::max(deepest_, depth);
  if (depth > limits::rendered_depth) [[unlikely]]
    refuse_deep_event(place_);
  if (out_->size() - start_ > limits::rendered_bytes) [[unlikely]]
    refuse_long_event(place_);
}

}  // namespace jfr
