// libzip reads an archive's directory. Entries are then inflated straight from the mapping by ISA-L, which is twice as
// fast as zlib and needs no handle that threads would have to share.

#include "libjfr/io/zip.hpp"

#include <isa-l/crc.h>
#include <zip.h>

#include <algorithm>
#include <array>
#include <exception>
#include <map>

#include "libjfr/encoding/big_endian.hpp"
#include "libjfr/io/decoders.hpp"
#include "libjfr/io/stream_window.hpp"

namespace jfr {
namespace {

// libzip's handle, reading from a Storage.
class Archive {
 public:
  Archive(const std::shared_ptr<Storage>& storage, std::string name) : window_(storage), name_(std::move(name)) {
    zip_source_t* source = zip_source_function_create(serve, this, nullptr);
    if (source != nullptr) handle_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
    if (!handle_) zip_source_free(source);
    check(handle_ != nullptr);
  }
  Archive(const Archive&) = delete;

  std::uint64_t size() const { return zip_get_num_entries(handle_.get(), 0); }

  ZipEntry entry(std::uint64_t index) {
    using enum ZipEntry::Packing;
    zip_stat_t status{};
    check(zip_stat_index(handle_.get(), index, ZIP_FL_ENC_RAW, &status) == 0);
    ZipEntry entry{status.name, index, other, 0, status.comp_size, status.size, status.crc};
    if (status.comp_method == ZIP_CM_STORE) entry.packing = stored;
    if (status.comp_method == ZIP_CM_DEFLATE) entry.packing = deflated;
    if (status.encryption_method != ZIP_EM_NONE) entry.packing = encrypted;
    if (entry.stored_size > 0) entry.offset = offset_of(index);
    return entry;
  }

 private:
  // libzip tells where an entry's bytes are only by reading them.
  std::uint64_t offset_of(std::uint64_t index) {
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
        zip_fopen_index(handle_.get(), index, ZIP_FL_COMPRESSED | ZIP_FL_ENCRYPTED), zip_fclose);
    char first = 0;
    check(file && zip_fread(file.get(), &first, 1) == 1);
    return window_.position() - 1;
  }

  void check(bool succeeded) const {
    if (failure_) std::rethrow_exception(failure_);
    if (!succeeded) throw Error(name_ + ": the zip archive is damaged or cut short; `zip -FF` may repair it");
  }

  static zip_int64_t serve(void* self, void* data, zip_uint64_t size, zip_source_cmd_t command) try {
    return static_cast<Archive*>(self)->serve(data, size, command);
  } catch (const std::exception&) {  // It must not cross C code.
    static_cast<Archive*>(self)->failure_ = std::current_exception();
    return -1;
  }

  zip_int64_t serve(void* data, std::uint64_t size, zip_source_cmd_t command) {
    switch (command) {
      case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_SEEKABLE;
      case ZIP_SOURCE_ERROR: return zip_error_to_data(&error_, data, size);
      case ZIP_SOURCE_TELL: return static_cast<zip_int64_t>(window_.position());
      case ZIP_SOURCE_STAT:
        static_cast<zip_stat_t*>(data)->size = window_.size();
        static_cast<zip_stat_t*>(data)->valid |= ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
      case ZIP_SOURCE_SEEK: {
        const zip_int64_t to = zip_source_seek_compute_offset(window_.position(), window_.size(), data, size, &error_);
        if (to >= 0) window_.seek(to);
        return to < 0 ? -1 : 0;
      }
      case ZIP_SOURCE_READ:
        size = as_text(window_.peek(size)).copy(static_cast<char*>(data), size);
        window_.skip(size);
        return static_cast<zip_int64_t>(size);
      default: return 0;
    }
  }

  StorageWindow window_;
  std::string name_;
  zip_error_t error_{.zip_err = ZIP_ER_READ};
  std::exception_ptr failure_;
  std::unique_ptr<zip_t, decltype(&zip_discard)> handle_{nullptr, zip_discard};
};

// Goes through an archive from its first byte to its last, for what the directory does not show.
class SideContent {
 public:
  SideContent(const std::shared_ptr<Storage>& storage, ZipListing& listing) : window_(storage), listing_(listing) {
    for (const ZipEntry& entry : listing.entries) sizes_[entry.offset] = entry.stored_size;
  }

  void find() {
    while (is_at("PK\3\4", 30)) pass_entry();
    while (is_at("PK\1\2", 46)) {
      const std::size_t comment = number_at(32);
      listing_.has_comments |= comment > 0;
      pass_header(46, 28);
      pass(comment);
    }
    if (is_at("PK\6\6", 56)) pass(56);
    if (is_at("PK\6\7", 20)) pass(20);
    if (is_at("PK\5\6", 22)) {
      listing_.has_comments |= number_at(20) > 0;
      pass(22 + number_at(20));
    }
    listing_.has_extra_data |= !window_.peek(1).empty();
  }

