#include "filters/redaction/text_layout.hpp"

#include "libjfr/reading/walk.hpp"

namespace jfr::filters {
namespace {

// The part of a field's name before one of these last words; nothing if it ends in none.
std::optional<std::string> stem(const Field& field, std::initializer_list<std::string_view> last_words) {
  const Words words(field.name);
  if (words.size() == 0 || !is_among(words.joined(words.size() - 1), last_words)) return {};
  return std::string(words.all().substr(0, words.all().size() - words.joined(words.size() - 1).size()));
}

// Finds `key` for `value`, `name` for `newValue`, and `headerName` for `headerValue`.
class PairFinder {
 public:
  explicit PairFinder(const Type& type) {
    for (const Field& field : type.fields) {
      if (field.array || !is_stored_as_string(*field.type)) continue;
      const auto name = stem(field, {"key", "name", "header", "property", "param", "parameter", "variable", "option",
                                     "attribute", "setting", "tag", "field"});
      if (name) names_.try_emplace(*name, &field);
      if (name && first_ == nullptr) first_ = &field;
    }
  }

  const Field* name_of(const Field& value) const {
    const auto wanted = first_ == nullptr ? std::nullopt : stem(value, {"value", "values", "val"});
    if (!wanted) return nullptr;
    const auto found = names_.contains(*wanted) ? names_.find(*wanted) : names_.find("");
    return found == names_.end() ? first_ : found->second;
  }

 private:
  absl::flat_hash_map<std::string, const Field*> names_;
  const Field* first_ = nullptr;
};

// Where the JVM keeps names of code, and the field that says whose they are.
struct CodeField {
  std::string_view type;
  std::string_view field;
  Content content;
  std::string_view owner{};
};
constexpr std::array code_fields{
    CodeField{"java.lang.Class", "name", Content::class_name},
    CodeField{"jdk.types.Package", "name", Content::package_name},
    CodeField{"jdk.types.Module", "name", Content::package_name},
    CodeField{"jdk.types.Module", "version", Content::module_version, "name"},
    CodeField{"jdk.types.Module", "location", Content::module_location},
    CodeField{"jdk.types.ClassLoader", "name", Content::loader_name, "type"},
    CodeField{"jdk.types.Method", "name", Content::method_name, "type"},
    CodeField{"jdk.types.Method", "descriptor", Content::descriptor},
    CodeField{"jdk.types.CalleeMethod", "type", Content::class_name},
    CodeField{"jdk.types.CalleeMethod", "name", Content::method_name, "type"},
    CodeField{"jdk.types.CalleeMethod", "descriptor", Content::descriptor},
    CodeField{"jdk.types.OldObjectField", "name", Content::field_name},
    CodeField{"jdk.types.Symbol", "string", Content::symbol},
    CodeField{"java.lang.Thread", "javaName", Content::thread_name},
    CodeField{"java.lang.Thread", "osName", Content::thread_name},
    CodeField{"jdk.types.ThreadGroup", "name", Content::thread_name},
    CodeField{"jdk.NativeLibrary", "name", Content::library_path},
    CodeField{"jdk.NativeLibraryLoad", "name", Content::library_path},
    CodeField{"jdk.InitialSystemProperty", "key", Content::property_name},
    CodeField{"jdk.InitialSystemProperty", "value", Content::property_value, "key"},
};

bool has_unit(const Field& field) {
  return field.time_kind != TimeKind::none || std::ranges::any_of(field.annotations, [](const Annotation& annotation) {
           return is_among(annotation.name,
                           {"jdk.jfr.dataamount", "jdk.jfr.frequency", "jdk.jfr.percentage", "jdk.jfr.memoryaddress"});
         });
}

// Makes the rows of the policy's table for one type.
class SlotMaker {
 public:
  SlotMaker(const Type& type, const TextRules& rules, const SealList& seal)
      : type_(type), rules_(rules), seal_(seal), pairs_(type) {}

