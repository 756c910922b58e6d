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
  SieveCache cache(sieve);
  for (const std::string& text : {std::string("token"), std::string(13, '7'), ":" + std::string(90, 'x') + "@",
                                  std::string("%41"), std::string(40, 'k')}) {
    for (std::size_t offset = 8192 - 100; offset < 8192 + 10; ++offset) {
      const Padded chunk(std::string(offset, '\x02') + text + std::string(200, '\x02'));
      RecordSieve records(cache, &known_sieve, chunk.bytes());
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
  SieveCache cache(sieve);
  int passed_over = 0;
  for (int reading = 0; reading < 2; ++reading) {
    RecordSieve records(cache, nullptr, chunk.bytes());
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

}  // namespace
}  // namespace jfr::filters
