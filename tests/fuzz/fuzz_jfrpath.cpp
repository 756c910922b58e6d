// One text as a query, as a --where condition and as a --redact path, each run on a recording.

#include "analysis/query/query.hpp"
#include "filters/jfrpath/where_filter.hpp"
#include "filters/redaction/redactor.hpp"
#include "libjfr/io/input.hpp"
#include "libjfr/pipeline/pipeline.hpp"
#include "tests/fuzz/invariant.hpp"
#include "tests/fuzz/seed_recordings.hpp"

namespace jfr::fuzz {
namespace {

Bytes recording() {
  static const std::string bytes = modern_recording();
  return as_bytes(bytes);
}

class OneRecording final : public query::Recordings {
 public:
  std::size_t size() const override { return 1; }
  void read(const Reading& reading) override {
    run_job({open_input(recording(), "input"), {reading.make_pass(treatment_, 0)}}, {.threads = 1});
  }

 private:
  Treatment treatment_;
};

std::unique_ptr<tables::Sink> writer(std::size_t variant) {
  const auto ignore = [](std::string_view /*text*/) {};
  switch (variant % 4) {
    case 0: return tables::json_sink(ignore, true);
    case 1: return tables::csv_sink(ignore, true);
    case 2: return tables::terminal_sink(ignore, {.width = 80});
    default: return query::tree_sink(ignore, 3);
  }
}

void run_query(std::string_view text) try {
  OneRecording recordings;
  query::Query(text).write(recordings, *writer(text.size()));
} catch (const Error&) {
  return;
}

template <class Prepare>
void scrub_with(Prepare prepare) {
  Treatment treatment;
  try {
    prepare(treatment);
  } catch (const Error&) {
    return;
  }
  check_scrub(recording(), treatment);
}

}  // namespace
}  // namespace jfr::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace jfr;
  const std::string text(as_text({data, size}));
  fuzz::run_query(text);
  fuzz::scrub_with(
      [&](Treatment& treatment) { jfrpath::add_conditions(treatment, {jfrpath::EventCondition(text)}, false); });
  fuzz::scrub_with([&](Treatment& treatment) {
    filters::Redactor(filters::Policy::none().set_key(fuzz::fixed_key).redact(text)).add_to(treatment);
  });
  return 0;
}
