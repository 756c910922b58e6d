// Values that their form alone gives away.

#include "tests/filters/text/text_fixture.hpp"

namespace jfr::filters {
namespace {

TEST(Tokens, GoWhereverTheyAre) {
  const std::string upper = drawn(16, 2, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567");
  const std::vector<std::pair<std::string, std::string>> tokens{
      {"AKIA", upper},
      {"ASIA", upper},
      {"ghp_", drawn(36)},
      {"github_pat_", drawn(60)},
      {"glpat-", drawn(20)},
      {"gloas-", drawn(64, 1, test::base16)},
      {"xoxb-", drawn(40)},
      {"sk_live_", drawn(24)},
      {"AIza", drawn(35)},
      {"sk-proj-", drawn(48)},
      {"npm_", drawn(36)},
      {"hvs.", drawn(24)},
      {"SG.", drawn(22) + "." + drawn(43)},
      {"sha256~", drawn(43)},
      {"$2a$", "10$" + drawn(53)},
      {"eyJ", drawn(17) + ".eyJ" + drawn(20) + "." + drawn(43)}};
  for (const auto& [prefix, body] : tokens) secrets().expect(absl::StrCat("denied for «", prefix, body, "» today"));
  const std::string label = std::string("RSA PRIVATE") + " KEY-----";
  secrets().expect("-----BEGIN " + label + "\n«" + drawn(64) + "\n" + drawn(20) + "»\n-----END " + label);
  secrets().expect("-----BEGIN " + label + "\n«Proc-Type: 4,ENCRYPTED\n\n" + drawn(64) + "»");
}

TEST(Randomness, GetsAPseudonymInAnyText) {
  secrets().expect_texts(R"(
    an id in a message ⟦RND⟧
    GET /reset/⟦RND⟧?x=1
    refused ⟦fernco_live_0123456789abcdef0123456789abcdef⟧ twice
    refused ⟦RND+RND/x==⟧)");
  secrets().expect_variables(R"(
    PARTNER=⟦RND⟧
    PARTNER=⟦a#RND!⟧
    UNLOCK=⟦Lynx.fern.47⟧
    OPTIONS=-Xmx1g -Dpartner=⟦RND⟧ -v
    HOOK=https://hooks.example/in/⟦RND⟧/post
    PHRASE=⟦Y29ycmVjdCBob3JzZSBiYXR0ZXJ5IHN0YXBsZQ==⟧)");
}

TEST(Randomness, SparesIdsAndNames) {
  secrets().expect_texts(R"x(
    span 0123456789abcdef0123456789abcdef of docker-0123456789abcdef0123456789abcdef.scope
    spark-123e4567-e89b-12d3-a456-426614174000 in Pkcs12X509TrustManagerFactory2
    at org.example.Order$MockitoMock$RND.pay(Unknown Source) _ZN7G1RemSet4scanEP8HeapWordjj
    requestId=RND hf_token_cache_directory)x");
  secrets().expect_variables(R"(
    GIT_COMMIT=0123456789abcdef0123456789abcdef01234567
    BUILD_CHECKSUM=RND
    INSTANCE=123e4567-e89b-12d3-a456-426614174000
    POD=orders-7d9f8b6c5d-x2x9k-qzjvw
    TMPDIR=/var/folders/zx/q7x2k9v51bd8wzjq3m0000gn/T/
    MAIN=org.example.XMLHttp2RPCServerV3Impl
    LIMITS=c29tZSAyMDAwMDAgMjAwMDAwMAA=
    TABLE=cGF0aCA9ICIvdXNyL3NoYXJlIiwKfSwKbmFtZSA9ICJ4Ig==
    java.vendor.version=Temurin-21.0.2+13
    LANG=en_US.UTF-8
    FLAGS=UseG1GCAndZGCWithTLABSize64K
    CLASSPATH=lib/log4j-slf4j2-impl-2.20.0.jar:lib/HdrHistogram-2.1.12.jar
    LS_COLORS=rs=0:di=01;34:ln=01;36:mh=00:*.tgz=01;31:*.7z=01;31)");
}

TEST(Randomness, FindsNearlyEveryKey) {
  const std::string base64 = std::string(test::base62) + "+/";
  const std::vector<std::tuple<std::string_view, std::size_t, int>> kinds{
      {test::base62, 32, 2}, {test::base62, 20, 20}, {base64, 40, 3}, {"abcdefghijklmnopqrstuvwxyz0123456789", 32, 3}};
  for (const auto& [alphabet, size, most_missed] : kinds) {
    std::string text;
    for (std::uint32_t seed = 0; seed < 1000; ++seed) text += drawn(size, seed, alphabet) + ' ';
    const std::string result = secrets().redact(text);
    int missed = 0;
    for (std::uint32_t seed = 0; seed < 1000; ++seed) missed += contains(result, drawn(size, seed, alphabet)) ? 1 : 0;
    EXPECT_LE(missed, most_missed) << size << " of " << alphabet;
  }
}

// The numbers are those that the issuers publish for tests.
TEST(Numbers, GoByTheirChecksumsOrTheirNames) {
  secrets().expect_texts(R"x(
    paid with «4111111111111111», «5555 5555 5555 4444» and «3782-822463-10005» at 12
    {"number":"«6011111111111117»","amount":1250}
    send it to «GB82 WEST 1234 5698 7654 32» or «NO9386011117947».
    ssn=«078-05-1120» taxId: «12345678»
    4111111111111112 1700000000123456 0.4111111111111111 GB82 WEST 1234 5698 7654 33 4611686018427387904)x");
}

}  // namespace
}  // namespace jfr::filters
