// libzip writes the headers and the directory, with zip64 where it is needed. It takes the entries' deflate data as it
// is, since ISA-L has made that on all threads.

#include "libjfr/io/zip_writer.hpp"

#include <zip.h>

#include <deque>
#include <exception>
#include <tuple>

#include "libjfr/encoding/big_endian.hpp"

namespace jfr {
namespace {

// What libzip calls a source, which it writes to as well.
class Source {
 public:
  explicit Source(std::exception_ptr& failure) : failure_(failure) {}
  virtual ~Source() = default;

  zip_source_t* create() { return zip_source_function_create(call, this, nullptr); }

 protected:
  virtual zip_int64_t serve(void* data, std::uint64_t size, zip_source_cmd_t command) = 0;

  zip_error_t error_{.zip_err = ZIP_ER_WRITE};

 private:
  static zip_int64_t call(void* self, void* data, zip_uint64_t size, zip_source_cmd_t command) try {
    auto& source = *static_cast<Source*>(self);
    return command == ZIP_SOURCE_ERROR ? zip_error_to_data(&source.error_, data, size)
                                       : source.serve(data, size, command);
  } catch (const std::exception&) {  // It must not cross C code.
    static_cast<Source*>(self)->failure_ = std::current_exception();
    return -1;
  }

  std::exception_ptr& failure_;
};

class Target final : public Source {
 public:
  Target(Output& output, std::exception_ptr& failure) : Source(failure), output_(output) {}

 private:
  zip_int64_t serve(void* data, std::uint64_t size, zip_source_cmd_t command) override {
    switch (command) {
      case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_WRITABLE;
      case ZIP_SOURCE_STAT:
        static_cast<zip_stat_t*>(data)->size = 0;
        static_cast<zip_stat_t*>(data)->valid |= ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
      case ZIP_SOURCE_TELL_WRITE: return static_cast<zip_int64_t>(position_);
      case ZIP_SOURCE_SEEK_WRITE: {
        const zip_int64_t to = zip_source_seek_compute_offset(position_, size_, data, size, &error_);
        if (to >= 0) position_ = to;
        return to < 0 ? -1 : 0;
      }
      case ZIP_SOURCE_WRITE:
        write({static_cast<const std::uint8_t*>(data), size});
        return static_cast<zip_int64_t>(size);
      default: return 0;
    }
  }

  // It goes back to complete an entry's header.
  void write(Bytes bytes) {
    const std::size_t known = std::min<std::uint64_t>(bytes.size(), size_ - position_);
    if (known > 0) output_.patch(position_, bytes.first(known));
    if (known < bytes.size()) output_.write(bytes.subspan(known));
    position_ += bytes.size();
    size_ = std::max(size_, position_);
  }

  Output& output_;
  std::uint64_t position_ = 0;
  std::uint64_t size_ = 0;
};

class Deflated final : public Source {
 public:
  Deflated(const GzippedEntry& entry, std::exception_ptr& failure)
      : Source(failure), entry_(entry), end_(entry.content->size() - trailer_size) {}

 private:
  static constexpr std::size_t header_size = 10;
  static constexpr std::size_t trailer_size = 8;

  zip_int64_t serve(void* data, std::uint64_t size, zip_source_cmd_t command) override {
    switch (command) {
      case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_READABLE;
      case ZIP_SOURCE_STAT: return describe(*static_cast<zip_stat_t*>(data));
      case ZIP_SOURCE_OPEN: (window_ = std::make_unique<StorageWindow>(entry_.content))->seek(header_size); return 0;
      case ZIP_SOURCE_CLOSE: window_.reset(); return 0;
      case ZIP_SOURCE_READ:
        size = as_text(window_->peek(1)).copy(static_cast<char*>(data), std::min(size, end_ - window_->position()));
        window_->skip(size);
        return static_cast<zip_int64_t>(size);
      default: return 0;
    }
  }

  zip_int64_t describe(zip_stat_t& status) const {
    status.valid |= ZIP_STAT_SIZE | ZIP_STAT_COMP_SIZE | ZIP_STAT_COMP_METHOD | ZIP_STAT_CRC;
    status.size = entry_.size;
    status.comp_size = end_ - header_size;
    status.comp_method = ZIP_CM_DEFLATE;
    status.crc = load_little_endian<std::uint32_t>(entry_.content->view(end_, trailer_size).bytes.data());
    return sizeof status;
  }

  const GzippedEntry& entry_;
  std::uint64_t end_;
  std::unique_ptr<StorageWindow> window_;
};

}  // namespace

void write_zip(const std::vector<GzippedEntry>& entries, mode_t mode, Output& output) {
  constexpr std::uint16_t first_of_february_1980 = 2 << 5 | 1;
  std::exception_ptr failure;
  Target target(output, failure);
  std::deque<Deflated> sources;
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive(nullptr, zip_discard);
  const auto check = [&](bool succeeded, zip_source_t* unused = nullptr) {
    if (!succeeded) zip_source_free(unused);
    if (failure) std::rethrow_exception(failure);
    if (!succeeded)
      throw Error(std::string("cannot write the zip archive: ") +
                  (archive ? zip_strerror(archive.get()) : "out of memory"));
  };
  zip_source_t* source = target.create();
  archive.reset(zip_open_from_source(source, ZIP_CREATE | ZIP_TRUNCATE, nullptr));
  check(archive != nullptr, source);
  for (const GzippedEntry& entry : entries) {
    source = sources.emplace_back(entry, failure).create();
    const zip_int64_t index = zip_file_add(archive.get(), entry.name.c_str(), source, ZIP_FL_ENC_GUESS);
    check(index >= 0, source);
    check(zip_file_set_dostime(archive.get(), index, 0, first_of_february_1980, 0) == 0);
    check(zip_file_set_external_attributes(archive.get(), index, 0, ZIP_OPSYS_UNIX, (S_IFREG | mode) << 16) == 0);
  }
  check(zip_close(archive.get()) == 0);
  std::ignore = archive.release();  // Closing has freed it.
}

}  // namespace jfr
