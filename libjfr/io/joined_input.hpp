#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "libjfr/io/input.hpp"
#include "libjfr/io/storage.hpp"

namespace jfr {

// One file or zip entry of a recording.
struct InputPart {
  std::string name;
  std::function<std::unique_ptr<Window>()> open;
  std::shared_ptr<Storage> storage;  // None for a stream.
  std::uint64_t size = 0;
  std::function<InputPart()> spool;  // Turns a stream into a part that can be opened again.
};

struct InputDescription {
  std::string name;
  std::vector<InputPart> parts;
  std::vector<std::string> notes;
  Permissions permissions;
  std::vector<FileIdentity> files;
};

// The recording that consists of the parts' chunks, in order.
std::shared_ptr<Input> join_parts(InputDescription description, const InputOptions& options);

}  // namespace jfr
