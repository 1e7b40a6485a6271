package ingot.cluster.kube;

import ingot.cluster.ClusterAccess;
import ingot.cluster.ClusterLink;
import ingot.cluster.Clusters;
import ingot.cluster.pki.Pki;
import ingot.cluster.pki.PkiFile;
import ingot.secrets.Key;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;

/** Implements {@link Clusters} for real clusters. No thread is started until the first use. */
public final class KubeClusters implements Clusters, AutoCloseable {
    private final Key key;
    private final KubeExecutors executors;
    private final Set<KubeLink> links = ConcurrentHashMap.newKeySet();

    /** The ports on which the API server and etcd listen on a control-plane host. */
    public record Ports(int api, int etcd) {
        public static final Ports STANDARD = new Ports(6443, 2379);
    }

    public KubeClusters(Key key) {
        this(key, InstantSource.system(), Ports.STANDARD);
    }

    public KubeClusters(Key key, InstantSource clock, Ports ports) {
        this.key = key;
        this.executors = new KubeExecutors(clock, ports);
    }

    @Override
    public CompletionStage<String> newPki(String cluster, List<String> recipients) {
        return executors.supply(() -> PkiFile.encrypt(cluster, Pki.create(executors.now()), key, recipients));
    }

    @Override
    public CompletionStage<String> encryptAgain(String pki, List<String> recipients) {
        return executors.supply(() -> PkiFile.encryptAgain(pki, key, recipients));
    }

    @Override
    public ClusterLink open(ClusterAccess access, Runnable onNews) {
        var link =
                new KubeLink(executors, () -> KubeLogin.read(access, key), access.usesKubeadm(), onNews, links::remove);
        links.add(link);
        link.start();
        return link;
    }

    /** Closes every link, and then the event loop that they share. */
    @Override
    public void close() {
        links.forEach(KubeLink::close);
        executors.close();
    }
}
