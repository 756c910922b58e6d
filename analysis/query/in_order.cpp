#include "analysis/query/in_order.hpp"

namespace jfr::query {
namespace {

class ChunkByChunk : public Pass {
 public:
  ChunkByChunk(const std::function<void(const Chunk&)>& step, const std::function<bool()>& enough)
      : step_(step), enough_(enough) {}

  std::unique_ptr<ChunkTask> start(const Chunk& chunk) override { return std::make_unique<Task>(*this, chunk); }
  bool satisfied() const override { return begun_ && enough_(); }

 private:
  struct Task : ChunkTask {
    Task(ChunkByChunk& pass, const Chunk& chunk) : pass(pass), chunk(chunk) {}

    SliceSize slice_size() const override { return SliceSize::whole_chunk(); }
    Delivery finish() override {
      return {[this] {
        pass.begun_ = true;
        pass.step_(chunk);
      }};
    }

    ChunkByChunk& pass;
    const Chunk& chunk;
  };

  const std::function<void(const Chunk&)>& step_;
  const std::function<bool()>& enough_;
  bool begun_ = false;
};

}  // namespace

void read_chunks(Recordings& recordings, bool last, const std::function<void(const Chunk&)>& step,
                 const std::function<bool()>& enough) {
  const std::function<void(const Chunk&)> unless_cancelled = [&](const Chunk& chunk) {
    recordings.throw_if_cancelled();
    step(chunk);
  };
  recordings.read(
      {[&](const auto&...) { return std::make_shared<ChunkByChunk>(unless_cancelled, enough); }, enough, last});
}

}  // namespace jfr::query
