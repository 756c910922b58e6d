#include "filters/jfrpath/where_filter.hpp"

#include <atomic>

#include "filters/selection/type_filter.hpp"

namespace jfr::jfrpath {
namespace {

// A selector's tests have nowhere else to keep a thread's state. `visit` tells one reading of a chunk from all others.
Scratch& scratch_for(std::uint64_t visit) {
  thread_local std::pair<std::uint64_t, Scratch> mine;
  if (std::exchange(mine.first, visit) != visit) mine.second.verdicts.clear();
  return mine.second;
}

class WhereFilter : public Selection {
 public:
  explicit WhereFilter(const std::vector<EventCondition>& conditions) : conditions_(conditions) {
    for (const EventCondition& condition : conditions) {
      type_checks_.push_back(
          std::make_unique<filters::TypeFilter>(filters::FilterList{.subject = filters::FilterList::Subject::events,
                                                                    .excludes = true,
                                                                    .items = condition.type_globs(),
                                                                    .origin = "--where"}));
    }
  }

  void restrict(const Chunk& chunk, EventSelector& selector) override {
    static std::atomic<std::uint64_t> visits = 0;
    const std::uint64_t visit = ++visits;
    const auto bound = bound_.get(chunk.metadata(), [&] { return bind(chunk); });
    for (const EventCondition::Terms& terms : *bound) {
      for (const Type& type : chunk.metadata().types()) {
        if (!terms[type.index]) continue;
        selector.require(type, [&chunk, &type, &term = *terms[type.index], bound, visit](const Record& event) {
          return term.holds(Value(chunk, type, event.payload()), scratch_for(visit));
        });
      }
    }
  }

  // A condition on a misspelt type would leave its events in, so it is judged as an exclusion is.
  void check() const override {
    for (const auto& types : type_checks_) {
      if (types) types->check();
    }
    names_.verify();
  }

  std::vector<std::string> warnings() const override {
    std::vector<std::string> all;
    for (const auto& types : type_checks_) {
      if (types) std::ranges::copy(types->warnings(), std::back_inserter(all));
    }
    return all;
  }

  bool all_found() const {
    const std::lock_guard lock(mutex_);
    return names_.clean() && warnings().empty();
  }

 private:
  std::vector<EventCondition::Terms> bind(const Chunk& chunk) {
    const std::lock_guard lock(mutex_);
    std::vector<EventCondition::Terms> bound;
    for (std::size_t index = 0; index < conditions_.size(); ++index) {
      bound.push_back(conditions_[index].bind(chunk.metadata(), names_));
      if (conditions_[index].is_predicate(chunk.metadata())) type_checks_[index].reset();
      if (EventSelector unused(chunk); type_checks_[index]) type_checks_[index]->restrict(chunk, unused);
    }
    return bound;
  }

  std::vector<EventCondition> conditions_;
  std::vector<std::unique_ptr<filters::TypeFilter>> type_checks_;  // Null for a predicate.
  NameCheck names_;
  MetadataMemo<std::vector<EventCondition::Terms>> bound_;
  mutable std::mutex mutex_;
};

// Stops as soon as every name has been found, usually in the first chunk.
class CheckAhead : public Pass {
 public:
  explicit CheckAhead(std::shared_ptr<WhereFilter> filter) : filter_(std::move(filter)) {}

  std::unique_ptr<ChunkTask> start(const Chunk& chunk) override {
    EventSelector unused(chunk);
    filter_->restrict(chunk, unused);
    return nullptr;
  }
  bool satisfied() const override { return filter_->all_found(); }
  void end() override { filter_->check(); }

 private:
  std::shared_ptr<WhereFilter> filter_;
};

}  // namespace

void add_conditions(Treatment& treatment, const std::vector<EventCondition>& conditions, bool check_first) {
  if (conditions.empty()) return;
  const auto filter = std::make_shared<WhereFilter>(conditions);
  treatment.selections.push_back(filter);
  if (check_first) treatment.preparation.push_back(std::make_shared<CheckAhead>(filter));
}

}  // namespace jfr::jfrpath
