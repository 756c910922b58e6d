#pragma once

// How the events of one type become the columns of a table.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/tables/schema.hpp"
#include "filters/jfrpath/term.hpp"
#include "libjfr/export/json_writer.hpp"
#include "libjfr/model/field_reader.hpp"

namespace jfr::datasets {

using jfrpath::Datum;
using tables::ColumnType;

enum class Format : std::uint8_t { json_lines, csv, parquet };

struct Options {
  Format format = Format::json_lines;
  JsonOptions json;
  std::vector<jfrpath::Expression> fields;  // Paths from an event, in this order; empty for all its fields.
  bool names_recordings = false;            // Each row says which it is from. Parquet needs it.
};

// Throws QueryError unless the text is a path.
jfrpath::Expression parse_field(std::string_view text);

// Where a column's values come from.
struct Source {
  enum class Kind : std::uint8_t {
    absent,  // This type has none.
    field,   // Of the struct around it.
    path,    // From the event.
    itself,  // What is around it: an element of a list, or the event for the columns of chosen paths.
  };
  // What is taken of the value.
  enum class Part : std::uint8_t { all, name, nano_of_micro };

  // Not decoded, and perhaps in `storage`. `fields` reads `owner`.
  Datum value_in(const Datum& owner, FieldReader& fields, Value& storage, jfrpath::Scratch& scratch) const {
    if (kind != Kind::field) return other_value_in(owner, scratch);
    storage = fields.read(*field);
    if (part == Part::name) storage = storage.get("name");
    return storage.is_null() ? Datum() : Datum::stored(&storage);
  }
  Datum other_value_in(const Datum& owner, jfrpath::Scratch& scratch) const;

  std::string name;
  ColumnType type = ColumnType::structure;
  Kind kind = Kind::absent;
  Part part = Part::all;
  const Field* field = nullptr;
  std::shared_ptr<const jfrpath::Term> path;
  std::vector<Source> members;

  // Once it is arranged.
  std::size_t first_leaf = 0;
  std::size_t leaves = 1;
  bool has_lists = false;
  std::size_t members_hash = 0;  // Of their names and types, at every depth.
};

// A structure that stands for the event. It points into the type's metadata. Throws past 10,000 columns.
Source layout_of(const Type& event_type, const Options& options);
// Whether the type has the field that a chosen path leads to.
bool has_field(const Type& event_type, const jfrpath::Expression& path);

tables::Column column_of(const Source& source);
// With the members and types of `column`, which is as wide or wider. Its leaves are numbered from `first_leaf`.
// Nothing if it is narrower after all.
std::optional<Source> arranged(Source source, const tables::Column& column, std::size_t first_leaf);

// Calls `visit(member, value)` for each member of a structure, whose value is not null.
template <class Visit>
void for_each_member(const Source& structure, const Datum& value, jfrpath::Scratch& scratch, Visit visit) {
  FieldReader fields(value.stored());
  Value storage;
  for (const Source& member : structure.members) visit(member, member.value_in(value, fields, storage, scratch));
}

}  // namespace jfr::datasets
