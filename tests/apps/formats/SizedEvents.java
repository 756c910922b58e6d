import java.nio.file.Path;
import jdk.jfr.*;

/** Records 100,000 events of each of several types that differ in one choice, into the file that is named. */
public final class SizedEvents {
    @StackTrace(false) static class Quiet extends Event {}

    @Name("t.Empty") static final class Empty extends Quiet {}
    @Name("t.Zero") static final class Zero extends Quiet { long value; }
    @Name("t.Minimum") static final class Minimum extends Quiet { long value = Long.MIN_VALUE; }
    @Name("t.Difference") static final class Difference extends Quiet { long millis = 3; }
    @Name("t.Epoch") static final class Epoch extends Quiet { long millis = System.currentTimeMillis(); }
    @Name("t.Mask") static final class Mask extends Quiet { int mask = 0b1010; }
    @Name("t.Booleans") static final class Booleans extends Quiet { boolean a = true, b, c = true, d; }

    public static void main(String[] args) throws Exception {
        try (Recording recording = new Recording()) {
            recording.start();
            for (int i = 0; i < 100_000; i++) {
                Event[] events = {
                    new Empty(), new Zero(), new Minimum(), new Difference(), new Epoch(), new Mask(), new Booleans()};
                for (Event event : events) event.commit();
            }
            recording.stop();
            recording.dump(Path.of(args[0]));
        }
    }
}
