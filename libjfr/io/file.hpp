#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "jfr/bytes.hpp"
#include "libjfr/io/file_access.hpp"

namespace jfr {

// Throws "`name`: cannot `action`: " and the wording of errno.
[[noreturn]] void throw_system_error(const std::string& name, const char* action);

// An open file descriptor, and the name that its errors carry.
class File {
 public:
  // Takes over the result of a call such as open(), and throws if that failed.
  File(int descriptor, std::string name, const char* action = "open");
  File(File&& other) noexcept;
  ~File();

  static File open(const std::filesystem::path& path, int flags);
  static File duplicate(int descriptor, std::string name);
  // A file in `folder` that has no name, so that it vanishes with the process, however that ends.
  static File unnamed(const std::filesystem::path& folder, mode_t mode, std::string name);

  int descriptor() const { return descriptor_; }
  const std::string& name() const { return name_; }
  struct stat status() const;

  // Returns 0 only at the end.
  std::size_t read(std::span<char> into) const;
  void write(std::span<const Bytes> pieces) const;
  void write(Bytes bytes) const { write(std::span<const Bytes>(&bytes, 1)); }

  // After the last write. Throws what close() would report.
  void check_written() const;
  // Whether unnamed() had to name the file for a moment, as on a network file system.
  bool had_name() const { return had_name_; }

  // Lets a pipe hold more, so that its two ends take turns less often. Other files are left as they are.
  void widen_pipe() const;

 private:
  void retry_or_throw(short event, const char* action) const;

  int descriptor_;
  std::string name_;
  bool had_name_ = false;
};

// A random name for a temporary file.
std::filesystem::path hidden_name_in(const std::filesystem::path& folder);

// In the order of their names.
std::vector<std::filesystem::directory_entry> list_folder(const std::filesystem::path& folder);

inline FileIdentity identity_of(const struct stat& status) { return {status.st_dev, status.st_ino}; }
inline Permissions permissions_of(const struct stat& status) { return {status.st_mode & 0666U, status.st_gid}; }

}  // namespace jfr