 private:
  bool is_at(std::string_view magic, std::size_t size) {
    return window_.peek(size).size() >= size && as_text(window_.peek(size)).starts_with(magic);
  }
  std::size_t number_at(std::size_t offset) { return load_little_endian<std::uint16_t>(&window_.peek(1)[offset]); }
  void pass(std::uint64_t count) { window_.seek(window_.position() + std::min(count, window_.size())); }

  void pass_entry() {
    const bool sizes_follow = (number_at(6) & 8) != 0;
    pass_header(30, 26);
    if (const auto listed = sizes_.find(window_.position()); listed != sizes_.end()) pass(listed->second);
    if (!sizes_follow) return;
    if (is_at("PK\7\10", 4)) pass(4);
    pass(12);
    if (!is_at("PK\3\4", 4) && !is_at("PK\1\2", 4)) pass(8);  // Those of zip64 are longer.
  }

  // The fixed part, which has the two lengths at `lengths`, then the name and the fields.
  void pass_header(std::size_t size, std::size_t lengths) {
    // Zip64's sizes; times and owners, five ways; the name in Unicode; the mark of a jar.
    static constexpr std::array ordinary{0x0001, 0x000a, 0x5455, 0x5855, 0x7855, 0x7875, 0x7075, 0xcafe};
    constexpr std::size_t longest_ordinary = 32;
    const std::size_t name = number_at(lengths);
    const std::uint64_t end = window_.position() + size + name + number_at(lengths + 2);
    pass(size + name);
    while (window_.position() + 4 <= end && is_at("", 4)) {
      const std::size_t id = number_at(0);
      const std::size_t length = number_at(2);
      listing_.has_extra_data |=
          std::ranges::count(ordinary, id) == 0 || length > longest_ordinary + (id == 0x7075 ? 3 * name : 0);
      pass(4 + length);
    }
    window_.seek(end);
  }

  StorageWindow window_;
  ZipListing& listing_;
  std::map<std::uint64_t, std::uint64_t> sizes_;  // Stored, by offset.
};

class EntryWindow final : public StreamWindow {
 public:
  EntryWindow(const std::shared_ptr<Storage>& storage, ZipEntry entry) : packed_(storage), entry_(std::move(entry)) {
    packed_.seek(entry_.offset);
    if (entry_.packing != ZipEntry::Packing::deflated) return;
    decoder_ = deflate_decoder();
    decoder_->start_frame();
  }

  std::uint64_t stored_position() const override { return packed_.position() - entry_.offset; }

 private:
  // What was unpacked before a fault is delivered before the fault is.
  std::size_t read(std::span<char> into) override {
    while (!ended_) {
      const Decoder::Step step = unpack(into);
      packed_.skip(step.consumed);
      checksum_ = crc32_gzip_refl(checksum_, reinterpret_cast<const std::uint8_t*>(into.data()), step.produced);
      size_ += step.produced;
      ended_ = step.frame_ended || step.fault != nullptr || step.consumed + step.produced == 0;
      if (step.produced > 0) return step.produced;
    }
    if (std::exchange(checked_, true)) return 0;
    if (size_ != entry_.size) throw UnpackError("the zip data is damaged (invalid block)");
    if (checksum_ != entry_.checksum) throw UnpackError("the zip data is damaged (wrong checksum)");
    return 0;
  }

  Decoder::Step unpack(std::span<char> into) {
    Bytes in = packed_.peek(1);
    in = in.first(std::min<std::uint64_t>(in.size(), entry_.stored_size - stored_position()));
    if (decoder_) return decoder_->step(in, into);
    const std::size_t count = as_text(in).copy(into.data(), into.size());
    return {count, count};
  }

  StorageWindow packed_;
  ZipEntry entry_;
  std::unique_ptr<Decoder> decoder_;  // None if the entry is stored.
  std::uint64_t size_ = 0;
  std::uint32_t checksum_ = 0;
  bool ended_ = false;
  bool checked_ = false;
};

}  // namespace

bool is_zip(Bytes head) { return as_text(head).starts_with("PK\3\4") || as_text(head).starts_with("PK\5\6"); }

ZipListing list_zip(const std::shared_ptr<Storage>& storage, const std::string& archive_name) {
  Archive archive(storage, archive_name);
  ZipListing listing;
  for (std::uint64_t index = 0; index < archive.size(); ++index) {
    ZipEntry& entry = listing.entries.emplace_back(archive.entry(index));
    std::replace(entry.name.begin(), entry.name.end(), '\\', '/');  // As some Windows archivers write them.
  }
  SideContent(storage, listing).find();
  std::erase_if(listing.entries, [](const ZipEntry& entry) { return entry.name.ends_with('/') && entry.size == 0; });
  return listing;
}

std::unique_ptr<Window> open_zip_entry(const std::shared_ptr<Storage>& archive, const std::string& archive_name,
                                       const ZipEntry& entry) {
  if (entry.packing == ZipEntry::Packing::encrypted)
    throw Error(archive_name + ": the zip archive is encrypted; unpack it first");
  if (entry.packing == ZipEntry::Packing::other)
    throw Error(archive_name + ": the zip archive uses a method other than deflate; unpack it first");
  return std::make_unique<EntryWindow>(archive, entry);
}

}  // namespace jfr
