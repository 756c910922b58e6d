#include "analysis/datasets/table_folder.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <deque>
#include <random>
#include <set>

#include "libjfr/io/compressed_output.hpp"
#include "libjfr/io/file.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::datasets {
namespace {

namespace fs = std::filesystem;

struct Address {
  const TextTable* table;
  std::size_t size;
};

bool is_text_table(fs::path name) {
  if (compression_for(name) != Compression::none) name.replace_extension();
  return name.extension() == ".jsonl" || name.extension() == ".csv";
}

class SplitOutput : public Output {
 public:
  SplitOutput(fs::path folder, std::string extension, OutputOptions options)
      : folder_(std::move(folder)), extension_(std::move(extension)), options_(std::move(options)) {
    options_.create_folders = true;
  }

  void write(std::span<const Bytes> pieces) override {
    for (Bytes rows : pieces) {
      while (!rows.empty()) {
        Address address{};
        std::memcpy(&address, rows.data(), sizeof address);
        TableFile& file = file_for(*address.table);
        file.pending.append(rows.subspan(sizeof address, address.size));
        if (file.pending.size() >= block_size) flush(file);
        rows = rows.subspan(sizeof address + address.size);
      }
    }
  }

  void commit() override {
    refuse_stale_tables();
    // What can fail comes first, while no file has a name. Thousands of tables cannot all be open.
    constexpr std::size_t most_open = 512;
    for (std::size_t at = 0; at < std::min(files_.size(), most_open); ++at) flush(files_[at]);
    for (TableFile& file : files_) {
      flush(file);
      std::exchange(file.output, nullptr)->commit();
    }
  }

 private:
  static constexpr std::size_t block_size = 128 << 10;

  struct TableFile {
    std::string name;
    std::unique_ptr<Output> output;
    Buffer pending;
  };

  TableFile& file_for(const TextTable& table) {
    TableFile*& file = by_table_[&table];
    if (file == nullptr) {
      file = &files_.emplace_back(TableFile{stems_.take(table.name) + extension_});
      file->pending.append(table.header);
    }
    return *file;
  }

  void flush(TableFile& file) const {
    if (!file.output) file.output = open_output(folder_ / file.name, options_);
    if (!file.pending.empty()) file.output->write(file.pending.bytes());
    file.pending.clear();
  }

  void refuse_stale_tables() const {
    if (std::error_code ignored; !fs::is_directory(folder_, ignored)) return;
    std::set<std::string> names;
    for (const TableFile& file : files_) names.insert(file.name);
    for (const fs::directory_entry& entry : list_folder(folder_)) {
      if (!is_text_table(entry.path()) || names.contains(entry.path().filename())) continue;
      throw Error(fmt::format(
          "{} is not from this run, and would pass for one of its tables; remove it, or choose a new folder",
          visible(entry.path().string())));
    }
  }

  fs::path folder_;
  std::string extension_;
  OutputOptions options_;
  FileStems stems_;
  std::deque<TableFile> files_;
  absl::flat_hash_map<const TextTable*, TableFile*> by_table_;
};

bool is_part(const fs::directory_entry& file) {
  const std::string name = file.path().filename();
  return name.starts_with("part-") && name.ends_with(".parquet") && file.is_regular_file();
}

bool holds_only_parts(const fs::directory_entry& table) {
  return !table.is_symlink() && table.is_directory() && std::ranges::all_of(list_folder(table.path()), is_part);
}

}  // namespace

// The name comes from the recording, so it must not lead out of the folder, hide the file or look like an option.
std::string FileStems::take(const std::string& type_name) {
  std::string stem = type_name.empty() ? "_" : type_name.substr(0, 200);
  const auto is_unsafe = [](char byte) { return !absl::ascii_isalnum(byte) && byte != '.'; };
  std::replace_if(stem.begin(), stem.end(), is_unsafe, '_');
  if (stem.front() == '.') stem.front() = '_';
  const int uses = ++uses_[absl::AsciiStrToLower(stem)];
  return uses == 1 ? stem : stem + "-" + std::to_string(uses);
}

RendererFactory addressed(RendererFactory renderers, std::vector<const TextTable*> tables) {
  return [renderers = std::move(renderers), tables = std::move(tables)] {
    return [put_row = renderers(), &tables](Buffer& out, const Type& type, const Record& event) {
      const std::size_t start = out.size();
      out.advance_to(out.reserve(sizeof(Address)) + sizeof(Address));
      put_row(out, type, event);
      const Address address{tables[type.index], out.size() - start - sizeof(Address)};
      std::memcpy(out.data() + start, &address, sizeof address);
    };
  };
}

std::unique_ptr<Output> split_output(const fs::path& folder, const std::string& extension,
                                     const OutputOptions& options) {
  return std::make_unique<SplitOutput>(folder, extension, options);
}

DataSetFolder::DataSetFolder(const fs::path& path, OutputOptions options)
    : name_(path.string()), path_(fs::weakly_canonical(fs::absolute(path))), options_(std::move(options)) {
  if (!path_.has_filename()) path_ = path_.parent_path();
  staging_ = path_.parent_path() / fmt::format(".jfr-{:08x}", std::random_device()());
  options_.create_folders = true;
  check_replaceable();
}

DataSetFolder::~DataSetFolder() {
  std::error_code ignored;
  fs::remove_all(staging_, ignored);
}

void DataSetFolder::check_replaceable() const {
  struct stat own{};
  struct stat above{};
  if (::stat(path_.c_str(), &own) != 0 || ::stat(path_.parent_path().c_str(), &above) != 0) return;
  if (!S_ISDIR(own.st_mode)) throw Error(name_ + " is a file, and a Parquet data set is a folder");
  if (own.st_dev != above.st_dev || path_ == fs::current_path())
    throw Error(fmt::format("{0} cannot be replaced as a whole; name a new folder in it, such as {0}/events", name_));
  const std::vector<fs::directory_entry> tables = list_folder(path_);
  if (tables.empty() || (fs::exists(path_ / "recordings") && std::ranges::all_of(tables, holds_only_parts))) return;
  throw Error(name_ + " holds files that are no part of an earlier data set, and is kept; choose a new folder");
}

std::unique_ptr<Output> DataSetFolder::open(const std::string& table, std::size_t number) const {
  return open_output(staging_ / table / fmt::format("part-{:05}.parquet", number), options_);
}

void DataSetFolder::commit() {
  check_replaceable();
  std::error_code absent;
  if (const fs::file_status earlier = fs::status(path_, absent); fs::exists(earlier))
    fs::permissions(staging_, earlier.permissions());
  if (::rename(staging_.c_str(), path_.c_str()) == 0) return;
  if (errno != ENOTEMPTY && errno != EEXIST) throw_system_error(name_, "create");
  // Not every file system can exchange two names. The earlier data set ends up where the destructor removes it.
  const fs::path aside = staging_.string() + "-earlier";
  if (::rename(path_.c_str(), aside.c_str()) != 0 || ::rename(staging_.c_str(), path_.c_str()) != 0)
    throw_system_error(name_, "replace");
  fs::remove_all(staging_ = aside);
}

}  // namespace jfr::datasets
