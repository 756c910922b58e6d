import static java.util.stream.Collectors.*;

import java.nio.file.Path;
import java.time.Instant;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
import jdk.jfr.consumer.*;

/**
 * Works out with the JDK's reader what queries should give. Each line is a JSON array: the arguments of `jfr-tool
 * query`, whether the order of the rows matters, and the rows. The recording needs events named Request and Query.
 */
public final class Expected {
    static List<RecordedEvent> all;

    static List<RecordedEvent> events(String simpleName) {
        return all.stream().filter(e -> e.getEventType().getName().endsWith("." + simpleName)).collect(toList());
    }

    static String json(Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream().map(e -> json(e.getKey()) + ":" + json(e.getValue())).collect(joining(",", "{", "}"));
        }
        if (value instanceof List<?> list) return list.stream().map(Expected::json).collect(joining(",", "[", "]"));
        if (!(value instanceof String text)) return String.valueOf(value);
        return text.chars().mapToObj(c -> String.format("\\u%04x", c)).collect(joining("", "\"", "\""));
    }

    static Map<String, Object> row(Object... members) {
        Map<String, Object> row = new LinkedHashMap<>();
        for (int i = 0; i < members.length; i += 2) row.put((String) members[i], members[i + 1]);
        return row;
    }

    static void expect(String query, Stream<?> rows, String... options) {
        List<String> arguments = Stream.concat(Stream.of(query), Stream.of(options)).collect(toList());
        System.out.println(json(List.of(arguments, query.contains("top(") || query.contains("asc"), rows.collect(toList()))));
    }

    static <T> void count(String path, List<T> rows, Predicate<T> test, String... options) {
        expect(path + " | count()", Stream.of(row("count", rows.stream().filter(test).count())), options);
    }

    static <T> void values(String query, List<T> rows, Function<T, Object> value) {
        expect(query, rows.stream().map(r -> row("value", value.apply(r))));
    }

    static <T> void groups(String query, Stream<T> rows, Function<T, Object> key, String name, Collector<T, ?, ?> result) {
        var groups = rows.collect(groupingBy(r -> Optional.ofNullable(key.apply(r)), result));
        expect(query, groups.entrySet().stream().map(g -> {
            Object value = g.getValue() instanceof Optional<?> maybe ? maybe.get() : g.getValue();
            return row("key", g.getKey().orElse(null), name, value);
        }));
    }

    static List<RecordedFrame> frames(RecordedEvent e) { return e.getStackTrace().getFrames(); }
    static String url(RecordedEvent e) { return e.getString("url"); }
    static long bytes(RecordedEvent e) { return e.getLong("bytes"); }
    static long nanos(RecordedEvent e) { return e.getDuration().toNanos(); }
    static long rank(long[] sorted, int percent) { return sorted[(sorted.length * percent + 99) / 100 - 1]; }

    static void predicates(List<RecordedEvent> requests, List<RecordedEvent> samples) {
        count("events", all, e -> true);
        count("events/(Request|Exec*ionSample)", all, e -> e.getEventType().getName().matches(".*\\.(Request|ExecutionSample)"));
        count("Request[status=500]", requests, e -> e.getInt("status") == 500);
        count("Request[status!=500][bytes<=4KiB or not (bytes<15kB)]", requests, e -> e.getInt("status") != 500 && (bytes(e) <= 4096 || bytes(e) >= 15000));
        count("Request[duration>40ms]", requests, e -> nanos(e) > 40_000_000);
        count("Request[between(bytes, 1000, 9000)]", requests, e -> bytes(e) >= 1000 && bytes(e) <= 9000);
        count("Request[url~'.*/carts/[0-4].*']", requests, e -> url(e).matches(".*/carts/[0-4].*"));
        count("Request[url~'carts']", requests, e -> false);
        count("Request[matches(url, 'CARTS/\\d', 'i')]", requests, e -> url(e).contains("carts/"));
        count("Request[contains(url, 'orders') and ends_with(url, '7')]", requests, e -> url(e).contains("orders") && url(e).endsWith("7"));
        count("Request[starts_with(thread/name, 'batch')]", requests, e -> e.getThread().getJavaName().startsWith("batch"));
        count("events[exists(stackTrace)]", all, e -> e.hasField("stackTrace") && e.getValue("stackTrace") != null);
        count("ExecutionSample[len(stackTrace/frames)>8]", samples, e -> frames(e).size() > 8);
        count("ExecutionSample[stackTrace/frames/method/name/string='sort']", samples, e -> frames(e).stream().anyMatch(f -> f.getMethod().getName().equals("sort")));
        count("ExecutionSample[all:stackTrace/frames/0:3/lineNumber>100]", samples, e -> frames(e).stream().limit(3).allMatch(f -> f.getLineNumber() > 100));
        count("ExecutionSample[none:stackTrace/frames[lineNumber>900]]", samples, e -> frames(e).stream().noneMatch(f -> f.getLineNumber() > 900));
        count("ExecutionSample/stackTrace/frames[type='Inlined']", samples.stream().flatMap(e -> frames(e).stream()).collect(toList()), f -> f.getType().equals("Inlined"));
        values("GCHeapSummary[when='After GC']/heapSpace[committedSize>1000000]/reservedSize",
            events("GCHeapSummary").stream().filter(e -> e.getString("when").equals("After GC")).collect(toList()), e -> e.getLong("heapSpace.reservedSize"));
    }

    static void aggregates(List<RecordedEvent> requests, List<RecordedEvent> samples) {
        long[] sizes = requests.stream().mapToLong(Expected::bytes).sorted().toArray();
        var stats = LongStream.of(sizes).summaryStatistics();
        double deviation = Math.sqrt(LongStream.of(sizes).mapToDouble(v -> Math.pow(v - stats.getAverage(), 2)).sum() / sizes.length);
        var summary = row("count", sizes.length, "min", stats.getMin(), "max", stats.getMax(), "avg", stats.getAverage(), "stddev", deviation);
        expect("Request/bytes | sum()", Stream.of(row("sum", stats.getSum(), "count", sizes.length)));
        expect("Request | stats(bytes)", Stream.of(summary));
        expect("Request | quantiles(0.05, 0.5, 1, path=bytes)", Stream.of(row("p5", rank(sizes, 5), "p50", rank(sizes, 50), "p100", stats.getMax())));
        summary.putAll(row("p50", rank(sizes, 50), "p90", rank(sizes, 90), "p99", rank(sizes, 99)));
        expect("Request/bytes | sketch()", Stream.of(summary));

        Function<RecordedEvent, Object> thread = e -> e.getThread().getJavaName();
        groups("Request[status=500] | groupBy(eventThread/javaName)", requests.stream().filter(e -> e.getInt("status") == 500), thread, "count", counting());
        groups("Request | groupBy(thread/name, agg=sum, value=bytes)", requests.stream(), thread, "sum", summingLong(Expected::bytes));
        groups("Request | groupBy(thread/name, agg=avg, value=bytes)", requests.stream(), thread, "avg", averagingLong(Expected::bytes));
        groups("Request | groupBy(thread/name, agg=min, value=bytes)", requests.stream(), thread, "min", mapping(Expected::bytes, minBy(Long::compare)));
        groups("Request | groupBy(thread/name, agg=max, value=bytes)", requests.stream(), thread, "max", mapping(Expected::bytes, maxBy(Long::compare)));
        groups("Request | groupBy(thread) | select(key/name as key, count)", requests.stream(), thread, "count", counting());
        groups("ExecutionSample/stackTrace/frames/method/type | groupBy(value)", samples.stream().flatMap(e -> frames(e).stream()),
            f -> f.getMethod().getType().getName(), "count", counting());

        List<RecordedEvent> bySize = requests.stream().sorted(Comparator.comparing(Expected::bytes)).collect(toList());
        expect("Request/bytes | top(5)", IntStream.rangeClosed(1, 5).mapToObj(i -> row("value", sizes[sizes.length - i])));
        expect("Request | top(3, by=bytes, asc=true) | select(bytes, url, eventThread/javaName, stackTrace/frames/0:1/lineNumber)",
            bySize.stream().limit(3).map(e -> row("bytes", bytes(e), "url", url(e), "eventThread", row("javaName", thread.apply(e)),
                "stackTrace", row("frames", row("0:1", List.of(row("lineNumber", frames(e).get(0).getLineNumber())))))));
    }

    static void transforms(List<RecordedEvent> requests, List<RecordedEvent> samples) {
        values("Request/url | len()", requests, e -> url(e).length());
        values("ExecutionSample/stackTrace/frames | len()", samples, e -> frames(e).size());
        values("Request | uppercase(url)", requests, e -> url(e).toUpperCase(Locale.ROOT));
        values("Request/url | uppercase() | lowercase()", requests, Expected::url);
        values("Request/url | replace('https:', '  ') | trim()", requests, e -> url(e).substring(6));
        values("Request | contains(url, 'carts')", requests, e -> url(e).contains("carts"));
        values("Request | abs(bytes - 10000)", requests, e -> Math.abs(bytes(e) - 10000));
        values("Request | round(bytes / -4)", requests, e -> Math.round(bytes(e) / -4.0));
        values("Request | floor(bytes / 7)", requests, e -> bytes(e) / 7);
        values("Request | ceil(bytes / 7)", requests, e -> (bytes(e) + 6) / 7);
    }

    static void joins(List<RecordedEvent> requests, List<RecordedEvent> samples) {
        List<RecordedEvent> byStart = requests.stream().sorted(Comparator.comparing(RecordedEvent::getStartTime)).collect(toList());
        var byThread = byStart.stream().collect(groupingBy(e -> e.getThread().getJavaThreadId()));
        BiFunction<RecordedEvent, String, String> during = (e, field) -> byThread.getOrDefault(e.getThread(field).getJavaThreadId(), List.of()).stream()
            .filter(r -> r.getEndTime().isAfter(e.getStartTime()) && !r.getStartTime().isAfter(e.getEndTime())).findFirst().map(Expected::url).orElse(null);
        groups("ExecutionSample | decorateByTime(Request, fields=url) | groupBy($decorator.url)", samples.stream(), e -> during.apply(e, "sampledThread"), "count", counting());
        expect("Query[rows<20] | decorateByTime(Request, fields=url,status) | select(rows, $decorator.url)", events("Query").stream().filter(e -> e.getInt("rows") < 20)
            .map(e -> row("rows", e.getInt("rows"), "$decorator.url", during.apply(e, "eventThread"))));
        Map<Long, String> first = new HashMap<>();
        byStart.forEach(e -> first.putIfAbsent(bytes(e) % 64, url(e)));
        groups("Query | decorateByKey(Request, key=rows, decoratorKey=bytes % 64, fields=url) | groupBy($decorator.url)", events("Query").stream(),
            e -> first.get(e.getLong("rows")), "count", counting());
    }

    /** The edges lie well between events, because the JDK dates later chunks by an earlier one's clock. */
    static void windows(List<RecordedEvent> requests) {
        List<Instant> starts = requests.stream().map(RecordedEvent::getStartTime).sorted().collect(toList());
        Instant since = starts.get(starts.size() / 4).plusNanos(777_777);
        Instant until = starts.get(starts.size() * 3 / 4).plusNanos(777_777);
        count("Request", requests, e -> e.getStartTime().isAfter(since) && e.getStartTime().isBefore(until), "--since", since.toString(), "--until", until.toString());
        count("Request[endTime<" + until + "]", requests, e -> e.getEndTime().isBefore(until));
        List<RecordedEvent> collections = events("GarbageCollection");
        count("Request", requests, e -> collections.stream().anyMatch(gc -> e.getStartTime().isAfter(gc.getStartTime().minusMillis(30))
            && e.getStartTime().isBefore(gc.getEndTime().plusMillis(10))), "--around", "GarbageCollection", "--before", "30ms", "--after", "10ms");
    }

    public static void main(String[] args) throws Exception {
        all = RecordingFile.readAllEvents(Path.of(args[0]));
        List<RecordedEvent> requests = events("Request");
        List<RecordedEvent> samples = events("ExecutionSample");
        predicates(requests, samples);
        aggregates(requests, samples);
        transforms(requests, samples);
        joins(requests, samples);
        windows(requests);
    }
}
