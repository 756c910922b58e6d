#pragma once

#include "libjfr/io/output.hpp"

namespace jfr {

// A file that has no name until it is committed, so that no error or signal can leave a part of it behind.
std::unique_ptr<Output> atomic_file(const std::filesystem::path& path, const OutputOptions& options);

[[noreturn]] void refuse_to_replace(const std::string& name);

}  // namespace jfr
