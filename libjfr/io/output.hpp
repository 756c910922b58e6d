#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "jfr/bytes.hpp"
#include "jfr/error.hpp"
#include "libjfr/io/file_access.hpp"

namespace jfr {

// Where results go, from one thread at a time. A file appears at commit(); without that call, nothing does.
class Output {
 public:
  virtual ~Output() = default;

  virtual void write(std::span<const Bytes> pieces) = 0;
  void write(Bytes bytes) { write(std::span<const Bytes>(&bytes, 1)); }

  // Whether written bytes can be replaced: true of a plain file, but not of a pipe or of compressed output.
  virtual bool can_patch() const { return false; }
  virtual void patch(std::uint64_t offset, Bytes bytes);

  virtual void commit() = 0;
};

// The reader of a pipe has gone, as `head` does. A program sees this only if it ignores SIGPIPE.
class OutputClosed : public Error {
 public:
  using Error::Error;
};

struct OutputOptions {
  Permissions permissions;           // The umask and a replaced file's mode narrow them further.
  std::vector<FileIdentity> inputs;  // Never written to, under any name.
  bool binary = false;               // Refused on a terminal, as anything compressed is.
  bool create_folders = false;       // Those above the file, when it is committed.
  bool replaces = true;              // Otherwise a file at the name is an error, however late it appears.
};

// `-` is standard output. A name that ends in `.zst` or `.gz` is compressed.
std::unique_ptr<Output> open_output(const std::filesystem::path& path, const OutputOptions& options = {});

std::unique_ptr<Output> discarding_output();

}  // namespace jfr
