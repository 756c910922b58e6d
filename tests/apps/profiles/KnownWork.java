import java.lang.reflect.Proxy;
import java.net.*;
import java.nio.file.Path;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.zip.Deflater;
import jdk.jfr.*;

/** usage: KnownWork WORK OUT.jfr [AMOUNT]. Records itself doing work whose true profile is known. */
public final class KnownWork {
    @Name("known.Order") static final class Order extends Event {}

    static volatile Object sink;

    static void spin(long millis) {
        long state = 1;
        for (long end = System.nanoTime() + millis * 1_000_000; System.nanoTime() < end; ) {
            for (int i = 0; i < 50_000; i++) state = state * 6364136223846793005L + (state >>> 31);
        }
        sink = state;
    }

    static void deflate(long millis) {
        byte[] input = new byte[1 << 18], output = new byte[1 << 19];
        new Random(1).nextBytes(input);
        Deflater deflater = new Deflater();
        for (long end = System.nanoTime() + millis * 1_000_000; System.nanoTime() < end; deflater.reset()) {
            deflater.setInput(input);
            deflater.finish();
            deflater.deflate(output);
        }
    }

    static void allocate(int megabytes) {
        for (int i = 0; i < megabytes * 1024; i++) sink = new byte[1024 - 16];
    }

    static void sleep(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        }
    }

    static Thread start(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** One thread runs Java code for as long as each of four others waits in native code. */
    static void wall() {
        for (int i = 0; i < 4; i++) {
            start("acceptor-" + i, () -> {
                try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                    server.accept();
                } catch (java.io.IOException failure) {
                    throw new IllegalStateException(failure);
                }
            });
        }
        spin(3000);
    }

    /** 300 ms of waiting for a monitor, 500 ms for a ReentrantLock, and far more for work. */
    static void locks() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(4);
        for (int i = 0; i < 4; i++) pool.submit(() -> {});
        Object monitor = new Object();
        Thread waiter;
        synchronized (monitor) {
            waiter = start("blocked", () -> { synchronized (monitor) { sink = monitor; } });
            while (waiter.getState() != Thread.State.BLOCKED) sleep(1);
            sleep(300);
        }
        waiter.join();
        ReentrantLock lock = new ReentrantLock();
        lock.lock();
        waiter = start("parked", lock::lock);
        while (!lock.hasQueuedThreads()) sleep(1);
        sleep(500);
        lock.unlock();
        waiter.join();
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);
    }

    static void descend(int depth) {
        if (depth == 0) spin(500); else descend(depth - 1);
    }

    /** The same work on each run, but for `extra` times as much of it in regress(). */
    static void shop(int extra) throws Exception {
        Runnable proxy = (Runnable) Proxy.newProxyInstance(KnownWork.class.getClassLoader(), new Class<?>[] {Runnable.class},
            (self, method, arguments) -> { allocate(3); return null; });
        start("worker-" + ProcessHandle.current().pid(), () -> {
            for (int i = 0; i < 100; i++) {
                Order order = new Order();
                order.begin();
                spin(15);
                proxy.run();
                for (int j = 0; j < extra; j++) regress();
                order.commit();
            }
        }).join();
    }

    static void regress() {
        long state = 1;
        for (long end = System.nanoTime() + 15_000_000; System.nanoTime() < end; ) {
            for (int i = 0; i < 50_000; i++) state = state * 31 + (state >>> 7);
        }
        for (int i = 0; i < 6 * 1024; i++) sink = new long[126];
        sink = new IllegalArgumentException("state " + state % 2);
    }

    public static void main(String[] args) throws Exception {
        Map<String, String> settings = new HashMap<>(Configuration.getConfiguration("profile").getSettings());
        settings.put("jdk.SystemProcess#enabled", "false");
        settings.put("jdk.JavaExceptionThrow#enabled", "true");
        settings.put("jdk.CPUTimeSample#enabled", String.valueOf(args[0].equals("native")));
        settings.put("jdk.CPUTimeSample#throttle", "10ms");
        if (args[0].equals("allocation")) allocate(2000);
        try (Recording recording = new Recording(settings)) {
            recording.start();
            switch (args[0]) {
                case "native" -> { for (int i = 0; i < 10; i++) { spin(100); deflate(100); } }
                case "wall" -> wall();
                case "allocation" -> { for (int i = 0; i < 100; i++) { allocate(1); sleep(5); } }
                case "locks" -> locks();
                case "deep" -> descend(200);
                case "collections" -> { for (int i = 0; i < 3; i++) System.gc(); }
                case "shop" -> shop(Integer.parseInt(args[2]));
                default -> throw new IllegalArgumentException(args[0]);
            }
            recording.stop();
            recording.dump(Path.of(args[1]));
        }
    }
}
