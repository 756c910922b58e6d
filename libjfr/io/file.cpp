#include "libjfr/io/file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <random>
#include <system_error>
#include <utility>

#include "jfr/error.hpp"
#include "libjfr/io/output.hpp"

namespace jfr {

void throw_system_error(const std::string& name, const char* action) {
  const int code = errno;
  if (code == EPIPE) throw OutputClosed(name + ": the reader has gone");
  throw Error(fmt::format("{}: cannot {}: {}", name, action, std::generic_category().message(code)));
}

std::vector<std::filesystem::directory_entry> list_folder(const std::filesystem::path& folder) try {
  std::vector<std::filesystem::directory_entry> entries(std::filesystem::directory_iterator(folder), {});
  std::sort(entries.begin(), entries.end());
  return entries;
} catch (const std::filesystem::filesystem_error& error) {
  throw Error(fmt::format("{}: cannot list: {}", folder.string(), error.code().message()));
}

File::File(int descriptor, std::string name, const char* action) : descriptor_(descriptor), name_(std::move(name)) {
  if (descriptor_ < 0) throw_system_error(name_, action);
}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)), had_name_(other.had_name_) {}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

// A network file system may report a failed write only now. Linux reports it on closing any descriptor of the file.
void File::check_written() const {
  const int copy = ::dup(descriptor_);
  if (copy < 0 || (::close(copy) != 0 && errno != EINTR)) throw_system_error(name_, "write");
}

File File::open(const std::filesystem::path& path, int flags) {
  return {::open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY), path.string()};
}

File File::duplicate(int descriptor, std::string name) {
  return {::fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), std::move(name)};
}

File File::unnamed(const std::filesystem::path& folder, mode_t mode, std::string name) {
  int descriptor = ::open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
  if (descriptor < 0 && errno == EOPNOTSUPP) {  // NFS, FAT and most FUSE file systems.
    const std::filesystem::path path = hidden_name_in(folder);
    File file(::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600), std::move(name), "create");
    ::unlink(path.c_str());
    file.had_name_ = true;
    return file;
  }
  return {descriptor, std::move(name), "create"};
}

std::filesystem::path hidden_name_in(const std::filesystem::path& folder) {
  return folder / fmt::format(".jfr-{:08x}", std::random_device()());
}

struct stat File::status() const {
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0) throw_system_error(name_, "examine");
  return status;
}

std::size_t File::read(std::span<char> into) const {
  for (;;) {
    const ssize_t count = ::read(descriptor_, into.data(), into.size());
    if (count >= 0) return count;
    retry_or_throw(POLLIN, "read");
  }
}

void File::write(std::span<const Bytes> pieces) const {
  std::array<iovec, IOV_MAX> vectors;
  std::size_t done = 0;  // Bytes of the first piece.
  while (!pieces.empty()) {
    const std::size_t count = std::min(pieces.size(), vectors.size());
    for (std::size_t index = 0; index < count; ++index) {
      const Bytes piece = pieces[index].subspan(index == 0 ? done : 0);
      vectors[index] = {const_cast<std::uint8_t*>(piece.data()), piece.size()};
    }
    const ssize_t written = ::writev(descriptor_, vectors.data(), static_cast<int>(count));
    if (written < 0) {
      retry_or_throw(POLLOUT, "write");
      continue;
    }
    for (done += written; !pieces.empty() && done >= pieces.front().size(); pieces = pieces.subspan(1))
      done -= pieces.front().size();
  }
}

void File::widen_pipe() const { ::fcntl(descriptor_, F_SETPIPE_SZ, 1 << 20); }

// A parent process may have left a standard stream non-blocking.
void File::retry_or_throw(short event, const char* action) const {
  if (errno != EINTR && errno != EAGAIN) throw_system_error(name_, action);
  pollfd ready{descriptor_, event, 0};
  ::poll(&ready, 1, -1);
}

}  // namespace jfr
