#include "tests/support/redacting.hpp"

#include <gtest/gtest.h>

#include <random>

#include "filters/redaction/audit.hpp"
#include "jfr/value.hpp"
#include "libjfr/io/input.hpp"
#include "libjfr/pipeline/pipeline.hpp"
#include "libjfr/writing/rewrite_pass.hpp"
#include "tests/support/memory_output.hpp"

namespace jfr::test {

std::string drawn(std::size_t size, std::uint32_t seed, std::string_view alphabet) {
  std::mt19937 random(seed);
  std::string text;
  while (text.size() < size) text += alphabet[random() % alphabet.size()];
  return text;
}

std::string rewritten(const std::string& recording, const Treatment& treatment, std::size_t threads) {
  std::string written;
  const auto pass = std::make_shared<RewritePass>(treatment, [&] { return memory_output(written); });
  run_job({open_input(as_bytes(recording), "in.jfr", {.reread = true}), treatment.passes(pass)}, {.threads = threads});
  return written;
}

std::string scrubbed(const std::string& recording, const filters::Redactor& redactor, std::size_t threads) {
  Treatment treatment;
  redactor.add_to(treatment);
  return rewritten(recording, treatment, threads);
}

std::vector<std::string> field_texts(const std::string& recording, std::string_view field) {
  const auto chunk = first_chunk(recording);
  std::vector<std::string> texts;
  std::string scratch;
  for (const Record& record : Records(chunk->body())) {
    const Type* type = chunk->metadata().event_type(record.type_id);
    if (type != nullptr && type->field(field) != nullptr)
      texts.emplace_back(Value(*chunk, *type, record.payload()).get(field).text(scratch));
  }
  return texts;
}

std::string Redactors::audit(const std::string& recording) const {
  const filters::Audit audit(plain);
  run_job({open_input(as_bytes(recording), "out.jfr", {.reread = true}), audit.passes()}, {.threads = 1});
  return filters::rows_as_text(audit.result().report.replaced);
}

std::string Redactors::checked_scrub(const std::string& recording) const {
  std::string copy = scrubbed(recording, sifted);
  EXPECT_TRUE(copy == scrubbed(recording, plain)) << "the sieve changes the result";
  EXPECT_EQ(audit(copy), "");
  return copy;
}

}  // namespace jfr::test
