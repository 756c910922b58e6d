#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tests/apps/redaction/recordings.hpp"

namespace jfr::test {
namespace {

using testing::ContainsRegex;

TEST_F(Scrubbing, ASecretFromALaterChunksDroppedEventGoesEverywhere) {
  ChunkBuilder first = service_chunk();
  first.event_type("app.Probe", {}, {"polls " + secret});
  add_message(first, "bad " + secret + ", sorry", 1);
  first.event("app.Message", event_start().utf16(u"ü tangerine-Otter-42"));
  first.event("app.Message", event_start().latin1("\xfc tangerine%2DOtter%2d42"));
  first.event("app.Message", event_start().pooled(7));
  first.checkpoint({{"java.lang.Thread", {{1, thread_entry("poller-" + secret)}}},
                    {"java.lang.String", {{7, Payload().text("pooled " + secret)}}}});
  ChunkBuilder second = service_chunk(1);
  add_variable(second, "QUEUE_TOKEN", secret);

  const std::string json = scrub(first.build() + second.build(), "", "--exclude-events InitialEnvironmentVariable");
  for (const char* text : {"bad [REDACTED], sorry", "poller-[REDACTED]", "\"ü [REDACTED]\"", "pooled [REDACTED]"})
    EXPECT_THAT(json, HasSubstr(text));
  EXPECT_THAT(output(), HasSubstr("polls [REDACTED]"));
  EXPECT_THAT(output() + messages_, Not(HasSubstr("Otter")));
  EXPECT_THAT(messages_, ContainsRegex("secret-name +app.Message/text +3"));
  EXPECT_EQ(jdk_digests({scratch_ / "out.jfr"}).front().at("app.Message").count, 4);
}

// A class's name and a class loader's share the pool of symbols.
ChunkBuilder chunk_with_code(const std::string& loader_name) {
  ChunkBuilder chunk = service_chunk();
  chunk.type("jdk.types.ClassLoader", {"name jdk.types.Symbol pooled"});
  chunk.event_type("app.Load", {"loaded java.lang.Class pooled", "loader jdk.types.ClassLoader pooled"});
  chunk.event("app.Load", event_start().number(1).number(1));
  chunk.checkpoint(
      {{"jdk.types.Symbol", {{1, Payload().text("com/acmeshop/Driver")}, {2, Payload().text(loader_name)}}},
       {"java.lang.Class", {{1, Payload().number(1)}}},
       {"jdk.types.ClassLoader", {{1, Payload().number(2)}}}});
  return chunk;
}

TEST_F(Scrubbing, CodeAndOrdinaryTextStayButLoaderNamesDoNot) {
  ChunkBuilder chunk = chunk_with_code("plugins-" + secret);
  add_variable(chunk, "A_PASSWORD", "acmeshop");
  add_variable(chunk, "B_PASSWORD", "tiger");
  add_variable(chunk, "C_PASSWORD", secret);
  add_message(chunk, "tiger of acmeshop");
  const std::string json = scrub(chunk.build());
  for (const char* text : {R"("A_PASSWORD","value":"[REDACTED]")", R"("B_PASSWORD","value":"[REDACTED]")",
                           "tiger of acmeshop", "com.acmeshop.Driver", "plugins-[REDACTED]"})
    EXPECT_THAT(json, HasSubstr(text));
  EXPECT_THAT(output(), Not(HasSubstr(secret)));
  EXPECT_THAT(messages_, HasSubstr("a word of the recording's code"));
  EXPECT_THAT(messages_, HasSubstr("too short"));
}

TEST_F(Scrubbing, ListedValuesHaveNoExemption) {
  ChunkBuilder chunk = chunk_with_code("app");
  chunk.event_type("acmeshop.Sale", {"acmeshopId int"}).event("acmeshop.Sale", event_start().number(1));
  add_message(chunk, "pin 4711, größe");
  scratch_.write("list",
                 "\xef\xbb\xbf"
                 "acmeshop\r\n\r\n4711 \r\ngröße");
  const std::string json = scrub(chunk.build(), "--policy none --secrets-from list");
  for (const char* text : {"com.[REDACTED].Driver", "pin [REDACTED], [REDACTED]", "REDACTED.Sale"})
    EXPECT_THAT(json, HasSubstr(text));
  EXPECT_THAT(output() + messages_, Not(HasSubstr("acmeshop")));
  EXPECT_EQ(jdk_digests({scratch_ / "out.jfr"}).front().at("REDACTED.Sale").count, 1);

  scratch_.write("list",
                 "ok\ngr\xf6\xdf"
                 "e\n");
  EXPECT_THAT(refusal(chunk.build(), "--secrets-from list"), HasSubstr("list:2: this is not UTF-8"));
  scratch_.write("list", "lang\n");
  EXPECT_THAT(refusal(chunk.build(), "--secrets-from list"), HasSubstr("every reader needs"));
}

TEST_F(Scrubbing, NestedPairsArraysAndOldNamesAreUnderstood) {
  ChunkBuilder chunk;
  chunk.type("app.Header", {"headerName String", "headerValue String"});
  chunk.event_type("app.Call", {"headers app.Header array", "passwords String array"});
  chunk.event_type("com.oracle.jdk.InitialSystemProperty", {"key String", "value String"});
  chunk.event("app.Call",
              event_start().number(2).text("Accept").text("all").text("X-Api-Key").text("k1").number(1).text("p1"));
  chunk.event("com.oracle.jdk.InitialSystemProperty", event_start().text("partner").text("x7Qz"
                                                                                         "Kp2mVb9R"
                                                                                         "tY4wLn8Jc3Hd"));
  const std::string json = scrub(chunk.build());
  for (const char* text : {R"("headerValue":"all")", R"("headerValue":"[REDACTED]")", R"("passwords":["[REDACTED]"])",
                           R"("partner","value":"value-)"})
    EXPECT_THAT(json, HasSubstr(text));
}

TEST_F(Scrubbing, PseudonymsAreEqualForEqualValuesAndFollowTheKey) {
  ChunkBuilder chunk = service_chunk();
  add_variable(chunk, "USER", "ann");
  add_message(chunk, "ann at https://DB.Example.com/a/1, channel 2");
  add_message(chunk, "https://db.example.com/a/1");
  add_message(chunk, "https://db.example.com/a/22");
  scratch_.write("key", "0123456789abcdef\r\n");
  const std::string json = scrub(chunk.build(), "--policy strict --key-file key");
  const std::string url = "https://host-efec74355a45b6cf4c8f.invalid/a/";
  for (const std::string& text :
       {"user-b562e78d9cc1bd7406a3 at " + url + "1, channel 2", '"' + url + "1\"", '"' + url + "22\""})
    EXPECT_THAT(json, HasSubstr(text));
  EXPECT_NE(scrub(chunk.build(), "--policy strict"), scrub(chunk.build(), "--policy strict"));
  scratch_.write("key", "short\n");
  EXPECT_THAT(refusal(chunk.build(), "--policy strict --key-file key"), HasSubstr("at least 16 bytes"));
}

TEST_F(Scrubbing, ADryRunOnlyReports) {
  ChunkBuilder chunk = service_chunk();
  add_variable(chunk, "DB_PASSWORD", secret);
  scratch_.write("in.jfr", chunk.build());
  const Outcome outcome = scratch_.shell("jfr-tool scrub --dry-run --report report.json in.jfr");
  EXPECT_THAT(outcome.err, HasSubstr("Would redact"));
  EXPECT_THAT(scratch_.list(), testing::UnorderedElementsAre("in.jfr", "report.json"));
  EXPECT_EQ(nlohmann::json::parse(scratch_.read("report.json"))["recordings"][0]["replaced"].dump(),
            R"([{"count":1,"place":"jdk.InitialEnvironmentVariable/value","rule":"secret-name"}])");
}

TEST_F(Scrubbing, ConvertRedactsOnlyWhenTold) {
  ChunkBuilder chunk = service_chunk();
  add_variable(chunk, "DB_PASSWORD", secret);
  scratch_.write("in.jfr", chunk.build());
  EXPECT_THAT(scratch_.shell("jfr-tool convert in.jfr").out, HasSubstr(secret));
  EXPECT_THAT(scratch_.shell("cat in.jfr | jfr-tool convert --policy secrets -").out,
              HasSubstr(R"("value":"[REDACTED]")"));
}

TEST_F(Scrubbing, RecordingsOfABatchLearnApart) {
  ChunkBuilder names = service_chunk();
  add_variable(names, "DB_PASSWORD", secret);
  ChunkBuilder mentions = service_chunk();
  add_message(mentions, secret);
  scratch_.write("a.jfr", names.build());
  scratch_.write("b.jfr", mentions.build());
  ASSERT_EQ(scratch_.shell("jfr-tool scrub a.jfr b.jfr --output-dir out").status, 0);
  EXPECT_THAT(scratch_.read("out/a.jfr"), Not(HasSubstr(secret)));
  EXPECT_THAT(scratch_.read("out/b.jfr"), HasSubstr(secret));
}

TEST_F(Scrubbing, ALeakyServiceLeaksNothingAndLosesNothing) {
  const std::string kit = shell_quoted(source_dir() / "tools/leaky");
  const Outcome recorded = scratch_.shell(kit + "/record \"$(dirname \"$(realpath \"$(command -v " +
                                          jdk_program("java") + ")\")\")/..\" app.jfr 7");
  ASSERT_EQ(recorded.status, 0) << recorded.err;
  EXPECT_EQ(scratch_.shell("jfr-tool audit app.jfr").status, 1);
  for (const auto& [policy, classes] : {std::pair("secrets", "secret"), {"strict", "secret,identity"}}) {
    scrub(scratch_.read("app.jfr"), std::string("--policy ") + policy);
    const Outcome leaks = scratch_.shell(kit + "/leaks --classes " + classes + " app.jfr.canaries out.jfr");
    EXPECT_EQ(leaks.status, 0) << leaks.out << leaks.err;
  }
  const std::vector<Digests> digests = jdk_digests({scratch_ / "app.jfr", scratch_ / "out.jfr"});
  ASSERT_EQ(digests[0].size(), digests[1].size());
  for (const auto& [type, digest] : digests[0]) EXPECT_EQ(digests[1].at(type).count, digest.count) << type;
  EXPECT_EQ(digests[1].at("jdk.GCHeapSummary"), digests[0].at("jdk.GCHeapSummary"));
}

TEST_F(Scrubbing, TheCorpusPassesItsAuditAndKeepsItsSamples) {
  const std::vector<CorpusFile> files = corpus();
  if (files.empty()) GTEST_SKIP() << "JFR_CORPUS is not set";
  for (const CorpusFile& file : files) {
    if (file.damaged) continue;
    const std::string name = shell_quoted(file.path);
    const Outcome outcome =
        scratch_.shell(fmt::format("jfr-tool scrub -q --policy strict {0} -o out.jfr && jfr-tool audit --policy strict "
                                   "out.jfr && jfr-tool scrub --dry-run {0}",
                                   name));
    EXPECT_EQ(outcome.status, 0) << name << outcome.out << outcome.err;
    // Stacks, threads and the collector's data have no secrets here; only the process and its messages have.
    EXPECT_THAT(outcome.err,
                Not(ContainsRegex(" (cp/jdk|cp/java.lang.(Class|Thread)|metadata|jdk\\.(GC|G1|ThreadDump))")))
        << name;
  }
}

TEST_F(Scrubbing, StrictLearnsAHostFromItsAddress) {
  ChunkBuilder chunk = service_chunk();
  for (const char* text : {"refused: pay-gw-01/10.9.8.7", "retrying pay-gw-01", "ledger-02/<unresolved>"})
    add_message(chunk, text);
  EXPECT_THAT(scrub(chunk.build(), "--policy strict"), AllOf(Not(HasSubstr("pay-gw")), Not(HasSubstr("ledger"))));
}

// Most events are passed over without being decoded, and the rare ones among them must not be.
TEST_F(Scrubbing, FindsEachKindOfLeakAmongManyHarmlessEvents) {
  ChunkBuilder chunk = service_chunk();
  add_variable(chunk, "DB_PASSWORD", secret + "=");
  const std::vector<std::string> leaks{"saw " + secret + "=",         "saw " + secret + "\\u003d",
                                       "saw " + secret + "&#61;",     "saw " + secret + "%3D",
                                       "pg://app:Walnut-Heron-77@db", "token=Qx81LmZp40Rt55Vb"};
  for (std::size_t number = 0; number < 6000; ++number)
    add_message(chunk, number % 100 == 99 ? leaks[number / 100 % leaks.size()] : "order " + std::to_string(number));
  chunk.event("app.Message", event_start().utf16(u"pg://app:Caf\u00e9-Lynx-\u00e9@db"));
  for (const char* policy : {"--policy secrets", "--policy strict"}) {
    const std::string events = scrub(chunk.build(), policy);
    for (const char* part : {"Otter", "Heron", "Qx81", "Lynx"}) EXPECT_THAT(events, Not(HasSubstr(part))) << policy;
    EXPECT_THAT(events, HasSubstr("order 5998"));
  }
}

}  // namespace
}  // namespace jfr::test
