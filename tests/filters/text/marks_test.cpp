#include "filters/text/marks.hpp"

#include "filters/text/escapes.hpp"
#include "filters/text/outline.hpp"
#include "tests/filters/text/text_fixture.hpp"

namespace jfr::filters {
namespace {

// A text with what a decoder may read beyond it, which must make no difference.
class Padded {
 public:
  explicit Padded(const std::string& text) : all_(text + drawn(read_padding, text.size(), ":@%41.\xff")) {}
  Bytes bytes() const { return as_bytes(all_).first(all_.size() - read_padding); }

 private:
  std::string all_;
};

bool is_marked(const std::string& stored) {
  Marks marks;
  mark_escapes(Padded(stored).bytes(), true, marks);
  return !marks.empty();
}

TEST(Marks, FindEscapesAndPasswordsAtEveryOffset) {
  for (std::size_t offset = 0; offset < 2100; ++offset) {
    const std::string lead(offset, ' ');
    for (const char* text : {"%3d", "&lt;", "&#x3D;", "\\u003d", "u:p@", "u:p\xe9\x01@", "x://token@"})
      ASSERT_TRUE(is_marked(lead + text)) << offset << text;
    ASSERT_TRUE(is_marked("u:" + std::string(offset, 'p') + "@")) << offset;
  }
  EXPECT_FALSE(is_marked("100% a&b \\users %4"));
}

TEST(Marks, LeaveNoTextOutThatTheDetectorWouldChange) {
  TextPolicy policy("secrets");
  const std::vector<std::string> parts{"://", ":",  "@", "db", ":5432", " ", "\t", "\x01", "é",      "%40",
                                       "%3A", "pw", "=", "x7", "&#64;", "/", "\"", "tcp(", "\\u0040"};
  std::mt19937 random(1);
  int changed = 0;
  for (int round = 0; round < 50'000; ++round) {
    std::string text;
    for (int count = 0; count < 9; ++count) text += parts[random() % parts.size()];
    Findings findings;
    Scanner scanner(policy.rules().detector, Scanner::Goal::everything);
    scanner.scan(text, {}, findings);
    if (std::ranges::all_of(findings, [](const Finding& finding) { return finding.span.empty(); })) continue;
    ++changed;
    ASSERT_TRUE(scanner.is_suspicious(Padded(text).bytes())) << text;
  }
  EXPECT_GT(changed, 500);
}

TEST(Sieve, AgreesWithASearchOfEachRecord) {
  const LiteralSet words({{"abcab", 0}, {"cccccccccc", 1}});
  const auto mark = [&](Bytes block, Marks& marks) { words.find(block, marks); };
  const Padded chunk(drawn(400'000, 1, "abcc"));
  std::mt19937 random(2);
  Sieve sieve(chunk.bytes());
  int passed_over = 0;
  for (std::size_t at = 0; at < chunk.bytes().size(); at += random() % 200 == 0 ? 20'000 : random() % 3) {
    const Bytes record = chunk.bytes().subspan(at, std::min<std::size_t>(random() % 90, chunk.bytes().size() - at));
    at += record.size();
    if (sieve.holds_mark(record, mark)) continue;
    ++passed_over;
    ASSERT_FALSE(contains(as_text(record), "abcab") || contains(as_text(record), "cccccccccc")) << at;
  }
  EXPECT_GT(passed_over, 1000);
}

TEST(Outline, AgreesWithPlainSearches) {
  for (std::uint32_t seed = 0; seed < 3000; ++seed) {
    const std::string text = drawn(seed % 150, seed, std::string(60, 'a') + "/.:@%>\xc3");
    const Outline outline = outline_of(Padded(text).bytes());
    ASSERT_EQ(outline.separators_end, text.find_last_of(".:@%>") + 1) << text;
    ASSERT_EQ(outline.has_slash, contains(text, "/")) << text;
    ASSERT_EQ(outline.ascii, !any_is(text, is_non_ascii)) << text;
  }
}

TEST(Escapes, HideNoSecret) {
  TextPolicy("secrets").expect_texts(R"(
    &lt;password&gt;«RND»&lt;/password&gt;
    &lt;entry key=&quot;db.password&quot; value=&quot;«RND»&quot;/&gt;
    &amp;lt;password&amp;gt;«RND»&amp;lt;/password&amp;gt;
    &#60;secret&#62;«RND»&#x3c;/secret&#x3e;
    {"args":"-Ddb.password\u003d«RND» -Xmx1g"}
    {"body":"\u003cpassword\u003e«RND»\u003c/password\u003e"}
    {"url":"https://example.com/?token\u003d«RND»\u0026page\u003d2"}
    https://example.com/?token=«RND»&amp;page=2
    Tom &amp; Jerry &lt;3 C:\users\u1234\password.txt
  )");
}

}  // namespace
}  // namespace jfr::filters
