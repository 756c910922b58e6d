#pragma once

#include <functional>
#include <set>

#include "jfr/recording.hpp"
#include "libjfr/io/input.hpp"
#include "libjfr/pipeline/pass.hpp"

namespace jfr::detail {

// The inside of a Recording.
class RecordingState {
 public:
  using Opener = std::function<std::shared_ptr<Input>(const InputOptions&)>;

  // What can be read only once is opened by its first job, which knows whether it needs a copy.
  RecordingState(Opener open, bool readable_once, OpenOptions options);

  ContextState& shared() const { return options_.context.shared(); }
  std::shared_ptr<Input> input(std::size_t passes = 1);

  void note_undeclared(const std::set<std::string>& type_names);
  std::vector<std::string> warnings() const;

 private:
  Opener open_;
  OpenOptions options_;
  std::shared_ptr<Input> input_;
  std::set<std::string> undeclared_;
};

}  // namespace jfr::detail
