#include "libjfr/io/storage.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <string>

#include "jfr/detail/chunk_header.hpp"
#include "libjfr/encoding/buffer.hpp"
#include "libjfr/io/mapping.hpp"

namespace jfr {
namespace {

// Small chunks share a mapping of this size. A large one gets its own, and takes its pages with it when it goes.
constexpr std::uint64_t smallest_mapping = 2 << 20;

class FileStorage final : public Storage {
 public:
  explicit FileStorage(File file)
      : file_(std::move(file)),
        opened_(file_.status()),
        size_(opened_.st_size),
        live_(starts_with_open_chunk()),
        ends_(read_ends()) {}

  std::uint64_t size() const override { return size_; }

  View view(std::uint64_t offset, std::uint64_t count) override {
    // A running JVM may have flushed since we last looked.
    if (offset > size_ || count > size_ - offset) size_ = intact_size();
    const std::uint64_t size = size_;
    if (offset >= size) return {};
    auto mapping =
        std::make_shared<Mapping>(file_, offset, std::min(std::max(count, smallest_mapping), size - offset), torn_);
    return {mapping->bytes(), mapping};
  }

  void check_intact() const override { intact_size(); }

 private:
  std::uint64_t intact_size() const {
    const std::uint64_t known = size_;
    const struct stat now = file_.status();
    const std::uint64_t size = now.st_size;
    if (size < known) *torn_ = true;
    if (*torn_) throw Error(file_.name() + ": the file shrank while it was read; try again once it is complete");
    if (was_rewritten(now)) throw Error(file_.name() + ": the file was rewritten while it was read; try again");
    return size;
  }

  // A file may grow, and a running JVM also rewrites the header of its open chunk. Any other write is a rewrite.
  bool was_rewritten(const struct stat& now) const {
    if (now.st_mtim.tv_sec == opened_.st_mtim.tv_sec && now.st_mtim.tv_nsec == opened_.st_mtim.tv_nsec) return false;
    return !live_ && (now.st_size == opened_.st_size || read_ends() != ends_);
  }

  bool starts_with_open_chunk() const {
    const std::string header = read_at(0, ChunkHeader::encoded_size);
    if (header.size() < ChunkHeader::encoded_size || !header.starts_with(as_text(ChunkHeader::magic))) return false;
    const ChunkHeader decoded = ChunkHeader::decode(as_bytes(header));
    return decoded.major != 0 && decoded.state != 0;
  }

  // The first and the last bytes that the file had when it was opened.
  std::string read_ends() const {
    const off_t count = std::min<off_t>(opened_.st_size, 256);
    return read_at(0, count) + read_at(opened_.st_size - count, count);
  }

  std::string read_at(off_t offset, std::size_t count) const {
    std::string bytes(count, '\0');
    const ssize_t received = ::pread(file_.descriptor(), bytes.data(), count, offset);
    if (received < 0) throw_system_error(file_.name(), "read");
    bytes.resize(received);
    return bytes;
  }

  File file_;
  const struct stat opened_;
  std::atomic<std::uint64_t> size_;
  const bool live_;
  const std::string ends_;
  std::shared_ptr<std::atomic<bool>> torn_ = std::make_shared<std::atomic<bool>>(false);
};

class MemoryStorage final : public Storage {
 public:
  explicit MemoryStorage(Bytes bytes) { copy_->append(bytes); }

  std::uint64_t size() const override { return copy_->size(); }
  View view(std::uint64_t offset, std::uint64_t /*count*/) override {
    return {copy_->bytes().subspan(std::min(offset, size())), copy_};
  }

 private:
  std::shared_ptr<Buffer> copy_ = std::make_shared<Buffer>();
};

}  // namespace

std::shared_ptr<Storage> file_storage(File file) { return std::make_shared<FileStorage>(std::move(file)); }

std::shared_ptr<Storage> memory_storage(Bytes bytes) { return std::make_shared<MemoryStorage>(bytes); }

std::shared_ptr<Storage> spooled_storage(Window& stream) {
  const char* chosen = std::getenv("TMPDIR");
  const std::string folder = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
  File spool = File::unnamed(folder, 0600, "a temporary file in " + folder + " (set TMPDIR to move it)");
  for (Bytes bytes = stream.peek(1); !bytes.empty(); bytes = stream.peek(1)) {
    spool.write(bytes);
    stream.skip(bytes.size());
  }
  return file_storage(std::move(spool));
}

void StorageWindow::seek(std::uint64_t position) {
  const std::uint64_t into_view = position - view_offset_;
  ahead_ = into_view < view_.bytes.size() ? view_.bytes.subspan(into_view) : Bytes();
  position_ = position;
}

Bytes StorageWindow::extend(Bytes /*ahead*/, std::uint64_t count) {
  view_ = storage_->view(position_, count);
  view_offset_ = position_;
  return view_.bytes;
}

}  // namespace jfr
