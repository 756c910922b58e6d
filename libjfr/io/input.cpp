#include "libjfr/io/input.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "libjfr/io/chunk_frame.hpp"
#include "libjfr/io/decoders.hpp"
#include "libjfr/io/joined_input.hpp"
#include "libjfr/io/recording_names.hpp"
#include "libjfr/io/stream_window.hpp"
#include "libjfr/io/zip.hpp"

namespace jfr {
namespace {

namespace fs = std::filesystem;

InputPart stored_part(const std::shared_ptr<Storage>& storage, const std::string& name) {
  return {name, [storage] { return std::make_unique<StorageWindow>(storage); }, storage, storage->size()};
}

InputPart streamed_part(std::unique_ptr<Window> stream, const std::string& name, bool worth_spooling) {
  auto once = [unread = std::make_shared<std::unique_ptr<Window>>(std::move(stream)), name] {
    if (!*unread) throw Error(name + ": a stream can be read only once");
    return std::move(*unread);
  };
  InputPart part{name, once};
  if (worth_spooling) part.spool = [once, name] { return stored_part(spooled_storage(*once()), name); };
  return part;
}

void add_file(InputDescription& input, const struct stat& status) {
  input.permissions.restrict_to(permissions_of(status));
  if (S_ISREG(status.st_mode)) input.files.push_back(identity_of(status));
}

// HotSpot 8 and 11 write the current chunk under this name, and its constants and metadata only when they close it.
bool is_unfinished_chunk_file(const fs::path& path) { return path.extension() == ".part"; }

std::string unfinished_chunk_note(const std::string& name) {
  return name + ": the chunk is still open, and its JVM writes what is needed to read it only on closing it";
}

Recordings single(InputDescription input, const InputOptions& options) {
  return {{{"", join_parts(std::move(input), options)}}};
}

bool holds_recording(const InputPart& part, const fs::path& entry) {
  if (is_recording_name(entry.filename().string())) return true;
  try {
    return starts_with_magic(part.open()->peek(ChunkHeader::magic.size()));
  } catch (const Error&) {
    return false;
  }
}

Recordings open_archive(const std::shared_ptr<Storage>& storage, const InputDescription& archive,
                        const InputOptions& options) {
  auto [entries, has_comments, has_extra_data] = list_zip(storage, archive.name);
  std::sort(entries.begin(), entries.end(), [](const ZipEntry& left, const ZipEntry& right) {
    return std::tie(left.name, left.index) < std::tie(right.name, right.index);
  });
  Recordings recordings;
  if (has_comments) recordings.skipped.emplace_back("comment");
  if (has_extra_data) recordings.skipped.emplace_back("extra data");
  std::multimap<std::string, InputDescription> inputs;  // An archive can have one name twice.
  for (const ZipEntry& entry : entries) {
    const fs::path path = entry.name;
    const InputPart part{entries.size() == 1 ? archive.name : fmt::format("{}({})", archive.name, entry.name),
                         [storage, name = archive.name, entry] { return open_zip_entry(storage, name, entry); },
                         storage, entry.stored_size};
    if (is_unfinished_chunk_file(path) || (entries.size() > 1 && !holds_recording(part, path))) {
      recordings.skipped.push_back(entry.name);
      continue;
    }
    const bool chunk_file = options.repository || is_repository_name(path.parent_path().filename().string());
    const std::string key = !chunk_file ? entry.name : options.repository ? "" : path.parent_path().string();
    auto input = chunk_file ? inputs.find(key) : inputs.end();
    if (input == inputs.end()) {
      input = inputs.emplace(key, archive);
      input->second.name = fmt::format("{}({})", archive.name, key);
    }
    input->second.parts.push_back(part);
  }
  if (inputs.empty()) throw Error(archive.name + ": the zip archive holds no recording");
  if (inputs.size() == 1) inputs.begin()->second.name = archive.name;
  for (auto& [key, input] : inputs) recordings.members.push_back({key, join_parts(std::move(input), options)});
  return recordings;
}

Recordings open_storage(const std::shared_ptr<Storage>& storage, Bytes head, InputDescription input,
                        const InputOptions& options) {
  if (is_zip(head)) return open_archive(storage, input, options);
  input.parts.push_back(stored_part(storage, input.name));
  return single(std::move(input), options);
}

Recordings open_stream(std::unique_ptr<Window> stream, InputDescription input, const InputOptions& options) {
  const Bytes start = stream->peek(Codec::magic_size);
  const std::vector<std::uint8_t> head(start.begin(), start.begin() + std::min(start.size(), Codec::magic_size));
  if (is_zip(head)) return open_archive(spooled_storage(*stream), input, options);
  // Anything else is refused at its first reading, and may well be endless.
  const bool readable = starts_with_magic(head) || find_codec(head) != nullptr || options.salvage;
  input.parts.push_back(streamed_part(std::move(stream), input.name, readable));
  return single(std::move(input), options);
}

// Every file is opened now, because a running JVM deletes its oldest ones.
Recordings open_repository(const fs::path& folder, const InputOptions& options) {
  std::error_code error;
  InputDescription input{folder.string()};
  for (const fs::directory_entry& entry : list_folder(folder)) {
    const fs::path& path = entry.path();
    if (is_unfinished_chunk_file(path)) {
      input.notes.push_back(unfinished_chunk_note(path.string()));
    } else if (!is_recording_name(path.filename().string()) || !fs::is_regular_file(path, error)) {
      input.notes.push_back(path.string() + ": skipped, since it is no chunk file");
    } else {
      File file = File::open(path, O_RDONLY);
      add_file(input, file.status());
      input.parts.push_back(stored_part(file_storage(std::move(file)), path.string()));
    }
  }
  if (input.parts.empty()) throw Error(input.name + ": the repository holds no finished or flushed chunk file");
  return single(std::move(input), options);
}

std::shared_ptr<Input> only_recording(const Recordings& recordings, const std::string& name) {
  if (recordings.members.size() > 1)
    throw Error(
        fmt::format("{}: the zip archive holds {} recordings, where one is needed", name, recordings.members.size()));
  return recordings.members.front().input;
}

}  // namespace

bool is_repository(const fs::path& folder, const InputOptions& options) {
  std::error_code error;
  return options.repository || is_repository_name(fs::canonical(folder, error).filename().string());
}

Recordings open_recordings(const fs::path& path, const InputOptions& options) {
  File file = path == "-" ? File::duplicate(STDIN_FILENO, "standard input") : File::open(path, O_RDONLY);
  const struct stat status = file.status();
  InputDescription input{file.name()};
  if (S_ISDIR(status.st_mode)) {
    if (is_repository(path, options)) return open_repository(path, options);
    throw Error(input.name + ": a folder that is not named like a JVM's repository, where one recording is needed");
  }
  add_file(input, status);
  if (S_ISREG(status.st_mode) && ::lseek(file.descriptor(), 0, SEEK_CUR) == 0) {
    std::array<std::uint8_t, Codec::magic_size> head{};
    if (::pread(file.descriptor(), head.data(), head.size(), 0) < 0) throw_system_error(input.name, "read");
    return open_storage(file_storage(std::move(file)), head, std::move(input), options);
  }
  if (::isatty(file.descriptor()) != 0) throw Error(input.name + " is a terminal; name a recording, or pipe one in");
  return open_stream(stream_window(std::move(file)), std::move(input), options);
}

std::shared_ptr<Input> open_input(const fs::path& path, const InputOptions& options) {
  return only_recording(open_recordings(path, options), path.string());
}

std::shared_ptr<Input> open_input(Bytes bytes, const std::string& name, const InputOptions& options) {
  return only_recording(open_storage(memory_storage(bytes), bytes, {name}, options), name);
}

std::shared_ptr<Input> open_input(std::istream& stream, const std::string& name, const InputOptions& options) {
  return only_recording(open_stream(stream_window(stream, name), {name}, options), name);
}

}  // namespace jfr
