#include "filters/text/sieve.hpp"

#include "tests/filters/text/text_fixture.hpp"

namespace jfr::filters {
namespace {

// A text with what a decoder may read beyond it.
class Padded {
 public:
  explicit Padded(const std::string& text) : all_(text + std::string(read_padding, '\x01')) {}
  Bytes bytes() const { return as_bytes(all_).first(all_.size() - read_padding); }

 private:
  std::string all_;
};

TEST(Sieve, FindsEachKindOfNeedAtEveryOffset) {
  const std::vector<std::pair<Needs, std::string>> kinds{
      {{.words = {"token"}}, "ToKeN"},
      {{.words = {"pw"}}, "Pw"},
      {{.words = {"é"}}, "\xe9"},
      {{.patterns = {{{"%", digits, digits}}}}, "%41"},
      {{.patterns = {BytePattern::run(digits, 13)}}, "1234567890123"},
      {{.patterns = {BytePattern::apart(':', '@')}}, ":" + std::string(130, 'x') + "\xe9\x01@"}};
  for (const auto& [needs, text] : kinds) {
    const Sieve sieve({&needs});
    Sieve::Scratch scratch;
    for (std::size_t offset = 0; offset < 4300; offset += offset < 600 || offset > 3900 ? 1 : 37) {
      const std::string lead(offset, '\x02');
      ASSERT_EQ(sieve.sift(Padded(lead + text).bytes(), scratch), 1) << offset << text;
      ASSERT_EQ(sieve.sift(Padded(lead + text.substr(0, text.size() - 1)).bytes(), scratch), 0) << offset << text;
    }
  }
}

TEST(Sieve, PassesARecordWhereverItLiesAcrossTwoBlocks) {
  const Needs needs{.words = {"token"},
                    .patterns = {BytePattern::run(digits, 13), BytePattern::apart(':', '@'), {{"%", digits, digits}}}};
  const Needs known{.words = {std::string(40, 'k')}};
  const Sieve sieve({&needs});
  const Sieve known_sieve({&known});
  for (const std::string& text : {std::string("token"), std::string(13, '7'), ":" + std::string(90, 'x') + "@",
                                  std::string("%41"), std::string(40, 'k')}) {
    for (std::size_t offset = 8192 - 100; offset < 8192 + 10; ++offset) {
      const Padded chunk(std::string(offset, '\x02') + text + std::string(200, '\x02'));
      RecordSieve records(sieve, &known_sieve, nullptr, chunk.bytes());
      ASSERT_FALSE(records.passes_record(chunk.bytes().first(offset - 1)));
      ASSERT_TRUE(records.passes_record(chunk.bytes().subspan(offset, text.size()))) << offset << text;
    }
  }
}

TEST(Sieve, AgreesWithASearchOfEachRecord) {
  const Needs needs{.words = {"abcab"}, .patterns = {BytePattern::run("c", 10)}};
  const Sieve sieve({&needs});
  const Padded chunk(drawn(400'000, 1, "abcc"));
  std::mt19937 random(2);
  int passed_over = 0;
  for (int reading = 0; reading < 2; ++reading) {
    RecordSieve records(sieve, nullptr, nullptr, chunk.bytes());
    for (std::size_t at = 0; at < chunk.bytes().size(); at += random() % 200 == 0 ? 20'000 : random() % 3) {
      const Bytes record = chunk.bytes().subspan(at, std::min<std::size_t>(random() % 190, chunk.bytes().size() - at));
      at += record.size();
      if (records.passes_record(record)) continue;
      ++passed_over;
      ASSERT_FALSE(contains(as_text(record), "abcab") || contains(as_text(record), "cccccccccc")) << at;
    }
  }
  EXPECT_GT(passed_over, 1000);
}

TEST(Sieve, PassesEachRecordThatTheFirstReadingLeftOpen) {
  const Needs needs{.words = {"token"}};
  const Sieve sieve({&needs});
  const Padded chunk(drawn(100'000, 1, "token"));
  std::mt19937 random(3);
  std::vector<std::pair<Bytes, bool>> all;
  Verdicts verdicts(chunk.bytes().size());
  for (std::size_t at = 0; at + 100 < chunk.bytes().size(); at += all.back().first.size()) {
    all.emplace_back(chunk.bytes().subspan(at, 1 + random() % 99), random() % 50 == 0);
    if (all.back().second) verdicts.leave_open(at, all.back().first.size());
  }
  RecordSieve records(sieve, nullptr, &verdicts, chunk.bytes());
  std::size_t passed = 0;
  for (const auto& [record, is_open] : all) {
    const bool passes = records.passes_record(record);
    ASSERT_TRUE(passes || !is_open) << record.data() - chunk.bytes().data();
    passed += passes ? 1 : 0;
  }
  EXPECT_LT(passed, all.size() / 10);
}

TEST(RunFinder, AgreesWithAPlainSearch) {
  const std::string all = drawn(30'000, 4, "aaaaaaaaaaaaaaab!") + std::string(300, 'a') + "!" + std::string(300, 'a');
  for (const unsigned length : {2U, 3U, 9U, 13U, 16U}) {
    const RunFinder finder(BytePattern::run("ab", length));
    for (const std::size_t size : {std::size_t{0}, std::size_t{70}, all.size() - 290, all.size() - 130}) {
      const std::string_view text = std::string_view(all).substr(0, size);
      Span found;
      for_each_run(
          text, [](char c) { return c != '!'; },
          [&](Span run) {
            if (run.size() < length) return;
            found = finder.next(text, found.end);
            ASSERT_EQ(std::pair(found.begin, found.end), std::pair(run.begin, run.end));
          });
      EXPECT_TRUE(finder.next(text, found.end).empty());
    }
  }
}

}  // namespace
}  // namespace jfr::filters
