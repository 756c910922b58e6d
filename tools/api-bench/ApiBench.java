import java.io.IOException;
import java.nio.file.Path;
import jdk.jfr.ValueDescriptor;
import jdk.jfr.consumer.*;

/** Does with the JDK's reader what api-bench does, and prints the same line. Usage: ApiBench samples|fields IN */
public final class ApiBench {
    static String samples(RecordingFile file) throws IOException {
        long samples = 0, threadIds = 0, frames = 0;
        while (file.hasMoreEvents()) {
            RecordedEvent event = file.readEvent();
            if (!event.getEventType().getName().equals("jdk.ExecutionSample")) continue;
            RecordedThread thread = event.getThread("sampledThread");
            RecordedStackTrace stack = event.getStackTrace();
            samples++;
            if (thread != null) threadIds += thread.getLong("javaThreadId");
            if (stack != null) frames += stack.getFrames().size();
        }
        return "samples " + samples + " thread-ids " + threadIds + " frames " + frames;
    }

    static String fields(RecordingFile file) throws IOException {
        long events = 0, texts = 0, objects = 0;
        int ints = 0;
        while (file.hasMoreEvents()) {
            RecordedEvent event = file.readEvent();
            events++;
            for (ValueDescriptor field : event.getFields()) {
                Object value = event.getValue(field.getName());
                if (value instanceof Integer number) {
                    ints += number;
                } else if (value instanceof String text) {
                    if (!text.isEmpty()) texts++;
                } else if (value instanceof RecordedObject || value instanceof Object[]) {
                    objects++;
                }
            }
        }
        return "events " + events + " texts " + texts + " objects " + objects + " ints " + Integer.toUnsignedString(ints);
    }

    public static void main(String[] args) throws IOException {
        try (RecordingFile file = new RecordingFile(Path.of(args[1]))) {
            System.out.println(args[0].equals("samples") ? samples(file) : fields(file));
        }
    }
}
