#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "filters/redaction/redactor.hpp"
#include "libjfr/writing/rewrite_report.hpp"

// Tells the user which events a copy lacks.
namespace jfr::app {

void report_removed(const RewriteReport& removal);
std::vector<std::string> warnings_of(const RewriteReport& removal);
nlohmann::ordered_json removed_as_json(const RewriteReport& removal, const filters::Redactor& redactor);

}  // namespace jfr::app
