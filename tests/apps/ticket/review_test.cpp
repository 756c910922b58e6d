#include <absl/strings/str_split.h>

#include <nlohmann/json.hpp>
#include <set>

#include "tests/apps/redaction/recordings.hpp"
#include "tests/support/redacting.hpp"

namespace jfr::test {
namespace {

using testing::ContainsRegex;

class Reviewing : public testing::Test {
 protected:
  std::string review(ChunkBuilder& chunk, const std::string& options = "") {
    scratch_.write("in.jfr", chunk.build());
    const Outcome outcome = scratch_.shell("jfr-tool review in.jfr " + options);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }

  Scratch scratch_;
};

TEST_F(Reviewing, EachChangeHasItsContextRuleAndNameButNeverTheSecret) {
  ChunkBuilder chunk = service_chunk();
  add_variable(chunk, "DB_PASSWORD", secret);
  add_message(chunk, "tried " + secret + " at noon");
  add_message(chunk, "GET /a?item=5&access_token=Elm-Vole-52q failed for card 4111 1111 1111 1111");
  chunk.event("app.Login", event_start().text("ann").text("Fig-Stoat-33z").number(1).real(0));
  const std::string text = review(chunk);
  EXPECT_THAT(text, ContainsRegex(R"(Variable/value +DB_PASSWORD=\[REDACTED\]  <- secret-name, by DB_PASSWORD)"));
  EXPECT_THAT(text, HasSubstr("tried [REDACTED] at noon  <- secret-name, a copy of DB_PASSWORD\n"));
  EXPECT_THAT(text, HasSubstr("access_token=[REDACTED] failed for card [REDACTED]  <- secret-name, by access_token\n"));
  EXPECT_THAT(text, HasSubstr("for card [REDACTED]  <- card-number\n"));
  EXPECT_THAT(text, ContainsRegex(R"(app.Login/password +\[REDACTED\]  <- secret-name, by password)"));
  for (const char* options : {"", "--all", "--json", "--policy strict", "--policy sealed --all"})
    EXPECT_THAT(review(chunk, options), Not(ContainsRegex("Otter|Vole|Stoat|4111 "))) << options;
  EXPECT_EQ(scratch_.list(), std::vector<std::string>{"in.jfr"});
}

TEST_F(Reviewing, APasswordThatNoRuleKnowsLeadsThousandsOfTexts) {
  for (const std::string password :
       {"Quince-Badger-47k", "marigold77", "Summer2024!", "velvetmarmotlantern", "xK9#mQ2v"}) {
    ChunkBuilder chunk = service_chunk();
    for (std::uint32_t number = 0; number < 400; ++number) {
      add_message(chunk, "no order " + drawn(12, number) + " in the cart");
      add_message(chunk, "/srv/shop/lib/" + drawn(7, number, "abcdefghilmnoprstu") + "-1.2.jar");
      add_message(chunk, "request " + std::to_string(number) + " took " + std::to_string(number * 7) + " ms");
      add_message(chunk, "cannot find the " + drawn(6, number, "abcdefghilmnoprstu") + " handler");
    }
    add_message(chunk, "upstream refused " + password + " twice");
    const std::string text = review(chunk);
    const std::string remaining = text.substr(text.find("Would remain"));
    ASSERT_THAT(remaining, HasSubstr(password));
    EXPECT_LT(std::count(remaining.begin(), remaining.begin() + remaining.find(password), '\n'), 10) << remaining;
    EXPECT_LT(std::ranges::count(text, '\n'), 300);
    EXPECT_THAT(text, ContainsRegex("400  app.Message/text +no order .*\\(and 399 like it\\)"));
  }
}

TEST_F(Reviewing, AllAndJsonLeaveNothingOut) {
  scratch_.write("in.jfr", read_file(source_dir() / "testdata/sample.jfr"));
  const std::string abridged = scratch_.shell("jfr-tool review in.jfr").out;
  EXPECT_LT(std::ranges::count(abridged, '\n'), 300);
  EXPECT_THAT(abridged, Not(HasSubstr("G1 Evacuation Pause")));
  EXPECT_THAT(scratch_.shell("jfr-tool review --all in.jfr").out, HasSubstr("G1 Evacuation Pause"));

  const auto json = nlohmann::json::parse(scratch_.shell("jfr-tool review --json in.jfr").out);
  std::set<std::string> shown;
  for (const auto& row : json["remaining"]) {
    shown.insert(row["text"].get<std::string>());
    if (row["name"].is_string()) shown.insert(row["name"].get<std::string>());
  }
  const std::string strings = scratch_.shell("jfr-tool audit --strings in.jfr").out;
  for (const auto line : absl::StrSplit(strings, '\n', absl::SkipEmpty()))
    EXPECT_TRUE(line.find('\\') != line.npos || shown.contains(std::string(line))) << line;
  EXPECT_EQ(json["changes"][0]["rule"], "secret-name");
}

TEST_F(Reviewing, ItShowsTheCopyThatTheOptionsWouldGive) {
  ChunkBuilder chunk = service_chunk();
  add_variable(chunk, "UPSTREAM", "damson77");
  add_message(chunk, "walnut \x1b[2J password=" + secret);
  EXPECT_THAT(review(chunk), testing::AllOf(HasSubstr("UPSTREAM=damson77"), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(review(chunk, "--all --exclude-events 'Initial*'"), Not(HasSubstr("damson")));
  EXPECT_THAT(review(chunk, "--all --redact app.Message/text"),
              testing::AllOf(HasSubstr("<- redact"), Not(HasSubstr("walnut"))));
  scratch_.write("values", "damson77\n");
  EXPECT_THAT(review(chunk, "--secrets-from values"), HasSubstr("UPSTREAM=[REDACTED]  <- secrets-from"));
  EXPECT_THAT(review(chunk, "--policy none"), HasSubstr("Nothing would change"));
}

}  // namespace
}  // namespace jfr::test
