// The flow graph:
//
//   split ─► index ─► in order ─► cut ─► process ─► in order ─► deliver
//     ▲                            ▲        │                      │
//     └────────────────────────────┴────────┴───── room again ─────┘
//
// split, cut and deliver are serial. No node ever blocks on another: split and cut just do nothing while their budget
// is spent, and are woken when some of it comes back. Slices are cut in file order, so the oldest always proceeds.

#include "libjfr/pipeline/pipeline.hpp"

#include <oneapi/tbb/concurrent_queue.h>
#include <oneapi/tbb/flow_graph.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <deque>

#include "libjfr/pipeline/parallel_for.hpp"
#include "libjfr/pipeline/stage_clock.hpp"
#include "libjfr/pipeline/stages.hpp"

namespace jfr {
namespace {

namespace flow = tbb::flow;

constexpr std::size_t chunk_bytes_per_thread = 15 << 20;
constexpr std::size_t result_bytes_per_thread = 8 << 20;
// With more threads than this serves, the steps that run in order are the limit anyway.
constexpr std::size_t most_result_bytes = 64 << 20;
constexpr std::size_t units_per_thread = 8;
constexpr std::size_t most_queued_slices = 8;

class Graph {
 public:
  Graph(const std::function<std::optional<Job>()>& next_job, std::size_t threads)
      : next_job_(next_job), threads_(threads) {}

  void run() {
    try {
      flow::make_edge(index_, units_in_order_);
      flow::make_edge(units_in_order_, cut_);
      flow::make_edge(pieces_in_order_, deliver_);
      split_.try_put({});
    } catch (...) {
      // No thread could be started, but a task is queued, and must not outlive its node.
      graph_.cancel();
      graph_.wait_for_all();
      throw;
    }
    graph_.wait_for_all();
    if (fatal_) std::rethrow_exception(fatal_);
    if (unlisted_) std::rethrow_exception(unlisted_);
  }

 private:
  using UnitPtr = std::shared_ptr<Unit>;
  using PiecePtr = std::shared_ptr<Piece>;

  void split() {
    if (stopped_ || unit_bytes_ >= chunk_budget_ || units_ >= units_per_thread * threads_) return;
    const StageClock clock(Stage::split);
    if (!splitting_ && !later_passes_.try_pop(splitting_)) splitting_ = first_pass_of_next_job();
    if (!splitting_ || unit_bytes_ >= splitting_->pass().most_chunk_bytes()) return;

    const auto unit = std::make_shared<Unit>();
    unit->sequence = next_unit_++;
    unit->reading = splitting_;
    split_stage(*unit);
    if (unit->ends_reading) splitting_.reset();
    ++units_;
    unit_bytes_ += unit->bytes;
    index_.try_put(unit);
    split_.try_put({});
  }

  std::shared_ptr<Reading> first_pass_of_next_job() {
    std::optional<Job> job;
    try {
      if (!out_of_jobs_) job = next_job_();
    } catch (...) {
      unlisted_ = std::current_exception();
    }
    out_of_jobs_ = !job;
    if (!job) return nullptr;
    auto reading = std::make_shared<Reading>();
    reading->job = std::move(*job);
    return reading;
  }

  // A null unit only wakes the node.
  void cut(const UnitPtr& arrived) {
    const StageClock clock(Stage::cut);
    if (arrived) uncut_.push_back(arrived);
    while (!uncut_.empty() && slices_ < threads_ + std::min(threads_, most_queued_slices) &&
           result_bytes_ < result_budget_) {
      const UnitPtr unit = uncut_.front();
      if (!stopped_ && unit->active() && !unit->slicer->done()) {
        const Bytes records = unit->slicer->next(unit->task->slice_size());
        ++unit->unfinished;
        submit({.sequence = next_piece_++, .unit = unit, .records = records});
      } else {
        uncut_.pop_front();
        unit->closing_sequence = next_piece_++;
        close_if_last(unit);
      }
    }
  }

  void close_if_last(const UnitPtr& unit) {
    if (--unit->unfinished == 0) submit({.sequence = unit->closing_sequence, .unit = unit, .closing = true});
  }

