#include "libjfr/io/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "libjfr/encoding/buffer.hpp"
#include "libjfr/io/file.hpp"

namespace jfr {
namespace {

namespace fs = std::filesystem;

// A link stays a link, and the file that it leads to is replaced or made.
fs::path follow_links(fs::path path) {
  constexpr int most_links = 40;
  std::error_code error;
  for (int count = 0; count < most_links; ++count) {
    const fs::path target = fs::read_symlink(path, error);
    if (error) break;
    path = path.parent_path() / target;
  }
  return path;
}

fs::path folder_of(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

fs::path nearest_existing_folder(fs::path path) {
  std::error_code error;
  do path = folder_of(path);
  while (!fs::exists(path, error) && path != folder_of(path));
  return path;
}

// Removes a name, unless it was renamed in the meantime.
struct TemporaryName {
  fs::path path;
  ~TemporaryName() { ::unlink(path.c_str()); }
};

class AtomicFile final : public Output {
 public:
  AtomicFile(const fs::path& path, const OutputOptions& options)
      : target_(follow_links(path)),
        permissions_{options.permissions.mode | 0600, options.permissions.group},
        create_folders_(options.create_folders),
        replaces_(options.replaces),
        file_(File::unnamed(create_folders_ ? nearest_existing_folder(target_) : folder_of(target_), permissions_.mode,
                            path.string())) {}

  // Small writes are gathered, since a tiny chunk would otherwise cost five system calls.
  void write(std::span<const Bytes> pieces) override {
    constexpr std::size_t most_gathered = 64 << 10;
    std::size_t size = 0;
    for (const Bytes piece : pieces) size += piece.size();
    if (gathered_.size() + size > most_gathered) flush();
    if (size > most_gathered) {
      allocate_ahead(size);
      file_.write(pieces);
      written_ += size;
    } else {
      for (const Bytes piece : pieces) gathered_.append(piece);
    }
  }

  bool can_patch() const override { return true; }

  void patch(std::uint64_t offset, Bytes bytes) override {
    if (offset >= written_) {
      std::ranges::copy(bytes, gathered_.data() + (offset - written_));
      return;
    }
    if (offset + bytes.size() > written_) flush();
    if (::pwrite(file_.descriptor(), bytes.data(), bytes.size(), static_cast<off_t>(offset)) != std::ssize(bytes))
      throw_system_error(file_.name(), "write");
  }

  void commit() override {
    flush();
    if (allocated_ > written_ && ::ftruncate(file_.descriptor(), static_cast<off_t>(written_)) != 0)
      throw_system_error(file_.name(), "write");
    narrow_for_group(file_);
    if (file_.had_name()) sync(file_);
    file_.check_written();
    std::error_code ignored;  // Naming the file then fails for the same reason.
    if (create_folders_) fs::create_directories(folder_of(target_), ignored);
    if (link_as(target_)) return;
    // A link cannot replace a file, but a rename can.
    const TemporaryName temporary{hidden_name_in(folder_of(target_))};
    if (!link_as(temporary.path)) copy_to(temporary.path);
    if (move_to_target(temporary.path)) return;
    if (errno == EEXIST && !replaces_) refuse_to_replace(file_.name());
    throw_system_error(file_.name(), "create");
  }

 private:
  // Writing into allocated blocks takes a quarter less time on ext4. But it then no longer sends a file to the disk
  // before a rename, which is what keeps a power cut from losing both the old content and the new.
  void allocate_ahead(std::size_t size) {
    if (written_ + size <= allocated_ || written_ < 1 << 20 || file_.had_name()) return;
    const std::uint64_t ahead = size + std::min<std::uint64_t>(written_, 16 << 20);
    allocated_ = written_ + ahead;
    if (::access(target_.c_str(), F_OK) != 0)  // Where it fails, the write itself will tell.
      ::fallocate(file_.descriptor(), FALLOC_FL_KEEP_SIZE, static_cast<off_t>(written_), static_cast<off_t>(ahead));
  }

  void flush() {
    if (gathered_.empty()) return;
    file_.write(gathered_.bytes());
    written_ += gathered_.size();
    gathered_.clear();
  }

  // Some file systems have no links, and others cannot refuse a rename.
  bool move_to_target(const fs::path& name) const {
    if (replaces_) return ::rename(name.c_str(), target_.c_str()) == 0;
    if (::link(name.c_str(), target_.c_str()) == 0) return true;
    if (errno == EEXIST) return false;
    if (::renameat2(AT_FDCWD, name.c_str(), AT_FDCWD, target_.c_str(), RENAME_NOREPLACE) == 0) return true;
    return errno == EINVAL && ::rename(name.c_str(), target_.c_str()) == 0;
  }

  // A network file system reports a full disk no sooner than this.
  static void sync(const File& file) {
    if (::fdatasync(file.descriptor()) != 0) throw_system_error(file.name(), "write");
  }

  void narrow_for_group(const File& file) const {
    const struct stat status = file.status();
    const mode_t mode = status.st_mode & permissions_.mode_for(status.st_gid);
    if (mode != (status.st_mode & 0777) && ::fchmod(file.descriptor(), mode) != 0 && errno != EPERM)
      throw_system_error(file.name(), "set the permissions");
  }

  bool link_as(const fs::path& name) const {
    const std::string self = fmt::format("/proc/self/fd/{}", file_.descriptor());
    return ::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
  }

  // For file systems that cannot name a file after the fact.
  void copy_to(const fs::path& name) const {
    const File copy(::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions_.mode_for(std::nullopt)),
                    file_.name(), "create");
    const off_t size = file_.status().st_size;
    for (off_t done = 0; done < size;)
      if (::sendfile(copy.descriptor(), file_.descriptor(), &done, size - done) <= 0)
        throw_system_error(file_.name(), "write");
    sync(copy);
    copy.check_written();
  }

  fs::path target_;
  Permissions permissions_;
  bool create_folders_;
  bool replaces_;
  File file_;
  std::uint64_t written_ = 0;
  std::uint64_t allocated_ = 0;
  Buffer gathered_;
};

}  // namespace

void refuse_to_replace(const std::string& name) {
  throw Error(name + ": a file has appeared under this name, and is kept; use --force to replace it");
}

std::unique_ptr<Output> atomic_file(const fs::path& path, const OutputOptions& options) {
  return std::make_unique<AtomicFile>(path, options);
}

}  // namespace jfr
