#include "filters/selection/thread_filter.hpp"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "filters/selection/names.hpp"
#include "libjfr/encoding/abseil_text.hpp"
#include "libjfr/model/scalars.hpp"
#include "libjfr/reading/checkpoint.hpp"

namespace jfr::filters {
namespace {

// A thread dump starts each thread's line with its name in quotes.
template <class Visit>
void for_each_dumped_thread(std::string_view dump, Visit visit) {
  for (const absl::string_view line : absl::StrSplit(for_abseil(dump), '\n')) {
    const std::size_t closing = line.rfind("\" ");
    if (closing != absl::string_view::npos && closing > 0 && line[0] == '"')
      visit(std::string_view(&line[1], closing - 1));
  }
}

}  // namespace

bool ThreadFilter::lists(std::string_view name) {
  bool listed = false;
  for (std::size_t index = 0; index < list_.items.size(); ++index) {
    if (!glob_matches(list_.items[index], name)) continue;
    listed = true;
    if (!matched_[index]) matched_[index] = true;
  }
  return listed;
}

void ThreadFilter::restrict(const Chunk& chunk, EventSelector& selector) {
  const auto passes = [this](const Value& thread) {
    std::string scratch;
    const Value name = thread_name(thread);
    return (!name.is_null() && lists(name.text(scratch))) != list_.excludes;
  };
  const auto verdicts = std::make_shared<std::vector<bool>>(chunk.constant_count());
  for (const Type& type : chunk.metadata().types()) {
    if (type.name != "java.lang.Thread") continue;
    for (const Constant& thread : chunk.constants(type)) (*verdicts)[thread.id] = passes(Value(chunk, type, thread));
  }
  for (const Type& type : chunk.metadata().types()) {
    if (!type.is_event) continue;
    if (const Field* field = type.thread_field()) {
      selector.require(type, [&chunk, &type, field, verdicts, passes](const Record& event) {
        const Value thread = Value(chunk, type, event.payload()).get(*field);
        return field->pooled && thread.constant() != nullptr ? (*verdicts)[thread.constant()->id] : passes(thread);
      });
    } else if (!list_.excludes) {
      selector.drop(type);
    }
  }
}

void ThreadFilter::inspect_output(const Chunk& chunk, Bytes records) {
  std::string scratch;
  const auto inspect_constant = [&](const Type& type, std::uint64_t /*key*/, Bytes value) {
    constexpr std::string_view described = "Thread Name: ";
    if (type.name == "java.lang.Thread") {
      const Value name = thread_name(Value(chunk, type, value));
      if (!name.is_null()) note_remaining(name.text(scratch), "fields of other threads' events");
    } else if (type.modern_name == "jdk.types.OldObject") {
      const std::string_view text = Value(chunk, type, value).get("description").text(scratch);
      if (text.starts_with(described)) note_remaining(text.substr(described.size()), "jdk.OldObjectSample events");
    }
  };
  for (const Record& record : Records(records)) {
    if (record.type_id == Record::checkpoint_id) for_each_constant(record, chunk.metadata(), inspect_constant);
    const Type* type = chunk.metadata().event_type(record.type_id);
    if (type == nullptr || type->modern_name != std::string_view("jdk.ThreadDump")) continue;
    for_each_dumped_thread(Value(chunk, *type, record.payload()).get("result").text(scratch),
                           [&](std::string_view name) { note_remaining(name, "jdk.ThreadDump events"); });
  }
}

void ThreadFilter::note_remaining(std::string_view name, const char* place) {
  if (lists(name) != list_.excludes) return;
  const std::lock_guard lock(mutex_);
  remaining_names_.emplace(name);
  remaining_places_.insert(place);
}

std::vector<std::string> ThreadFilter::warnings() const {
  std::vector<std::string> all;
  for (std::size_t index = 0; index < list_.items.size(); ++index) {
    if (!matched_[index])
      all.push_back(fmt::format("{} '{}' matches no thread in the recording", list_.origin, list_.items[index]));
  }
  // The names themselves could be secrets.
  if (const std::size_t count = remaining_names_.size(); count > 0) {
    all.push_back(fmt::format(
        "{} '{}' removes events, not names: {} still in the output, in {}. "
        "--redact 'cp/java.lang.Thread/javaName' and '…/osName' remove names from fields",
        list_.origin, absl::StrJoin(list_.items, ","),
        count == 1 ? "the name of 1 excluded thread is" : fmt::format("the names of {} excluded threads are", count),
        absl::StrJoin(remaining_places_, " and in ")));
  }
  return all;
}

}  // namespace jfr::filters
