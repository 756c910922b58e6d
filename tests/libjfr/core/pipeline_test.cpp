#include "libjfr/pipeline/pipeline.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "libjfr/io/input.hpp"
#include "tests/support/chunk_builder.hpp"

namespace jfr::test {
namespace {

constexpr std::uint64_t events_per_chunk = 500;

// Events that hold 0, 1, 2 and so on.
std::shared_ptr<Input> numbered(std::uint64_t chunks) {
  std::string recording;
  for (std::uint64_t number = 0; number < chunks * events_per_chunk;) {
    ChunkBuilder builder;
    builder.event_type("t.N", {"n long"}, {}, true);
    for (std::uint64_t count = 0; count < events_per_chunk; ++count) builder.event("t.N", Payload().number(number++));
    recording += builder.build();
  }
  return open_input(as_bytes(recording), "numbered.jfr", {.reread = true});
}

struct Collect : Pass {
  struct Task : ChunkTask {
    explicit Task(Collect& owner) : pass(owner) {}
    SliceSize slice_size() const override { return pass.size; }
    Delivery process(Bytes records) override {
      std::vector<std::uint64_t> found;
      for (const Record& record : Records(records)) {
        if (!record.is_event()) continue;
        found.push_back(Cursor(record.payload()).varint());
        if (found.back() >= pass.fail_from) throw Error(std::to_string(found.back()));
      }
      return {[this, found] { pass.numbers.insert(pass.numbers.end(), found.begin(), found.end()); }, 3 << 20};
    }
    Collect& pass;
  };

  std::unique_ptr<ChunkTask> start(const Chunk& /*chunk*/) override { return std::make_unique<Task>(*this); }
  bool satisfied() const override { return numbers.size() >= enough; }
  void end() override { ended = true; }

  SliceSize size{64, 64};
  std::uint64_t fail_from = UINT64_MAX;
  std::size_t enough = SIZE_MAX;
  std::vector<std::uint64_t> numbers;
  bool ended = false;
};

class Pipeline : public testing::TestWithParam<std::size_t> {};
INSTANTIATE_TEST_SUITE_P(Threads, Pipeline, testing::Values(1, 2, 7));

TEST_P(Pipeline, DeliversInFileOrder) {
  const auto pass = std::make_shared<Collect>();
  run_job({numbered(30), {pass}}, {GetParam()});
  std::vector<std::uint64_t> expected(30 * events_per_chunk);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(pass->numbers, expected);
  EXPECT_TRUE(pass->ended);
}

TEST_P(Pipeline, ReportsTheFirstErrorInTheFile) {
  const auto pass = std::make_shared<Collect>();
  pass->fail_from = 1234;
  const auto run = [&] { run_job({numbered(30), {pass}}, {GetParam()}); };
  EXPECT_THAT(run, testing::ThrowsMessage<Error>(testing::StrEq("1234")));
  EXPECT_FALSE(pass->ended);
}

TEST_P(Pipeline, ASatisfiedPassIgnoresLaterErrors) {
  const auto pass = std::make_shared<Collect>();
  pass->enough = 10;
  pass->fail_from = 100;
  run_job({numbered(30), {pass}}, {GetParam()});
  EXPECT_LT(pass->numbers.size(), 100);
  EXPECT_TRUE(pass->ended);
}

TEST_P(Pipeline, AFailedJobSkipsItsLaterPassesAndSparesTheOthers) {
  std::vector<std::shared_ptr<Collect>> last_passes;
  std::vector<std::size_t> succeeded;
  const auto next_job = [&]() -> std::optional<Job> {
    const std::size_t index = last_passes.size();
    if (index == 6) return std::nullopt;
    const auto first = std::make_shared<Collect>();
    if (index == 2) first->fail_from = 600;
    const auto on_end = [&succeeded, index](const std::exception_ptr& error) {
      if (!error) succeeded.push_back(index);
    };
    return Job{numbered(2), {first, last_passes.emplace_back(std::make_shared<Collect>())}, on_end};
  };
  run_jobs(next_job, {GetParam()});
  EXPECT_THAT(succeeded, testing::ElementsAre(0, 1, 3, 4, 5));
  EXPECT_TRUE(last_passes[2]->numbers.empty());
  EXPECT_EQ(last_passes[5]->numbers.size(), 2 * events_per_chunk);
}

TEST_P(Pipeline, CutsALongStretchBetweenRecordsThoughTextLooksLikeThem) {
  ChunkBuilder builder;
  builder.event_type("t.N", {"n long", "text String"}, {}, true);
  std::string lookalikes;
  while (lookalikes.size() < 9000) lookalikes += std::string{3, static_cast<char>(builder.id_of("t.N")), 0};
  std::vector<std::uint64_t> expected(60'000);
  std::iota(expected.begin(), expected.end(), 0);
  for (const std::uint64_t number : expected)
    builder.event("t.N", Payload().number(number).text(number < 1000 ? lookalikes : std::string(99, '.')));
  const auto pass = std::make_shared<Collect>();
  pass->size = {};
  run_job({open_input(as_bytes(builder.build()), "long.jfr"), {pass}}, {GetParam()});
  EXPECT_TRUE(pass->numbers == expected);
}

}  // namespace
}  // namespace jfr::test
