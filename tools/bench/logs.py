"""Writes the logs of a made-up service: its own log with stack traces and a few secrets, an access log and a GC log."""
import random
import time
from collections.abc import Callable
from pathlib import Path

LOGGERS = ("com.acme.shop.web.OrderController", "com.acme.shop.cart.CartService", "com.zaxxer.hikari.pool.HikariPool",
           "o.s.web.servlet.DispatcherServlet", "o.a.k.c.c.internals.ConsumerCoordinator", "com.acme.shop.pay.Gateway")
MESSAGES = ("Order {n} accepted for customer {m} in {ms} ms", "Completed 200 OK", "Cart {n} has {ms} items",
            "Pool stats (total=20, active={ms}, idle=3, waiting=0)", "Committed offset {n} for partition orders-{ms}",
            "GET /api/orders/{n}?expand=items, trace={id:016x}", "Cache miss for 'product-{m}', loading it",
            "Payment {id:016x} settled, amount={ms}.50 currency=EUR")
SECRETS = ("Connecting to jdbc:postgresql://db:5432/shop?user=shop&password=Plum-Otter-{ms}x",
           "Slow query: select id from orders where note = 'gift {m}'")
TRACE = "java.lang.IllegalStateException: no stock\n" + "".join(
    f"\tat {LOGGERS[depth % 6]}.handleRequest({LOGGERS[depth % 6].rpartition('.')[2]}.java:{depth * 17 + 3})\n"
    for depth in range(30))
START = 1_740_821_400


def application(draw: random.Random, millis: int) -> str:
    kind = draw.random()
    message = draw.choice(SECRETS if kind < 0.002 else MESSAGES).format(
        n=draw.randrange(10**8), m=draw.randrange(10**5), ms=draw.randrange(200), id=draw.getrandbits(64))
    stamp = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(START + millis // 1000))
    level, trace = ("ERROR", TRACE) if kind > 0.995 else ("INFO ", "")
    return (f"{stamp}.{millis % 1000:03} {level} [http-nio-8080-exec-{draw.randrange(50)}] {draw.choice(LOGGERS)} - "
            f"{message}\n{trace}")


def access(draw: random.Random, millis: int) -> str:
    stamp = time.strftime("%d/%b/%Y:%H:%M:%S", time.gmtime(START + millis // 1000))
    return (f'10.0.{draw.randrange(4)}.{draw.randrange(250)} - - [{stamp} +0000] "GET /api/orders/'
            f'{draw.randrange(10**8)} HTTP/1.1" 200 {draw.randrange(9000)} "-" "okhttp/4.12.0"\n')


def collector(draw: random.Random, millis: int) -> str:
    return (f"[{millis / 1000:.3f}s][info][gc] GC({millis // 3}) Pause Young (Normal) (G1 Evacuation Pause) "
            f"{draw.randrange(600, 900)}M->{draw.randrange(300)}M(1024M) {draw.random() * 20:.3f}ms\n")


def write_logs(folder: Path, megabytes: int, seed: int) -> None:
    draw = random.Random(seed)
    folder.mkdir()
    kinds: tuple[tuple[str, Callable[[random.Random, int], str], float], ...] = (
        ("app.log", application, 0.7), ("access.log", access, 0.2), ("gc.log", collector, 0.1))
    for name, line, share in kinds:
        with (folder / name).open("w") as log:
            size = millis = 0
            while size < share * megabytes * 1e6:
                millis += 3
                size += log.write(line(draw, millis))
