#include "analysis/datasets/export.hpp"

#include <fmt/core.h>

#include "analysis/tables/sinks.hpp"

namespace jfr::datasets {

std::shared_ptr<Export> Export::make(std::shared_ptr<Schema> schema, Destination destination) {
  const auto maker = schema->options().format == Format::parquet ? parquet_export : text_export;
  return maker(std::move(schema), std::move(destination));
}

Export::Export(std::shared_ptr<Schema> schema, Destination destination)
    : schema_(std::move(schema)), options_(schema_->options()), destination_(std::move(destination)) {
  for (const jfrpath::Expression& path : options_.fields) missing_fields_.push_back(&path);
}

void Export::note_fields(const Metadata& metadata, const EventSelector& selector) {
  const std::lock_guard lock(mutex_);
  std::erase_if(missing_fields_, [&](const jfrpath::Expression* path) {
    return std::ranges::any_of(metadata.types(), [&](const Type& type) {
      return type.is_event && selector.may_keep(type) && has_field(type, *path);
    });
  });
}

void Export::check() const {
  const std::lock_guard lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
}

std::vector<std::string> Export::warnings() const {
  std::vector<std::string> warnings;
  warnings.reserve(missing_fields_.size() + 1);
  for (const jfrpath::Expression* path : missing_fields_)
    warnings.push_back(fmt::format("--fields '{}' is no field of any selected event type", path->place.text()));
  if (!has_rows_ && !destination_.open_file)
    warnings.emplace_back(options_.format == Format::parquet ? "no event is selected"
                                                             : "no event is selected, so no file is written");
  return warnings;
}

void CellMaker::put_json(Buffer& out, const Datum& value) {
  if (value.kind() == Datum::Kind::stored) return writer_.put_value(out, value.stored());
  if (value.is_scalar()) return tables::put_json(out, value);
  const std::size_t start = out.size();
  for (const Datum& item : value.list()) {
    out.push_back(',');
    put_json(out, item);
  }
  tables::enclose_json(out, start, '[', ']');
}

Datum CellMaker::other_cell(const Datum& value) {
  const Value none;
  const Value& stored = value.kind() == Datum::Kind::stored ? value.stored() : none;
  if (plain_ && stored.kind() == Value::Kind::structure && role_of(*stored.type()) == Role::java_class &&
      stored.type()->field("name") != nullptr)
    return stored.get("name").is_null() ? Datum() : Datum::text(scratch.arena.copy(class_name(stored)));
  // The JDK's shape keeps the numbers that stand for "not available", and spells times in its own way.
  const bool is_time = stored.time_kind() != TimeKind::none;
  if (stored.kind() == Value::Kind::integer && !is_time && is_unavailable(stored))
    return Datum::integer(stored.integer());
  if (!stored.is_null() && stored.kind() < Value::Kind::structure && !is_time)
    return Datum::of(stored, Unit::none, scratch.arena);
  text_.clear();
  put_json(text_, value);
  return Datum::text(is_time ? text_.text().substr(1, text_.size() - 2) : text_.text());
}

}  // namespace jfr::datasets
