#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/datasets/export.hpp"
#include "apps/batch/batch.hpp"
#include "apps/cli/flags.hpp"

namespace jfr::app {

// The flags of the formats with a row for each event (jsonl, csv and parquet), and the work that they ask for.
class TableFlags {
 public:
  // Adds what the other flags ask for to a recording's treatment, and returns what to tell the user afterwards.
  using Treat = std::function<std::function<void()>(Treatment&, const Batch::Item&)>;

  struct Request {
    std::string format;
    std::size_t stack_depth = SIZE_MAX;
    Treat treat;
  };

  void declare(Flags& flags);

  bool splits() const { return split_; }
  bool prints_schema() const { return prints_schema_; }
  // For any other format. Throws UsageError if one of the flags was given.
  void refuse(const std::string& format) const;

  // For a recording with an output of its own.
  Work plan(const Batch::Item& item, const Request& request) const;
  // For recordings that share one. It is written only if all of them can be read, unless the user has said otherwise.
  void write_together(Runner& runner, const Batch::ItemMaker& item_for, const Request& request) const;

 private:
  std::shared_ptr<datasets::Schema> new_schema(const Request& request, bool several) const;
  bool needs_survey(const Request& request) const { return request.format != "jsonl" && !schema_file_; }
  datasets::Destination destination(const Batch::Item& item, const Request& request,
                                    const OutputOptions& options) const;
  bool goes_on(const Runner& runner) const;

  std::string shape_;
  std::vector<std::string> fields_;
  bool split_ = false;
  bool skips_damaged_ = false;
  bool prints_schema_ = false;
  std::optional<std::string> schema_file_;
  mutable std::shared_ptr<datasets::Schema> shared_schema_;  // If it is the same for every recording.
};

}  // namespace jfr::app
