#include "tests/filters/text/text_fixture.hpp"

namespace jfr::filters {
namespace {

TextPolicy& secrets() {
  static TextPolicy policy("secrets");
  return policy;
}

TEST(Names, AnnounceSecretsInAnySpelling) {
  for (const char* name : {"DB_PASSWORD",
                           "SMTP_PASS",
                           "MYSQL_PWD",
                           "PGPASSWORD",
                           "dbpass",
                           "DB_PW",
                           "javax.net.ssl.keyStorePassword",
                           "stripe.apiKey",
                           "APIKEY",
                           "x-api-key",
                           "AWS_SECRET_ACCESS_KEY",
                           "AWS_SESSION_TOKEN",
                           "aws.secretKey",
                           "AZURE_CLIENT_SECRET",
                           "fs.azure.account.key",
                           "spring.security.oauth2.client.registration.x.client-secret",
                           "sasl.jaas.config",
                           "ssl.key.password",
                           "basic.auth.user.info",
                           "vault.passphrase",
                           "my.passwd",
                           "MY_AUTH",
                           "db.credential",
                           "app.credentials",
                           "ssh.privateKey",
                           "PRIVATE_KEY",
                           "authToken",
                           "NPM_AUTHTOKEN",
                           "hsm.pin",
                           "DB_PASSWORD_2",
                           "PASSWORD_REPLICA",
                           "SECRET_KEY_BASE",
                           "VAULT_SECRET_ID",
                           "token.value",
                           "DD_API_KEY",
                           "REDISCLI_AUTH",
                           "SSHPASS",
                           "jasypt.encryptor.password",
                           "TOKEN_GITHUB",
                           "STRIPE_KEY",
                           "AUTH_HEADER",
                           "API_PARTNER_KEY",
                           "private.rsa.key"})
    secrets().expect("«hunter2x»", name);
}

TEST(Names, LookAlikesKeepTheirValues) {
  secrets().expect_variables(R"(
    PWD=/srv/orders-qzxkvjwp
    OLDPWD=/tmp/tmp.Xk29dLq0Pz
    tokenizer.mode=greedy-12345
    TOKENIZER_MODEL=wordpiece-12345
    author=build-plugin-12345
    AUTHORITY=login-eu2
    secretary=bob42x
    passenger.count=12
    BYPASS=cache42
    compass=north1
    keyboard.layout=us104x
    auth.token.ttl.seconds=3600
    auth.mode=basic
    auth.service.region=eu-west-1
    mail.smtp.auth=true
    password.encoder=org.example.Argon22PasswordEncoder
    password.algorithm=PBKDF2WithHmacSHA256
    password.min.length=12
    DB_PASSWORD_FILE=/run/secrets/db
    GOOGLE_APPLICATION_CREDENTIALS=/etc/gcp/key.json
    SSH_AUTH_SOCK=/tmp/ssh-Xk29dLq0Pz/agent.17
    javax.net.ssl.keyStore=/etc/ssl/store.p12
    javax.net.ssl.keyStoreType=PKCS12
    java.security.auth.login.config=/etc/kafka/jaas.conf
    key.serializer=org.apache.kafka.common.serialization.StringSerializer
    sasl.mechanism=SCRAM-SHA-512
    spring.security.oauth2.client.provider.x.token-uri=https://id.example/oauth2/token
    hadoop.security.authentication=kerberos
    com.sun.management.jmxremote.authenticate=false
    max.tokens=4096
    partition.key=customer42
    SORT_KEY=created_at
    XDG_SESSION_ID=c2
    DB_PASSWORD=${VAULT_DB_PASSWORD}
    secret.name=orders-db
    credentials.provider=DefaultAWSCredentialsProviderChain)");
}

TEST(Names, TakeWholeValuesAndKeepSchemes) {
  secrets().expect_variables(R"(
    vault.passphrase=«correct horse, battery; staple»
    DB_PASSWORD=«x»
    DB_PASSWORD="«abc»"
    DB_PASSWORD=«1234»
    DB_PASSWORD=«$ecret»
    Authorization=Bearer «RND»
    Cookie=theme=dark; JSESSIONID=«RND»; tracker=«RND»
    Set-Cookie=sid=«RND»; Path=/shop/checkout; HttpOnly
    OTEL_EXPORTER_OTLP_HEADERS=x-tenant=acme,x-ingest=«RND»
    token.type=«RND»
    sasl.jaas.config=«PlainLoginModule required username="app" password="abc";»)");
}

TEST(Syntax, Pairs) {
  secrets().expect_texts(R"x(
    retry password=«abc123» attempt=2
    rejected DbConfig[user=app, password=«a b c», poolSize=4]
    Config{password='«it''s»', port=1}
    Config(user=app, token=«abc»)
    {password=«p@ss,word», next=1}
    jdbc:mysql://db/orders?user=app&password=«a%26b»&socketTimeout=5
    jdbc:sqlserver://db;user=sa;password=«my pass»;encrypt=true
    jdbc:sqlserver://db;password={«a;b»};encrypt=true
    jdbc:db2://db:50000/x:user=app;password=«abc»;
    Driver=x;UID=sa;PWD=«abc»;
    DefaultEndpointsProtocol=https;AccountName=a;AccountKey=«RND==»;EndpointSuffix=core
    Endpoint=sb://bus/;SharedAccessKeyName=root;SharedAccessKey=«RND=»
    GET /reset?token=«abc» HTTP/1.1
    /blob?sv=2024&sig=«RND%3D»&sp=r
    /o?X-Amz-Signature=«0123456789abcdef0123»&X-Amz-Expires=60
    /cb?code=«RND»&state=1
    /cart;jsessionid=«0123ABCD»
    user[password]=«abc»&next=1
    next=%2Flogin%3Fpassword%3D«abc»%26page%3D2
    -javaagent:a.jar=license_key=«abc»,interval=5ms
    db.password = «abc def»\ndb.pool = 4
    export API_TOKEN="«a b»" && run
    :password => "«abc»")x");
}

TEST(Syntax, Documents) {
  secrets().expect_texts(R"x(
    {"db":{"password":"«a\"b»","pool":"hikari"}}
    { "client_secret" : "«abc»", "id": 7 }
    {"pin":«123456»,"n":1}
    {"body":"{\"password\":\"«abc»\",\"n\":1}"}
    {'api_key': '«abc»'}
    {"passwords":["«a»","«b»"],"n":1}
    {"credentials":{"user":"app","secret":"«abc»"}}
    {"name":"DB_PASSWORD","value":"«abc»"}
    <password>«abc»</password><port>1</port>
    <wsse:Password Type="text">«abc»</wsse:Password>
    <secret><![CDATA[«a<b»]]></secret>
    <db user="app" password="«abc»" port="1"/>
    <property name="password" value="«abc»"/>
    <entry key="db.password">«abc»</entry>
    <name>fs.s3a.secret.key</name><value>«abc»</value>
    db:\n  password: «abc def» # old\n  port: 1
    - name: DB_PASSWORD\n  value: «abc»\n- name: X
    private_key: |\n  «abc\n  def»\nport: 1
    ALTER USER app IDENTIFIED BY '«abc»'
    create user app identified by «abc1» default tablespace x
    CREATE USER app IDENTIFIED WITH caching_sha2_password BY '«abc»';
    CREATE ROLE app WITH LOGIN PASSWORD '«abc»' VALID UNTIL 'x'
    UPDATE users SET password = '«abc»' WHERE id = 1
    INSERT INTO users (name, born, `password`, city) VALUES ('a, b', date(1, 2), '«abc»', 'Oslo')
    INSERT INTO users (name, password, city) VALUES ('ann', ?, 'Oslo')
    SET PASSWORD FOR 'app'@'db' = '«abc»'
    CREATE LOGIN app WITH PASSWORD = N'«abc»'
    AUTH «hunter2»
    password:«abc»
    jdbc:mysql://(host=db)(password=«abc»)/orders
    Cookie: sid=«abc»; lang=en)x");
}

TEST(Syntax, HeadersAndUrls) {
  secrets().expect_texts(R"x(
    401 from gateway, Authorization: Bearer «RND» was refused
    Proxy-Authorization: Basic «YXBwOmh1bnRlcjI=»
    Authorization: Digest «username="a", response="0123"»\nAccept: */*
    headers=[Authorization:"Bearer «abc»", Accept:"*/*"]
    {Authorization=[Bearer «abc»], Accept=[*/*]}
    sent X-Api-Key: «abc»\nAccept: */*
    Cookie: theme=dark; session=«RND»\nAccept: */*
    bearer «RND» expired
    postgres://orders:«abc»@db:5432/orders
    redis://:«a@b»@localhost:6379
    amqp://app:«a/b#c»@mq/vhost
    mongodb+srv://app:«abc»@a.example,b.example/db?w=1
    https://«RND»@git.example/repo.git
    app:«abc»@tcp(db:3306)/orders
    jdbc:oracle:thin:scott/«tiger»@//db:1521/erp
    https://hooks.slack.com/services/«T1/B2/RND»)x");
}

TEST(Syntax, CommandLines) {
  secrets().expect_texts(R"x(
    app --password «abc» --threads 4
    app --db-password=«a,b=c» -v
    app --token '«a b»' run
    keytool -list -storepass «abc» -keypass «def» -alias x
    [app, --password, «abc», -v]
    java -Dspring.datasource.password=«abc» Main
    java -Dsasl.jaas.config=«a.b.PlainLoginModule required username="u" password="p";» Main
    /usr/bin/mysqldump -uapp -p«abc» orders
    mysql -p'«a b»' orders
    curl -s -u app:«abc» http://localhost/
    curl --user "app:«a b»" -H 'X-Auth-Token: «abc»' http://localhost/
    env PGPASSWORD=«abc» psql -p5432
    sshpass -p «abc» ssh -p 22 db
    docker login -u app -p «abc» registry
    redis-cli -h db -a «abc» ping
    ldapsearch -D cn=admin -w «abc» -b dc=x
    sqlplus -s scott/«tiger»@erp
    sqlcmd -S db -P «abc»
    openssl rsa -passin pass:«abc» -in k.pem
    smbclient //fs/x -U app%«abc»
    aws configure set aws_secret_access_key «RND»)x");
}

TEST(Syntax, Sentences) {
  secrets().expect_texts(R"x(
    Invalid password: «hunter2»
    login with password '«abc»' failed
    the password is «hunter2».
    Invalid API key: «RND»
    Invalid token: «RND»
    setPassword("«abc»"))x");
}

TEST(Syntax, HarmlessTextStays) {
  secrets().expect_texts(R"x(
    Invalid password for account 12345
    Unexpected token: END_OBJECT at line 12
    Unexpected token 'foo' at 1:2
    password: must not be blank
    Invalid password: too short
    Bearer token is missing
    Basic authentication is required
    Authorization: Bearer
    password authentication failed for user "app"
    Access denied (using password: YES)
    org.example.BadCredentialsException: Bad credentials
    at org.example.TokenService.getToken(TokenService.java:42)
    "token-refresher-1" #12 prio=5 tid=0x00007f3c nid=0x1a2b
    - locked <0x00000007> (a org.example.Auth$Token)
    Token::parse failed
    /Applications/1Password 7.app/Contents
    SELECT token FROM sessions WHERE password = ? AND token = :token AND s.secret = t.secret
    update users set password=?, token=$1 where id=?
    select u.password from users u join t on u.token=t.token
    accounts identified by their number
    app --no-password --threads=4
    app --password-stdin registry
    app --password --verbose
    mysql -p orders
    mysql -P3306 -h db
    docker run -p 8080:80 nginx
    psql -p5432 orders
    http://auth:8080/login?next=/a@b
    https://shop.example:8443/users/ann@example.com
    ssh://git@git.example/repo.git
    nginx:1.25@sha256:0123456789abcdef
    java.lang.Object@1a2b3c4f is closed
    {"token":null,"password":"","tokenType":"Bearer","expires":3600}
    key=orders:123 size=4
    password=******
    task-scheduler-for-the-nightly-reconciliation-of-accounts
    id 123e4567-e89b-12d3-a456-426614174000 commit 0123456789abcdef0123456789abcdef01234567
    an id in a message RND)x");
}

TEST(Tokens, GoWhereverTheyAre) {
  const std::string upper = drawn(16, 2, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567");
  for (const auto& [prefix, body] :
       std::vector<std::pair<std::string, std::string>>{{"AKIA", upper},
                                                        {"ASIA", upper},
                                                        {"ghp_", drawn(36)},
                                                        {"github_pat_", drawn(60)},
                                                        {"glpat-", drawn(20)},
                                                        {"xoxb-", drawn(40)},
                                                        {"sk_live_", drawn(24)},
                                                        {"AIza", drawn(35)},
                                                        {"sk-proj-", drawn(48)},
                                                        {"npm_", drawn(36)},
                                                        {"hvs.", drawn(24)},
                                                        {"SG.", drawn(22) + "." + drawn(43)},
                                                        {"$2a$", "10$" + drawn(53)},
                                                        {"eyJ", drawn(17) + ".eyJ" + drawn(20) + "." + drawn(43)}})
    secrets().expect(absl::StrCat("denied for «", prefix, body, "» today"));
  const std::string label = std::string("RSA PRIVATE") + " KEY-----";
  secrets().expect("-----BEGIN " + label + "\n«" + drawn(64) + "\n" + drawn(20) + "»\n-----END " + label);
  secrets().expect("-----BEGIN " + label + "\n«" + drawn(64) + "»");
}

TEST(Randomness, CountsInConfigurationOnly) {
  secrets().expect_variables(R"(
    PARTNER=«RND»
    PARTNER=«RND+RND/x==»
    PARTNER=«a#RND!»
    OPTIONS=-Xmx1g -Dpartner=«RND» -v
    HOOK=https://hooks.example/in/«RND»/post
    GIT_COMMIT=0123456789abcdef0123456789abcdef01234567
    BUILD_CHECKSUM=RND
    INSTANCE=123e4567-e89b-12d3-a456-426614174000
    POD=orders-7d9f8b6c5d-x2x9k-qzjvw
    TMPDIR=/var/folders/zx/q7x2k9v51bd8wzjq3m0000gn/T/
    MAIN=org.example.XMLHttp2RPCServerV3Impl
    LIMITS=c29tZSAyMDAwMDAgMjAwMDAwMAA=
    TABLE=cGF0aCA9ICIvdXNyL3NoYXJlIiwKfSwKbmFtZSA9ICJ4Ig==
    PHRASE=«Y29ycmVjdCBob3JzZSBiYXR0ZXJ5IHN0YXBsZQ==»
    FLAGS=UseG1GCAndZGCWithTLABSize64K
    CLASSPATH=lib/log4j-slf4j2-impl-2.20.0.jar:lib/HdrHistogram-2.1.12.jar
    LS_COLORS=rs=0:di=01;34:ln=01;36:mh=00:*.tgz=01;31:*.7z=01;31)");
}

TEST(Randomness, FindsNearlyEveryKey) {
  int missed = 0;
  for (std::uint32_t seed = 0; seed < 1000; ++seed) missed += secrets().redact(drawn(32, seed), "PARTNER") != mask_text;
  EXPECT_LE(missed, 3);
}

TEST(Rules, ChooseTheReplacement) {
  TextPolicy policy("secrets", R"(
    keep_names = ["demo.*"]
    [[names]]
    match = "ACME_*"
    text = "<acme value>"
    [[patterns]]
    regex = 'tenant (\w+)'
    pseudonym = "tenant")");
  EXPECT_EQ(policy.redact("true", "acme.flag"), "<acme value>");
  EXPECT_EQ(policy.redact("run ACME_ID=7 now"), "run ACME_ID=<acme value> now");
  EXPECT_EQ(policy.redact("abc", "DEMO_PASSWORD"), "abc");
  EXPECT_EQ(policy.redact("for tenant blue."), "for tenant " + policy.rules().key.pseudonym("tenant", "blue") + ".");
}

// With quadratic work anywhere, one of these would run for minutes.
TEST(Texts, ThatRepeatThemselvesAreReadOnce) {
  TextPolicy strict("strict");
  for (const std::string_view unit : {"password=",
                                      "token.type=",
                                      "password",
                                      "password:\"",
                                      "<password>",
                                      "<password><![CDATA[",
                                      "mysql ",
                                      "a://b:",
                                      "a@",
                                      "a.",
                                      "1:",
                                      "cookie=a=",
                                      "cookie=a;",
                                      "\"token\":[",
                                      "%25",
                                      "user=",
                                      "/home/",
                                      "password: |\n ",
                                      "token=Basic a=",
                                      "'password' 'a",
                                      "pin=LoginModule "}) {
    std::string text;
    while (text.size() < 400'000) text += unit;
    EXPECT_TRUE(strict.redact(text + "\n pwd=abc", "X").ends_with(mask_text)) << unit;
  }
}

TEST(Secrets, InAnotherMemberThanTheirName) {
  TextPolicy("secrets").expect_texts(R"(
    {"spring.datasource.password":{"value":"«RND»","origin":"application.yml:4:15"}}
    {"secret":{"version":"3","data":"«RND»"}}
    {"Name":"/prod/db/password","Type":"SecureString","Value":"«RND»"}
    [{"value":"red","name":"colour"},{"value":"«RND»","name":"db.password"},{"value":"9","name":"size"}]
    {"arguments":[{"code":"x"}],"field":"password","rejectedValue":"«hunter22»","defaultMessage":"too short"}
    {\"value\":\"«RND»\",\"key\":\"apiKey\"}
    <property value="«RND»" name="password"/>
    ConstraintViolationImpl{interpolatedMessage='too short', propertyPath=password, invalidValue=«hunter22»}
    Violation{invalidValue=«hunter22», propertyPath=password}
    {"grant_type":"client_credentials","scope":"read"} {"value":"blue"}
    {"token":{"value":1200,"unit":"requests"}}
    {"name":"password.encoder","value":"bcrypt"}
  )");
}

TEST(Secrets, InValidationMessages) {
  TextPolicy("secrets").expect_texts(R"(
    Field error in object 'login' on field 'password': rejected value [«hunter22»]; codes [Size.password]
    Field error in object 'login' on field 'password': rejected value [null]; codes [NotNull]
    Field error in object 'trip' on field 'passenger': rejected value [Ann]; codes [Size]
    Invalid value «hunter22» for configuration ssl.key.password: Expected a string
    Invalid value -1 for configuration linger.ms: Value must be at least 0
  )");
}

TEST(Secrets, EndWhereTheirArgumentOrMemberDoes) {
  TextPolicy("secrets").expect_texts(R"(
    app.Main --redis.password=«correct horse battery» --port=1
    app.Main --redis.password=«Zq54correct Zq55horse Zq56battery»
    app.Main --password=«RND» server start --port=1
    app.Main --password=«changeme» config/app.yml
    GET /cart;jsessionid=«RND»?item=5&qty=2
    {Name: prod/db,SecretString: «RND»,VersionId: 1}
  )");
}

}  // namespace
}  // namespace jfr::filters
