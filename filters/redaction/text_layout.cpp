#include "filters/redaction/text_layout.hpp"

#include "filters/selection/names.hpp"
#include "libjfr/reading/walk.hpp"

namespace jfr::filters {
namespace {

// The part of a field's name before one of these last words; nothing if it ends in none.
std::optional<std::string> stem(const Field& field, std::initializer_list<std::string_view> last_words) {
  const Words words(field.name);
  if (words.size() == 0) return {};
  const std::string_view last = words.joined(words.size() - 1);
  if (std::find(last_words.begin(), last_words.end(), last) == last_words.end()) return {};
  return std::string(words.all().substr(0, words.all().size() - last.size()));
}

// `key` for `value`, `name` for `newValue`, `headerName` for `headerValue`.
const Field* name_field_of(const Type& type, const Field& value) {
  const auto value_stem = stem(value, {"value", "values", "val"});
  if (!value_stem) return nullptr;
  const Field* best = nullptr;
  int best_rank = 0;
  for (const Field& field : type.fields) {
    if (field.array || !is_stored_as_string(*field.type)) continue;
    const auto name_stem = stem(field, {"key", "name", "header", "property", "param", "parameter", "variable", "option",
                                        "attribute", "setting", "tag", "field"});
    const int rank = !name_stem ? 0 : name_stem == value_stem ? 3 : name_stem->empty() ? 2 : 1;
    if (rank > best_rank) best = &field, best_rank = rank;
  }
  return best;
}

TextContext::Kind kind_of(const Type& type, const Field& field, const RuleSet& rules) {
  for (const std::string_view entry : rules.configuration) {
    const std::size_t slash = entry.rfind('/');
    if (glob_matches(entry.substr(slash + 1), field.name) && type_name_matches(entry.substr(0, slash), type.name))
      return field.name == "jvmArguments" ? TextContext::Kind::jvm_arguments : TextContext::Kind::configuration;
  }
  return TextContext::Kind::text;
}

std::vector<TextSlot> slots_of(const Type& type, const Type* symbols, const Detector& detector, Places& places) {
  if (type.kind == TypeKind::string) return {{.place = places.of(type, nullptr)}};
  std::vector<TextSlot> slots;
  for (const Field& field : type.fields) {
    if (!is_stored_as_string(*field.type)) continue;
    TextSlot slot{.field = &field, .code = is_code(type, field)};
    if (!slot.code) {
      slot.name_field = name_field_of(type, field);
      slot.context = {kind_of(type, field, detector.rules()), detector.names().judge(field.name)};
    }
    slots.push_back(slot);
  }
  for (const TextSlot& value : slots)
    for (TextSlot& name : slots)
      if (name.field == value.name_field) name.context = {.kind = TextContext::Kind::name};
  for (TextSlot& slot : slots) {
    const TextContext& context = slot.context;
    slot.particular = slot.name_field != nullptr || context.kind != TextContext::Kind::text ||
                      context.name.certainty != Certainty::none || context.name.version ||
                      (slot.field->type == symbols && !slot.code);
  }
  std::erase_if(slots, [](const TextSlot& slot) { return slot.field->pooled && !slot.particular; });
  for (TextSlot& slot : slots) slot.place = places.of(type, slot.field);
  return slots;
}

}  // namespace

bool is_code(const Type& type, const Field& field) {
  for (const std::string_view name : {"java.lang.Class", "jdk.types.Method", "jdk.types.Package", "jdk.types.Symbol",
                                      "jdk.types.CalleeMethod", "jdk.types.OldObjectField"})
    if (type.modern_name == name) return true;
  return type.modern_name == "jdk.types.Module" && field.name != "location";
}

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

TextLayout::TextLayout(const Metadata& metadata, const Detector& detector, Places& places)
    : symbols_(metadata.find_type("jdk.types.Symbol")) {
  std::vector<std::vector<TextSlot>> slots;
  std::vector<bool> holds_text;
  for (const Type& type : metadata.types()) {
    slots.push_back(slots_of(type, symbols_, detector, places));
    holds_text.push_back(!slots.back().empty() || type.plan.may_hold_strings);
  }
  const auto is_plain = [](const Step& step) { return step.kind != Step::Kind::nested && !step.slot.particular; };
  for (const Type& type : metadata.types()) {
    steps_.push_back(steps_of(type, slots, holds_text));
    plain_.push_back(std::ranges::all_of(steps_.back(), is_plain) ? 1 : 0);
  }
}

std::vector<TextLayout::Step> TextLayout::steps_of(const Type& type, const std::vector<std::vector<TextSlot>>& slots,
                                                   const std::vector<bool>& holds_text) {
  if (type.kind == TypeKind::string) return {{0, Step::Kind::text, slots[type.index].front()}};
  std::vector<Step> steps;
  std::uint32_t varints = 0;
  auto slot = slots[type.index].begin();
  for (const Field& field : type.fields) {
    if (slot != slots[type.index].end() && slot->field == &field)
      steps.push_back({std::exchange(varints, 0), Step::Kind::text, *slot++});
    else if (field.is_varint)
      ++varints;
    else if (!field.pooled && holds_text[field.type->index])
      steps.push_back({std::exchange(varints, 0), Step::Kind::nested, {.field = &field}});
    else
      steps.push_back({std::exchange(varints, 0), Step::Kind::skip, {.field = &field}});
  }
  while (!steps.empty() && steps.back().kind == Step::Kind::skip) steps.pop_back();
  return steps;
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