  std::vector<Slot> make(const Type* symbols) const {
    if (type_.kind == TypeKind::string) return {{}};
    std::vector<Slot> slots;
    for (const Field& field : type_.fields) {
      if (is_stored_as_string(*field.type))
        slots.push_back(text_slot(field));
      else if (const auto content = number_content(field))
        slots.push_back({.field = &field,
                         .context = {.name = rules_.names.judge(field.name)},
                         .content = *content,
                         .particular = true});
    }
    std::vector<bool> is_name(type_.fields.size());
    for (const Slot& slot : slots)
      if (slot.sibling != nullptr && slot.content < Content::class_name) is_name[slot.sibling->index] = true;
    for (Slot& slot : slots) {
      if (is_name[slot.field->index]) slot.context = {Reading::name};
      const bool is_code = slot.context.reading == Reading::code;
      slot.particular |= slot.sibling != nullptr || slot.content != Content::text ||
                         (!is_code && !slot.context.is_plain()) ||
                         (slot.field->type == symbols && (!is_code || seal_.seals()));
    }
    return slots;
  }

 private:
  Slot text_slot(const Field& field) const {
    Reading reading = Reading::text;
    for (const ReadingRule& rule : rules_.rules.readings)
      if (rule.reading > reading && names_field(rule.fields, type_, field)) reading = rule.reading;
    Slot slot{.field = &field, .context = {reading}};
    if (reading != Reading::code)
      slot = {&field, pairs_.name_of(field), TextContext::of(reading, rules_.names.judge(field.name))};
    if (!seal_.renames()) return slot;
    const auto known = std::ranges::find_if(code_fields, [&](const CodeField& entry) {
      return entry.field == field.name && entry.type == type_.modern_name;
    });
    if (known != code_fields.end() && (seal_.seals() || known->content >= Content::class_name)) {
      slot.content = known->content;
      if (!known->owner.empty()) slot.sibling = type_.field(known->owner);
    } else if (seal_.seals() && seal_.is_known_field(type_, field)) {
      const SealRules& lists = seal_.rules();
      for (const auto& [globs, content] : {std::pair(&lists.constants, Content::constant),
                                           {&lists.reports, Content::report},
                                           {&lists.options, Content::jvm_options}})
        if (names_field(*globs, type_, field)) slot.content = content;
    }
    return slot;
  }

  std::optional<Content> number_content(const Field& field) const {
    const TypeKind kind = field.type->kind;
    // A pooled number is changed in its pool, as a field of a simple type.
    if (field.pooled || kind == TypeKind::structure || kind == TypeKind::boolean || has_unit(field)) return {};
    const bool is_whole = kind == TypeKind::int32 || kind == TypeKind::int64;
    if (is_whole && any_rule_takes_numbers_) {
      const NameVerdict name = rules_.names.judge(field.name);
      if (name.numbers && name.certainty >= Certainty::named) return Content::secret_number;
    }
    if (!seal_.seals() || seal_.is_known_field(type_, field) ||
        (type_.is_event && is_among(field.name, {"starttime", "duration"})))
      return {};
    if (is_whole || kind == TypeKind::float32 || kind == TypeKind::float64) return Content::unlisted_number;
    return field.array || kind == TypeKind::character ? std::optional(Content::characters) : std::nullopt;
  }

