#include "libjfr/legacy/values.hpp"

#include <absl/strings/ascii.h>

#include <cstring>

#include "jfr/detail/stored_string.hpp"
#include "libjfr/encoding/encode.hpp"

namespace jfr::legacy {
namespace {

constexpr int max_depth = 500;
constexpr int most_recent_frames_bits = 14;

std::uint64_t integer_field(const OldPool& pool, const Constant& constant, std::string_view name) {
  auto value = find_value(Reader(constant.value), *pool.type->structure, name);
  return value ? read_integer(value->in, value->field.type) : 0;
}

std::optional<std::string_view> text_field(const OldPool& pool, const Constant* constant, std::string_view name) {
  if (constant == nullptr) return std::nullopt;
  auto value = find_value(Reader(constant->value), *pool.type->structure, name);
  return value && value->field.type == DataType::utf8 ? std::optional(value->in.utf8()) : std::nullopt;
}

void put_text(Buffer& out, std::optional<std::string_view> text) {
  if (text && !text->empty()) return put_string(out, *text);
  out.push_back(static_cast<char>(text ? StringEncoding::empty : StringEncoding::null));
}

void put_scalar(Buffer& out, DataType type, Reader& in) {
  switch (type) {
    case DataType::boolean:
    case DataType::i8:
    case DataType::u8: return out.append(in.take(1));
    case DataType::i16:
    case DataType::u16: return put_varint(out, in.number<std::uint16_t>());
    case DataType::i32:
    case DataType::u32: return put_varint(out, in.number<std::uint32_t>());
    case DataType::f32: return out.append(in.take(sizeof(float)));
    case DataType::f64: return out.append(in.take(sizeof(double)));
    case DataType::utf8: return put_text(out, in.utf8());
    case DataType::utf16: {
      std::uint32_t count = in.count();
      if (count == 0) return put_text(out, "");
      out.push_back(static_cast<char>(StringEncoding::utf16));
      for (put_varint(out, count); count > 0; --count) put_varint(out, in.number<std::uint16_t>());
      return;
    }
    default: return put_varint(out, in.number<std::uint64_t>());
  }
}

// From `[Ljava/util/Map$Entry;` or `java/util/Map$$Lambda$1/4711`. Empty for primitives and the unnamed package.
std::string_view package_of(std::string_view name) {
  if (name.starts_with('[')) name.remove_prefix(std::min(name.find('L'), name.size() - 1) + 1);
  std::size_t slash = name.rfind('/');
  if (slash != std::string_view::npos && slash + 1 < name.size() && absl::ascii_isdigit(name[slash + 1])) {
    slash = name.substr(0, slash).rfind('/');
  }
  return name.substr(0, slash == std::string_view::npos ? 0 : slash);
}

// As today's JVMs spell them. A length of time that an event type does not have is stored as an extreme number.
std::vector<std::pair<std::string_view, std::string>> settings_in(const EventType& type, Reader in) {
  in.take(type.leading_bytes());
  std::vector<std::pair<std::string_view, std::string>> settings;
  for (const std::string_view name : {"enabled", "stackTrace", "threshold", "period"}) {
    auto stored = find_value(in, *type.structure, name == "stackTrace" ? "stacktrace" : name);
    if (!stored || stored->field.type > DataType::u64) continue;
    const auto number = static_cast<std::int64_t>(read_integer(stored->in, stored->field.type));
    const bool in_millis = static_cast<Unit>(stored->field.content) == Unit::millis;
    if (name == "enabled" || name == "stackTrace") {
      settings.emplace_back(name, number != 0 ? "true" : "false");
    } else if (name == "period" && number == 0) {
      settings.emplace_back(name, "everyChunk");
    } else if (number >= 0 && number != INT64_MAX) {
      settings.emplace_back(name, std::to_string(number) + (in_millis ? " ms" : " ns"));
    }
  }
  return settings;
}

}  // namespace

ValueTranslator::ValueTranslator(Layouts& layouts) : layouts_(layouts), os_threads_(layouts.pool(thread_content)) {
  OldPool* stacks = layouts.pool(stack_trace_content);
  const std::size_t stack_count = stacks == nullptr ? 0 : stacks->history.all().size();
  const int bits = std::min(static_cast<int>(std::bit_width(stack_count)) + 2, most_recent_frames_bits);
  recent_frames_.resize(std::size_t{1} << bits);
  recent_frames_shift_ = 64 - bits;
  for (auto& [id, pool] : layouts.old_pools()) {
    if (pool.role == OldPool::Role::java_thread && java_threads_ == nullptr) java_threads_ = &pool;
  }
  if (java_threads_ == nullptr) return;
  for (const Constant& thread : java_threads_->history.all()) {
    os_ids_.add({integer_field(*java_threads_, thread, "thread"), thread.ticks, thread.value, thread.key});
  }
  os_ids_.index();
}

void ValueTranslator::put_records(Buffer& out, const EventLayout& event, Reader in) {
  if (!event.holds_settings) return put_event(out, event, in);
  for (auto& setting : settings_in(*event.type, in)) {
    setting_ = std::move(setting);
    put_event(out, event, in);
  }
}

void ValueTranslator::put_event(Buffer& out, const EventLayout& event, Reader in) {
  const EventType& type = *event.type;
  payload_.clear();
  event_id_ = type.id;
  const auto end = in.number<std::uint64_t>();
  const auto start = type.has_start ? in.number<std::uint64_t>() : end;
  put_varint(payload_, start);
  if (type.has_start) put_varint(payload_, end - start);
  if (type.has_thread) put_varint(payload_, thread_key(in.number<std::uint32_t>(), end));
  if (type.has_stack_trace)
    put_varint(payload_, new_key(layouts_.pool(stack_trace_content), in.number<std::uint64_t>(), end));
  put_struct(payload_, *event.layout, in, end);
  payload_.append(in.rest());
  put_record(out, type.id, payload_.bytes());
}

void ValueTranslator::put_struct(Buffer& out, const Layout& layout, Reader& in, std::int64_t ticks) {
  if (++depth_ > max_depth) throw_decode_error(in.position(), "constants nest deeper than the limit of 500");
  const Owner owner{layout, in, ticks};
  if (layout.source->width > 0) {
    const Bytes value = in.take(layout.source->width);
    for (const Member& member : layout.members)
      put_member(out, member, Reader(value.subspan(member.field == nullptr ? 0 : member.field->offset)), owner);
  } else {
    put_members_of_any_width(out, in, owner);
  }
  --depth_;
}

void ValueTranslator::put_members_of_any_width(Buffer& out, Reader& in, const Owner& owner) {
  const std::vector<Field>& fields = owner.layout.source->fields;
  const std::size_t first = fields_.size();
  for (const Field& field : fields) {
    fields_.push_back(in);
    skip(in, field);
  }
  for (const Member& member : owner.layout.members)
    put_member(out, member, member.field == nullptr ? in : fields_[first + (member.field - fields.data())], owner);
  fields_.resize(first, in);
}

void ValueTranslator::put_member(Buffer& out, const Member& member, Reader in, const Owner& owner) {
  using enum Conversion;
  const auto integer = [&] { return read_integer(in, member.field->type); };
  switch (member.conversion) {
    case copy:
    case nanoseconds: {
      std::uint32_t count = member.field->is_list ? in.count() : 1;
      if (member.field->is_list) put_varint(out, count);
      for (; count > 0; --count) put_item(out, member, in, owner.ticks);
      return;
    }
    case frames: return put_frames(out, member, in, owner.ticks);
    case modifiers: return put_varint(out, integer() & UINT16_MAX);
    case class_loader: return put_varint(out, loader_key(member.pool, integer(), owner.ticks));
    case package: return put_varint(out, package_key(member.pool, integer(), owner.ticks));
    case end_of_input: return out.push_back(static_cast<std::int64_t>(integer()) < 0 ? 1 : 0);
    case setting_id: return put_varint(out, declared_event_id(integer(), owner));
    case setting_name: return put_string(out, setting_.first);
    case setting_value: return put_string(out, setting_.second);
    case no_flag: return out.push_back(0);
    case no_position: return put_varint(out, UINT32_MAX);
    case no_time: return put_varint(out, INT64_MIN);
  }
}

void ValueTranslator::put_item(Buffer& out, const Member& member, Reader& in, std::int64_t ticks) {
  if (member.nested != nullptr) return put_struct(out, *member.nested, in, ticks);
  if (member.factor != 1) return put_varint(out, in.number<std::uint64_t>() * member.factor);
  if (member.pool == nullptr) return put_scalar(out, member.field->type, in);
  const std::uint64_t key = new_key(member.pool, read_key(in, member.field->type), ticks);
  if (member.pool->role == OldPool::Role::text) {
    out.push_back(static_cast<char>(key == 0 ? StringEncoding::null : StringEncoding::pooled));
    if (key == 0) return;
  }
  put_varint(out, key);
}

void ValueTranslator::put_frames(Buffer& out, const Member& member, Reader in, std::int64_t ticks) {
  std::uint32_t count = in.count();
  Buffer frames;
  frames.reserve(count * sizeof(std::uint64_t));
  std::uint32_t kept = 0;
  for (; count > 0; --count) {
    const std::size_t before = frames.size();
    put_recent_frame(frames, member, in, ticks);
    if (frames.size() > before) ++kept;
  }
  put_varint(out, kept);
  out.append(frames.text());
}

// Stacks share most of their frames, and those are most of a recording.
void ValueTranslator::put_recent_frame(Buffer& out, const Member& member, Reader& in, std::int64_t ticks) {
  const std::size_t width = member.nested == nullptr ? 0 : member.nested->source->width;
  if (width < sizeof(std::uint64_t) || width > 3 * sizeof(std::uint64_t)) return put_frame(out, member, in, ticks);
  Reader frame(in.take(width));
  const auto word_at = [&](std::size_t at) { return load_big_endian<std::uint64_t>(frame.position() + at); };
  const std::size_t last = width - sizeof(std::uint64_t);
  const RecentFrame::Key key{&member, ticks, word_at(0), word_at(last / 2), word_at(last)};
  const std::uint64_t hash = ((key.head * 0x9e3779b1 + key.middle) * 31 + key.tail) * 0x9e3779b97f4a7c15;
  RecentFrame& recent = recent_frames_[hash >> recent_frames_shift_];
  if (recent.key == key) {
    char* at = out.reserve(recent.translation.size());
    std::memcpy(at, recent.translation.data(), recent.translation.size());
    return out.advance_to(at + recent.size);
  }
  const std::size_t start = out.size();
  put_frame(out, member, frame, ticks);
  if (out.size() - start > recent.translation.size()) return;
  recent.key = key;
  recent.size = static_cast<std::uint8_t>(out.text().copy(recent.translation.data(), out.size() - start, start));
}

void ValueTranslator::put_frame(Buffer& out, const Member& member, Reader& in, std::int64_t ticks) {
  if (member.nested != nullptr && is_recorders(follow(in.rest(), *member.nested->source, "method", ticks)))
    return skip(in, *member.nested->source);
  put_item(out, member, in, ticks);
}

// Mission Control has never shown these frames, and today's JVMs do not record their like.
bool ValueTranslator::is_recorders(const Target& method) {
  const auto [known, is_new] = recorder_methods_.try_emplace(method.constant, false);
  if (!is_new) return known->second;
  const Target name = follow(follow(method, "class"), "name");
  if (name.constant == nullptr || name.pool->role != OldPool::Role::symbol) return false;
  return known->second = package_of(Reader(name.constant->value).utf8()).starts_with("oracle/jrockit/jfr/");
}

ValueTranslator::Target ValueTranslator::follow(Bytes value, const Struct& structure, std::string_view field,
                                                std::int64_t ticks) {
  auto key = find_value(Reader(value), structure, field);
  OldPool* pool = key ? layouts_.pool(key->field.content) : nullptr;
  return {pool, pool != nullptr ? pool->history.find(read_key(key->in, key->field.type), ticks) : nullptr};
}

ValueTranslator::Target ValueTranslator::follow(const Target& owner, std::string_view field) {
  if (owner.constant == nullptr) return {};
  return follow(owner.constant->value, *owner.pool->type->structure, field, owner.constant->ticks);
}

std::uint64_t ValueTranslator::new_key(OldPool* pool, std::uint64_t key, std::int64_t ticks) {
  if (pool->role == OldPool::Role::os_thread) return thread_key(key, ticks);
  Constant* constant = pool->history.find(key, ticks);
  return constant == nullptr ? pool->target->null_key() : new_key(*pool, *constant);
}

std::uint64_t ValueTranslator::new_key(OldPool& pool, Constant& constant) {
  if (!constant.new_key) {
    constant.new_key = pool.target->null_key();  // Which cuts a cycle.
    constant.new_key = translate(pool, constant);
  }
  return *constant.new_key;
}

std::uint64_t ValueTranslator::translate(OldPool& pool, Constant& constant) {
  using enum OldPool::Role;
  Reader in(constant.value);
  if (pool.role == symbol || pool.role == text) return pool.target->key_of_text(in.utf8());
  if (pool.role == os_thread) return thread_key(constant.key, constant.ticks);
  if (pool.role != plain) {
    const std::uint64_t os_id = integer_field(pool, constant, "thread");
    return thread_key(os_id, constant.ticks, &pool == java_threads_ ? &constant : nullptr);
  }
  Buffer value;
  put_struct(value, *pool.layout, in, constant.ticks);
  return pool.target->key_of(value);
}

std::uint64_t ValueTranslator::thread_key(std::uint64_t os_id, std::int64_t ticks, Constant* java_thread) {
  const auto named_at = [&](std::int64_t time) {
    return os_threads_ == nullptr ? nullptr : os_threads_->history.find(os_id, time);
  };
  const Constant* named = named_at(ticks);
  std::uint64_t java_id = java_thread != nullptr ? java_thread->key : 0;
  if (java_thread == nullptr) {
    // The operating system reuses ids, so the Java thread must be of the same time as the name.
    Constant* candidate = os_ids_.find(os_id, ticks);
    if (candidate != nullptr && named_at(candidate->ticks) == named) {
      java_thread = candidate;
      java_id = *candidate->new_key;
    }
  }
  if (os_id == 0 && named == nullptr) return 0;
  const auto [known, is_new] = thread_keys_.try_emplace({os_id, named, java_thread});
  if (!is_new) return known->second;

  const auto name = os_threads_ == nullptr ? std::nullopt : text_field(*os_threads_, named, "name");
  Buffer value;
  put_text(value, name);
  put_varint(value, os_id);
  put_text(value, java_thread != nullptr ? name : std::nullopt);
  put_varint(value, java_id);
  const Target group = follow({java_threads_, java_thread}, "group");
  const bool has_group = group.constant != nullptr && group.pool->target == layouts_.core().groups;
  put_varint(value, has_group ? new_key(*group.pool, *group.constant) : 0);
  return thread_keys_[{os_id, named, java_thread}] = layouts_.core().threads->key_of(value);
}

std::uint64_t ValueTranslator::loader_key(OldPool* classes, std::uint64_t key, std::int64_t ticks) {
  if (classes == nullptr || classes->target != layouts_.core().classes) return 0;
  const std::uint64_t type = new_key(classes, key, ticks);
  if (type == 0) return 0;
  Buffer value;
  put_varint(value, type);
  put_varint(value, 0);  // Loaders have no names before JDK 9.
  return layouts_.core().loaders->key_of(value);
}

std::uint64_t ValueTranslator::package_key(OldPool* symbols, std::uint64_t key, std::int64_t ticks) {
  if (symbols == nullptr || symbols->role != OldPool::Role::symbol) return 0;
  const Constant* class_name = symbols->history.find(key, ticks);
  if (class_name == nullptr) return 0;
  const auto [known, is_new] = package_keys_.try_emplace(class_name, 0);
  const std::string_view name = is_new ? package_of(Reader(class_name->value).utf8()) : "";
  if (name.empty()) return known->second;
  Buffer value;
  put_varint(value, layouts_.core().symbols->key_of_text(name));
  put_varint(value, 0);  // Before modules, every package was exported.
  value.push_back(1);
  return known->second = layouts_.core().packages->key_of(value);
}

// Early async-profiler gives the right path with a wrong id.
std::uint64_t ValueTranslator::declared_event_id(std::uint64_t id, const Owner& owner) const {
  if (layouts_.event(id) != nullptr) return id;
  auto path = find_value(owner.in, *owner.layout.source, "path");
  if (!path || path->field.type != DataType::utf16) return event_id_;
  std::string ascii;
  for (auto count = path->in.count(); count > 0; --count) ascii += static_cast<char>(path->in.number<std::uint16_t>());
  const EventLayout* event = layouts_.event_with_path(ascii);
  return event != nullptr ? event->type->id : event_id_;
}

}  // namespace jfr::legacy
