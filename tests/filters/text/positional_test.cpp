// Secrets that only their position in a command, a statement or an error gives away.

#include "tests/filters/text/text_fixture.hpp"

namespace jfr::filters {
namespace {

TEST(Positions, VaultLogin) {
  secrets().expect_texts(R"x(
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
  secrets().expect_texts(R"x(
    sentinel auth-pass orders «abc»\nsentinel monitor orders db 6379 2
    sentinel auth-pass orders "«a b»"
    redis-server s.conf --sentinel auth-pass orders «abc» --port 26379
    SENTINEL SET orders auth-pass «abc»
    sentinel sentinel-pass «abc»
    sentinel auth-user orders app)x");
}

TEST(Positions, MailProtocols) {
  secrets().expect_texts(R"x(
    a7 LOGIN ann «walnut»\na7 NO failed
    A001 LOGIN "ann lee" "«two words»"
    AUTH LOGIN\n334 VXNlcm5hbWU6\n«YW5u»\n334 UGFzc3dvcmQ6\n«d2FsbnV0»\n535 refused
    AUTH PLAIN «AGFubgB3YWxudXQ=»
    250-AUTH PLAIN LOGIN CRAM-MD5
    a7 LOGIN failed)x");
}

TEST(Positions, ArgumentsOnLinesOfTheirOwn) {
  secrets().expect_texts(R"x(
    Executing '/bin/mysqldump' with arguments:\n'-uann'\n'-p«walnut»'\n'shop'
    [run] Executing 'sshpass' with arguments:\n   [run] '-p'\n   [run] '«walnut»'\n   [run] 'ssh')x");
}

TEST(Positions, WhatIsLeftOpenEndsWithItsSnippetOrParagraph) {
  secrets().expect_texts(R"x(
    secret: "«walnut grove»\n        ^\nfound the end of the stream
    insert into t values ('⟦a b⟧')\n\nnext step\nTarget 'pack' failed
    select a from t where b = '⟦c⟧'\n\nand d = '⟦e⟧'
    update t set a = '⟦c⟧',\n\nb\n= '⟦e⟧')x");
  secrets().expect("at a.b.Queue$Taker9.take(Queue.java:7)", "",
                   {"NOTE=password=\"walnut\n\tat a.b.Queue$Taker9.take(Queue.java:7)"});
}

TEST(Positions, ScriptsAndTemplates) {
  secrets().expect_texts(R"x(
    assert word.size() > 9\n       |    |      |\n       ⟦|    6      false\n       walnut⟧\n\nnext
    applicable for argument types: (String, String) values: [⟦ann, walnut⟧]
    Expression [⟦open('walnut'⟧] @4: EL1051E
    ==> user.password  [in template "a.ftl" at line 1]
    Could not resolve placeholder 'db.url' in value "${db.url}"
    smb://OFFICE;ann:«walnut»@files/share
    Error at index 2 in: "⟦12walnut⟧"
    Key 'a' cannot be converted. Value is: '⟦walnut⟧'.
    at getConnection ( "jdbc:a:b" , "ann" , "⟦walnut⟧" )
    connect('ann','⟦walnut⟧','t3://db')
    connect("db", "5432")
    Unrecognized option: -p⟦Lynx4fern⟧
    Unrecognized option: --verbose2
    Invalid format: "⟦9/9/99⟧"
    seen ...<secret>«wal&nut»\nNext line
    -Dgrant=client_credentials -Xmx2g -Da.b2=c)x");
}

TEST(CommandLines, KeepWhatIsPlainlyHarmless) {
  secrets().expect_command_lines(R"x(
    com.example.billing.InvoiceJob3 --job weekly-close-2 -n 16 --since 2026-03-01T10:00:00Z data/in-2026.csv
    java.base/sun.security.tools.keytool.Main -storetype PKCS12 -alias Server-Key-2 -keystore ../Store_1.jks
    -Xmx4G -Xss512k -XX:+UseZGC -XX:MaxRAMPercentage=75.0 -XX:HeapDumpPath=/tmp/dump-%p.hprof -ea -Dfile.encoding=UTF-8
    -Xlog:gc*+heap=debug:file=/var/log/gc.log:time --add-opens=java.base/java.lang=ALL-UNNAMED -Duser.timezone=Europe/Oslo
    -agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=*:5005 -javaagent:/opt/Agent-1.2.jar=8080:config.yaml
    -XX:StartFlightRecording:filename=app.jfr,settings=profile,jdk.FileRead#threshold=0ms -Dhttps.protocols=TLSv1.2,TLSv1.3
    C:\Program Files\Java\jdk1.8.0_20\bin\javaw.exe -cp C:\work\target\classes;lib\* Main
    /bin/sh -c "tar xzf a.tgz && ./run.sh > /dev/null 2>&1" $HOME ${PORT}
    sshd: ann@pts/0 [kworker/0:1] (sd-pam) https://ci.example/job/7?delay=0sec log4j2 x86_64 17.0.2+8
    client --url jdbc:postgresql://db.example:5432/shop?ssl=true --größe groß)x");
}

TEST(CommandLines, LoseAllOtherWords) {
  secrets().expect_command_lines(R"x(
    org.example.Shell -u ann -x ⟦Lynx-Fern-42q⟧ -v
    org.example.Shell -x⟦Lynx-Fern-42q⟧
    org.example.Shell -p ⟦hunter2⟧
    org.example.Shell -o ⟦liquorice47⟧ -q ⟦admin123⟧ -t worker12 -h shop01 report47
    org.example.Shell ⟦Lynx@771⟧ ⟦walnut4ever⟧ html2text base64encode
    org.example.Shell password=«m9 quiet lynx» db=shop --password «Fern7 quiet lynx»
    org.example.Shell password=«walnut quiet-lynx» db=shop
    org.example.Shell -password=«Lynx4fern» clean migrate
    org.example.Shell out.pdf user_pw «walnut» allow printing
    org.example.Shell -p ⟦quiet lynx7 fern⟧ -w 3 alpha beta -p app test build
    org.example.Shell login ⟦ann:Summer2031⟧
    org.example.Shell input=⟦p@ssw0rd⟧ algorithm=PBEWithSHA1AndDESede
    org.example.Shell ⟦lynx!fern⟧ ⟦x7k2m9qp⟧ ⟦aB3/x9Qz⟧ ⟦Zm9vYmFyMQ==⟧ worker1
    org.example.Agent ⟦0123456789abcdef0123456789abcdef⟧ ⟦123e4567-e89b-12d3-a456-426614174000⟧
    -Dpartner=⟦Lynx-Fern-42q⟧ -javaagent:a.jar=tenant=⟦Lynx_77#⟧,rate=5
    keytool.Main -storepass «Blue heron 5$» -keypass:env KEY -new «lynx»
    org.example.Shell login ⟦ann:lynx2fern⟧ ann:8080
    org.example.Build -Dgpg.passphrase=«old elm by 9 gates» -o
    sqlline.SqlLine -p «Maple tree 8!»
    org.apache.hive.beeline.BeeLine -p «lynx»)x");
  secrets().expect("refused ⟦Lynx-Fern-42q⟧ for ann", "", {"APP_ARGS=-x Lynx-Fern-42q"});
}

TEST(Statements, LoseTheirLiteralsAndKeepTheRest) {
  secrets().expect_texts(R"x(
    select id, '⟦vip⟧' from customer where name = '⟦Ann O''Lee⟧' and city in ('⟦Oslo⟧', N'⟦Århus⟧') and x = ''
    bad grammar [UPDATE t SET hash=digest('⟦Lynx⟧') WHERE id=7]; column 'hash' isn't there
    delete from t where note = "⟦Ann⟧" and "t"."id" = "u"."id"
    call notify($$⟦Ann Lee⟧$$)
    insert into t (a, password) values ('⟦x⟧', '«y»'), ('⟦z⟧', '«w»')
    select * from t where name = '⟦cut sho⟧
    Could not create table 'orders' because it isn't empty
    Failed to select a provider for 'json')x");
}

TEST(Errors, LoseTheDataThatTheyQuote) {
  secrets().expect_texts(R"x(
    Detail: Key (name, city)=(⟦Ann (jr), Oslo⟧) already exists.
    Detail: Failing row contains (⟦7, Ann Lee, null⟧).
    ERROR: invalid input syntax for type integer: "⟦Ann "A" Lee⟧"
    Duplicate entry '⟦Ann O'Lee⟧' for key 'people.name'
    Incorrect date value: '⟦yesterday⟧'
    Value too long for column "NOTE CHARACTER VARYING(4)": "⟦'Ann Lee' (7)⟧"
    Data conversion error converting "⟦Ann⟧"
    The duplicate key value is (⟦Ann⟧).
    E11000 duplicate key error collection: shop.people index: name_1 dup key: ⟦{ name: "Ann" }⟧
    For input string: "⟦12 Elm Road⟧"
    For input string: "null"
    The reference to entity "⟦Fern4⟧" must end with the ';' delimiter.
    Element type "⟦alehto⟧" must be followed by either attribute specifications
    Not a JSON Array: ⟦{"customer":"Ann Lee"}⟧
    invalid header value: "⟦Lynx-4\n⟧"
    401 for https://shop.example/login?lang=en_GB&p=⟦Ly4nx!fern⟧&page=7&sort=createdAt
    ERROR: syntax error at or near "⟦'Ly^nx'⟧"
    ERROR: syntax error at or near "FORM"
    column "⟦Ann Lee⟧" does not exist
    column "full_name" does not exist
    a unique index identified by 'SQL0001' defined on 'T'.
    Text '⟦31.02.1990⟧' could not be parsed at index 0
    Text 'alone' stays
    Unrecognized token '⟦Lynx⟧': was expecting a value
    Failing row contains (⟦7, cut sho⟧)x");
  secrets().expect("no row for ⟦Ann Marie⟧", "", {"LAST=select f('Ann Marie')"});
  secrets().expect("login with ⟦Lynx-Fern-42q⟧ as ACTIVE", "", {"LAST=select f('Lynx-Fern-42q', 'ACTIVE')"});
}

}  // namespace
}  // namespace jfr::filters
