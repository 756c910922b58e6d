#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "jfr/detail/chunk.hpp"

namespace jfr {

// Which of one chunk's events are wanted. All are, until Selections restrict it; then many threads may ask it.
class EventSelector {
 public:
  using Test = std::function<bool(const Record& event)>;

  explicit EventSelector(const Chunk& chunk)
      : metadata_(&chunk.metadata()), verdicts_(metadata_->types().size(), Verdict::keep) {}

  void drop(const Type& type) { verdicts_[type.index] = Verdict::drop; }
  // Events of this type must pass the test, and the earlier ones. It is called from many threads at once.
  void require(const Type& type, Test test) {
    if (!may_keep(type)) return;
    verdicts_[type.index] = Verdict::test;
    tests_.resize(verdicts_.size());
    tests_[type.index].push_back(std::move(test));
  }

  bool may_keep(const Type& type) const { return verdicts_[type.index] != Verdict::drop; }
  bool keeps(const Type& type, const Record& event) const {
    const Verdict verdict = verdicts_[type.index];
    return verdict == Verdict::keep || (verdict == Verdict::test && passes_tests(type, event));
  }

  // Calls `visit(type, record)` for each wanted event in a slice.
  template <class Visit>
  void for_each(Bytes records, Visit visit) const {
    for (const Record& record : Records(records)) {
      const Type* type = metadata_->event_type(record.type_id);
      if (type != nullptr && keeps(*type, record)) visit(*type, record);
    }
  }

 private:
  enum class Verdict : std::uint8_t { keep, drop, test };

  // By value, so that callers' loops can keep their record in registers.
  bool passes_tests(const Type& type, Record event) const;

  const Metadata* metadata_;
  std::vector<Verdict> verdicts_;
  std::vector<std::vector<Test>> tests_;
};

// A decision about one recording's events. It sees their original values.
class Selection {
 public:
  virtual ~Selection() = default;

  // For several chunks at once, and again in each pass. The tests that it adds may refer to the chunk.
  virtual void restrict(const Chunk& chunk, EventSelector& selector) = 0;

  // Shown the whole records that a rewritten chunk will hold, from many threads at once.
  virtual void inspect_output(const Chunk& /*chunk*/, Bytes /*records*/) {}

  // After the last chunk, and before the output is committed: throwing from here leaves no file.
  virtual void check() const {}
  // For the user, once all is done.
  virtual std::vector<std::string> warnings() const { return {}; }
};

}  // namespace jfr
