#include "analysis/datasets/csv_columns.hpp"

#include <algorithm>

#include "jfr/error.hpp"

namespace jfr {
namespace {

constexpr std::size_t max_columns = 10'000;
constexpr std::size_t max_depth = 4;

class Flattener {
 public:
  Flattener(std::vector<std::string>& names, JsonShape shape) : names_(names), plain_(shape == JsonShape::plain) {}

  CsvField flatten(const Field& field, const std::string& prefix) {
    const std::string name = prefix + std::string(field.name);
    CsvField result{.field = &field};
    const Type& type = *field.type;
    result.by_name = plain_ && !open_.empty() && open_.back()->name == "java.lang.Thread" && !field.array &&
                     !type.simple && type.field("name") != nullptr;
    if (result.by_name || !spreads(field)) {
      if (names_.size() == max_columns) throw Error("an event type has more columns than the limit of 10,000");
      names_.push_back(name);
      return result;
    }
    const std::size_t first = names_.size();
    open_.push_back(&type);
    for (const Field& member : type.fields) result.members.push_back(flatten(member, name + "."));
    open_.pop_back();
    result.width = names_.size() - first;
    return result;
  }

 private:
  // An array, or a type that can hold itself, has no fixed number of cells.
  bool spreads(const Field& field) const {
    const Type& type = *field.type;
    if (field.array || type.kind != TypeKind::structure || type.simple || type.fields.empty()) return false;
    if (plain_ && type.name == "java.lang.Class") return false;
    return open_.size() < max_depth && std::find(open_.begin(), open_.end(), &type) == open_.end();
  }

  std::vector<std::string>& names_;
  bool plain_;
  std::vector<const Type*> open_;
};

}  // namespace

CsvColumns::CsvColumns(const Type& event_type, const JsonOptions& options) {
  Flattener flattener(names, options.shape);
  const auto add = [&](const Field* field) {
    const auto is_it = [&](const CsvField& earlier) { return earlier.field == field; };
    if (field != nullptr && std::none_of(fields.begin(), fields.end(), is_it))
      fields.push_back(flattener.flatten(*field, ""));
  };
  for (const std::string& name : options.fields) add(event_type.field(name));
  if (!options.fields.empty()) return;
  for (const Field& field : event_type.fields) add(&field);
}

}  // namespace jfr
