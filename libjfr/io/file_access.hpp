#pragma once

#include <sys/types.h>

#include <compare>
#include <optional>

namespace jfr {

// The same for every name of one file.
struct FileIdentity {
  dev_t device = 0;
  ino_t inode = 0;

  auto operator<=>(const FileIdentity&) const = default;
};

// Who may read a file.
struct Permissions {
  mode_t mode = 0666;
  std::optional<gid_t> group;  // The one that the mode's group bits speak of.

  // The mode for a file of another group, whose members are mere others to this one.
  mode_t mode_for(std::optional<gid_t> other_group) const {
    if (!group || group == other_group) return mode;
    const mode_t everyone = mode & (mode >> 3) & 07;
    return (mode & 0700) | everyone << 3 | everyone;
  }

  void restrict_to(const Permissions& other) {
    if (!group) group = other.group;
    mode &= other.mode_for(group);
  }
};

}  // namespace jfr
