// Lists of values as people save them, and what a run tells its user.

#include <nlohmann/json.hpp>

#include "tests/apps/redaction/recordings.hpp"

namespace jfr::test {
namespace {

TEST_F(Scrubbing, AListWorksAsPeopleSaveIt) {
  ChunkBuilder chunk = service_chunk();
  add_message(chunk, "saw caf\u00e9-lynx today");
  for (const char* line : {"\ufeffcaf\u00e9-lynx\r", "\u00a0caf\u00e9-lynx\u200b", "\"caf\u00e9-lynx\"",
                           "\u201ccaf\u00e9-lynx\u201d", "caf\u00e9-lynx;;", "DB_PASS=caf\u00e9-lynx",
                           "export DB_PASS='caf\u00e9-lynx'", "db.pass: caf\u00e9-lynx", "cafe\u0301-lynx"}) {
    scratch_.write("list", std::string("PORT=80\nDEBUG=true\n") + line + "\n");
    EXPECT_THAT(scrub(chunk.build(), "--secrets-from list"), HasSubstr("saw [REDACTED] today")) << line;
  }
}

TEST_F(Scrubbing, ReportsNameTheLinesThatMatchedNothingAndNeverAValue) {
  ChunkBuilder chunk = service_chunk();
  chunk.event_type("fernlynx.Sale", {}).event("fernlynx.Sale", event_start());
  add_message(chunk, "for fernlynx");
  scratch_.write("fernlynx.jfr", chunk.build());
  scratch_.write("list", "nowhere-1\r\nfernlynx\r\n\r\nnowhere-2\r\n");
  const Outcome outcome =
      scratch_.shell("jfr-tool scrub fernlynx.jfr --secrets-from list --exclude-events Sale --report -");
  EXPECT_THAT(outcome.err, HasSubstr("matched nothing: list:1, list:4\n"));
  EXPECT_EQ(nlohmann::json::parse(outcome.out)["unmatched_lines"].dump(), R"(["list:1","list:4"])");
  const Outcome audit = scratch_.shell("jfr-tool audit fernlynx.jfr --secrets-from list");
  EXPECT_THAT(outcome.out + outcome.err + audit.out + audit.err,
              AllOf(Not(HasSubstr("fernlynx")), Not(HasSubstr("nowhere"))));
}

TEST_F(Scrubbing, AnOutputThatIsNamedLikeAnotherFormatGetsAWarning) {
  scratch_.write("a.jfr", service_chunk().build());
  EXPECT_THAT(scratch_.shell("jfr-tool scrub a.jfr -o b.json").err, HasSubstr("b.json will be a recording"));
  EXPECT_THAT(scratch_.shell("jfr-tool scrub a.jfr -o b.jfr").err, Not(HasSubstr("will be a recording")));
}

TEST_F(Scrubbing, ARuleIsSwitchedOffByItsId) {
  ChunkBuilder chunk = service_chunk();
  add_message(chunk, "select 'Oslo' where password='abc'");
  EXPECT_THAT(scrub(chunk.build()), Not(HasSubstr("Oslo")));
  EXPECT_THAT(scrub(chunk.build(), "--without sql-literal,iban"),
              HasSubstr("select 'Oslo' where password='[REDACTED]'"));
  EXPECT_THAT(refusal(chunk.build(), "--without sql-literals"), HasSubstr("did you mean 'sql-literal'"));
}

TEST_F(Scrubbing, AnAuditWhoseReaderStopsHasNotPassed) {
  ChunkBuilder chunk = service_chunk();
  for (int number = 0; number < 3000; ++number) add_message(chunk, std::to_string(number) + std::string(1000, '.'));
  scratch_.write("in.jfr", chunk.build());
  EXPECT_EQ(scratch_.shell("jfr-tool audit --strings in.jfr | head -1").status, 2);
}

TEST_F(Scrubbing, ANumberGoesByItsFieldsName) {
  ChunkBuilder chunk;
  chunk.event_type("app.Pay", {"cardNumber long", "amount long"})
      .event("app.Pay", event_start().number(4111111111111111).number(1250));
  EXPECT_THAT(scrub(chunk.build()), HasSubstr(R"("cardNumber":0,"amount":1250)"));
}

TEST_F(Scrubbing, LearnsFromTheBytesThatSalvageLoses) {
  ChunkBuilder chunk = service_chunk();
  chunk.event_type("app.Setting", {"key String", "value String", "source String"});
  chunk.event("app.Setting", event_start().text("DB_PASSWORD").utf16(u"Grün-Lynx-42"));
  add_message(chunk, "refused Grün-Lynx-42");
  EXPECT_THAT(scrub(chunk.build(), "", "--salvage"), HasSubstr("refused [REDACTED]"));
}

TEST_F(Scrubbing, AnAbsurdRuleFileIsRefusedOrWorks) {
  std::string dotted;
  while (dotted.size() < 400'000) dotted += "a.";
  for (const std::string& rules : {dotted + "a = 1", "[" + dotted + "a]", "a = " + std::string(100'000, '['),
                                   "[[patterns]]\nregex = '" + std::string(50'000, '(') + "'",
                                   std::string("[[patterns]]\nregex = '(a{1000}){1000}'")}) {
    scratch_.write("rules.toml", rules);
    EXPECT_THAT(refusal(service_chunk().build(), "--rules rules.toml"), HasSubstr("rules.toml:"));
  }
  std::string stars;
  while (stars.size() < 3000) stars += "*a";
  scratch_.write("rules.toml", "[[names]]\nmatch = '" + stars + "b'\n[[patterns]]\nregex = ''''''\n");
  EXPECT_THAT(refusal(service_chunk().build(), "--rules rules.toml"), HasSubstr("needs a 'regex'"));
}

TEST_F(Scrubbing, ARepositoryOfUnlikeFilesIsRedactedThroughout) {
  ChunkBuilder first = service_chunk();
  add_message(first, "token=" + secret);
  ChunkBuilder second;
  second.header.start_nanos += second.header.duration_nanos;
  scratch_.shell("mkdir repository");
  scratch_.write("repository/0.jfr", first.build());
  scratch_.write("repository/1.jfr", second.build());
  scratch_.write("repository/2.jfr", service_chunk(2).build());
  ASSERT_EQ(scratch_.shell("jfr-tool scrub --repository repository -o out.jfr").status, 0);
  EXPECT_THAT(output(), AllOf(HasSubstr("token=[REDACTED]"), Not(HasSubstr(secret))));
}

}  // namespace
}  // namespace jfr::test
