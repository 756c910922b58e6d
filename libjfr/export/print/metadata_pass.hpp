#pragma once

#include <set>
#include <string>
#include <tuple>

#include "libjfr/reading/metadata_memo.hpp"
#include "libjfr/writing/event_pass.hpp"
#include "libjfr/writing/rewrite_pass.hpp"

namespace jfr {

// Writes the types that any chunk declares, in the layout of the JDK's `jfr metadata`. A type that chunks declare in
// different ways is shown in each. With any selection, only the event types that it may keep are shown.
class MetadataPass : public EventPass {
 public:
  MetadataPass(const Treatment& treatment, OutputOpener open)
      : EventPass(treatment), open_(std::move(open)), only_events_(!treatment.selections.empty()) {}

 private:
  class Task;

  std::unique_ptr<ChunkTask> read(const Chunk& chunk, EventSelector selector) override;
  void conclude() override;

  // Sorted as the JDK sorts them: by kind, package and name.
  using Declaration = std::tuple<int, std::string, std::string, std::string>;

  OutputOpener open_;
  bool only_events_;
  MetadataMemo<std::vector<Declaration>> by_type_;
  std::set<Declaration> declarations_;
};

}  // namespace jfr
