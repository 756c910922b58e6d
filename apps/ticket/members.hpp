#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "filters/logs/text_reader.hpp"
#include "libjfr/io/file.hpp"

// The files in a folder or a zip archive, whatever they hold.
namespace jfr::app {

struct Member {
  std::filesystem::path place;  // Below the folder, or in the archive.
  filters::TextSource source;
};

// Its readings throw once another file has taken its name, as when a log is rotated.
filters::TextSource file_source(const std::filesystem::path& path);

bool is_zip_file(const std::filesystem::path& path);
// Whether a regular file is there that is no recording and starts as text, plain or compressed.
bool is_text_file(const std::filesystem::path& path);

struct Members {
  std::vector<Member> files;        // By name.
  std::vector<std::string> others;  // Links, devices, and an archive's comments.
};

Members members_of_zip(const std::filesystem::path& path);
Members members_of_folder(const std::filesystem::path& path);

}  // namespace jfr::app
