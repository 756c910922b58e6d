#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "filters/jfrpath/syntax.hpp"
#include "jfr/metadata.hpp"

namespace jfr::jfrpath {

// A name is a mistake only if it fits no selected type in any chunk, so binding notes what it finds here, and the
// verdict comes later. Thread-safe.
class NameCheck {
 public:
  // A place can be asked two things, and each must be right somewhere.
  enum class Question { name, kind };

  void fits(const Place& place, Question question = Question::name);
  void misfits(const Place& place, std::string cause, const std::vector<std::string>& candidates = {},
               Question question = Question::name);

  // Whether all that was noted has fitted somewhere.
  bool clean() const;
  // Throws QueryError for the first place that has not.
  void verify() const;

 private:
  struct Finding {
    Place place;
    bool fitted = false;
    std::string cause;
    std::set<std::string> candidates;
  };

  Finding& finding(const Place& place, Question question);

  mutable std::mutex mutex_;
  std::map<std::tuple<std::string_view, std::size_t, std::size_t, Question>, Finding> findings_;
};

// The declared types that the pattern matches: event types for Root::events, and any otherwise.
std::vector<const Type*> selected_types(const Selector& selector, const Metadata& metadata, NameCheck& check);

}  // namespace jfr::jfrpath
