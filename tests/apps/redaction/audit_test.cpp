#include "filters/redaction/redactor.hpp"
#include "libjfr/io/input.hpp"
#include "libjfr/pipeline/pipeline.hpp"
#include "libjfr/writing/rewrite_pass.hpp"
#include "tests/apps/redaction/recordings.hpp"
#include "tests/support/memory_output.hpp"
#include "tests/support/redacting.hpp"

namespace jfr::test {
namespace {

const std::string leak = "retry password=" + secret;

ChunkBuilder harmless_chunk() {
  ChunkBuilder chunk = service_chunk();
  add_message(chunk, "hello\x1b[2J", 1);
  chunk.checkpoint({{"java.lang.Thread", {{1, thread_entry("main")}}}});
  return chunk;
}

class Auditing : public Scrubbing {
 protected:
  // The audit must fail with this finding, and pass once the recording has been scrubbed.
  void expect_finding(ChunkBuilder& chunk, const std::string& finding) {
    scrub(chunk.build());
    EXPECT_THAT(output(), Not(HasSubstr(secret)));
    const Outcome outcome = scratch_.shell("jfr-tool audit in.jfr");
    EXPECT_EQ(outcome.status, 1) << finding;
    EXPECT_THAT(outcome.out, HasSubstr(finding));
    EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr(secret)));
  }
};

TEST_F(Auditing, FindsConstantsThatNoReaderShows) {
  expect_finding(harmless_chunk().checkpoint({{"java.lang.String", {{9, Payload().text(leak)}}}}),
                 "cp/java.lang.String");
  expect_finding(harmless_chunk().checkpoint({{"jdk.types.Symbol", {{9, Payload().text(leak)}}}}),
                 "cp/jdk.types.Symbol");
  expect_finding(harmless_chunk().checkpoint({{"java.lang.Thread", {{1, thread_entry(leak)}}}}), "Thread/javaName");
}

TEST_F(Auditing, FindsStaleMetadata) {
  Payload stale = Payload().number(0).number(0).number(0);
  stale.bytes += encode_elements({"root", {{"note", leak}}}).text();
  expect_finding(harmless_chunk().record(Record::metadata_id, stale), "stale metadata");
}

TEST_F(Auditing, RefusesBytesThatItCannotInspect) {
  expect_finding(harmless_chunk().record(9999, Payload().text(secret)), "undeclared types");
  expect_finding(harmless_chunk().event("app.Message", event_start().text("a").text(secret)), "spare byte");
  expect_finding(harmless_chunk().record(Record::checkpoint_id, Payload().text(secret)), "nothing refers to");
}

TEST_F(Auditing, ListsTheTextsThatWouldRemain) {
  ChunkBuilder chunk = harmless_chunk();
  add_message(chunk, leak);
  add_message(chunk, leak);
  chunk.checkpoint({{"java.lang.String", {{9, Payload().text("unused")}}}});
  scratch_.write("in.jfr", chunk.build());
  const std::string texts = scratch_.shell("jfr-tool audit --strings in.jfr").out;
  EXPECT_THAT(texts, testing::EndsWith("hello\\u001b[2J\nmain\nos-thread\nretry password=[REDACTED]\n"));
  EXPECT_THAT(texts, Not(HasSubstr("app.Message")));
}

TEST_F(Auditing, AnErrorOutranksAFinding) {
  ChunkBuilder chunk = harmless_chunk();
  scratch_.write("clean.jfr", chunk.build());
  add_message(chunk, leak);
  scratch_.write("leaky.jfr", chunk.build());
  scratch_.write("junk.jfr", "junk");
  EXPECT_EQ(scratch_.shell("jfr-tool audit clean.jfr").status, 0);
  EXPECT_EQ(scratch_.shell("jfr-tool audit clean.jfr leaky.jfr").status, 1);
  EXPECT_EQ(scratch_.shell("jfr-tool audit leaky.jfr junk.jfr").status, 2);
}

// Stands for a fault in redaction: it changes nothing, but still verifies.
class ForgetfulEditor : public Editor {
 public:
  explicit ForgetfulEditor(std::shared_ptr<Editor> real) : real_(std::move(real)) {}
  std::unique_ptr<ChunkEditor> bind(const Chunk& chunk) override { return std::make_unique<Bound>(real_->bind(chunk)); }

 private:
  struct Bound : ChunkEditor {
    explicit Bound(std::unique_ptr<ChunkEditor> editor) : real(std::move(editor)) {}
    bool edits(const Type& /*type*/) const override { return false; }
    std::unique_ptr<RecordEditor> open() override { return real->open(); }

    std::unique_ptr<ChunkEditor> real;
  };

  std::shared_ptr<Editor> real_;
};

TEST(Verification, StopsASecretThatRedactionMissed) {
  ChunkBuilder in_event = harmless_chunk();
  in_event.event("app.Message", event_start().utf16(u"password=größer-als-42"));
  ChunkBuilder in_pool = harmless_chunk();
  in_pool.event("app.Message", event_start().pooled(7)).checkpoint({{"java.lang.String", {{7, Payload().text(leak)}}}});
  ChunkBuilder in_metadata = harmless_chunk();
  in_metadata.event_type("app.Probe", {}, {leak});

  ChunkBuilder with_token = harmless_chunk();
  add_message(with_token, "refused gh" + std::string("p_") + drawn(36));
  ChunkBuilder with_name = harmless_chunk();
  add_message(with_name, "/home/jo/x");
  ChunkBuilder with_other_script = harmless_chunk();
  with_other_script.event("app.Message", event_start().utf16(u"/home/山田/x"));

  for (const auto& [chunk, place] : {std::pair(&in_event, "app.Message/text"),
                                     {&in_pool, "cp/java.lang.String"},
                                     {&in_metadata, "the metadata"},
                                     {&with_token, "app.Message/text"},
                                     {&with_name, "app.Message/text"},
                                     {&with_other_script, "app.Message/text"}}) {
    Treatment treatment;
    filters::Redactor(filters::Policy::strict()).add_to(treatment);
    treatment.editor = std::make_shared<ForgetfulEditor>(treatment.editor);
    std::string written;
    const auto pass = std::make_shared<RewritePass>(treatment, [&] { return memory_output(written); });
    const auto input = open_input(as_bytes(chunk->build()), "in.jfr", {.reread = true});
    EXPECT_THAT([&] { run_job({input, treatment.passes(pass)}); }, testing::ThrowsMessage<Error>(HasSubstr(place)));
    EXPECT_THAT(written, Not(HasSubstr("password=")));
  }
}

TEST_F(Scrubbing, AuditCannotVouchForTheCommentOfAZipArchive) {
  scrub(service_chunk().build());
  EXPECT_EQ(scratch_.shell("zip -q a.zip out.jfr && jfr-tool audit a.zip").status, 0);
  const Outcome outcome = scratch_.shell("echo note | zip -qz a.zip && jfr-tool audit a.zip");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("a.zip(comment)"));
}

}  // namespace
}  // namespace jfr::test