  const Type& type_;
  const TextRules& rules_;
  const SealList& seal_;
  PairFinder pairs_;
  // The JDK's own events have no such field, and many others.
  bool any_rule_takes_numbers_ =
      !type_.modern_name.starts_with("jdk.") && std::ranges::any_of(rules_.rules.names, &NameRule::numbers);
};

}  // namespace

bool is_stored_as_string(const Type& type) {
  if (!type.simple) return type.kind == TypeKind::string;
  const Field& only = type.fields.front();
  return !only.pooled && !only.array && is_stored_as_string(*only.type);
}

std::string_view StoredText::text(const Chunk& chunk, std::string& scratch) const {
  if (!in_pool()) return string.text(scratch);
  if (slot.field == nullptr) return {};
  Cursor cursor(stored);
  return Value::read_element(chunk, *slot.field, cursor).text(scratch);
}

Value StoredText::sibling_value(const Chunk& chunk) const {
  Cursor cursor(sibling);
  return slot.sibling == nullptr ? Value() : Value::read(chunk, *slot.sibling, cursor);
}

TextLayout::TextLayout(const Metadata& metadata, const TextRules& rules, const SealList& seal, Places& places)
    : symbols_(metadata.find_type("jdk.types.Symbol")), types_(metadata.types().size()) {
  std::vector<std::vector<Slot>> all;
  for (const Type& type : metadata.types()) {
    std::vector<Slot>& slots = all.emplace_back(SlotMaker(type, rules, seal).make(symbols_));
    for (const Slot& slot : slots)
      if (slot.context.reading == Reading::code && slot.field->pooled && slot.field->type == symbols_)
        code_symbols_.insert(slot.field);
    std::erase_if(slots,
                  [](const Slot& slot) { return slot.field != nullptr && slot.field->pooled && !slot.particular; });
    for (Slot& slot : slots) slot.place = places.of(type, slot.field);
  }
  for (const Type& type : metadata.types()) make_steps(type, all);
}

// The metadata's reader has refused types that hold themselves, or are nested deeply.
const TextLayout::Steps& TextLayout::make_steps(const Type& type, const std::vector<std::vector<Slot>>& slots) {
  Steps& made = types_[type.index];
  if (std::exchange(made.is_made, true)) return made;
  std::vector<Step>& steps = made.steps;
  auto slot = slots[type.index].begin();
  if (type.kind == TypeKind::string) steps.push_back({0, Step::Kind::text, *slot++});
  std::uint32_t varints = 0;
  for (const Field& field : type.fields) {
    if (slot != slots[type.index].end() && slot->field == &field) {
      steps.push_back({std::exchange(varints, 0),
                       slot->content >= Content::secret_number ? Step::Kind::number : Step::Kind::text, *slot});
      made.has_siblings |= slot++->sibling != nullptr;
    } else if (field.is_varint && (field.pooled || field.type->kind != TypeKind::structure)) {
      ++varints;
    } else {
      const bool nested = !field.pooled && !make_steps(*field.type, slots).steps.empty();
      steps.push_back({std::exchange(varints, 0), nested ? Step::Kind::nested : Step::Kind::skip, {.field = &field}});
    }
  }
  while (!steps.empty() && steps.back().kind == Step::Kind::skip) steps.pop_back();
  made.has_texts = std::ranges::any_of(
      steps, [](const Step& step) { return step.kind == Step::Kind::text || step.kind == Step::Kind::nested; });
  made.is_plain = std::ranges::none_of(steps, [](const Step& step) {
    return step.kind == Step::Kind::nested || (step.kind == Step::Kind::text && step.slot.particular);
  });
  made.has_numbers = std::ranges::any_of(steps, [](const Step& step) { return step.kind == Step::Kind::number; });
  return made;
}

absl::InlinedVector<const std::uint8_t*, 16> TextLayout::field_starts(const Type& type, Bytes bytes) {
  absl::InlinedVector<const std::uint8_t*, 16> starts;
  Cursor cursor(bytes);
  for (const Field& field : type.fields) {
    starts.push_back(cursor.at());
    Value::skip(field, cursor);
  }
  return starts;
}

Cursor TextLayout::after_field(const Field& field, Cursor cursor) {
  Value::skip(field, cursor);
  return cursor;
}

Cursor TextLayout::after_value(const Type& type, Cursor cursor) {
  SkipEverything skip;
  jfr::walk(type.plan, cursor, skip);
  return cursor;
}

}  // namespace jfr::filters
