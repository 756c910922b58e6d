#pragma once

#include <memory>
#include <string>
#include <vector>

#include "filters/redaction/redactor.hpp"

namespace jfr::filters {

// Shows a person what a redacted copy would hold. Every text in it is read from that copy, so none is a secret that
// the policy took.
class Review {
 public:
  struct Row {
    std::string place;
    std::string name;  // Of the variable or property whose value the text is.
    std::string text;  // Empty for a change that is in no text, such as a number's.
    std::uint64_t count = 0;
    std::uint64_t variants = 1;  // How many distinct texts it stands for.
    std::size_t focus = 0;       // Where the replacement or the most suspicious word starts.
    // Of a change.
    std::string rule{};
    std::string trigger{};  // The name that announced the value.
    bool is_copy = false;   // That name stands elsewhere.
    // Of a text that remains.
    int suspicion = 0;
    bool is_boilerplate = false;

    auto operator<=>(const Row&) const = default;
  };
  // What an abridged list leaves out.
  struct Rest {
    std::string place;
    std::uint64_t texts = 0;
  };
  struct Result {
    std::vector<Row> changes;
    std::vector<Rest> other_changes;
    std::vector<Row> remaining;  // The most suspicious first.
    std::vector<Rest> other_remaining;
    std::uint64_t boilerplate = 0;
    std::vector<Rest> packages;  // Of classes that are neither the JDK's nor a well-known library's.
  };
  enum class Extent : std::uint8_t { abridged, everything };

  // Adds the redactor to the treatment, which has its selections. Keeps a reference to the redactor.
  Review(const Redactor& redactor, Treatment treatment, Extent extent);

  std::vector<std::shared_ptr<Pass>> passes() const;
  // After the passes have run.
  const Result& result() const;
  RedactionReport report() const;

 private:
  class State;

  std::shared_ptr<State> state_;
};

}  // namespace jfr::filters
