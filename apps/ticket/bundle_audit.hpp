#pragma once

#include "apps/ticket/manifest.hpp"
#include "filters/redaction/audit.hpp"

namespace jfr::app {

// What an audit makes of a bundle, besides its recordings.
struct BundleAudit {
  BundleAudit(const Manifest& manifest, const filters::Redactor& redactor, std::size_t threads);

  struct Text {
    std::string name;
    filters::Audit::Result result;
  };

  std::vector<Text> texts;             // The checksums stand for the names of all files.
  std::vector<std::string> unchecked;  // What `bundle` did not put there.
  bool has_recordings = false;
};

}  // namespace jfr::app
