#include "libjfr/export/cached_field.hpp"
#include "libjfr/export/print/contexts.hpp"
#include "libjfr/export/print/nesting.hpp"
#include "libjfr/export/print/quantities.hpp"
#include "libjfr/export/print/renderers.hpp"
#include "libjfr/model/java_names.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr {
namespace {

using Kind = Value::Kind;

// How one type is printed.
struct ReadableLayout {
  // An event's thread and stack come last, unless null, and a duration of zero is left out.
  enum class Place : std::uint8_t { in_order, unless_zero, last };

  struct Member {
    std::string label;  // `name = `
    Unit unit = Unit::none;
    Place place = Place::in_order;
  };

  explicit ReadableLayout(const Type& type) : role(role_of(type)), opening(visible(type.name) + " {\n") {
    for (const Field& field : type.fields) {
      Member& member = members.emplace_back(Member{visible(field.name) + " = ", unit_of(field)});
      if (field.name == "duration" && field.time_kind == TimeKind::timespan) member.place = Place::unless_zero;
      if (field.name == "eventThread" || field.name == "stackTrace") member.place = Place::last;
      if (role_of(*field.type) == Role::old_object && type.is_event) {
        member.label += ' ';
        leaked_length = type.field("arrayElements");
      }
    }
  }

  Role role;
  std::string opening;  // Of an event.
  const Field* leaked_length = nullptr;
  std::vector<Member> members;
};

struct SharedText {
  SharedText(const Chunk& source, const PrintOptions& print_options)
      : chunk(source),
        options(print_options),
        layouts(source.metadata().types().begin(), source.metadata().types().end()),
        cache(source.constant_count()),
        contexts(source) {}

  const Chunk& chunk;
  PrintOptions options;
  std::vector<ReadableLayout> layouts;
  ConstantTextCache cache;  // The text of an event's field, which for a method is the same anywhere.
  Contexts contexts;
};

// A thread dump is meant to be read, so line ends and tabs stay as they are.
void put_lines(Buffer& out, std::string_view text) {
  const std::size_t start = out.size();
  put_visible(out, text);
  if (out.size() - start == text.size()) return;
  out.truncate(start);
  for (std::size_t at = 0; (at = text.find_first_of("\n\t")) != std::string_view::npos; text.remove_prefix(at + 1)) {
    const bool crlf = at > 0 && text.substr(at - 1, 2) == "\r\n";
    put_visible(out, text.substr(0, crlf ? at - 1 : at));
    out.push_back(text[at]);
  }
  put_visible(out, text);
}

std::int64_t integer_or(const Value& value, std::int64_t otherwise) {
  return value.kind() == Kind::integer ? value.integer() : otherwise;
}

bool is_true(const Value& value) { return value.kind() == Kind::boolean && value.boolean(); }

class ReadableWriter {
 public:
  explicit ReadableWriter(SharedText& shared) : shared_(shared) {}

  void operator()(Buffer& out, const Type& type, const Record& event) {
    using Place = ReadableLayout::Place;
    out_ = &out;
    nesting_.begin(out, event, 1);
    const ReadableLayout& layout = shared_.layouts[type.index];
    out.append(layout.opening);
    if (!shared_.contexts.empty()) put_contexts(Value(shared_.chunk, type, event.payload()));
    leaked_length_ = layout.leaked_length == nullptr
                         ? Value()
                         : Value(shared_.chunk, type, event.payload()).get(*layout.leaked_length);
    last_fields_.clear();
    Cursor cursor(event.payload());
    for (const Field& field : type.fields) {
      const Place place = layout.members[field.index].place;
      if (place == Place::last) last_fields_.emplace_back(&field, cursor);
      if (place == Place::last || (place == Place::unless_zero && field.is_varint && Cursor(cursor).varint() == 0)) {
        Value::skip(field, cursor);
      } else {
        put_event_field(layout.members[field.index], field, cursor);
      }
    }
    if (last_fields_.size() == 2 && last_fields_[0].first->name == "stackTrace")
      std::swap(last_fields_[0], last_fields_[1]);
    for (auto& [field, at_field] : last_fields_) put_event_field(layout.members[field->index], *field, at_field);
    out.append("}\n\n");
  }

