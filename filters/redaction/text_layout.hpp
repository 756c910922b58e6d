#pragma once

#include <absl/container/inlined_vector.h>

#include <string>
#include <vector>

#include "filters/redaction/places.hpp"
#include "filters/redaction/seal_list.hpp"
#include "filters/text/text_rules.hpp"
#include "jfr/value.hpp"

namespace jfr::filters {

// What a field holds, for a seal and for renaming.
enum class Content : std::uint8_t {
  text,
  constant,
  report,
  jvm_options,
  property_name,
  property_value,
  thread_name,
  library_path,
  module_location,
  symbol,  // An entry of that pool, which is judged wherever it is used.
  // These are renamed by --hide-code too.
  class_name,
  package_name,
  descriptor,
  method_name,
  field_name,
  module_version,
  loader_name,
  // These are numbers.
  secret_number,
  unlisted_number,
  characters,
};

// A row of the policy's table: a field, and what happens to it.
struct Slot {
  const Field* field = nullptr;    // Null for an entry of the string pool.
  const Field* sibling = nullptr;  // The name of this value, or the class or module that owns this name.
  TextContext context;
  Content content = Content::text;
  PlaceIndex place = 0;
  // Its text needs more than a pool entry gets by itself, so it is examined wherever it is used.
  bool particular = false;

  // Those come by the thousand, and no other field has a say in them.
  bool is_error() const { return context.reading == Reading::error && sibling == nullptr; }
};

// Native profilers name an unknown frame by its library's path, which is no code.
inline bool is_library_path(std::string_view name) { return name.starts_with('/'); }

// One text in an event or a constant.
struct StoredText {
  const Slot& slot;
  Bytes stored;  // A string from its tag on, or a key.
  StoredString string;
  Bytes sibling;  // From the slot's sibling on.

  bool in_pool() const { return string.encoding == StringEncoding::pooled; }
  bool is_code() const { return slot.context.reading == Reading::code && !is_library_path(as_text(string.content)); }

  // Empty if it is null.
  std::string_view text(const Chunk& chunk, std::string& scratch) const;
  Value sibling_value(const Chunk& chunk) const;
};

// Where the texts of one metadata's types are, and the numbers that a policy changes.
class TextLayout {
 public:
  TextLayout(const Metadata& metadata, const TextRules& rules, const SealList& seal, Places& places);

  bool has_slots(const Type& type) const { return !types_[type.index].steps.empty(); }
  bool has_texts(const Type& type) const { return types_[type.index].has_texts; }
  bool has_numbers(const Type& type) const { return types_[type.index].has_numbers; }
  // Whether only a type's own bytes, whatever field they are in, can show that its texts need a change.
  bool has_only_plain_text(const Type& type) const { return types_[type.index].is_plain; }
  // Class, method and package names share this pool with class loaders' names. Null if there is none.
  const Type* symbols() const { return symbols_; }
  // The fields whose symbols are names of code.
  bool names_code(const Field& field) const { return code_symbols_.contains(&field); }

  // Calls `visit(const StoredText&)` for each text of an event or a constant, and `visit_number(slot, stored)`.
  template <class Visit, class VisitNumber>
  void for_each_slot(const Type& type, Bytes bytes, const Visit& visit, const VisitNumber& visit_number) const {
    const Steps& steps = types_[type.index];
    if (steps.has_siblings) return walk(steps, bytes, field_starts(type, bytes).data(), visit, visit_number);
    walk(steps, bytes, nullptr, visit, visit_number);
  }
  template <class Visit>
  void for_each_text(const Type& type, Bytes bytes, const Visit& visit) const {
    for_each_slot(type, bytes, visit, [](const Slot& /*slot*/, Bytes /*stored*/) {});
  }

 private:
  struct Step {
    enum class Kind : std::uint8_t { skip, text, number, nested };
    std::uint32_t varints = 0;  // Skipped first.
    Kind kind = Kind::skip;
    Slot slot;
  };
  struct Steps {
    std::vector<Step> steps;
    bool has_texts = false;
    bool has_numbers = false;
    bool is_plain = false;
    bool has_siblings = false;
    bool is_made = false;
  };

  template <class Visit, class VisitNumber>
  void walk(const Steps& steps, Bytes bytes, const std::uint8_t* const* starts, const Visit& visit,
            const VisitNumber& visit_number) const {
    Cursor cursor(bytes);
    for (const Step& step : steps.steps) {
      cursor.skip_varints(step.varints);
      const Field* field = step.slot.field;
      if (step.kind == Step::Kind::skip) {
        cursor = after_field(*field, cursor);
        continue;
      }
      for (std::uint64_t count = field != nullptr && field->array ? cursor.count() : 1; count > 0; --count) {
        const std::uint8_t* begin = cursor.at();
        if (step.kind == Step::Kind::text) [[likely]] {
          const StoredString string = field != nullptr && field->pooled
                                          ? StoredString{StringEncoding::pooled, {}, cursor.varint()}
                                          : cursor.string();
          if (string.encoding >= StringEncoding::pooled)
            visit(StoredText{step.slot, {begin, cursor.at()}, string, sibling_bytes(step.slot, bytes, starts)});
          continue;
        }
        if (field->is_varint)
          cursor.skip_varint();
        else
          cursor = after_value(*field->type, cursor);
        if (step.kind == Step::Kind::number)
          visit_number(step.slot, Bytes(begin, cursor.at()));
        else
          for_each_slot(*field->type, {begin, cursor.at()}, visit, visit_number);
      }
    }
  }

  static Bytes sibling_bytes(const Slot& slot, Bytes bytes, const std::uint8_t* const* starts) {
    return slot.sibling == nullptr ? Bytes() : Bytes(starts[slot.sibling->index], bytes.data() + bytes.size());
  }

  // By value, so that the cursor can stay in registers.
  static Cursor after_field(const Field& field, Cursor cursor);
  static Cursor after_value(const Type& type, Cursor cursor);
  static absl::InlinedVector<const std::uint8_t*, 16> field_starts(const Type& type, Bytes bytes);
  const Steps& make_steps(const Type& type, const std::vector<std::vector<Slot>>& slots);

  const Type* symbols_;
  std::vector<Steps> types_;  // By type index.
  absl::flat_hash_set<const Field*> code_symbols_;
};

// Whether a value of this type is stored as one string, as a simple type around one is.
bool is_stored_as_string(const Type& type);

}  // namespace jfr::filters
