// Secrets that only their position in a command gives away.

#include "tests/filters/text/text_fixture.hpp"

namespace jfr::filters {
namespace {

TEST(Positions, VaultLogin) {
  TextPolicy("secrets").expect_texts(R"x(
    vault login «s.RND»
    /usr/bin/vault login -no-print «dev-token-1» && deploy
    vault login -address https://vault1:8200 -format=json '«myRootToken»'
    sh -c "vault login «RND»; deploy"
    vault login -method=userpass username=ann1 password=«abc»
    vault login -method oidc -path oidc2
    vault login -address https://vault1:8200
    vault login -
    vault login failed: 403)x");
}

TEST(Positions, RedisSentinel) {
  TextPolicy("secrets").expect_texts(R"x(
    sentinel auth-pass orders «abc»\nsentinel monitor orders db 6379 2
    sentinel auth-pass orders "«a b»"
    redis-server s.conf --sentinel auth-pass orders «abc» --port 26379
    SENTINEL SET orders auth-pass «abc»
    sentinel sentinel-pass «abc»
    sentinel auth-user orders app)x");
}

}  // namespace
}  // namespace jfr::filters
