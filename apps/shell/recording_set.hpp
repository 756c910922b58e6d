#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/query/recordings.hpp"
#include "apps/batch/runner.hpp"

namespace jfr::app {

// The recordings that some names stand for, taken as one, as a query reads them. A repository is opened again after
// each last reading, so that the next query sees what its JVM has written since.
class RecordingSet : public query::Recordings {
 public:
  struct Options {
    InputOptions input;
    // May be empty. Returns what to tell the user once the recording has been read.
    std::function<std::function<void()>(Treatment&, const std::string& name, const std::shared_ptr<Input>&)> treat;
    bool shows_progress = false;
  };

  RecordingSet(const std::vector<std::string>& names, const Invocation& invocation, Options options);

  std::size_t size() const override { return runner_.size(); }
  std::string name(std::size_t index) const override { return found().recordings[index].name; }
  void read(const Reading& reading) override;
  void throw_if_cancelled() const override;

  const Discovery& found() const { return runner_.found(); }
  std::size_t failures() const { return runner_.failures(); }
  // Takes the bar off the screen, before a result is printed.
  void end_progress() { runner_.end_progress(); }

 private:
  struct Member {
    Treatment treatment;
    std::weak_ptr<const Input> prepared_for;
    std::function<void()> report;
    bool prepared = false;
    bool warned = false;
  };

  Work plan(std::size_t index, const std::shared_ptr<Input>& input, const Reading& reading);

  Options options_;
  Runner runner_;
  std::vector<Member> members_;
};

}  // namespace jfr::app
