#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "jfr/filters/policy.hpp"
#include "jfr/recording.hpp"

namespace jfr::filters {

// It holds no value from the recording. Its warnings say where a redacted value remains.
struct PolicyReport : WriteReport {
  struct Row {
    std::string rule;
    std::string place;
    std::uint64_t count = 0;
  };

  std::vector<Row> replaced;
};

// Writes the events that `keep` accepts, or all, as `jfr-tool scrub` would. The recording is read twice, so a stream
// is first copied to a private file.
PolicyReport redact(Recording& recording, const Destination& destination, const Policy& policy,
                    const Predicate& keep = {});

// What becomes of one field.
struct Verdict {
  static Verdict keep() { return {}; }
  // Text becomes [REDACTED], a number 0, an array empty and a reference to a constant null. So do a struct's fields.
  static Verdict mask() { return {true, std::nullopt}; }
  // Only for a String that the event itself holds, pooled by the JVM or not. For any other field, writing fails.
  static Verdict replace_with(std::string utf8) { return {true, std::move(utf8)}; }

  bool changes = false;
  std::optional<std::string> text;
};

// Is shown each field of each kept event and then, if it keeps a struct or an array that is stored in the event, each
// part of that. It sees the original values, in file order, on the caller's thread. The views live until it returns.
using FieldCallback = std::function<Verdict(const View& field, const Event& event)>;

// Writes the events that `keep` accepts, or all, with the callback's changes and no others. A constant stays only
// while an unchanged field refers to it.
WriteReport redact(Recording& recording, const Destination& destination, const FieldCallback& callback,
                   const Predicate& keep = {});

}  // namespace jfr::filters
