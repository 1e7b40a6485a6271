package ingot.git;

import java.util.Map;
import java.util.concurrent.CompletionStage;

/** The daemon's own durable copy of its files, on its local disk. No call waits for the remote. */
public interface Journal {
    Map<String, String> load();

    /**
     * Completes once all the changes are on disk. A crash leaves all of them or none, and writes land in the order of
     * the calls.
     */
    CompletionStage<Void> write(Changes changes);
}
