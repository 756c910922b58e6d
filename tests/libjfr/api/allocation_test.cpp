#include <cstdlib>

#include "tests/libjfr/api/recordings.hpp"

namespace {

thread_local std::size_t allocations = 0;

}  // namespace

// Without inlining, the compiler does not take free() for the wrong partner of new.
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(size);
}
[[gnu::noinline]] void* operator new(std::size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

namespace jfr::test {
namespace {

struct Thread {
  std::string javaName;
};
JFR_STRUCT(Thread, javaName);

struct WordyStep {
  std::string_view text;
  std::string copy;
  Thread eventThread;
};
JFR_EVENT(WordyStep, "t.Step", text, (copy, "text"), eventThread);

TEST(Allocation, NoneAfterTheFirstEvent) {
  Recording recording = open_bytes(steps(1, 1000));
  std::vector<std::size_t> counts;
  counts.reserve(1000);
  recording.on<WordyStep>([](const WordyStep&) {});
  recording.on("t.Step", [&](const Event& event) {
    if (event.get<std::string_view>("text") && event.get<std::string_view>("eventThread", "javaName")) {
      counts.push_back(allocations);
    }
  });
  recording.run();
  ASSERT_EQ(counts.size(), 1000);
  EXPECT_GT(counts.front(), 0);
  EXPECT_EQ(counts.back(), counts.front());
}

}  // namespace
}  // namespace jfr::test
