package ingot.cluster;

import java.util.List;
import java.util.concurrent.CompletionStage;

/** The way to Kubernetes clusters. No call blocks, and any thread may complete a stage. */
public interface Clusters {
    /** New authorities, as an armored age file for the daemon's key and those recipients. */
    CompletionStage<String> newPki(String cluster, List<String> recipients);

    /** The same authorities, for the daemon's key and these recipients. */
    CompletionStage<String> sealAgain(String pki, List<String> recipients);

    /** Begins to watch. {@code onNews} runs, on any thread, whenever the link's view has changed. */
    ClusterLink open(ClusterAccess access, Runnable onNews);
}