 private:
  void put_contexts(const Value& event) {
    shared_.contexts.find(event, contexts_);
    for (const Contexts::Span* context : contexts_) {
      const std::string_view name = context->type->name;
      for (const Field* field : shared_.contexts.fields_of(*context->type)) {
        const ReadableLayout::Member& member = shared_.layouts[context->type->index].members[field->index];
        put_line([&] {
          out_->append("Context: " + visible(name.substr(name.rfind('.') + 1)) + "." + member.label);
          put(Value(shared_.chunk, *context->type, context->payload).get(*field), member.unit);
        });
      }
    }
  }

  void put_event_field(const ReadableLayout::Member& member, const Field& field, Cursor& cursor) {
    const std::size_t start = out_->size();
    nesting_.indent(*out_);
    out_->append(member.label);
    // Its text depends on the event too.
    if (shared_.layouts[field.type->index].role == Role::old_object) {
      put(Value::read(shared_.chunk, field, cursor), member.unit);
      return out_->push_back('\n');
    }
    put_cached_field(*out_, shared_.cache, shared_.chunk, field, cursor, [&](const Value& value) {
      if (value.is_null() && member.place == ReadableLayout::Place::last) return out_->truncate(start);
      put(value, member.unit);
    });
    if (out_->size() > start) out_->push_back('\n');
  }

  void put(const Value& value, Unit unit) {
    Buffer& out = *out_;
    switch (value.kind()) {
      case Kind::null: return out.append("N/A");
      case Kind::boolean: return out.append(value.boolean() ? "true" : "false");
      case Kind::integer:
      case Kind::real: return put_quantity(out, value, unit, shared_.options.exact);
      case Kind::character: return put_visible(out, character_text(value));
      case Kind::string:
        out.push_back('"');
        put_lines(out, value.text(scratch_));
        return out.push_back('"');
      case Kind::structure: return put_struct(value);
      case Kind::array:
        return put_block(value, "[]", [&] {
          value.for_each_element([&](const Value& element) { put_line([&] { put(element, unit); }); });
        });
    }
  }

  void put_struct(const Value& value) {
    const ReadableLayout& layout = shared_.layouts[value.type()->index];
    switch (layout.role) {
      case Role::thread: return put_thread(value);
      case Role::java_class: return put_class(value);
      case Role::class_loader: return put_class_loader(value);
      case Role::method: return put_method(value);
      case Role::stack_trace: return put_block(value, "[]", [&] { put_frames(value); });
      case Role::old_object: return put_block(value, "[]", [&] { put_reference_chain(value); });
      case Role::frame:
      case Role::other:
        return put_block(value, "{}", [&] {
          value.for_each_field([&](const Field& field, const Value& member) {
            put_line([&] {
              out_->append(layout.members[field.index].label);
              put(member, layout.members[field.index].unit);
            });
          });
        });
    }
  }

  template <class Content>
  void put_block(const Value& value, std::string_view brackets, Content content) {
    if (nesting_.is_open(value)) return out_->append("...");
    out_->push_back(brackets.front());
    out_->push_back('\n');
    nesting_.enter(value);
    content();
    nesting_.leave();
    nesting_.indent(*out_);
    out_->push_back(brackets.back());
  }

  template <class Content>
  void put_line(Content content) {
    nesting_.indent(*out_);
    content();
    out_->push_back('\n');
  }

  void put_text(const Value& text) { put_visible(*out_, text.is_null() ? "null" : text.text(scratch_)); }

  void put_class_name(const Value& java_class) {
    put_visible(*out_, java_class.is_null() ? "null" : class_name(java_class));
  }

  void put_thread(const Value& thread) {
    const std::int64_t java_id = integer_or(thread.get("javaThreadId"), 0);
    out_->push_back('"');
    put_text(thread_name(thread));
    out_->append(java_id > 0 ? "\" (javaThreadId = " : "\" (osThreadId = ");
    put_decimal(*out_, java_id > 0 ? java_id : integer_or(thread.get("osThreadId"), -1));
    out_->append(is_true(thread.get("virtual")) ? ", virtual)" : ")");
  }

