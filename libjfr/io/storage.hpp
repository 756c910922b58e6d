#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "libjfr/io/file.hpp"
#include "libjfr/io/window.hpp"

namespace jfr {

// Bytes that can be read in any order, any number of times and from any thread.
class Storage {
 public:
  struct View {
    Bytes bytes;
    std::shared_ptr<const void> owner;
  };

  virtual ~Storage() = default;

  virtual std::uint64_t size() const = 0;
  // At least `count` bytes where there are so many, then `read_padding`.
  virtual View view(std::uint64_t offset, std::uint64_t count) = 0;
  // Throws if bytes that were viewed have since gone or changed.
  virtual void check_intact() const {}
};

std::shared_ptr<Storage> file_storage(File file);
std::shared_ptr<Storage> memory_storage(Bytes bytes);
// Copies the rest of a stream into a private file without a name.
std::shared_ptr<Storage> spooled_storage(Window& stream);

class StorageWindow final : public Window {
 public:
  explicit StorageWindow(std::shared_ptr<Storage> storage) : storage_(std::move(storage)) {}

  void seek(std::uint64_t position) override;
  std::uint64_t size() const { return storage_->size(); }
  std::shared_ptr<const void> hold() override { return view_.owner; }

 private:
  Bytes extend(Bytes ahead, std::uint64_t count) override;

  std::shared_ptr<Storage> storage_;
  Storage::View view_;
  std::uint64_t view_offset_ = 0;
};

}  // namespace jfr
