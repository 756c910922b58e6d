// Errors whose wording no rule knows.

#include "tests/filters/text/text_fixture.hpp"

namespace jfr::filters {
namespace {

TEST(AnyError, LosesWhatMixesAsAPassword) {
  secrets().expect_errors(R"x(
    ⟦Lynx4fern⟧
    No such macro ⟦Lynx-Fern-42q⟧.
    Stray ${⟦Summer2031⟧} in line 4
    Pair("⟦Lynx@771⟧", ⟦lynx#2031⟧) has no member
    skipped ⟦Lynx!Fern⟧, ⟦x7k2m9qp⟧ and ⟦qZxKwTvJmB⟧
    first line\nsecond line ⟦Server2031⟧
    Invalid column name: ⟦QK7VV-PQ29M-ZTT4E⟧ or ⟦walnut4ever⟧
    unknown table '⟦Lynx7fern⟧')x");
}

TEST(AnyError, KeepsCodeAndSettings) {
  secrets().expect_errors(R"x(
    HikariPool-1 - Connection is not available, request timed out after 30000ms.
    Error creating bean with name 'jackson2ObjectMapperBuilder' of Base64Url, S3Client, ASN1Sequence or Point2D
    scala.Function2$mcDJI$sp and shop.Order2$3 cannot be cast to java.lang.Object@1b6d3586
    No appropriate protocol: TLSv1.3 or SSLv2! Use PBKDF2WithHmacSHA256 at 0x7f00Ab12 from 2031-03-01T10:00:00Z
    ORA-01017: HHH000412 on SYS_PK_10092 in Sheet1, Orders-3, OAuth2, Thread-12 and web-7d9f8b6c5-x2k4j
    cvc-minLength-valid.1: see /opt/App_2/lib/Core-1.2.jar, Report2031.csv or https://docs.example/Guide7x
    Unable to load build Nightly7b of commit 9fceb02d0ae598e95dc970b74767f19372d61af8
    Connection refused: dbprod17
    failed\n	at Lynx4fern.run(Unknown Source))x");
}

TEST(AnyError, LosesWhatItCallsItsInput) {
  secrets().expect_errors(R"x(
    Cannot coerce string "⟦walnut⟧" to a flag
    expected a brace but found `⟦quiet walnut grove⟧`
    Bad literal [⟦O'Lehto⟧] in row 7
    Not a number: ⟦walnut-grove⟧.
    Cannot convert to double: ⟦4000 1234 5678 9999⟧.
    Bad value: ⟦Ansa walnut 7⟧
    No valid date: ⟦23/07/1981⟧
    Wrong value for Integer(): "⟦0171 555 0100⟧"
    Invalid URL port: "⟦Walnut⟧"
    Strange token [com.example.Login ⟦- annlehto, enabled=false⟧]
    Strange input '⟦cut shor⟧
    Illegal entry in line 3: ⟦walnut22⟧
    Unable to resolve host ⟦ssw0rd⟧ or db7
    Nothing matches '⟦walnut22⟧')x");
}

TEST(AnyError, KeepsWhatItCallsAName) {
  secrets().expect_errors(R"x(
    Unknown column 'walnut22' in table "groves"
    Value 'maxRetries' is not one of [FAST, SLOW]
    Unexpected token 'else', expected value 'true' or "PLAINTEXT" or '4294967296' or ')'
    Cannot parse 'settings.yaml' as type 'walnut'
    Class not found: walnut
    Could not parse: Connection reset by peer
    Invalid port: 70000)x");
}

TEST(AnyError, LeavesTheRestOfWhatAnotherRuleKnows) {
  secrets().expect_errors(R"x(
    No driver for jdbc:oracle:thin:shop2/«Lynx4fern»@dbone5:1521:crm
    Bad URI: tcp://mq?user=ann&password=«old elm gate»
    Bad URI: tcp://mq?password=«old elm 9»&user=ann
    GET /in?password=«Lynx4fern» returned a status of 401
    GET /in?password=«walnut» failed
    sip:ann3:«Old elm8»@pbx: bad, as is sip:pbx:5060 for ann@example.com
    ann3:«old elm8»@db.fern.example
    To: write to ann@fern.example
    Opening ann3:«Lynx4fern»@gate7:22)x");
}

TEST(AnyError, IsKnownInOtherTextByItsLead) {
  secrets().expect_texts(R"x(
    Lynx4fern went well
    Caused by: com.example.ReadException: no macro ⟦Lynx4fern⟧\nNext7step
    12:00 [ERROR] bad token '⟦walnut⟧')x");
}

TEST(AnyError, SpreadsOnlyWhatLooksLikeAPassword) {
  secrets().expect("⟦Lynx4fern⟧ likes walnut", "", {"LAST=Error: Lynx4fern is no value 'walnut'"});
  secrets().expect("old «walnut42» or «elm-gate»", "", {"PASSWORD=old walnut42 elm-gate"});
  secrets().expect("tried ⟦Lynx-Fern-42q⟧", "", {"LAST=select f('http://shop/in, Lynx-Fern-42q')"});
  secrets().expect("E11000 at http://shop:8080/api/v4/Files/raw?ref=main", "",
                   {"A=For input string: \"http://shop:8080/api/v4/Files/raw?ref=main\"", "B= dup key: E11000 (a)"});
}

TEST(VagueNames, TakeAUserWithAPassword) {
  secrets().expect_variables(R"x(
    MAIL_LOGIN=«ann:old elm gate»
    KEY_PHRASE=«old elm gate»
    SHOP_DB=⟦ahk4Oopaiv7e⟧
    BUILD_POOL=Worker12
    SHOP_ZIP=⟦q7Lf2+Tj/9aXw4s=⟧
    CACHE_KEY=orders:daily:count
    LOGIN=portal:8080)x");
  secrets().expect_command_lines("Main -Jpw=«walnut» -Password=«walnut» -Pmode=fast");
}

TEST(AnyError, LosesPeopleAndBirthdaysUnderStrict) {
  strict().expect_errors(R"x(
    No policy for ‹Ansa Lehto›, born ‹14.02.1967›
    key not found: ‹Émile O'Neill-McKay›
    ‹Joris van der Linde›'s card and ‹Maya K. Wendling›
    scans/‹Ansa_Lehto›_‹1974-08-19›.png is too large
    user ‹WS_SYNC7› is locked on ⟨alehto-ThinkPad-T14⟩: Card(phone=⟪phone|082 555 0147⟫, size=2)
    no answer at ‹087 555 0192› after 0 10 200 3000 40 tries
    scans/‹19570311›/a.png
    User authentication failed for: ‹till_oslo›
    no u.lehto at http://localhost/id/‹maya.brown›/notes.gradle
    No enum constant Role.‹Ansa Lehto›
    ‹ann3›:«old elm8»@⟨db.fern.example⟩
    502 Bad Gateway from Apache Tomcat: Internal Server Error on 2031-03-01, not 1970-01-01
    Starting Quarkus failed in Widget Factory)x");
  strict().expect_command_lines(R"x(
    Publish ‹mqvm17› 5672 ‹svc_stock11› -u‹fernadm3› worker12 --topic parcels2
    Books ‹alehto› ⟦Lynx4fern⟧ report ⟦Lynx5fern⟧
    Push -connection2Factory -Dkeys=home/‹mbrown›/ids
    Push ‹up_loader› ⟨sftp.fern.com⟩ ⟦Lynx4fern⟧
    Export -DAUTHOR=‹Ansa Lehto› slips/‹Maya Brown›/may.pdf
    C:\Program Files\Mozilla Firefox\firefox.exe -H ⟨kiln7⟩ -u ‹etl_2› --operator ‹alehto› -Jlogin=‹ml_4› /srv/users/‹mbrown›/in /api/users/search)x");
  strict().expect("no alias ‹alehto› or ‹ansa.lehto›", "", {"GIT_AUTHOR_NAME=Ansa Lehto"});
  strict().expect("no room at chat.⟨fern-soft.pl⟩", "", {"CHAT=xmpp://im.fern-soft.pl"});
  strict().expect("see apache.org", "", {"CI=https://builds7.apache.org"});
  strict().expect("Red Hat, Inc.", "java.vendor");
  strict().expect_texts("401 for /in?u=‹etl_2›&page=3");
  secrets().expect_errors("No policy for Ansa Lehto, born 14.02.1967");
}

}  // namespace
}  // namespace jfr::filters
