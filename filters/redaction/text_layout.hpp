#pragma once

#include <string>
#include <vector>

#include "filters/redaction/places.hpp"
#include "filters/text/detector.hpp"
#include "jfr/value.hpp"

namespace jfr::filters {

// A field that holds text, and what its declaration says about that.
struct TextSlot {
  const Field* field = nullptr;       // Null for an entry of the string pool.
  const Field* name_field = nullptr;  // In a name/value pair, the sibling that names this value.
  TextContext context;
  PlaceIndex place = 0;
  bool code = false;
  // Its text needs more than a pool entry gets by itself, so it is examined wherever it is used.
  bool particular = false;
};

// Native profilers name an unknown frame by its library's path, which is no code.
inline bool is_library_path(Bytes name) { return as_text(name).starts_with('/'); }

// One text in an event or a constant.
struct StoredText {
  const TextSlot& slot;
  const Type& owner;
  Bytes owner_bytes;
  Bytes stored;  // A string from its tag on, or a key.
  StoredString string;

  bool in_pool() const { return string.encoding == StringEncoding::pooled; }

  bool is_code() const { return slot.code && !is_library_path(string.content); }

  // Empty if it is null.
  std::string_view text(const Chunk& chunk, std::string& scratch) const;

  // `judge(name)` gives a NameVerdict.
  template <class Judge>
  TextContext context(const Chunk& chunk, Judge& judge, std::string& scratch) const {
    if (slot.name_field == nullptr) return slot.context;
    const NameVerdict name = judge.judge_name(Value(chunk, owner, owner_bytes).get(*slot.name_field).text(scratch));
    return name.certainty >= slot.context.name.certainty ? TextContext{slot.context.kind, name} : slot.context;
  }
};

// Where the texts of one metadata's types are.
class TextLayout {
 public:
  TextLayout(const Metadata& metadata, const Detector& detector, Places& places);

  bool has_text(const Type& type) const { return !steps_[type.index].empty(); }
  // Whether only a type's own bytes, whatever field they are in, can show that it needs a change.
  bool has_only_plain_text(const Type& type) const { return plain_[type.index] != 0; }
  // Class, method and package names share this pool with class loaders' names. Null if there is none.
  const Type* symbols() const { return symbols_; }

  // Calls `visit(const StoredText&)` for each text of an event or a constant.
  template <class Visit>
  void for_each_text(const Type& type, Bytes bytes, const Visit& visit) const {
    Cursor cursor(bytes);
    for (const Step& step : steps_[type.index]) {
      cursor.skip_varints(step.varints);
      const Field* field = step.slot.field;
      if (step.kind == Step::Kind::skip) {
        cursor = after_field(*field, cursor);
        continue;
      }
      for (std::uint64_t count = field != nullptr && field->array ? cursor.count() : 1; count > 0; --count) {
        const std::uint8_t* begin = cursor.at();
        if (step.kind == Step::Kind::nested) {
          cursor = after_value(*field->type, cursor);
          for_each_text(*field->type, {begin, cursor.at()}, visit);
          continue;
        }
        const StoredString string = field != nullptr && field->pooled
                                        ? StoredString{StringEncoding::pooled, {}, cursor.varint()}
                                        : cursor.string();
        if (string.encoding >= StringEncoding::pooled)
          visit(StoredText{step.slot, type, bytes, {begin, cursor.at()}, string});
      }
    }
  }

 private:
  struct Step {
    enum class Kind : std::uint8_t { skip, text, nested };
    std::uint32_t varints = 0;  // Skipped first.
    Kind kind = Kind::skip;
    TextSlot slot;
  };

  // By value, so that the cursor can stay in registers.
  static Cursor after_field(const Field& field, Cursor cursor);
  static Cursor after_value(const Type& type, Cursor cursor);
  static std::vector<Step> steps_of(const Type& type, const std::vector<std::vector<TextSlot>>& slots,
                                    const std::vector<bool>& holds_text);

  const Type* symbols_;
  std::vector<std::vector<Step>> steps_;  // By type index.
  std::vector<char> plain_;               // Likewise.
};

// Whether a field holds the name of a class, a method, a package, a module or a field.
bool is_code(const Type& type, const Field& field);

// Whether a value of this type is stored as one string, as a simple type around one is.
bool is_stored_as_string(const Type& type);

}  // namespace jfr::filters
