#include "libjfr/export/table_output.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>

#include <algorithm>
#include <deque>
#include <map>

namespace jfr {
namespace {

struct Address {
  const Table* table;
  std::size_t size;
};

class SplitOutput : public Output {
 public:
  explicit SplitOutput(TableOpener open) : open_(std::move(open)) {}

  void write(std::span<const Bytes> pieces) override {
    for (Bytes rows : pieces) {
      while (!rows.empty()) {
        Address address{};
        std::memcpy(&address, rows.data(), sizeof address);
        File& file = file_for(*address.table);
        file.pending.append(rows.subspan(sizeof address, address.size));
        if (file.pending.size() >= block_size) file.flush();
        rows = rows.subspan(sizeof address + address.size);
      }
    }
  }

  void commit() override {
    for (File& file : files_) file.flush();
    for (File& file : files_) file.output->commit();
  }

 private:
  static constexpr std::size_t block_size = 128 << 10;

  struct File {
    std::unique_ptr<Output> output;
    Buffer pending;

    void flush() {
      output->write(pending.bytes());
      pending.clear();
    }
  };

  File& file_for(const Table& table) {
    File*& file = by_table_[&table];
    if (file == nullptr) {
      file = &files_.emplace_back(File{open_(unique_stem(table.name))});
      file->pending.append(table.header);
    }
    return *file;
  }

  // The name comes from the recording, so it must not lead out of the folder, hide the file or look like an option.
  std::string unique_stem(const std::string& name) {
    std::string stem = name.empty() ? "_" : name.substr(0, 200);
    const auto is_unsafe = [](char byte) { return !absl::ascii_isalnum(byte) && byte != '.'; };
    std::replace_if(stem.begin(), stem.end(), is_unsafe, '_');
    if (stem.front() == '.') stem.front() = '_';
    const int uses = ++uses_of_stem_[absl::AsciiStrToLower(stem)];
    return uses == 1 ? stem : stem + "-" + std::to_string(uses);
  }

  TableOpener open_;
  std::deque<File> files_;
  absl::flat_hash_map<const Table*, File*> by_table_;
  std::map<std::string, int> uses_of_stem_;
};

}  // namespace

RendererFactory addressed(RendererFactory renderers, std::vector<const Table*> tables) {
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

std::unique_ptr<Output> split_output(TableOpener open) { return std::make_unique<SplitOutput>(std::move(open)); }

}  // namespace jfr