  void submit(Piece piece) {
    if (!piece.closing) ++slices_;
    // The node is sent only a ticket, because TBB would run the newest piece first and leave the oldest waiting.
    unprocessed_.push(std::make_shared<Piece>(std::move(piece)));
    process_.try_put({});
  }

  void process() {
    PiecePtr piece;
    unprocessed_.try_pop(piece);
    process_stage(*piece);
    result_bytes_ += piece->delivery.bytes;
    pieces_in_order_.try_put(piece);
    if (piece->closing) return;
    --slices_;
    close_if_last(piece->unit);
    cut_.try_put(nullptr);
  }

  void deliver(const PiecePtr& piece) {
    const StageClock clock(Stage::deliver);
    Unit& unit = *piece->unit;
    const std::size_t held = piece->delivery.bytes;
    if (stopped_) unit.reading->abandoned = true;
    deliver_stage(*piece);
    if (result_bytes_.fetch_sub(held) >= result_budget_) cut_.try_put(nullptr);
    if (!piece->closing) return;

    try {
      if (unit.ends_reading && !stopped_) {
        if (auto next = end_reading(*unit.reading)) later_passes_.push(std::move(next));
      }
    } catch (...) {
      fatal_ = std::current_exception();
      stopped_ = true;
    }
    --units_;
    unit_bytes_ -= unit.bytes;
    split_.try_put({});
  }

  const std::function<std::optional<Job>()>& next_job_;
  const std::size_t threads_;
  const std::size_t chunk_budget_ = chunk_bytes_per_thread * threads_;
  const std::size_t result_budget_ = std::min(result_bytes_per_thread * threads_, most_result_bytes);

  // Each of these groups belongs to one serial node.
  std::shared_ptr<Reading> splitting_;
  std::size_t next_unit_ = 0;
  bool out_of_jobs_ = false;
  std::exception_ptr unlisted_;

  std::deque<UnitPtr> uncut_;
  std::size_t next_piece_ = 0;

  std::exception_ptr fatal_;

  tbb::concurrent_queue<std::shared_ptr<Reading>> later_passes_;
  tbb::concurrent_queue<PiecePtr> unprocessed_;
  std::atomic<bool> stopped_ = false;
  std::atomic<std::size_t> units_ = 0;
  std::atomic<std::size_t> unit_bytes_ = 0;
  std::atomic<std::size_t> slices_ = 0;
  std::atomic<std::size_t> result_bytes_ = 0;

  // The serial nodes go first when a thread is free, as everything else waits for them.
  flow::graph graph_;
  flow::function_node<flow::continue_msg> split_{graph_, flow::serial, [this](flow::continue_msg) { split(); }, 2};
  flow::function_node<UnitPtr, UnitPtr> index_{graph_, flow::unlimited, [](const UnitPtr& unit) {
                                                 index_stage(*unit);
                                                 return unit;
                                               }};
  flow::sequencer_node<UnitPtr> units_in_order_{graph_, [](const UnitPtr& unit) { return unit->sequence; }};
  flow::function_node<UnitPtr> cut_{graph_, flow::serial, [this](const UnitPtr& unit) { cut(unit); }, 3};
  flow::function_node<flow::continue_msg> process_{graph_, flow::unlimited, [this](flow::continue_msg) { process(); },
                                                   1};
  flow::sequencer_node<PiecePtr> pieces_in_order_{graph_, [](const PiecePtr& piece) { return piece->sequence; }};
  flow::function_node<PiecePtr> deliver_{graph_, flow::serial, [this](const PiecePtr& piece) { deliver(piece); }, 4};
};

}  // namespace

void run_jobs(const std::function<std::optional<Job>()>& next_job, const PipelineOptions& options) {
  const std::size_t cores = tbb::info::default_concurrency();
  const std::size_t threads = options.threads == 0 ? default_thread_count() : options.threads;
  std::optional<tbb::global_control> more_threads_than_cores;
  if (threads > cores) more_threads_than_cores.emplace(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(static_cast<int>(threads)).execute([&] { Graph(next_job, threads).run(); });
}

void run_job(Job job, const PipelineOptions& options) {
  std::optional<Job> only = std::move(job);
  run_jobs([&] { return std::exchange(only, std::nullopt); }, options);
}

}  // namespace jfr
