package ingot.cluster;

import java.util.List;
import java.util.concurrent.CompletionStage;

/** The entry point for working with Kubernetes clusters. No method blocks, and any thread may complete a stage. */
public interface Clusters {
    /**
     * Creates a cluster's certificate authorities, and returns them as an armored age file for the daemon's key and
     * these recipients.
     */
    CompletionStage<String> newPki(String cluster, List<String> recipients);

    /** Encrypts an existing PKI again, for the daemon's key and these recipients. */
    CompletionStage<String> encryptAgain(String pki, List<String> recipients);

    /** Starts watching a cluster. {@code onNews} runs, on any thread, whenever the link's view has changed. */
    ClusterLink open(ClusterAccess access, Runnable onNews);
}
