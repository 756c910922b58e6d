#include "filters/selection/type_filter.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>

#include "filters/selection/jdk_event_names.hpp"
#include "filters/selection/names.hpp"
#include "filters/selection/suggestions.hpp"
#include "jfr/type_names.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::filters {
namespace {

using Subject = FilterList::Subject;

// "Java Virtual Machine" is also JVM. Empty for a single word.
std::string acronym_of(std::string_view category) {
  std::string acronym;
  if (category.find(' ') == std::string_view::npos) return acronym;
  for (std::size_t at = 0; at < category.size(); ++at) {
    if ((at == 0 || category[at - 1] == ' ') && absl::ascii_isupper(category[at])) acronym += category[at];
  }
  return acronym;
}

// The names of a type that a list is about.
std::vector<std::string_view> names_of(const Type& type, Subject subject) {
  return subject == Subject::events ? std::vector{type.name} : type.categories();
}

bool matches(Subject subject, std::string_view item, std::string_view name) {
  return subject == Subject::events ? type_name_matches(item, name)
                                    : glob_matches(item, name) || item == acronym_of(name);
}

// The ways to write a name in a list.
std::vector<std::string> spellings(Subject subject, const std::string& name) {
  if (subject == Subject::categories) return {name, acronym_of(name)};
  std::vector<std::string> all{name, std::string(simple_type_name(name)), modern_type_name(name)};
  if (all.back() == "jdk.InitialEnvironmentVariable")
    all.insert(all.end(), {"EnvironmentVariable", "jdk.EnvironmentVariable"});
  return all;
}

bool names_jdk_event(std::string_view item) {
  return std::ranges::any_of(jdk_event_names(), [&](const std::string& name) { return type_name_matches(item, name); });
}

// A full name or a glob may be meant for other recordings of a batch. A bare word that no JDK knows is a guess.
bool is_guess(Subject subject, std::string_view item) {
  return subject == Subject::events && item.find_first_of(".*?") == std::string_view::npos && !names_jdk_event(item);
}

// Short items are within two letters of too much, and short globs of nearly everything.
std::size_t tolerated_mistakes(std::string_view item) {
  if (item.starts_with("jdk.")) item.remove_prefix(4);
  const std::size_t letters =
      item.size() - std::count(item.begin(), item.end(), '*') - std::count(item.begin(), item.end(), '?');
  if (item.find('*') == std::string_view::npos) return letters > 4 ? 2 : 1;
  return letters >= 8 ? 2 : letters >= (item.starts_with('*') ? 6 : 4) ? 1 : 0;
}

}  // namespace

void TypeFilter::restrict(const Chunk& chunk, EventSelector& selector) {
  const auto dropped = dropped_.get(chunk.metadata(), [&] { return dropped_types(chunk.metadata()); });
  for (const Type* type : *dropped) selector.drop(*type);
}

std::vector<const Type*> TypeFilter::dropped_types(const Metadata& metadata) {
  const std::lock_guard lock(mutex_);
  saw_types_ = true;
  std::vector<const Type*> dropped;
  for (const Type& type : metadata.types()) {
    if (!type.is_event) continue;
    bool listed = false;
    for (const std::string_view name : names_of(type, list_.subject)) {
      for (std::size_t index = 0; index < list_.items.size(); ++index) {
        if (matches(list_.subject, list_.items[index], name)) matched_[index] = listed = true;
      }
    }
    if (listed == list_.excludes) dropped.push_back(&type);
  }
  if (std::find(matched_.begin(), matched_.end(), false) == matched_.end()) return dropped;
  for (const Type& type : metadata.types()) {
    if (!type.is_event) continue;
    for (const std::string_view name : names_of(type, list_.subject)) declared_.emplace(name);
  }
  return dropped;
}

bool TypeFilter::all_matched() const {
  const std::lock_guard lock(mutex_);
  return std::find(matched_.begin(), matched_.end(), false) == matched_.end();
}

std::string TypeFilter::likely_meant(const std::string& item) const {
  if (list_.subject == Subject::events && names_jdk_event(item)) return {};
  std::string nearest;
  std::size_t fewest = tolerated_mistakes(item) + 1;
  for (const std::string& name : declared_) {
    for (const std::string& spelling : spellings(list_.subject, name)) {
      const std::size_t mistakes = spelling.empty() ? fewest : edit_distance(item, spelling, fewest);
      if (mistakes >= fewest) continue;
      fewest = mistakes;
      nearest = name;
    }
  }
  return nearest;
}

std::string TypeFilter::complaint(const std::string& item, const std::string& meant) const {
  return fmt::format("{} '{}' matches no {} in the recording{}", list_.origin, item,
                     list_.subject == Subject::events ? "event type" : "category",
                     meant.empty() ? "" : fmt::format("; did you mean '{}'?", visible(meant)));
}

void TypeFilter::check() const {
  const std::lock_guard lock(mutex_);
  const bool keeps_nothing = std::find(matched_.begin(), matched_.end(), true) == matched_.end();
  for (std::size_t index = 0; (list_.excludes || keeps_nothing) && index < list_.items.size(); ++index) {
    if (matched_[index] || !saw_types_) continue;
    const std::string& item = list_.items[index];
    const std::string meant = likely_meant(item);
    if (!meant.empty()) throw Error(complaint(item, meant) + " Nothing was written");
    if (list_.excludes && is_guess(list_.subject, item)) {
      throw Error(complaint(item, "") + ", nor in any JDK, so nothing was written; 'jfr-tool summary' lists the " +
                  "types, and a full name such as com.example.Login may be absent");
    }
  }
}

std::vector<std::string> TypeFilter::warnings() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> all;
  for (std::size_t index = 0; index < list_.items.size(); ++index) {
    if (!matched_[index] && saw_types_) all.push_back(complaint(list_.items[index], likely_meant(list_.items[index])));
  }
  return all;
}

class TypeFilter::CheckAhead : public Pass {
 public:
  explicit CheckAhead(std::vector<std::shared_ptr<TypeFilter>> filters) : filters_(std::move(filters)) {}

  std::unique_ptr<ChunkTask> start(const Chunk& chunk) override {
    EventSelector unused(chunk);
    for (const auto& filter : filters_) filter->restrict(chunk, unused);
    return nullptr;
  }
  bool satisfied() const override {
    return std::all_of(filters_.begin(), filters_.end(), [](const auto& filter) { return filter->all_matched(); });
  }
  void end() override {
    for (const auto& filter : filters_) filter->check();
  }

 private:
  std::vector<std::shared_ptr<TypeFilter>> filters_;
};

std::shared_ptr<Pass> TypeFilter::check_ahead(std::vector<std::shared_ptr<TypeFilter>> filters) {
  return std::make_shared<CheckAhead>(std::move(filters));
}

}  // namespace jfr::filters
