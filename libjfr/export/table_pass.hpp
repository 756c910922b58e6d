#pragma once

#include <mutex>
#include <set>
#include <variant>

#include "libjfr/export/json_writer.hpp"
#include "libjfr/export/table_output.hpp"

namespace jfr {

// One output for all rows, or a file for each event type.
using TableDestination = std::variant<OutputOpener, TableOpener>;

// What the formats with a row for each event have in common.
class TablePass : public TextPass {
 public:
  TablePass(Treatment treatment, const TableDestination& destination, std::shared_ptr<JsonFormat> format);

  // Those of the options' fields that no selected type has.
  const std::set<std::string>& missing_fields() const { return missing_fields_; }

 protected:
  virtual RendererFactory rows(const Chunk& chunk) = 0;
  // Of a file for one type.
  virtual std::string header(std::string_view /*type_name*/) const { return {}; }

  JsonFormat& format() const { return *format_; }
  bool splits() const { return splits_; }

 private:
  RendererFactory renderers(const Chunk& chunk, const EventSelector& selector) final;

  bool splits_;
  std::shared_ptr<JsonFormat> format_;
  std::mutex mutex_;
  std::set<std::string> missing_fields_;
  std::map<std::string, Table, std::less<>> tables_;
};

}  // namespace jfr
