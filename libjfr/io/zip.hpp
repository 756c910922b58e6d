#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "libjfr/io/storage.hpp"

namespace jfr {

struct ZipEntry {
  enum class Packing : std::uint8_t { stored, deflated, encrypted, other };

  std::string name;
  std::uint64_t index = 0;
  Packing packing = Packing::stored;
  std::uint64_t offset = 0;  // Of its stored bytes in the archive.
  std::uint64_t stored_size = 0;
  std::uint64_t size = 0;
  std::uint32_t checksum = 0;
};

bool is_zip(Bytes head);

struct ZipListing {
  std::vector<ZipEntry> entries;  // Without folders.
  bool has_comments = false;
  bool has_extra_data = false;  // Bytes that belong to no entry, or fields that say more than names, times and owners.
};

ZipListing list_zip(const std::shared_ptr<Storage>& storage, const std::string& archive_name);

std::unique_ptr<Window> open_zip_entry(const std::shared_ptr<Storage>& archive, const std::string& archive_name,
                                       const ZipEntry& entry);

}  // namespace jfr
