#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "libjfr/io/storage.hpp"

namespace jfr {

struct ZipEntry {
  std::string name;
  std::uint64_t stored_size = 0;
  std::uint64_t directory_offset = 0;
  std::uint64_t index = 0;
};

bool is_zip(Bytes head);

struct ZipListing {
  std::vector<ZipEntry> entries;  // Without folders.
  bool has_comments = false;
};

ZipListing list_zip(const std::shared_ptr<Storage>& storage, const std::string& archive_name);

std::unique_ptr<Window> open_zip_entry(const std::shared_ptr<Storage>& archive, const std::string& archive_name,
                                       const ZipEntry& entry);

}  // namespace jfr
