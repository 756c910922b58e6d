#include "libjfr/io/storage.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "libjfr/encoding/buffer.hpp"
#include "libjfr/io/mapping.hpp"

namespace jfr {
namespace {

// Small chunks share a mapping of this size. A large one gets its own, and takes its pages with it when it goes.
constexpr std::uint64_t smallest_mapping = 2 << 20;

class FileStorage final : public Storage {
 public:
  explicit FileStorage(File file) : file_(std::move(file)), size_(file_.status().st_size) {}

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
    const std::uint64_t size = file_.status().st_size;
    if (size < known) *torn_ = true;
    if (*torn_) throw Error(file_.name() + ": the file shrank while it was read; try again once it is complete");
    return size;
  }

  File file_;
  std::atomic<std::uint64_t> size_;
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
