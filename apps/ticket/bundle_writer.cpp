#include "apps/ticket/bundle_writer.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>

#include "apps/cli/flags.hpp"
#include "libjfr/io/atomic_file.hpp"
#include "libjfr/io/compressed_output.hpp"
#include "libjfr/io/storage.hpp"
#include "libjfr/io/zip_writer.hpp"

namespace jfr::app {
namespace {

namespace fs = std::filesystem;

class FileOutput final : public Output {
 public:
  explicit FileOutput(const File& file) : file_(file) {}

  void write(std::span<const Bytes> pieces) override { file_.write(pieces); }
  void commit() override { file_.check_written(); }

 private:
  const File& file_;
};

// OpenSSL uses the processor's instructions for SHA-256, and is five times as fast as libsodium.
class MeasuredOutput final : public Output {
 public:
  MeasuredOutput(std::unique_ptr<Output> target, BundleWriter::Staged& staged)
      : target_(std::move(target)), staged_(staged) {
    check(digest_ ? EVP_DigestInit_ex(digest_.get(), EVP_sha256(), nullptr) : 0);
  }

  void write(std::span<const Bytes> pieces) override {
    for (const Bytes piece : pieces) {
      check(EVP_DigestUpdate(digest_.get(), piece.data(), piece.size()));
      staged_.file.size += piece.size();
    }
    target_->write(pieces);
  }

  void commit() override {
    std::array<std::uint8_t, 32> sum{};
    check(EVP_DigestFinal_ex(digest_.get(), sum.data(), nullptr));
    staged_.file.checksum = absl::BytesToHexString(std::string(as_text(sum)));
    target_->commit();
    staged_.is_complete = true;
  }

 private:
  static void check(int result) {
    if (result != 1) throw Error("OpenSSL cannot compute SHA-256");
  }

  std::unique_ptr<Output> target_;
  BundleWriter::Staged& staged_;
  std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> digest_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

std::shared_ptr<Storage> content_of(BundleWriter::Staged& staged) { return file_storage(std::move(staged.content)); }

// Naming a file cannot fail for want of space, so all are written before the first appears.
void write_folder(const fs::path& folder, const std::vector<BundleWriter::Staged*>& files, OutputOptions options) {
  options.create_folders = true;
  options.replaces = false;
  std::vector<std::unique_ptr<Output>> outputs;
  for (BundleWriter::Staged* staged : files) {
    Output& output = *outputs.emplace_back(atomic_file(folder / staged->file.name, options));
    StorageWindow content(content_of(*staged));
    for (Bytes bytes; !(bytes = content.peek(1)).empty(); content.skip(bytes.size())) output.write(bytes);
  }
  for (const std::unique_ptr<Output>& output : outputs) output->commit();
}

}  // namespace

BundleWriter::BundleWriter(fs::path target, Form form) : target_(std::move(target)), form_(form) {
  const fs::file_status status = fs::status(target_);
  const std::string name = target_;
  if (form == Form::folder && fs::exists(status) && (!fs::is_directory(status) || !fs::is_empty(target_)))
    throw UsageError(name + " exists, and what it holds would go out unchecked; name a new or empty folder");
  if (form == Form::folder) return;
  if (absl::AsciiStrToLower(target_.extension().string()) != ".zip" ||
      (fs::exists(status) && !fs::is_regular_file(status)))
    throw UsageError(name + ": --output is a file whose name ends in .zip; --output-dir writes a folder");
  if (!fs::is_directory(fs::absolute(target_).parent_path())) throw UsageError(name + ": its folder does not exist");
}

BundleWriter::Staged& BundleWriter::add(const std::string& name, const std::string& compression) {
  fs::path near = fs::absolute(target_);
  while (!fs::is_directory(near)) near = near.parent_path();
  Staged staged{File::unnamed(near, 0600, target_), {name + compression}, compression};
  const std::lock_guard lock(mutex_);
  return staged_.emplace_back(std::move(staged));
}

std::unique_ptr<Output> BundleWriter::open(Staged& staged) const {
  std::unique_ptr<Output> output = std::make_unique<FileOutput>(staged.content);
  if (form_ == Form::zip) output = compressed_output(std::move(output), Compression::gzip);
  output = std::make_unique<MeasuredOutput>(std::move(output), staged);
  if (staged.compression.empty()) return output;
  return compressed_output(std::move(output), compression_for(staged.file.name));
}

std::vector<BundleWriter::Staged*> BundleWriter::complete() {
  std::vector<Staged*> files;
  for (Staged& staged : staged_)
    if (staged.is_complete) files.push_back(&staged);
  std::ranges::sort(files, {}, [](const Staged* staged) { return std::string_view(staged->file.name); });
  return files;
}

void BundleWriter::commit(OutputOptions options) {
  std::vector<Staged*> files = complete();
  std::vector<BundledFile> listed;
  listed.reserve(files.size());
  for (const Staged* staged : files) listed.push_back(staged->file);
  const std::unique_ptr<Output> checksums = open(*files.emplace_back(&add(std::string(checksums_name))));
  checksums->write(as_bytes(checksums_text(listed)));
  checksums->commit();
  if (form_ == Form::folder) return write_folder(target_, files, std::move(options));

  std::vector<GzippedEntry> entries;
  entries.reserve(files.size());
  for (Staged* staged : files) entries.push_back({staged->file.name, staged->file.size, content_of(*staged)});
  const std::unique_ptr<Output> output = atomic_file(target_, options);
  write_zip(entries, (options.permissions.mode | 0600) & 0644, *output);
  output->commit();
}

}  // namespace jfr::app
