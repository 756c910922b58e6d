#pragma once

#include <map>
#include <memory>
#include <string>

#include "analysis/datasets/layout.hpp"
#include "libjfr/export/json_writer.hpp"
#include "libjfr/writing/treatment.hpp"

namespace jfr::datasets {

// The columns of each event type, wide enough for every chunk of every recording. A header cannot be taken back, so
// they are found before a row is written. JSON lines need none.
class Schema {
 public:
  using Tables = std::map<std::string, tables::Column, std::less<>>;
  // By type index. Nothing for a type that has no table, or does not fit it.
  using Layouts = std::vector<std::optional<Source>>;

  explicit Schema(Options options) : options_(std::move(options)), json_(options_.json) {}

  const Options& options() const { return options_; }
  JsonFormat& json() { return json_; }

  // A pass that adds the types of which the treatment keeps events.
  std::shared_ptr<Pass> survey(const Treatment& treatment);
  // A line of JSON for each table. Adding the lines of several schemas gives one that is as wide as all.
  std::string text() const;
  void add_text(std::string_view text);

  // The rest is for when the schema is complete.

  // By type name. If there are no events, but just one type is wanted, that one.
  const Tables& tables() const { return tables_.empty() && without_events_.size() == 1 ? without_events_ : tables_; }
  std::shared_ptr<const Layouts> layouts(const Metadata& metadata);
  // Throws if there is none.
  static const Source& layout(const Layouts& layouts, const Type& type) {
    if (!layouts[type.index]) [[unlikely]]
      refuse_type();
    return *layouts[type.index];
  }

 private:
  class Survey;

  static void add(Tables& tables, const std::string& type_name, const tables::Column& column);
  [[noreturn]] static void refuse_type();

  Options options_;
  JsonFormat json_;
  Tables tables_;
  Tables without_events_;  // The first two.
  MetadataMemo<Layouts> layouts_;
  // Which of the types of the last metadata have been added, since most chunks have the same.
  std::shared_ptr<const Metadata> last_metadata_;
  std::vector<bool> added_;
};

}  // namespace jfr::datasets
