#include "tests/fuzz/invariant.hpp"

#include <stdexcept>

#include "analysis/datasets/export.hpp"
#include "analysis/sizes/summary.hpp"
#include "filters/redaction/redactor.hpp"
#include "libjfr/io/input.hpp"
#include "libjfr/pipeline/pipeline.hpp"
#include "libjfr/writing/rewrite_pass.hpp"
#include "tests/support/memory_output.hpp"

namespace jfr::fuzz {
namespace {

constexpr PipelineOptions one_thread{.threads = 1};

void require(bool condition, const char* what) {
  if (!condition) throw std::logic_error(what);
}

void read_back(const std::string& scrubbed, const RewriteReport& first) {
  const auto input = open_input(as_bytes(scrubbed), "scrubbed");
  const auto source = input->read();
  while (auto raw = source->next()) check_chunk(Chunk(std::move(*raw)));
  require(input->notes().empty(), "the output has an open chunk");

  const auto again = std::make_shared<RewritePass>(Treatment(), discarding_output);
  run_job({input, {again}}, one_thread);
  const RewriteReport& second = again->report();
  require(second.total.kept == first.total.kept, "the output has other events than were reported");
  require(second.uninspected.undeclared_events + second.uninspected.spare_bytes == 0,
          "the output has bytes that nothing explains");
}

}  // namespace

bool accepted(Bytes recording, std::vector<std::shared_ptr<Pass>> passes, bool salvage) {
  try {
    run_job({open_input(recording, "input", {.salvage = salvage}), std::move(passes)}, one_thread);
    return true;
  } catch (const Error&) {
    return false;
  }
}

void check_scrub(Bytes recording, const Treatment& treatment, bool salvage) {
  std::string scrubbed;
  const auto pass = std::make_shared<RewritePass>(treatment, [&] { return memory_output(scrubbed); });
  if (accepted(recording, treatment.passes(pass), salvage)) read_back(scrubbed, pass->report());
}

void check_recording(Bytes recording) {
  // The length picks the variant, which keeps each run short and every input a plain recording.
  const std::size_t variant = recording.size();
  static const filters::Redactor strict(filters::Policy::strict().set_key(fixed_key));
  Treatment treatment;
  if (variant % 5 < 2) strict.add_to(treatment);
  check_scrub(recording, treatment, variant % 3 == 0);

  const auto summary = std::make_shared<SummaryPass>();
  if (!accepted(recording, {summary})) return;
  Buffer text;
  put_summary_text(text, summary->summary());
  put_summary_json(text, summary->summary(), "input");

  const datasets::Options options{.json = {variant % 2 == 0 ? JsonShape::jdk : JsonShape::plain}};
  const auto lines = datasets::Export::make(std::make_shared<datasets::Schema>(options), {discarding_output});
  accepted(recording, {lines->pass({}, {})});
}

}  // namespace jfr::fuzz
