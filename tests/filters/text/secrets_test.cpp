#include "tests/filters/text/text_fixture.hpp"

namespace jfr::filters {
namespace {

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
    sasl.jaas.config=PlainLoginModule required username="app" password="«abc»" user_ops="«def»";)");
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
    CREATE ROLE app WITH LOGIN PASSWORD '«abc»' VALID UNTIL '⟦x⟧'
    UPDATE users SET password = '«abc»' WHERE id = 1
    INSERT INTO users (name, born, `password`, city) VALUES ('⟦a, b⟧', date(1, 2), '«abc»', '⟦Oslo⟧')
    INSERT INTO users (name, password, city) VALUES ('⟦ann⟧', ?, '⟦Oslo⟧')
    SET PASSWORD FOR app@db = '«abc»'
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
    java -Dsasl.jaas.config=a.b.PlainLoginModule required username="u" password="«p»"; Main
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
    id 123e4567-e89b-12d3-a456-426614174000 commit 0123456789abcdef0123456789abcdef01234567)x");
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
  EXPECT_EQ(policy.redact("for tenant blue."), "for tenant " + TextPolicy::pseudonym("tenant", "blue") + ".");
}

TEST(Rules, ApplyWhereverTheyMatchWhateverTheirHints) {
  const TextPolicy policy("none", R"(
    [[patterns]]
    hints = ["id-", "never there"]
    regex = 'staffid-\d+'
    [[patterns]]
    regex = '\d{3}/\d{4}'
    [[patterns]]
    regex = '(?i)GRÖSSE \d'
    [[tokens]]
    prefixes = ["acme!"]
    [[quotes]]
    forms = ["Refused by *: <{}>"])");
  policy.expect_texts(
      "see «staffid-4711» or «123/4567» in «grÖsse 4»\n«acme!RND»\nRefused by the bank: <«Ann <Lee>»> today");
}

TEST(Values, GoWholeWhateverTheyStartWithOrReadLike) {
  secrets().expect_texts(R"x(
    jdbc:mysql://db/x?password=«@Lynx-Fern-4»&ssl=true
    jdbc:mysql://db/x?password=«:Lynx&Fern»&ssl=true
    start --db.password=«*Lynx» --port=1
    retry with password=«the» again
    password=«u.reset_token»
    password: «access»
    db.password: «the quick brown fox»
    password = «PERMISSION_DENIED»
    password=«)Lynx4»
    password="«Ly"nx4»" port=1
    password='«Lynx\nFern»' port=1
    Invalid password: «Summer rain»
    //npm.example/:_authToken= «123e4567-e89b-12d3-a456-426614174000»
    jdbc:h2:~/x;PASSWORD=«RND Lynx-Fern-4»
    Server=db;Password=«a;b»;Initial Catalog=shop
    -Dheaders=Authorization=«Secret-Key» «0123456789abcdef0123» -jar a.jar
    [proxy-authorization:«0x01Negotiate RND»] is malformed
    cache-pw-east=«Lynx-Fern-4»
    rootPwText=«Lynx-Fern-4»
    login with password [«Lynxfern»] failed
    <password>«Lynx»)x");
  secrets().expect_variables(R"(
    DB_PASSWORD=«basic»
    DB_PASSWORD=«/var/lib/x»
    DB_PWD=«/Lynx4»
    DB_PASSWORD=«Bearer of news»
    DB_PASSWORD=«*#?_-*#»
    sonar.login=«0123456789abcdef0123456789abcdef01234567»)");
}

TEST(Values, StayOnlyByTheirSyntax) {
  secrets().expect_texts(R"x(
    select 1 from a join b on b.token = a.login_token
    update users set name=?, password=:newPassword where id=?
    Could not resolve org.example.auth:token-api:jar:2.1.0 (compile)
    Could not resolve io.example:oauth-jwt:1.4.0-SNAPSHOT
    Could not fetch secret: RESOURCE_EXHAUSTED
    Could not fetch secret: java.io.IOException: timed out
    spring.datasource.password: must not be null
    closing session = 0x20000a1b2c30007
    ssl.key.password = [hidden])x");
  secrets().expect_variables("server.ssl.client-auth=want\nMQ_SSL_CLIENT_AUTH=requested");
}

