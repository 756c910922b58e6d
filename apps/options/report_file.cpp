#include "apps/options/report_file.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "apps/batch/discovery.hpp"
#include "libjfr/io/recording_names.hpp"

namespace jfr::app {
namespace {

using Json = nlohmann::ordered_json;

Json rows_as_json(const std::vector<filters::RedactionReport::Row>& rows) {
  Json array = Json::array();
  for (const auto& row : rows) {
    Json& object = array.emplace_back(Json{{"rule", row.rule}, {"place", row.place}});
    if (!row.reason.empty()) object["reason"] = row.reason;
    object["count"] = row.count;
  }
  return array;
}

// A listed value can be in the name of a file or a type. The report's own words stay, since programs read them.
void censor(Json& value, const filters::Redactor& redactor) {
  if (value.is_string()) value = redactor.without_listed(value.get_ref<const std::string&>());
  if (!value.is_structured()) return;
  for (const auto& member : value.items())
    if (member.key() != "rule" && member.key() != "reason" && member.key() != "policy")
      censor(member.value(), redactor);
}

}  // namespace

void ReportFile::declare(Flags& flags) {
  flags.add_text("--report", "FILE", path_, "Write each rule, place and count as JSON");
}

void ReportFile::check(const PolicyOptions& policy) const {
  if (!path_ || path_ == "-") return;
  if (is_recording_name(std::filesystem::path(*path_).filename().string()) || is_recording_file(*path_))
    throw UsageError(
        fmt::format("--report {} names a recording; give the report a name of its own, such as report.json", *path_));
  for (const std::string& file : policy.files()) {
    std::error_code absent;
    if (std::filesystem::equivalent(file, *path_, absent))
      throw UsageError(fmt::format("--report would replace {}, which this run reads; give it another name", file));
  }
}

bool ReportFile::is(const std::string& output_name) const {
  return path_ && std::filesystem::weakly_canonical(std::filesystem::absolute(*path_)) ==
                      std::filesystem::weakly_canonical(std::filesystem::absolute(output_name));
}

void ReportFile::add(const std::string& input_name, const filters::RedactionReport& redactions, const Json& more) {
  if (!path_) return;
  Json recording{{"input", input_name},
                 {"replaced", rows_as_json(redactions.replaced)},
                 {"only_where_named", rows_as_json(redactions.only_where_named)},
                 {"remaining", rows_as_json(redactions.remaining)},
                 {"warnings", redactions.warnings}};
  recording.update(more);
  recordings_.push_back(recording.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void ReportFile::write(PolicyOptions& policy, const OutputOptions& options, const Json& more) const {
  if (!path_ || recordings_.empty()) return;
  Json report{{"policy", policy.policy_name()}};
  report.update(more);
  for (const std::string& recording : recordings_) report["recordings"].push_back(Json::parse(recording));
  censor(report, policy.redactor());
  const auto output = open_output(*path_, options);
  output->write(as_bytes(report.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n'));
  output->commit();
}

}  // namespace jfr::app
