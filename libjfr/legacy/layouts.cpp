#include "libjfr/legacy/layouts.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>

#include "libjfr/encoding/encode.hpp"
#include "libjfr/model/quirks.hpp"

namespace jfr::legacy {
namespace {

constexpr std::uint32_t first_java_content = 4096;

bool is_text(const Struct& structure) {
  return structure.fields.size() == 1 && structure.fields[0].type == DataType::utf8 && !structure.fields[0].is_list;
}

OldPool::Role role_of(const ContentType& content) {
  if (content.id == thread_content) return OldPool::Role::os_thread;
  if (content.id >= first_java_content) return is_text(*content.structure) ? OldPool::Role::text : OldPool::Role::plain;
  if (content.name == "UTFConstant" && is_text(*content.structure)) return OldPool::Role::symbol;
  if (content.name == "JavaThread") return OldPool::Role::java_thread;
  return content.name == "VMThread" ? OldPool::Role::vm_thread : OldPool::Role::plain;
}

const char* primitive_name(DataType type) {
  constexpr std::array names{"boolean", "byte", "byte", "short", "short", "int",
                             "int",     "long", "long", "float", "double"};
  return type < DataType::utf8 ? names[static_cast<std::size_t>(type)] : "java.lang.String";
}

bool is_unsigned(DataType type) {
  return type == DataType::u8 || type == DataType::u16 || type == DataType::u32 || type == DataType::u64;
}

const Field* find_field(const Struct& structure, std::string_view name) {
  const auto found = std::find_if(structure.fields.begin(), structure.fields.end(),
                                  [&](const Field& field) { return field.name == name; });
  return found == structure.fields.end() ? nullptr : &*found;
}

}  // namespace

std::uint64_t NewPool::key_of(const Buffer& value) {
  const XXH128_hash_t hash = XXH3_128bits(value.text().data(), value.size());
  const auto [entry, is_new] = keys_.try_emplace({hash.low64, hash.high64}, first_key_ + keys_.size());
  if (is_new) {
    Buffer& entries = value.text() == std::string_view("\3\0", 2) ? empty_text_ : entries_;
    put_varint(entries, entry->second);
    entries.append(value.text());
  }
  return entry->second;
}

void NewPool::put(Buffer& out) const {
  put_varint(out, type_.id);
  put_varint(out, keys_.size());
  out.append(entries_.text());
  out.append(empty_text_.text());
}

std::uint64_t NewPool::key_of_text(std::string_view text) {
  Buffer value;
  put_string(value, text);
  return key_of(value);
}

Layouts::Layouts(const Schema& schema, Declarations& declarations) : schema_(schema), declare_(declarations) {
  core_.strings = &add_pool(declare_.primitive("java.lang.String"));
  core_.symbols = &add_pool(declare_.add_type("jdk.types.Symbol", "Symbol"));
  core_.threads = &add_pool(declare_.add_type("java.lang.Thread", "Thread"));
  core_.loaders = &add_pool(declare_.add_type("jdk.types.ClassLoader", "Java Class Loader"));
  core_.packages = &add_pool(declare_.add_type("jdk.types.Package", "Package"));
  // Pools refer to one another, so all get their types before any gets its fields.
  for (const ContentType& content : schema.contents) add_old_pool(content);
  declare_core_types();
  for (auto& [id, pool] : old_pools_) {
    if (pool.role != OldPool::Role::plain) continue;
    NewType& type = pool.target->type();
    pool.layout = &add_layout(type, *pool.type->structure);
    if (is_text(*pool.type->structure)) declare_.set(type.element, "simpleType", "true");
  }
  for (const EventType& type : schema.events) add_event(type);
}

NewPool& Layouts::add_pool(NewType& type, std::uint64_t first_key) { return new_pools_.emplace_back(type, first_key); }

void Layouts::add_old_pool(const ContentType& content) {
  const auto [entry, is_new] = old_pools_.try_emplace(content.id, OldPool{.type = &content, .role = role_of(content)});
  if (!is_new) return;
  OldPool& pool = entry->second;
  if (pool.role == OldPool::Role::symbol) {
    pool.target = core_.symbols;
  } else if (pool.role != OldPool::Role::plain) {
    pool.target = pool.role == OldPool::Role::text ? core_.strings : core_.threads;
  } else if (content.name == "FrameType" && is_text(*content.structure)) {
    // async-profiler's reader goes by these keys, not by the text.
    pool.target = &add_pool(declare_.add_type(pool_type_name(content.name), content.label), 0);
    for (const char* kind : {"Interpreted", "JIT compiled", "Inlined", "Native", "C++", "Kernel"}) {
      pool.target->key_of_text(kind);
    }
  } else {
    pool.target = &add_pool(declare_.add_type(pool_type_name(content.name), content.label));
  }
}

void Layouts::declare_core_types() {
  const NewType& text = core_.strings->type();
  const NewType& number = declare_.primitive("long");
  NewType& symbol = core_.symbols->type();
  declare_.set(symbol.element, "simpleType", "true");
  declare_.add_field(symbol, "string", text, "String");

  const auto declared = [&](const std::string& name) {
    const auto found = std::find_if(new_pools_.begin(), new_pools_.end(),
                                    [&](const NewPool& pool) { return pool.type().name == name; });
    if (found != new_pools_.end()) return &*found;
    NewType& unused = declare_.add_type(name);
    declare_.add_key(unused, "name", symbol, "Name");
    return &add_pool(unused);
  };
  core_.groups = declared("jdk.types.ThreadGroup");
  core_.classes = declared("java.lang.Class");

  NewType& thread = core_.threads->type();
  declare_.add_field(thread, "osName", text, "OS Thread Name");
  declare_.add_field(thread, "osThreadId", number, "OS Thread Id");
  declare_.add_field(thread, "javaName", text, "Java Thread Name");
  declare_.add_field(thread, "javaThreadId", number, "Java Thread Id");
  declare_.add_key(thread, "group", core_.groups->type(), "Java Thread Group");

  declare_.add_key(core_.loaders->type(), "type", core_.classes->type(), "Type");
  declare_.add_key(core_.loaders->type(), "name", symbol, "Name");

  NewType& module = declare_.add_type("jdk.types.Module", "Module");
  declare_.add_key(module, "name", symbol, "Name");
  declare_.add_key(core_.packages->type(), "name", symbol, "Name");
  declare_.add_key(core_.packages->type(), "module", module, "Module");
  declare_.add_field(core_.packages->type(), "exported", declare_.primitive("boolean"), "Exported");
}

void Layouts::add_event(const EventType& old) {
  if (events_.contains(old.id)) throw_decode_error(schema_.position, "two event types have the same id");
  NewType& type = declare_.add_event(old);
  const NewType& ticks = declare_.primitive("long");
  declare_.set_unit(declare_.add_field(type, "startTime", ticks, "Start Time"), Unit::clock_ticks);
  if (old.has_start) declare_.set_unit(declare_.add_field(type, "duration", ticks, "Duration"), Unit::ticks);
  if (old.has_thread) declare_.add_key(type, "eventThread", core_.threads->type(), "Event Thread");

  // Readers take a field with one of these names for the standard one.
  std::set<std::string> taken{"startTime", "duration", "eventThread", "stackTrace"};
  if (old.has_stack_trace) {
    const OldPool* stacks = pool(stack_trace_content);
    if (stacks == nullptr || stacks->role != OldPool::Role::plain) {
      throw_decode_error(schema_.position, "an event has a stack trace, which the metadata does not describe");
    }
    declare_.add_key(type, "stackTrace", stacks->target->type(), "Stack Trace");
  } else if (std::any_of(old.structure->fields.begin(), old.structure->fields.end(),
                         [](const Field& field) { return field.content == stack_trace_content; })) {
    taken.erase("stackTrace");
  }
  const Layout& layout = add_layout(type, *old.structure, std::move(taken));
  events_[old.id] = {&old, &layout,
                     std::ranges::count(layout.members, Conversion::setting_name, &Member::conversion) > 0};
  event_ids_by_path_.try_emplace(old.path, old.id);
}

const Layout& Layouts::add_layout(NewType& type, const Struct& source, std::set<std::string> taken) {
  Layout& layout = layouts_.emplace_back(Layout{.source = &source});
  const auto add = [&](const std::string& wanted, const Field* field, Conversion conversion) {
    std::string name = wanted;
    for (std::size_t number = layout.members.size(); !taken.insert(name).second; ++number) {
      name = wanted + "_" + std::to_string(number);
    }
    layout.members.push_back(add_member(type, name, field, conversion));
    layout.members.back().conversion = conversion;
  };

  std::set<const Field*> placed;
  for (const FieldRule& rule : field_rules(type.name)) {
    const Field* field = find_field(source, rule.old_name);
    if (field == nullptr) {
      if (rule.if_absent != Conversion::copy) add(std::string(rule.name), nullptr, rule.if_absent);
    } else if (field->is_list == (rule.conversion == Conversion::frames)) {
      add(std::string(rule.name), field, rule.conversion);
      placed.insert(field);
    }
  }
  for (const Field& field : source.fields) {
    if (!placed.contains(&field)) add(field_name(field), &field, Conversion::copy);
  }
  return layout;
}

Member Layouts::add_member(NewType& owner, const std::string& name, const Field* field, Conversion conversion) {
  using enum Conversion;
  const auto add = [&](const char* primitive, std::string_view label) -> Element& {
    return declare_.add_field(owner, name, declare_.primitive(primitive), label);
  };
  switch (conversion) {
    case copy:
    case frames: return add_copy(owner, name, *field, static_cast<Unit>(field->content));
    case nanoseconds: return add_copy(owner, name, *field, Unit::nanos);
    case modifiers: add("int", field->label); break;
    case class_loader: declare_.add_key(owner, name, core_.loaders->type(), field->label); break;
    case package: declare_.add_key(owner, name, core_.packages->type(), "Package"); break;
    case end_of_input: add("boolean", "End of Input"); break;
    case setting_id: add("long", "Event Id"); break;
    case setting_name: add("java.lang.String", "Setting Name"); break;
    case setting_value: add("java.lang.String", "Setting Value"); break;
    case no_flag: add("boolean", {}); break;
    case no_position: add("int", {}); break;
    case no_time: declare_.set_unit(add("long", {}), Unit::epoch_millis); break;
  }
  return {.field = field, .pool = field != nullptr ? pool(field->content) : nullptr};
}

Member Layouts::add_copy(NewType& owner, const std::string& name, const Field& field, Unit unit) {
  Member member{.field = &field, .pool = field.is_integer() ? pool(field.content) : nullptr};
  const NewType* type = &declare_.primitive(primitive_name(field.type));
  if (member.pool != nullptr) type = &member.pool->target->type();
  if (field.structure != nullptr) {
    auto& known = inline_structs_[field.structure];
    if (known.first == nullptr) {
      NewType& added = declare_.add_type(struct_type_name(field));
      known = {&added, &add_layout(added, *field.structure)};
    }
    std::tie(type, member.nested) = known;
  }

  const bool is_key = member.pool != nullptr && member.pool->role != OldPool::Role::text;
  Element& element =
      is_key ? declare_.add_key(owner, name, *type, field.label) : declare_.add_field(owner, name, *type, field.label);
  if (field.is_list) declare_.set(element, "dimension", "1");
  declare_.describe(element, "jdk.jfr.Description", field.description);
  if (!field.relation.empty()) declare_.mark_relation(element, field.relation);
  if (field.transition == 1) declare_.mark(element, "jdk.jfr.TransitionFrom");
  if (field.transition == 2) declare_.mark(element, "jdk.jfr.TransitionTo");
  if (member.pool != nullptr) return member;
  for (const quirks::ScaledField& quirk : quirks::legacy_scaled_fields) {
    const bool is_long = field.type == DataType::i64 || field.type == DataType::u64;
    if (is_long && quirk.type == owner.name && quirk.field == name) member.factor = quirk.factor;
  }
  if (is_unsigned(field.type)) declare_.mark(element, "jdk.jfr.Unsigned");
  // The JDK fails on a time that is not one integer.
  const bool is_real = field.type == DataType::f32 || field.type == DataType::f64;
  if (!field.is_list && (field.is_integer() || (is_real && unit == Unit::fraction))) declare_.set_unit(element, unit);
  return member;
}

const EventLayout* Layouts::event(std::uint64_t id) const {
  const auto found = events_.find(id);
  return found == events_.end() ? nullptr : &found->second;
}

const EventLayout* Layouts::event_with_path(std::string_view path) const {
  const auto found = event_ids_by_path_.find(path);
  return found == event_ids_by_path_.end() ? nullptr : event(found->second);
}

OldPool* Layouts::pool(std::uint32_t content) {
  const auto found = old_pools_.find(content);
  return found == old_pools_.end() ? nullptr : &found->second;
}

}  // namespace jfr::legacy