TEST(Urls, HavePasswordsFromTheColonToTheLastAtSign) {
  secrets().expect_texts(R"x(
    mysql://app:«ab<cd"ef»@db.example/x
    mysql://app:«ab cd ef»@db.example/x
    mysql://app:«ab@cd ef»@db:3306/x
    mysql://app:«1999/Lynx4»@db.example/x
    amqp://app:«7?fern»@localhost:5672/v
    amqp://app:«A@b?@c»@localhost/v
    smtp://ann@mail.example:«abc»@mail.example:587
    mysql://app:«abc»@db/x?owner=ann@mail.example
    mysql://app:«abc»@db/x was set by ann@mail.example
    cut short: mysql://app:«Lynx-Fe!n»
    Bad port in URL: «Lynx-Fern-4»@dbhost
    jdbc:sqlserver://db:1433;user=ann@corp
    GET http://shop:8080/cart failed, so tell ann@mail.example
    closed: HikariProxyConnection2@1a2b3c)x");
  secrets().expect("the port is not a number: «Lynx4»", "", {"URL=pg://app:Lynx4/Fern@db/x"});
}

TEST(Values, AreFoundAtAnyLengthAndDistance) {
  const std::string padding(70'000, 'a');
  const std::string value = drawn(70'000, 1, test::base16);
  for (const std::string& text :
       std::vector<std::string>{"app:«" + value + "»@db:5432", "password=«" + value + "» x=1",
                                R"({"value":"«)" + value + R"(»","name":"password"})",
                                R"({"value":"«abc»","meta":{"note":"} )" + padding + R"("},"name":"password"})",
                                "insert into t (bio, pin) values ('" + std::string(70'000, ' ') + "', «4711»)",
                                "<password a='" + padding + "'>«abc»</password>"})
    secrets().expect(text);
}

// With quadratic work anywhere, one of these would run for minutes.
TEST(Texts, ThatRepeatThemselvesAreReadOnce) {
  for (const std::string& unit : std::vector<std::string>{"password=",
                                                          "token.type=",
                                                          "password",
                                                          "password:\"",
                                                          "<password>",
                                                          "<password><![CDATA[",
                                                          "mysql ",
                                                          "a://b:",
                                                          "a@",
                                                          "a.",
                                                          ". ",
                                                          "1:",
                                                          "cookie=a=",
                                                          "cookie=a;",
                                                          "\"token\":[",
                                                          "%25",
                                                          "\\",
                                                          "user=",
                                                          "/home/",
                                                          "password: |\n ",
                                                          "token=Basic a=",
                                                          "'password' 'a",
                                                          "pin=LoginModule ",
                                                          "grant identified by 'a' ",
                                                          "{name=pin,value=",
                                                          "CN=",
                                                          "select '",
                                                          "Key (",
                                                          "4111 ",
                                                          std::string("-----BEGIN PRIVATE") + " KEY----- a "}) {
    std::string text;
    while (text.size() < 100'000) text += unit;
    EXPECT_FALSE(contains(strict().redact(text + "\n pwd=Lynx4", "X"), "Lynx")) << unit;
  }
}

TEST(Escapes, HideNoSecret) {
  secrets().expect_texts(R"(
    &lt;password&gt;«RND»&lt;/password&gt;
    &lt;entry key=&quot;db.password&quot; value=&quot;«RND»&quot;/&gt;
    &amp;lt;password&amp;gt;«RND»&amp;lt;/password&amp;gt;
    &#60;secret&#62;«RND»&#x3c;/secret&#x3e;
    {"args":"-Ddb.password\u003d«RND» -Xmx1g"}
    {"body":"\u003cpassword\u003e«RND»\u003c/password\u003e"}
    {"url":"https://example.com/?token\u003d«RND»\u0026page\u003d2"}
    https://example.com/?token=«RND»&amp;page=2
    pwd%2525253D«abc»
    Tom &amp; Jerry &lt;3 C:\users\u1234\password.txt
  )");
}

TEST(Escapes, PastTheLimitAreMaskedToTheEnd) {
  std::string equals = "%3D";
  for (int layer = 0; layer < 12; ++layer) equals.insert(1, "25");
  secrets().expect("retry «pwd" + equals + "abc and more»");
}

TEST(Secrets, InAnotherMemberThanTheirName) {
  secrets().expect_texts(R"(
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
  secrets().expect_texts(R"(
    Field error in object 'login' on field 'password': rejected value [«hunter22»]; codes [Size.password]
    Field error in object 'login' on field 'password': rejected value [null]; codes [NotNull]
    Field error in object 'trip' on field 'passenger': rejected value [⟦Ann⟧]; codes [Size]
    Invalid value «hunter22» for configuration ssl.key.password: Expected a string
    Invalid value -1 for configuration linger.ms: Value must be at least 0
  )");
}

TEST(Secrets, EndWhereTheirArgumentOrMemberDoes) {
  secrets().expect_texts(R"(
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
