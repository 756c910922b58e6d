#include <absl/strings/escaping.h>

#include <bitset>
#include <set>

#include "filters/text/known_values.hpp"
#include "tests/filters/text/text_fixture.hpp"

namespace jfr::filters {
namespace {

using Found = std::set<std::pair<std::size_t, std::uint32_t>>;

Found find_all(const std::vector<std::string>& words, std::string_view text, LiteralSet::Case letter_case) {
  std::vector<LiteralSet::Literal> literals;
  literals.reserve(words.size());
  for (const std::string& word : words) literals.push_back({word, static_cast<std::uint32_t>(literals.size())});
  std::vector<LiteralSet::Match> matches;
  LiteralSet(literals, letter_case).find(text, matches);
  Found found;
  for (const auto& match : matches) found.emplace(match.begin, match.tag);
  return found;
}

TEST(LiteralSet, AgreesWithAPlainSearch) {
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    const std::string text = drawn(1 + seed * 13, seed, std::string_view("abAB\0\xff", 6));
    const bool fold = seed % 2 == 1;
    const auto form = [&](const std::string& part) { return fold ? lowered(part) : part; };
    std::vector<std::string> words;
    Found expected;
    for (std::uint32_t tag = 0; tag < 20; ++tag) {
      words.push_back(text.substr(text.size() - 1 - tag * 37 % text.size(), 1 + tag));
      const std::string searched = form(text);
      for (std::size_t at = 0; (at = searched.find(form(words.back()), at)) != std::string::npos; ++at)
        expected.emplace(at, tag);
    }
    ASSERT_EQ(find_all(words, text, fold ? LiteralSet::Case::ignored : LiteralSet::Case::exact), expected) << seed;
  }
}

TEST(LiteralSet, CopesWithManyAlikeAndWithLongRepetitiveLiterals) {
  std::vector<std::string> words;
  std::string text;
  for (int index = 0; index < 50'000; ++index)
    text += words.emplace_back("secret-" + std::to_string(index) + "-of-orders");
  EXPECT_EQ(find_all(words, text, LiteralSet::Case::exact).size(), words.size());

  words.clear();
  text.clear();
  for (std::uint64_t index = 1; index <= 20'000; ++index)
    text += words.emplace_back(std::bitset<40>(index * 0x9e3779b97f).to_string()) + ' ';
  EXPECT_EQ(find_all(words, text, LiteralSet::Case::exact).size(), words.size());

  const std::string run(500'000, 'a');
  EXPECT_EQ(find_all({run}, run + run + run.substr(1) + "b" + run.substr(1), LiteralSet::Case::exact).size(), 2);
}

TEST(Learned, SecretsGoInAnyMixOfEscapes) {
  const std::vector<std::string> named{"A_PASSWORD=p@ss w/rd\"ü!", "B_PASSWORD=caf%C3%A9-au-lait",
                                       "C_AUTH=YXBwOmh1bnRlcjJodW50ZXIy", "D_PASSWORD=key-🔑-it's"};
  for (const char* form :
       {"p@ss w/rd\"ü!", "p%40ss+w%2Frd%22%C3%BC%21", "p%40ss%20w/rd%22%c3%bc!", "p%40ss+w%2Frd%22%FC%21",
        R"(p@ss w\/rd\"\u00fc!)", R"(p@ss w/rd\\\"ü!)", "p&#64;ss w/rd&quot;&#252;!", "p@ss w/rd\"u\u0308!",
        "p%2540ss%2520w%252Frd%2522%25C3%25BC%2521", "café-au-lait", "hunter2hunter2", R"(key-\ud83d\udd11-it''s)"})
    secrets().expect(absl::StrCat("x«", form, "»y"), "", named);
}

TEST(Learned, SecretsGoInsideBase64AtEveryOffset) {
  for (const std::string lead : {"", "a", "ab", "\x01\x02\x03\xff"})
    for (const std::string& encoded :
         {absl::Base64Escape(lead + "Lynx?~4"), absl::WebSafeBase64Escape(lead + "Lynx?~4:")})
      secrets().expect("got «" + encoded + "» today", "", {"DB_PASSWORD=Lynx?~4"});
  secrets().expect("got «" + absl::Base64Escape(R"({"user": "a", "password": "Lynx"})") + "» today");
  secrets().expect("got «Lynx-Fern-4»", "", {"CONFIG=" + absl::Base64Escape("retries: 3\npassword: Lynx-Fern-4\n")});
}

TEST(Learned, AShortValueUnlessItCouldBeAWordOrANumber) {
  secrets().expect("«Qz!4» «hunter2» «zqxkwv» xQz!4y tiger 86400000 30s Production", "",
                   {"A_PASSWORD=Qz!4", "B_PASSWORD=hunter2", "C_PASSWORD=zqxkwv", "D_PASSWORD=tiger",
                    "E_PASSWORD=86400000", "F_PASSWORD=30s", "G_PASSWORD=Production"});
}

TEST(Learned, OrdinaryTextIsCountedByItsReason) {
  Candidates candidates;
  for (const char* value : {"tiger", "86400000", "Production", "acmeshop", "org.postgresql"}) candidates.add(value, {});
  Vocabulary vocabulary;
  vocabulary[WordList::common] = {"production"};
  const KnownValues known(candidates, "org/postgresql/Driver\ncom/acmeshop/Main\n", Lexicon(vocabulary));
  EXPECT_TRUE(known.empty());
  std::map<Ordinary, std::uint64_t> reasons;
  for (const auto& [exemption, count] : known.exemptions()) reasons[exemption.reason] = count;
  const std::map<Ordinary, std::uint64_t> expected{
      {Ordinary::too_short, 1}, {Ordinary::short_number, 1}, {Ordinary::common_word, 1}, {Ordinary::word_of_code, 2}};
  EXPECT_EQ(reasons, expected);
}

TEST(Learned, MasksAreNotChangedAgain) {
  EXPECT_EQ(secrets().redact("a [REDACTED] b", "", {"A_PASSWORD=[REDACTE"}), "a [REDACTED] b");
  EXPECT_EQ(secrets().redact("password=[REDACTED]-tail"), "password=[REDACTED][REDACTED]");
}

TEST(Learned, HostsGoAsWholeWordsInAnyCase) {
  strict().expect("⟨WEB-3⟩ web-31 ⟨Web-3.Acme.Test⟩", "", {"HOSTNAME=web-3.acme.test"});
}

}  // namespace
}  // namespace jfr::filters
