#include "tests/filters/text/text_fixture.hpp"

namespace jfr::filters {
namespace {

TEST(Identities, ByName) {
  strict().expect_variables(R"(
    USER=‹ann›
    user.name=‹Ann Lee›
    spring.datasource.username=‹orders›
    user=‹ann›@⟨mail.example⟩
    HOSTNAME=⟨web-3⟩
    DB_HOST=⟨db1⟩:5432
    bootstrap.servers=⟨k1⟩:9092,⟨k2⟩:9092
    HOME=/data/people/‹ann›
    HOME=/root
    JAVA_HOME=/usr/lib/jvm/default
    user.language=en
    user.timezone=Europe/Berlin
    server.host=localhost
    server.host=0.0.0.0
    driver.version=10.2.0.4)");
}

TEST(Identities, InLoginsAndAddresses) {
  strict().expect_texts(R"(
    no path in ‹deploy4›:«Lynx-Fern-42q»@⟨shelf7⟩
    lock:java.lang.Object@abcdef
    sent by ‹Ines Marlowe› <‹ines›@⟨mail.example⟩>
    To: "‹Marlowe, Ines›" <‹ines›@⟨mail.example⟩>
    Invalid <‹ines›@@⟨mail.example⟩>
    Error connecting to server ⟨ledger2⟩ on port 1527
    Opening connection to ⟨ledger2⟩\nready
    ALTER USER ‹ines› SET PASSWORD '«walnut»'
    redis-cli -h ⟨shelf⟩ ping
    no FTP server on "⟨shelf⟩".
    connecting to ⟨shelf2⟩...
    smb://‹OFFICE;ines›:«walnut»@⟨shelf⟩/share
    username.........."‹ines›"
    principal is ‹ines›/admin
    Error: login failed for ‹ines4›
    login failed for the third time
    seen <surname>‹Marlowe›\nKey two
    copy to ‹ines›@⟨shelf⟩:/srv/in
    chacha20-poly1305@openssh.com
    250-⟨relay.corp.example⟩
    property mail.pw is set)");
  strict().expect_variables(R"(
    derby.user.ines=«walnut7»
    db.adminUsers=‹ines›,‹marek›)");
}

TEST(Identities, ByShape) {
  strict().expect_texts(R"(
    no account for ‹ann.lee+x›@⟨mail.example⟩.
    /u?mail=‹ann›%40⟨mail.example⟩&x=1
    /home/‹ann›/app:/Users/‹bob›/lib
    C:\Users\‹Ann Lee›\app.ini
    file:/C:/Users/‹ann›/x
    postgres://‹app›:«abc»@⟨db⟩:5432/orders?user=‹app›
    mongodb://⟨a1⟩:27017,⟨a2⟩:27017/db
    connect to ⟨db.corp.example⟩ failed
    CN=⟨API.ACME.COM⟩, O=‹Acme›
    ⟨db7⟩: Name or service not known
    monitor-⟨172.16.1.2⟩:27017
    /⟨203.0.113.5⟩:443 and ⟨8.8.8.8⟩.
    ⟨10.0.0.0⟩/8
    no route to ⟨2001:db8::17⟩
    http://[⟨fe80::1⟩]:80/
    /⟨2001:db8:0:0:0:0:0:1⟩:8080)");
}

TEST(Identities, LookAlikesStay) {
  strict().expect_texts(R"(
    lib/ojdbc8-21.45.0.0.jar
    .m2/com/oracle/ojdbc8/21.1.0.0/x.pom
    -Ddriver.version=19.45.0.3
    OpenJDK (11.0.20.1+1) at java.base@11.0.20.1/java.io.File
    Chrome/120.0.0.0
    1.3.6.1.4.1.311
    127.0.0.1 ::1 0.0.0.0 http://localhost:8080/
    12:34:56 Cache::add failed
    aa:bb:cc:dd:ee:ff:00:11 01:c4:7e:21:9a:80:33:5d:e1 00:00:00:00:00:00
    Unsupported extension 2.5.29.19 for curve 1.3.101.112
    user.name java.security os.arch spark.app.id notes.md line:12 size:1024 nginx:1.25 2026-03-01T10:15:30+01:00
    java.lang.Object@1a2b3c4f logo@2x.png
    java.net jdk.internal org.apache.commons.io sun.nio.ch
    at a.b.Main.run(Main.java:123) libjvm.so start.sh
    https://openjdk.org/
    GET /users/17 for user accounts)");
}

TEST(Identities, OfMachines) {
  strict().expect_texts(R"x(
    Connection to ⟨ledger7⟩:5432 refused
    -server ⟨zk-a⟩:2181,⟨quorum⟩:2181
    main-SendThread(⟨zk3⟩:2181)
    Connecting to ⟨ip-10-1-2-3⟩ failed
    cannot reach ⟨api.fernlynx.insurance⟩ or ⟨fernlynx.travel⟩ or ⟨bücher.example⟩
    eth0 has ⟪mac|52:54:00:ab:cd:01⟫
    arn:aws:iam::⟪account|210987654321⟫:role/ledger
    Could not renew token: ⟨vault1.corp⟩:8200)x");
  const std::string name = "fs.azure.account.auth.type.";
  strict().expect(name + "⟨fernstore.dfs.core.windows.net⟩=OAuth");
}

TEST(Identities, OfPeople) {
  strict().expect_texts(R"x(
    SERIALNUMBER=‹E-4711›, CN=‹Ann Lee›, OU=‹Risk›, O="‹Fern, Inc.›", L=‹Oslo›, C=NO
    User name [‹mq_ann›] or password is invalid.
    password authentication failed for user "‹ann›"
    Access denied for user '‹ann›'@'⟨gw7⟩'
    Access denied for user '‹ann›'@'127.0.0.1'
    530 User ‹ftp_ann› cannot log in to /var/mail/‹bob›
    ‹ann›:«Lynx4»@⟨proxy1⟩:3128
    Server=⟨sql-09⟩,1433;User Id=‹ann_2›;street=‹3 Elm Road›;
    UnknownHostException: Unable to parse host:port
    mysqldump -u‹ann› shop
    CN=‹Fern (Gold) - G2›, O=‹L'Oie›
    Person{firstName=‹Ann›, fullName=‹Ann Marie Lee›, age=3}
    /tmp/hsperfdata_‹søren.ås›/77
    call ⟪phone|+47 22 12 34 56⟫ or ⟪phone|(415) 555-0123⟫ now)x");
  strict().expect_variables("GIT_COMMITTER_NAME=‹Ann Lee›");
}

TEST(Identities, GoEverywhereOnceTheyGoAnywhere) {
  strict().expect("‹jo› joined ⟨k1⟩ as ‹Lee›, ‹ØYVIND› and ‹山田›さん; jobs on k12 are root's", "",
                  {"USER=jo", "URL=tcp://k1:9092", "GIT_AUTHOR_NAME=Øyvind Lee", "LOGNAME=山田", "DB_USER=root"});
}

TEST(Pseudonyms, MatchTheDocumentedVectors) {
  const PseudonymKey key = PseudonymKey::from_secret("0123456789abcdef");
  EXPECT_EQ(key.pseudonym("user", "ann"), "user-b562e78d9cc1bd7406a3");
  EXPECT_EQ(key.pseudonym("host", "DB.Example.com"), "host-efec74355a45b6cf4c8f.invalid");
  EXPECT_EQ(key.pseudonym("host", "2001:DB8:0:0:0:0:0:1"), "host-b8256e280e82e4bf8cd0.invalid");
}

TEST(Pseudonyms, DifferBetweenRandomKeys) {
  EXPECT_NE(PseudonymKey::random().pseudonym("user", "ann"), PseudonymKey::random().pseudonym("user", "ann"));
}

TEST(Identities, AsJavaPrintsAddresses) {
  strict().expect_texts(R"(
    Connection refused: ⟨pay-gw-01⟩/⟨10.9.8.7⟩
    [⟨pay-gw-01⟩/⟨203.0.113.7⟩:8443]
    ⟨pay-gw-01⟩/<unresolved>:8443
    localhost/127.0.0.1:80 /var/peers/⟨10.9.8.7⟩ Chrome/120.0.0.0
    jdbc:oracle:thin:‹scott›/«tiger123»@⟨db.example.com⟩:1521/orders
  )");
}

TEST(Identities, HaveOnePseudonymHoweverTheyAreEscaped) {
  TextPolicy policy("secrets", "[[patterns]]\nregex = 'CUST-\\d+'\npseudonym = 'customer'");
  EXPECT_EQ(policy.redact("CUST%2D48213"), policy.redact("CUST-48213"));
  EXPECT_EQ(strict().redact("ann%2Dlee%40mail.example"),
            absl::StrReplaceAll(strict().redact("ann-lee@mail.example"), {{"@", "%40"}}));
}

}  // namespace
}  // namespace jfr::filters
