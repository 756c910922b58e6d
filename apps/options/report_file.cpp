#include "apps/options/report_file.hpp"

#include <fmt/core.h>

#include "libjfr/formats/scalars.hpp"

namespace jfr::app {

void ReportFile::declare(Flags& flags) {
  flags.add_text("--report", "FILE", path_, "Write each rule, place and count as JSON");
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

void ReportFile::write(const std::string& policy_name, const Batch& batch) const {
  if (!path_) return;
  const auto output = open_output(*path_, batch.shared_output_options());
  output->write(
      as_bytes(fmt::format("{{\"policy\":\"{}\",\"recordings\":[{}\n]}}\n", policy_name, recordings_.text())));
  output->commit();
}

}  // namespace jfr::app
