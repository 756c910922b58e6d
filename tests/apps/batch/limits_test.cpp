#include "tests/apps/batch/command_test.hpp"

namespace jfr::test {
namespace {

using testing::HasSubstr;

class LimitsTest : public CommandTest {
 protected:
  std::string refusal(ChunkBuilder& chunk, const std::string& command = "scrub") const {
    scratch_.write("big.jfr", chunk.build());
    std::string error = error_of("jfr-tool " + command + " big.jfr out");
    EXPECT_FALSE(std::filesystem::exists(scratch_ / "out"));
    return error;
  }

  // Each struct holds `width` of the next.
  static void nest_structs(ChunkBuilder& chunk, int levels, int width) {
    for (int level = 0; level < levels; ++level) {
      const std::string inner = level + 1 == levels ? "int" : "t.S" + std::to_string(level + 1);
      std::vector<std::string> fields(width);
      for (int index = 0; index < width; ++index) fields[index] = "f" + std::to_string(index) + " " + inner;
      chunk.type("t.S" + std::to_string(level), fields);
    }
    chunk.event_type("t.Deep", {"first t.S0"});
  }

  // Each constant refers `width` times to the next, and the last to `end`.
  static void chain_constants(ChunkBuilder& chunk, std::uint64_t length, int width, std::uint64_t end = 0) {
    Pool nodes{"t.Node", {}};
    for (std::uint64_t key = 1; key <= length; ++key) {
      Payload node = Payload().text(std::string(width == 1 ? 1 : 5000, '.')).number(width);
      for (int index = 0; index < width; ++index) node.number(key == length ? end : key + 1);
      nodes.entries.emplace_back(key, node);
    }
    chunk.type("t.Node", {"name String", "next t.Node pooled array"}).event_type("t.Chain", {"first t.Node pooled"});
    chunk.event("t.Chain", event_start().number(1)).checkpoint({nodes});
  }

  ChunkBuilder chunk_;
};

TEST_F(LimitsTest, Structs) {
  nest_structs(chunk_, 70, 1);
  EXPECT_THAT(refusal(chunk_), HasSubstr("limit of 64 levels"));
  ChunkBuilder wide;
  nest_structs(wide, 40, 2);
  EXPECT_THAT(refusal(wide), HasSubstr("limit of a million fields"));
}

TEST_F(LimitsTest, ArraysWithinArrays) {
  chunk_.type("t.Tree", {"children t.Tree array"}).event_type("t.Deep", {"root t.Tree"});
  Payload event = event_start();
  event.bytes.append(100'000, '\1');
  EXPECT_THAT(refusal(chunk_.event("t.Deep", event.number(0))), HasSubstr("limit of 64 levels"));
}

TEST_F(LimitsTest, ACountBeyondItsRecord) {
  for (const std::string field : {"text String", "numbers long array"}) {
    ChunkBuilder chunk;
    Payload event = event_start();
    if (field == "text String") event.byte(4);
    chunk.event_type("t.Long", {field}).event("t.Long", event.number(std::uint64_t{1} << 50));
    EXPECT_THAT(refusal(chunk), HasSubstr("of its record"));
    EXPECT_THAT(refusal(chunk, "convert"), HasSubstr("of its record"));
  }
}

TEST_F(LimitsTest, Metadata) {
  Element* innermost = &chunk_.tree.root;
  for (int level = 0; level < 70; ++level) innermost = &innermost->children.emplace_back(Element{"more"});
  EXPECT_THAT(refusal(chunk_), HasSubstr("limit of 64 levels"));
  ChunkBuilder wordy;
  wordy.tree.root.attributes.assign(70, {"text", wordy.tree.own(std::string(1 << 20, 'x'))});
  EXPECT_THAT(refusal(wordy), HasSubstr("limit of 64 MiB"));
}

TEST_F(LimitsTest, ALongChainOfConstantsIsScrubbedButNotExpanded) {
  chain_constants(chunk_, 50'000, 1);
  EXPECT_THAT(refusal(chunk_, "convert"), AllOf(HasSubstr("limit of 1,000"), Not(HasSubstr("--salvage"))));
  succeeds("jfr-tool scrub big.jfr");
}

TEST_F(LimitsTest, WidelySharedConstantsAreScrubbedButNotExpanded) {
  chain_constants(chunk_, 60, 2);
  EXPECT_THAT(refusal(chunk_, "convert"), HasSubstr("limit of 512 MiB"));
  succeeds("jfr-tool scrub big.jfr");
}

TEST_F(LimitsTest, ACycleOfConstantsEndsInNull) {
  chain_constants(chunk_, 2, 1, 1);
  scratch_.write("cycle.jfr", chunk_.build());
  EXPECT_THAT(succeeds("jfr-tool scrub cycle.jfr - | jfr-tool convert -").out,
              HasSubstr(R"("first":{"name":".","next":[{"name":".","next":[null]}]})"));
}

}  // namespace
}  // namespace jfr::test
