import java.nio.file.Path;
import java.util.*;
import jdk.jfr.*;

/** A made-up shop that records itself for about two seconds, in two chunks. See `record`. */
public final class Sample {
    @Name("shop.Request") @Label("Request") @Category({"Shop", "Web Server"})
    static final class Request extends Event {
        String url;
        int status;
        @DataAmount long bytes;
    }

    @Name("shop.Query") @Label("Query") @Category({"Shop", "Database"})
    static final class Query extends Event {
        String sql;
        int rows;
    }

    @Name("shop.Everything") @Label("Every Field Type") @Category("Shop") @StackTrace(false)
    static final class Everything extends Event {
        boolean flag = true;
        byte tiny = -1;
        short small = -2;
        int medium = -3;
        long large = Long.MIN_VALUE + 1;
        @Unsigned long unsigned = -1;
        char letter = 'é';
        float single = 0.1f;
        double precise = 1e-5;
        double unknown = Double.NaN;
        String text = "Größe 注文 🔑 \"quoted\"\n";
        String nothing;
        Class<?> type = ArrayList.class;
        Thread worker = Thread.currentThread();
        @Timespan(Timespan.MILLISECONDS) long timeout = 90_061_001;
        @Timespan long absent = Long.MIN_VALUE;
        @Timestamp long opened = 1_700_000_040_000L;
    }

    static final Object STOCK = new Object();
    static final String[] TABLES = {"orders", "carts", "invoices"};
    static volatile Object sink;

    static void price(Random random) {
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < 30_000; i++) lines.add("line " + random.nextInt());
        Collections.sort(lines);
        sink = lines;
    }

    static void serve(Random random) throws InterruptedException {
        String table = TABLES[random.nextInt(TABLES.length)];
        Request request = new Request();
        request.begin();
        Query query = new Query();
        query.begin();
        synchronized (STOCK) {
            Thread.sleep(12 + random.nextInt(10));
        }
        query.sql = "select * from " + table + " where id = ?";
        query.rows = random.nextInt(50);
        query.commit();
        price(random);
        request.url = "https://shop.example/" + table + "/" + random.nextInt(1000);
        request.status = random.nextInt(10) == 0 ? 500 : 200;
        request.bytes = random.nextInt(20_000);
        request.commit();
    }

    static void serveMany(long seed) {
        Random random = new Random(seed);
        try {
            for (int i = 0; i < 20; i++) serve(random);
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        }
    }

    static void shift(int number) throws InterruptedException {
        List<Thread> threads = List.of(
            new Thread(() -> serveMany(number), "web-" + number), new Thread(() -> serveMany(-number), "batch-" + number));
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
        System.gc();
    }

    public static void main(String[] args) throws Exception {
        Map<String, String> settings = new HashMap<>(Configuration.getConfiguration("profile").getSettings());
        // These describe the machine, or are bulky and dull.
        settings.replaceAll((key, value) -> key.matches("jdk\\.(SystemProcess|OSInformation|CPUInformation"
            + "|CPUTimeStampCounter|Virtualization.*|Container.*|NetworkUtilization|NativeLibrary|PhysicalMemory"
            + "|GC.*Configuration|YoungGenerationConfiguration|.*Flag|Module.*|ActiveSetting|Promote.*|GCPhaseParallel"
            + "|OldObjectSample)#enabled") ? "false" : value);
        settings.put("jdk.CPULoad#period", "200 ms");
        try (Recording recording = new Recording(settings)) {
            recording.start();
            new Everything().commit();
            shift(1);
            // Another recording's start begins a new chunk.
            try (Recording other = new Recording()) {
                other.start();
                shift(2);
                recording.stop();
            }
            recording.dump(Path.of("out.jfr"));
        }
    }
}
