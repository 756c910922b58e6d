#include "filters/logs/text_files.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "libjfr/io/storage.hpp"
#include "tests/support/redacting.hpp"

namespace jfr::test {
namespace {

using filters::Redactor;
using testing::HasSubstr;
using testing::Not;

const std::string entry = "2025-03-01 09:30:00.123 INFO  [main] ";

class Collected final : public Output {
 public:
  explicit Collected(std::string& text) : text_(text) {}
  void write(std::span<const Bytes> pieces) override {
    for (const Bytes piece : pieces) text_ += as_text(piece);
  }
  void commit() override {}

 private:
  std::string& text_;
};

std::string redacted(const std::string& text, const Redactor& redactor, filters::TextFiles::Options options = {1}) {
  const auto open = [&] { return std::make_unique<StorageWindow>(memory_storage(as_bytes(text))); };
  filters::TextFiles files(redactor.policy(), {{"a.log", open}}, options);
  filters::Notes notes;
  files.learn(notes);
  std::string out;
  files.rewrite(filters::Knowledge(redactor.policy(), std::move(notes)),
                [&](std::size_t /*index*/) { return std::make_unique<Collected>(out); });
  return out;
}

const Redactors& secrets() {
  static const Redactors redactors(filters::Policy::secrets().set_key(std::string(fixed_key)));
  return redactors;
}

// Also with tiny blocks, without the sieve, and once more.
std::string checked(const std::string& text, const Redactors& redactors = secrets()) {
  const std::string out = redacted(text, redactors.sifted);
  EXPECT_EQ(redacted(text, redactors.sifted, {2, 16}), out);
  EXPECT_EQ(redacted(text, redactors.plain), out);
  EXPECT_EQ(redacted(out, redactors.plain), out);
  return out;
}

std::string error_of(const std::string& text) try {
  return "no error: " + redacted(text, secrets().sifted).substr(0, 100);
} catch (const Error& error) {
  return error.what();
}

std::string as_in_a_recording(const std::string& text) {
  ChunkBuilder chunk;
  chunk.event_type("app.Message", {"text String"});
  chunk.event("app.Message", event_start().text(text));
  return field_texts(scrubbed(chunk.build(), secrets().sifted), "text").at(0);
}

std::vector<std::string> texts_of_several_lines() {
  const std::string armour = "RSA PRIVATE KEY-----\n";
  return {
      "-----BEGIN " + armour + "Proc-Type: 4,ENCRYPTED\n\n" + drawn(64) + "\nwalnut\n-----END RSA PRIVATE KEY-----",
      "database:\n  password: |\n    walnut grove\n\n    at dusk\n  port: 5432",
      "password=\"first line\nwalnut\n\nthird line\" and more",
      "INSERT INTO people\n(name, town)\nVALUES\n('Ann', 'Rome'),\n('walnut', 'Oslo')",
      "select id\nfrom people\nwhere id > 3\nand note = 'two\nwalnut lines'",
      "insert into errors values ('failed\n\tat a.B.c(B.java:1)\n', 'walnut')",
      "mapping values are not allowed here\n in 'reader', line 3, column 9:\n    colour: walnut: x\n            ^",
      "{\n\"name\": \"DB_PASSWORD\",\n\"value\": \"walnut\"\n}",
      "<password>\nwalnut\n</password>",
      "mysql -u shop \\\n-pwalnut",
      "Executing 'mysql' with arguments:\n'-pwalnut'",
      "334 UGFzc3dvcmQ6\nwalnut==",
  };
}

TEST(TextFiles, ASecretOfSeveralLinesGoesAsInARecordingWhereverABlockEnds) {
  for (const std::string& text : texts_of_several_lines()) {
    const std::string expected = as_in_a_recording(text);
    ASSERT_THAT(expected, Not(HasSubstr("walnut"))) << text;
    for (const auto& [before, after] : {std::pair<std::string, std::string>{"started\n", "\nsaid 'done'\n"},
                                        {entry + "got\n", "\n" + entry + "said 'done'"}}) {
      const std::string whole = absl::StrCat(before, text, after);
      const std::string wanted = absl::StrCat(before, expected, after);
      EXPECT_EQ(checked(whole), wanted);
      for (std::size_t size = 1; size <= whole.size(); size += 3)
        ASSERT_EQ(redacted(whole, secrets().sifted, {1, size}), wanted) << size;
      EXPECT_THAT(checked(absl::StrReplaceAll(whole, {{"\n", "\r\n"}})), absl::StrReplaceAll(wanted, {{"\n", "\r\n"}}));
    }
  }
}

TEST(TextFiles, AValueThatIsCutShortTakesOnlyItsOwnEntry) {
  const std::string rest = entry + "the \"next\" one\n\tat a.B.c(B.java:1)\n";
  EXPECT_EQ(checked(entry + "password=\"Plum-Ott\n" + rest), entry + "password=\"[REDACTED]\n" + rest);
}

TEST(TextFiles, AQuoteThatAParserFoundOpenTakesNoStackTrace) {
  const std::string rest = "\n            ^\nfound the end\n\tat a.B.c(B.java:1)\nthe \"next\" one\n";
  EXPECT_EQ(checked("  secret: \"Plum-Ott" + rest), "  secret: \"[REDACTED]" + rest);
}

TEST(TextFiles, TheSieveAndTheBlocksChangeNothing) {
  std::vector<std::string> pieces = texts_of_several_lines();
  pieces.insert(pieces.end(),
                {"token=" + drawn(24, 2), "saw " + drawn(24, 2), "user=annlee42", "annlee42 at 10.1.2.3", "it's \"open",
                 "\tat a.B.c(B.java:1)", "", "caf\xe9 \xff", "jvm_args: -Dpin=Fig-Stoat-33z", "Fig%2DStoat%2D33z",
                 "Environment Variables:\nA=" + drawn(17, 3), "plain words", "mail ann@corp.example.com"});
  const Redactors strict(filters::Policy::strict().set_key(std::string(fixed_key)));
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    std::string text;
    for (int count = 0; count < 30; ++count)
      text += (random() % 2 == 0 ? entry + "note\n" : "") + pieces[random() % pieces.size()] +
              (random() % 5 == 0 ? "\r\n" : "\n");
    SCOPED_TRACE(seed);
    checked(text, seed % 2 == 0 ? secrets() : strict);
  }
}

TEST(TextFiles, EveryOtherByteStays) {
  const std::string rest =
      "\r\ncaf\xe9 \xff\xfe\x01\r\n\x1b[31mred\x1b[0m\rover\n\n" + std::string(40, '\0') + "no line end";
  EXPECT_EQ(checked("\xef\xbb\xbfpassword: Plum-Otter-91x" + rest), "\xef\xbb\xbfpassword: [REDACTED]" + rest);
  const std::string hole(100'000, '\0');
  EXPECT_EQ(checked(hole + "password=Plum-Otter-91x\n"), hole + "password=[REDACTED]\n");
  EXPECT_EQ(checked(""), "");
}

TEST(TextFiles, ACopyInLatin1Goes) {
  EXPECT_EQ(checked("password=Gr\xc3\xbcne-Wiese-7\ncaf\xe9 tried Gr\xfcne-Wiese-7 \xe9\n"),
            "password=[REDACTED]\ncaf\xe9 tried [REDACTED] \xe9\n");
}

TEST(TextFiles, Utf16IsReadAndWrittenAsSuch) {
  const auto stored = [](std::u16string text, bool big) {
    for (char16_t& unit : text) unit = big ? static_cast<char16_t>(unit << 8 | unit >> 8) : unit;
    return std::string(reinterpret_cast<const char*>(text.data()), 2 * text.size());
  };
  const std::u16string rest = u"\r\n\u00e9 \U0001F600 " + std::u16string(1, 0xd800) + u" alone\r\n";
  for (const bool big : {false, true})
    EXPECT_EQ(checked(stored(u"\ufeffpassword=Plum-Otter-91x" + rest, big)),
              stored(u"\ufeffpassword=[REDACTED]" + rest, big));
  EXPECT_EQ(checked(stored(u"password=Plum-Otter-91x\n", false)), stored(u"password=[REDACTED]\n", false));
  EXPECT_THAT(error_of(std::string(5000, '\n') + stored(u"pin=4711", false) + std::string(5000, '\n')),
              HasSubstr("another encoding"));
  EXPECT_THAT(error_of(stored(u"\ufeffabc", false) + "d"), HasSubstr("a.log: the UTF-16 text ends within"));
}

TEST(TextFiles, WhatCannotBeInspectedIsRefused) {
  std::string bytes(256, '\0');
  std::iota(bytes.begin(), bytes.end(), '\0');
  EXPECT_THAT(error_of(std::string(600'000, '\n') + "a\n" + drawn(3000, 1, bytes)), HasSubstr("binary data"));
  EXPECT_THAT(error_of("one\n" + entry + std::string(filters::longest_message, '.')), HasSubstr("more than 16 MiB"));
  std::string endless = "password=\"";
  while (endless.size() < 1'100'000) endless += std::string(1000, '.') + "word\n";
  EXPECT_THAT(error_of(endless), HasSubstr("a.log:1: a secret in quotes"));
}

TEST(TextFiles, ACrashLogLosesItsMemoryAndItsConfigurationIsReadAsSuch) {
  const auto log = [](const std::string& password, const std::string& text, const std::string& memory) {
    return "Command Line: -Xmx16m -Ddb.password=" + password +
           " com.acme.Main\n\nRegisters:\nRAX=0x00007fe61c018ad0, RBX=" + text + "\nXMM[0]=" + text +
           "\n\nRegister to memory mapping:\n\n" + memory + "\n\nTop of Stack: (sp=0x00007fe6239fe7d0)\n" + memory +
           "\n\nStack: [0x00007fe623900000,0x00007fe623a00000]\nj  com.acme.Main.main()V+37\n";
  };
  EXPECT_EQ(
      checked(log("Plum-Otter-91x", "0x74756e6c61772d61", "RAX is an oop\n - string: \"a\n" + entry + "\n\nwalnut\"")),
      log("[REDACTED]", "[REDACTED]", "[REDACTED]"));

  const std::string generated = drawn(17, 5);
  const std::string out = checked(
      "java_command: com.acme.Main -p Fig-Stoat-33z\njava_class_path (initial): .\n\nEnvironment Variables:\n"
      "PATH=/usr/bin\nUPSTREAM=" +
      generated + "\nJAVA_OPTS=-Dx=Elm-Vole-52q\n\nseen Elm-Vole-52q\n");
  for (const std::string& gone : {generated, std::string("Fig-Stoat"), std::string("Elm-Vole")})
    EXPECT_THAT(out, Not(HasSubstr(gone)));
  EXPECT_THAT(out, HasSubstr("com.acme.Main -p value-"));
  EXPECT_THAT(out, HasSubstr("PATH=/usr/bin\nUPSTREAM=value-"));
  EXPECT_EQ(checked("UPSTREAM=" + generated), "UPSTREAM=" + generated);
}

}  // namespace
}  // namespace jfr::test
