#pragma once

#include <string>
#include <vector>

#include "libjfr/io/output.hpp"
#include "libjfr/io/storage.hpp"

namespace jfr {

struct GzippedEntry {
  std::string name;
  std::uint64_t size = 0;            // Unpacked.
  std::shared_ptr<Storage> content;  // As compressed_output() writes gzip.
};

// The archive has no owners and a fixed time, so the same entries give the same bytes. The output must allow patches.
void write_zip(const std::vector<GzippedEntry>& entries, mode_t mode, Output& output);

}  // namespace jfr
