package ingot.git;

import java.util.Map;
import java.util.concurrent.CompletionStage;

/** The daemon's own durable copy of its files. It never waits for the remote. */
public interface Journal {
    Map<String, String> load();

    /** Completes once all the changes are on disk; a crash leaves all or none. Writes land in the order of the calls. */
    CompletionStage<Void> write(Changes changes);
}