  void put_class(const Value& java_class) {
    const Value loader = java_class.get("classLoader");
    const Value loader_name = loader.get("name");
    put_class_name(java_class);
    out_->append(" (classLoader = ");
    loader_name.is_null() ? put_class_name(loader.get("type")) : put_text(loader_name);
    out_->push_back(')');
  }

  void put_class_loader(const Value& loader) {
    const Value type = loader.get("type");
    put_class_name(type);
    if (type.is_null() || loader.constant() == nullptr) return;
    out_->append(" (id = " + std::to_string(loader.constant()->key) + ")");
  }

  void put_method(const Value& method) {
    const Constant* constant = method.type() != nullptr && is_method(method) ? method.constant() : nullptr;
    if (const auto* known = constant != nullptr ? shared_.cache.find(constant->id) : nullptr) {
      return out_->append(known->text);
    }
    const std::size_t start = out_->size();
    put_class_name(method.get("type"));
    out_->push_back('.');
    put_text(method.get("name"));
    put_visible(*out_, "(" + parameter_list(method.get("descriptor").text(scratch_)) + ")");
    if (constant != nullptr) shared_.cache.offer(constant->id, out_->text().substr(start), 0);
  }

  bool is_method(const Value& value) const { return shared_.layouts[value.type()->index].role == Role::method; }

  void put_frames(const Value& stack) {
    const Value frames = stack.get("frames");
    Cursor cursor = frames.cursor();
    std::size_t left = frames.size();
    for (std::size_t shown = 0; left > 0 && shown < shared_.options.stack_depth; --left) {
      const Value frame = Value::read_element(shared_.chunk, *frames.field(), cursor);
      const Value method = frame.get("method");
      if (is_true(method.get("hidden"))) continue;
      ++shown;
      put_line([&] {
        put_method(method);
        const std::int64_t line = integer_or(frame.get("lineNumber"), -1);
        if (line < 0) return;
        out_->append(" line: ");
        put_decimal(*out_, line);
      });
    }
    if (left > 0 || is_true(stack.get("truncated"))) put_line([&] { out_->append("..."); });
  }

  // A leaked object, then what holds it, and so on towards the root.
  void put_reference_chain(const Value& leaked) {
    put_line([&] { put_object(leaked, leaked_length_); });
    Value reference = leaked.get("referrer");
    for (std::size_t links = 0; !reference.is_null(); ++links) {
      const bool endless = links == limits::rendered_depth;
      if (endless || integer_or(reference.get("skip"), 0) > 0) put_line([&] { out_->append("..."); });
      if (endless) return;
      const Value holder = reference.get("object");
      const Value array = reference.get("array");
      put_line([&] {
        if (!array.is_null()) out_->append("[" + std::to_string(integer_or(array.get("index"), 0)) + "]");
        put_visible(*out_, reference.get("field").get("name").text(scratch_));
        out_->append(" : ");
        put_object(holder, array.get("size"));
      });
      reference = holder.get("referrer");
    }
  }

  void put_object(const Value& object, const Value& array_size) {
    std::string name = class_name(object.get("type"));
    const std::size_t brackets = name.find("[]");
    if (brackets != std::string::npos && integer_or(array_size, 0) > 0) {
      name.insert(brackets + 1, std::to_string(array_size.integer()));
    }
    const Value description = object.get("description");
    if (!description.is_null()) name.append(" ").append(description.text(scratch_));
    put_visible(*out_, name);
  }

  SharedText& shared_;
  Buffer* out_ = nullptr;
  Nesting nesting_;
  std::string scratch_;
  Value leaked_length_;
  std::vector<const Contexts::Span*> contexts_;
  std::vector<std::pair<const Field*, Cursor>> last_fields_;
};

}  // namespace

RendererFactory readable_renderers(const Chunk& chunk, const PrintOptions& options) {
  return [shared = std::make_shared<SharedText>(chunk, options)] { return ReadableWriter(*shared); };
}

}  // namespace jfr
