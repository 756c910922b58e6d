#include "apps/ticket/members.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "libjfr/io/recording_names.hpp"
#include "libjfr/io/zip.hpp"

namespace jfr::app {
namespace {

namespace fs = std::filesystem;

// A mapped file that shrinks reads as zeros, so a reading that has reached the end asks whether it has.
class CheckedWindow final : public Window {
 public:
  explicit CheckedWindow(File file) : storage_(file_storage(std::move(file))), size_(storage_->size()) {}

  std::shared_ptr<const void> hold() override { return view_.owner; }

 private:
  Bytes extend(Bytes /*ahead*/, std::uint64_t count) override {
    storage_->check_intact();
    view_ = storage_->view(position_, std::min(count, size_ - position_));
    return view_.bytes.first(std::min<std::uint64_t>(view_.bytes.size(), size_ - position_));
  }

  std::shared_ptr<Storage> storage_;
  std::uint64_t size_;  // A log may grow faster than it is read.
  Storage::View view_;
};

void add_folder(const fs::path& folder, const fs::path& place, Members& members) {
  for (const fs::directory_entry& entry : list_folder(folder)) {
    std::error_code ignored;
    const fs::file_status status = entry.symlink_status(ignored);
    if (fs::is_directory(status))
      add_folder(entry.path(), place / entry.path().filename(), members);
    else if (fs::is_regular_file(status))
      members.files.push_back({place / entry.path().filename(), file_source(entry.path())});
    else
      members.others.push_back(entry.path());
  }
}

}  // namespace

filters::TextSource file_source(const fs::path& path) {
  return {path, [path, first = std::make_shared<std::optional<FileIdentity>>()] {
            File file = File::open(path, O_RDONLY);
            const FileIdentity identity = identity_of(file.status());
            if (std::exchange(*first, identity).value_or(identity) != identity)
              throw Error(path.string() + ": the file was replaced while it was read; try again");
            return std::make_unique<CheckedWindow>(std::move(file));
          }};
}

bool is_zip_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && ::access(path.c_str(), R_OK) == 0 &&
         is_zip(file_source(path).open()->peek(4));
}

bool is_text_file(const fs::path& path) try {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored) || is_recording_name(path.filename().string())) return false;
  filters::TextReader reader(file_source(path));
  return !reader.head().empty() && reader.content() == filters::TextReader::Content::text;
} catch (const Error&) {
  return false;
}

Members members_of_zip(const fs::path& path) {
  const std::string name = path;
  const std::shared_ptr<Storage> storage = file_storage(File::open(path, O_RDONLY));
  const ZipListing listing = list_zip(storage, name);
  Members members;
  if (listing.has_comments) members.others.push_back(name + "(comment)");
  if (listing.has_extra_data) members.others.push_back(name + "(extra data)");
  for (const ZipEntry& entry : listing.entries)
    members.files.push_back(
        {entry.name, {name + "(" + entry.name + ")", [=] { return open_zip_entry(storage, name, entry); }}});
  std::ranges::stable_sort(members.files, {}, &Member::place);
  return members;
}

Members members_of_folder(const fs::path& path) {
  Members members;
  add_folder(path, {}, members);
  return members;
}

}  // namespace jfr::app
