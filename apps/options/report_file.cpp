#include "apps/options/report_file.hpp"

#include <fmt/core.h>

#include "apps/batch/discovery.hpp"
#include "libjfr/io/recording_names.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::app {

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

void ReportFile::add(const std::string& input_name, const filters::RedactionReport& redactions,
                     std::string_view members) {
  if (!path_) return;
  recordings_.append(recordings_.empty() ? "\n{\"input\":" : ",\n{\"input\":");
  std::string scratch;
  put_json_string(recordings_, StoredString{StringEncoding::utf8, as_bytes(input_name)}.text(scratch));
  recordings_.push_back(',');
  put_json_members(recordings_, redactions);
  recordings_.append(members);
  recordings_.push_back('}');
}

void ReportFile::write(const std::string& policy_name, const Batch& batch, std::string_view members) const {
  if (!path_ || recordings_.empty()) return;
  const auto output = open_output(*path_, batch.shared_output_options());
  output->write(as_bytes(
      fmt::format("{{\"policy\":\"{}\"{},\"recordings\":[{}\n]}}\n", policy_name, members, recordings_.text())));
  output->commit();
}

}  // namespace jfr::app
