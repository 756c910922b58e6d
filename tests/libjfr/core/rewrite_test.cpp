#include <gtest/gtest.h>

#include "analysis/datasets/export.hpp"
#include "libjfr/io/input.hpp"
#include "libjfr/pipeline/pipeline.hpp"
#include "tests/support/chunk_builder.hpp"
#include "tests/support/memory_output.hpp"
#include "tests/support/properties.hpp"

namespace jfr::test {
namespace {

template <class Writer, class... Rest>
std::string written(const std::string& recording, const Treatment& treatment, const Rest&... rest) {
  std::string result;
  const auto pass = std::make_shared<Writer>(treatment, [&] { return memory_output(result); }, rest...);
  run_job({open_input(as_bytes(recording), "built.jfr"), {pass}});
  return result;
}

std::string json_of(const std::string& recording, const Treatment& treatment = {}) {
  std::string result;
  const auto lines = datasets::Export::make(std::make_shared<datasets::Schema>(datasets::Options()),
                                            {[&] { return memory_output(result); }});
  run_job({open_input(as_bytes(recording), "built.jfr"), {lines->pass(treatment, {})}});
  return result;
}

struct EvenTicks : Selection {
  void restrict(const Chunk& chunk, EventSelector& selector) override {
    selector.require(*chunk.metadata().find_type("t.A"),
                     [](const Record& event) { return Cursor(event.payload()).varint() % 2 == 0; });
  }
};

// Keys are few, so that they repeat, shadow each other, dangle and form cycles.
std::string any_chunk() {
  const auto key = [] { return *rc::gen::resize(100, rc::gen::inRange<std::uint64_t>(0, 6)) * 0x0123'4567'89ab'cdef; };
  const auto add_string = [&](Payload& payload) {
    return *rc::gen::arbitrary<bool>() ? payload.pooled(key()) : payload.text(*rc::gen::arbitrary<std::string>());
  };
  ChunkBuilder builder(*rc::gen::inRange(2, 200));
  builder.type("t.Node", {"label String", "next t.Node pooled"}).type("t.Pair", {"n long", "node t.Node pooled"});
  builder.event_type("t.A", {"text String", "pairs t.Pair array"});
  for (int records = *rc::gen::inRange(0, 40); records > 0; --records) {
    Payload payload;
    if (*rc::gen::arbitrary<bool>()) {
      builder.checkpoint({{"t.Node", {{key(), add_string(payload).number(key())}}},
                          {"String", {{key(), Payload().latin1(*rc::gen::arbitrary<std::string>())}}}});
      continue;
    }
    payload = event_start(*rc::gen::inRange(0, 1000));
    const int pairs = *rc::gen::inRange(0, 30);
    payload = add_string(payload).number(pairs);
    for (int pair = 0; pair < pairs; ++pair) payload.number(*any_width_number()).number(key());
    builder.event("t.A", payload);
  }
  return builder.build();
}

TEST(Rewrite, ReadsBackAsTheSelectedEventsAndIsAFixedPoint) {
  const auto property = [] {
    std::string recording;
    for (int chunks = *rc::gen::inRange(1, 4); chunks > 0; --chunks) recording += any_chunk();
    const Treatment even{.selections = {std::make_shared<EvenTicks>()}};
    const std::string copy = written<RewritePass>(recording, even);
    RC_ASSERT(json_of(copy) == json_of(recording, even));
    RC_ASSERT(written<RewritePass>(copy, even) == copy);
  };
  EXPECT_TRUE(holds(property, 100));
}

TEST(Rewrite, LeavesBehindWhatNothingReaches) {
  ChunkBuilder builder;
  builder.event_type("t.A", {"text String"}).event("t.A", event_start().pooled(1));
  builder.checkpoint({{"String", {{1, Payload().text("shown")}, {2, Payload().text("unreferenced")}}}});
  builder.checkpoint({{"String", {{1, Payload().text("shadowed")}}}});
  builder.record(Record::metadata_id, Payload().text("stale metadata"));
  const std::string copy = written<RewritePass>(builder.build(), {});
  EXPECT_NE(copy.find("shown"), std::string::npos);
  for (const char* gone : {"unreferenced", "shadowed", "stale"}) EXPECT_EQ(copy.find(gone), std::string::npos) << gone;
}

TEST(Edits, AreMadeInPlaceOrderAndTheFirstOfTwoWins) {
  const Bytes original = as_bytes("abcdef");
  Edits edits;
  edits.replace(original.subspan(4, 1), as_bytes("E!"));
  edits.replace(original.subspan(1, 2), as_bytes("B"));
  edits.replace(original.subspan(1, 2), as_bytes("ignored"));
  Buffer out;
  edits.apply(original, out);
  EXPECT_EQ(out.text(), "aBdE!f");
  EXPECT_TRUE(edits.empty());
}

}  // namespace
}  // namespace jfr::test
