#include <set>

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

  const std::string run(500'000, 'a');
  EXPECT_EQ(find_all({run}, run + run + run.substr(1) + "b" + run.substr(1), LiteralSet::Case::exact).size(), 2);
}

class Learned : public testing::Test {
 protected:
  void learn(std::initializer_list<std::string_view> values, Subject subject = Subject::secret) {
    Candidates candidates;
    const Spread spread = is_identity(subject) ? Spread::even_if_short : Spread::unless_ordinary;
    for (const std::string_view value : values) candidates.add(value, {0, subject, spread, 0});
    known_ = KnownValues(candidates, "org/postgresql/Driver\ncom/acmeshop/Main\n", policy_.rules().detector.words());
  }
  std::string redact(std::string_view text) {
    return std::string(TextRedactor(policy_.rules(), known_).redact(text, {}).value_or(text));
  }

  TextPolicy policy_{"secrets"};
  KnownValues known_;
};

TEST_F(Learned, SecretsGoBareOrEncoded) {
  learn({"p@ss w/rd\"ü!", "caf%C3%A9-au-lait", "YXBwOmh1bnRlcjJodW50ZXIy"});
  for (const char* form : {"p@ss w/rd\"ü!", "p%40ss+w%2Frd%22%C3%BC%21", "p%40ss%20w/rd%22%c3%bc!", "p@ss w/rd\\\"ü!",
                           "p%2540ss%2520w%252Frd%2522%25C3%25BC%2521", "café-au-lait", "hunter2hunter2"})
    EXPECT_EQ(redact(absl::StrCat("x", form, "y")), "x[REDACTED]y") << form;
}

TEST_F(Learned, OrdinaryTextIsNotSought) {
  learn({"hunter2", "86400000", "Production", "acmeshop", "org.postgresql"});
  EXPECT_TRUE(known_.empty());
  std::map<Ordinary, std::uint64_t> reasons;
  for (const auto& [exemption, count] : known_.exemptions()) reasons[exemption.reason] = count;
  const std::map<Ordinary, std::uint64_t> expected{
      {Ordinary::too_short, 1}, {Ordinary::short_number, 1}, {Ordinary::common_word, 1}, {Ordinary::word_of_code, 2}};
  EXPECT_EQ(reasons, expected);
}

TEST_F(Learned, MasksAreNotChangedAgain) {
  learn({"REDACTED]-tail", "[REDACTE"});
  EXPECT_EQ(redact("a [REDACTED] b"), "a [REDACTED] b");
  EXPECT_EQ(redact("[REDACTED]-tail"), "[REDACTED][REDACTED]");
}

TEST_F(Learned, HostsGoAsWholeWordsInAnyCase) {
  learn({"web-3.acme.test"}, Subject::host);
  EXPECT_EQ(redact("WEB-3 web-31 Web-3.Acme.Test"), "[REDACTED] web-31 [REDACTED]");
}

TEST_F(Learned, StoredBytesAreSearchedInEveryEncoding) {
  learn({"pässword-1", "key-🔑-key"});
  for (const char* stored : {"pässword-1", "p\xe4ssword-1", "p\xe4\x01ssword-1", "key-\xed\xa0\xbd\xed\xb4\x91-key",
                             "key-\xbd\xb0\x03\x91\xba\x03-key"}) {
    std::vector<LiteralSet::Match> matches;
    const std::string padded = stored + std::string(read_padding, '\0');
    known_.secrets().find_stored(as_bytes(padded).first(padded.size() - read_padding), matches);
    EXPECT_FALSE(matches.empty()) << stored;
  }
}

}  // namespace
}  // namespace jfr::filters
