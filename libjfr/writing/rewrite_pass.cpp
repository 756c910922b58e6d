#include "libjfr/writing/rewrite_pass.hpp"

#include "libjfr/io/mapping.hpp"
#include "libjfr/pipeline/slices.hpp"
#include "libjfr/writing/chunk_rewriter.hpp"
#include "libjfr/writing/field_order.hpp"

namespace jfr {

class RewritePass::Task : public ChunkTask {
 public:
  Task(RewritePass& pass, const Chunk& chunk)
      : pass_(pass),
        chunk_(chunk),
        rewriter_(chunk, pass.treatment_),
        outline_(chunk, rewriter_.metadata_body()),
        slice_size_(rewriter_.edits_events() ? SliceSize{} : coarse_slices(chunk)),
        counts_(chunk.metadata().types().size()) {}

  SliceSize slice_size() const override { return slice_size_; }

  Delivery process(Bytes records) override {
    RewrittenSlice slice = rewriter_.rewrite(records);
    const std::size_t memory = slice.events.memory() + slice.counts.size() * sizeof(EventCounts);
    return {[this, slice = std::move(slice)]() mutable { add(std::move(slice)); }, memory};
  }

  Delivery finish() override {
    // Not counted as held memory: it is no larger than the chunk, and counting it would stall the next one's slices.
    return {[this, checkpoint = rewriter_.checkpoint()]() mutable { close(std::move(checkpoint)); }};
  }

 private:
  void add(RewrittenSlice slice) {
    for (std::size_t index = 0; index < counts_.size(); ++index) counts_[index] += slice.counts[index];
    pass_.report_.uninspected += slice.uninspected;
    pass_.writer_->add_events(outline_, std::move(slice.events));
  }

  void close(Buffer checkpoint) {
    EventCounts total;
    for (const Type& type : outline_.types->types()) {
      const EventCounts& counts = counts_[type.index];
      if (counts.kept + counts.removed > 0) pass_.report_.types[std::string(type.name)] += counts;
      total += counts;
    }
    pass_.report_.total += total;
    if (const auto previous = std::exchange(pass_.previous_, chunk_.translated() ? nullptr : chunk_.shared_from_this()))
      rewriter_.borrow_constants(*previous, checkpoint);
    if (total.kept > 0 || total.removed == 0) {
      pass_.writer_->end_chunk(outline_, checkpoint.bytes());
    } else if (!pass_.first_emptied_) {
      pass_.first_emptied_.emplace(outline_, std::move(checkpoint));
    }
    // The next chunk will hardly ever need it. A small one shares its pages with that.
    if (chunk_.bytes().size() > 4 << 20) release_pages(chunk_.bytes());
  }

  RewritePass& pass_;
  const Chunk& chunk_;
  ChunkRewriter rewriter_;
  ChunkOutline outline_;
  SliceSize slice_size_;
  std::vector<EventCounts> counts_;  // By type index.
};

void RewritePass::begin() {
  output_ = open_();
  writer_.emplace(*output_);
}

std::shared_ptr<const Chunk> RewritePass::prepare(std::shared_ptr<const Chunk> chunk) {
  return with_times_first(std::move(chunk));
}

std::unique_ptr<ChunkTask> RewritePass::start(const Chunk& chunk) { return std::make_unique<Task>(*this, chunk); }

void RewritePass::end() {
  previous_.reset();
  treatment_.check();
  if (!writer_->wrote_a_chunk()) {
    if (!first_emptied_) throw Error("the recording holds nothing but separators");
    writer_->end_chunk(first_emptied_->first, first_emptied_->second.bytes());
  }
  output_->commit();
}

}  // namespace jfr
