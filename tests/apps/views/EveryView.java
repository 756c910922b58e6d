import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import jdk.jfr.*;

/** usage: EveryView OUT.jfr. Records itself doing a little of everything that the views are about. Needs JDK 25. */
public final class EveryView {
    @Name("every.Job") @Label("Job") static final class Job extends Event {
        @Label("Name") @Contextual String name;
        @Label("Size") @DataAmount long size;
    }

    static final class Finalized {
        @Override @SuppressWarnings("removal") protected void finalize() { sink = this; }
    }

    static final List<Object> LEAK = new ArrayList<>();
    static final Object LOCK = new Object();
    static volatile Object sink;

    static void sleep(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        }
    }

    static final class Pinning {
        static { sleep(25); }
    }

    static void timed(int round) {
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < 20_000; i++) lines.add("line " + (i * 7919 + round) % 10_007);
        Collections.sort(lines);
        LEAK.add(round % 2 == 0 ? new long[40_000] : lines);
    }

    static void transfer(int round) throws IOException {
        Path file = Path.of("data-" + round % 2);
        Files.write(file, new byte[1000 * (round + 1)]);
        sink = Files.readAllBytes(file);
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket server = new ServerSocket(0, 1, loopback);
             Socket client = new Socket(loopback, server.getLocalPort()); Socket served = server.accept()) {
            client.getOutputStream().write(new byte[100 + round]);
            sink = served.getInputStream().readNBytes(100 + round);
        }
    }

    @SuppressWarnings("removal")
    static void round(int round) throws Exception {
        Job job = new Job();
        job.name = "round " + round;
        job.size = round - 1;
        job.begin();
        timed(round);
        transfer(round);
        Thread rival;
        synchronized (LOCK) {
            rival = Thread.ofPlatform().name("rival-" + round % 3).start(() -> { synchronized (LOCK) { sink = LOCK; } });
            sleep(15 + round);
        }
        rival.join();
        sink = round % 3 == 0 ? new IOException("round " + round % 2) : new AssertionError("never thrown");
        sink = new Finalized();
        if (round % 4 == 0) System.gc();
        if (round == 1) System.runFinalization();
        job.commit();
    }

    public static void main(String[] args) throws Exception {
        Map<String, String> settings = new HashMap<>(Configuration.getConfiguration("profile").getSettings());
        settings.replaceAll((key, value) -> key.endsWith("#enabled") ? "true" : key.endsWith("#threshold") ? "0 ms"
            : key.endsWith("#period") && value.endsWith(" s") ? "500 ms" : value);
        for (String bulky : List.of("SystemProcess", "ThreadDump", "ObjectAllocationInNewTLAB", "ObjectAllocationOutsideTLAB",
                                    "CompilerInlining", "PromoteObjectInNewPLAB", "PromoteObjectOutsidePLAB")) {
            settings.put("jdk." + bulky + "#enabled", "false");
        }
        settings.put("jdk.CPUTimeSample#throttle", "10ms");
        settings.put("jdk.MethodTiming#filter", "EveryView::timed;EveryView::transfer");
        settings.put("jdk.MethodTrace#filter", "EveryView::timed;EveryView::sleep");
        try (Recording recording = new Recording(settings)) {
            recording.start();
            Thread.ofVirtual().start(() -> sink = new Pinning()).join();
            try {
                System.load(Path.of(args[0]).toAbsolutePath().resolveSibling("EveryView.class").toString());
            } catch (UnsatisfiedLinkError expected) {
                sink = expected;
            }
            for (int round = 0; round < 12; round++) {
                // Another recording's start begins a new chunk.
                if (round == 6) try (Recording other = new Recording(Map.of())) { other.start(); }
                round(round);
            }
            recording.stop();
            recording.dump(Path.of(args[0]));
        }
    }
}
