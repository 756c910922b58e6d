#include "libjfr/io/zip.hpp"

#include <minizip/unzip.h>

#include <algorithm>
#include <cstring>

#include "libjfr/io/stream_window.hpp"

namespace jfr {
namespace {

constexpr unsigned encrypted_flag = 1;

// minizip's handle, reading from a Storage.
class Archive {
 public:
  Archive(const std::shared_ptr<Storage>& storage, std::string name)
      : storage_(storage), window_(storage), name_(std::move(name)) {
    zlib_filefunc64_def calls{
        .zopen64_file = [](void* window, const void*, int) { return window; },
        .zread_file = read,
        .ztell64_file = [](void* window, void*) -> ZPOS64_T { return window_at(window).position(); },
        .zseek64_file = seek,
        .zclose_file = [](void*, void*) { return 0; },
        .zerror_file = [](void*, void*) { return 0; },
        .opaque = &window_};
    handle_.reset(unzOpen2_64(name_.c_str(), &calls));
    check(handle_ ? UNZ_OK : UNZ_BADZIPFILE);
  }
  Archive(const Archive&) = delete;

  unzFile handle() const { return handle_.get(); }
  std::uint64_t position() const { return window_.position(); }

  void check(int status) const {
    if (status == UNZ_OK) return;
    storage_->check_intact();
    throw Error(name_ + ": the zip archive is empty, damaged or cut short; `zip -FF` may repair it");
  }

 private:
  static StorageWindow& window_at(void* window) { return *static_cast<StorageWindow*>(window); }

  static uLong read(void* window, void* /*stream*/, void* into, uLong count) try {
    const Bytes bytes = window_at(window).peek(count);
    count = std::min(count, bytes.size());
    std::copy_n(bytes.begin(), count, static_cast<std::uint8_t*>(into));
    window_at(window).skip(count);
    return count;
  } catch (const Error&) {  // It must not cross C code. check_intact() raises it again.
    return 0;
  }

  static long seek(void* window, void* /*stream*/, ZPOS64_T offset, int origin) {
    if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += window_at(window).position();
    if (origin == ZLIB_FILEFUNC_SEEK_END) offset += window_at(window).size();
    window_at(window).seek(offset);
    return 0;
  }

  std::shared_ptr<Storage> storage_;
  StorageWindow window_;
  std::string name_;
  std::unique_ptr<void, decltype(&unzClose)> handle_{nullptr, unzClose};
};

class EntryWindow final : public StreamWindow {
 public:
  EntryWindow(const std::shared_ptr<Storage>& storage, const std::string& name, const ZipEntry& entry)
      : archive_(storage, name) {
    const unz64_file_pos place{entry.directory_offset, entry.index};
    unz_file_info64 info{};
    archive_.check(unzGoToFilePos64(archive_.handle(), &place));
    archive_.check(unzGetCurrentFileInfo64(archive_.handle(), &info, nullptr, 0, nullptr, 0, nullptr, 0));
    if ((info.flag & encrypted_flag) != 0) throw Error(name + ": the zip archive is encrypted; unpack it first");
    if (info.compression_method != 0 && info.compression_method != Z_DEFLATED)
      throw Error(name + ": the zip archive uses a method other than deflate; unpack it first");
    archive_.check(unzOpenCurrentFile(archive_.handle()));
    start_ = unzGetCurrentFileZStreamPos64(archive_.handle());
    missing_ = info.uncompressed_size;
  }

  std::uint64_t stored_position() const override { return std::max(archive_.position(), start_) - start_; }

 private:
  std::size_t read(std::span<char> into) override {
    if (closed_) return 0;
    const int count = unzReadCurrentFile(archive_.handle(), into.data(), into.size());
    if (count > 0) {
      missing_ -= count;
      return count;
    }
    closed_ = true;
    if (count < 0 || missing_ != 0) throw UnpackError("the zip data is damaged (invalid block)");
    if (unzCloseCurrentFile(archive_.handle()) != UNZ_OK) throw UnpackError("the zip data is damaged (wrong checksum)");
    return 0;
  }

  Archive archive_;
  std::uint64_t start_ = 0;
  std::uint64_t missing_ = 0;
  bool closed_ = false;
};

}  // namespace

bool is_zip(Bytes head) { return as_text(head).starts_with("PK\3\4") || as_text(head).starts_with("PK\5\6"); }

ZipListing list_zip(const std::shared_ptr<Storage>& storage, const std::string& archive_name) {
  const Archive archive(storage, archive_name);
  std::string name(UINT16_MAX, '\0');
  unz_global_info64 whole{};
  archive.check(unzGetGlobalInfo64(archive.handle(), &whole));
  ZipListing listing{.has_comments = whole.size_comment > 0};
  for (std::uint64_t index = 0; index < whole.number_entry; ++index) {
    unz_file_info64 info{};
    unz64_file_pos place{};
    archive.check(index == 0 ? unzGoToFirstFile(archive.handle()) : unzGoToNextFile(archive.handle()));
    archive.check(unzGetCurrentFileInfo64(archive.handle(), &info, name.data(), name.size(), nullptr, 0, nullptr, 0));
    archive.check(unzGetFilePos64(archive.handle(), &place));
    ZipEntry entry{name.substr(0, info.size_filename), info.compressed_size, place.pos_in_zip_directory,
                   place.num_of_file};
    std::replace(entry.name.begin(), entry.name.end(), '\\', '/');  // As some Windows archivers write them.
    if (!entry.name.ends_with('/')) listing.entries.push_back(std::move(entry));
    listing.has_comments |= info.size_file_comment > 0;
  }
  return listing;
}

std::unique_ptr<Window> open_zip_entry(const std::shared_ptr<Storage>& archive, const std::string& archive_name,
                                       const ZipEntry& entry) {
  return std::make_unique<EntryWindow>(archive, archive_name, entry);
}

}  // namespace jfr
