// Format 0.9. Its translation must be a sound chunk.

#include "jfr/detail/chunk.hpp"
#include "libjfr/io/input.hpp"
#include "tests/fuzz/invariant.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  constexpr int not_worth_keeping = -1;
  if (!jfr::as_text({data, size}).starts_with({"FLR\0\0\0\0\x09", 8})) return not_worth_keeping;
  std::optional<jfr::Chunk> translated;
  try {
    translated.emplace(*jfr::open_input({data, size}, "input")->read()->next());
  } catch (const jfr::Error&) {
    return 0;
  }
  jfr::check_chunk(*translated);
  jfr::fuzz::check_recording({data, size});
  return 0;
}
