#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include "libjfr/io/file_access.hpp"
#include "libjfr/reading/chunk_source.hpp"

namespace jfr {

struct InputOptions {
  bool reread = false;      // read() may be called more than once, so a stream is copied to a private file.
  bool salvage = false;     // Leave out what is damaged, with a note.
  bool repository = false;  // A folder or zip archive holds the chunk files of one recording, whatever its name.
};

// One recording: a file, a stream, a zip entry or a JVM's repository folder. Safe to use from several threads.
class Input {
 public:
  virtual ~Input() = default;

  virtual const std::string& name() const = 0;

  // Each reading gives the same chunks as the first, even if a file has grown since. It keeps the input alive.
  virtual std::unique_ptr<ChunkSource> read(LostBytes on_lost = {}) = 0;

  // Has the effect of InputOptions::reread, for those who learn of the need late. Call it before any reading.
  virtual void allow_rereading() = 0;

  // What the user should know of the readings so far, such as an open chunk or what salvage left out.
  virtual std::vector<std::string> notes() const = 0;
  virtual bool lost_chunks() const = 0;
  // What the readings passed over in the compressed data, such as `a.jfr.gz(comment)`.
  virtual std::vector<std::string> skipped() const = 0;

  // What an output may allow, and the files that it must not replace.
  virtual Permissions permissions() const = 0;
  virtual std::vector<FileIdentity> files() const = 0;

  // In stored bytes. A stream's size is 0. The bytes read are those of all readings together.
  virtual std::uint64_t size() const = 0;
  virtual std::uint64_t bytes_read() const = 0;
};

// `-` is standard input. Refuses a zip archive of several recordings, and a folder that is no repository.
std::shared_ptr<Input> open_input(const std::filesystem::path& path, const InputOptions& options = {});
// Copies the bytes.
std::shared_ptr<Input> open_input(Bytes bytes, const std::string& name, const InputOptions& options = {});
// The stream must outlive the input.
std::shared_ptr<Input> open_input(std::istream& stream, const std::string& name, const InputOptions& options = {});

// What one file holds: one recording, or any number if it is a zip archive.
struct Recordings {
  struct Member {
    std::string entry;  // Its path in the archive, as the archive spells it. Empty for other files.
    std::shared_ptr<Input> input;
  };

  std::vector<Member> members;
  std::vector<std::string> skipped;  // The archive's other entries, and its `comment` and `extra data`.
};

Recordings open_recordings(const std::filesystem::path& path, const InputOptions& options = {});

// Whether this folder is one recording, as opposed to a folder of recordings.
bool is_repository(const std::filesystem::path& folder, const InputOptions& options);

}  // namespace jfr
