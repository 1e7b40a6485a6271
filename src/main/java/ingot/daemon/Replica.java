package ingot.daemon;

import ingot.cluster.ClusterException;
import ingot.cluster.kube.Election;
import ingot.cluster.kube.LeaseAccess;
import ingot.status.Text;
import io.quarkus.runtime.Quarkus;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import java.util.List;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A daemon with {@code --lease}: a standby that has no engine at all, until it wins the Lease. */
final class Replica implements Election.Candidate, AutoCloseable {
    private final Election election;
    private final DaemonEvents news;
    private final Consumer<BooleanSupplier> lead;
    private final List<Route> standbyRoutes;

    /** {@code lead} starts the work, which goes on only while what it is given holds. */
    Replica(
            DaemonSettings.Lease lease,
            LeaseAccess access,
            Router router,
            DaemonEvents news,
            Consumer<BooleanSupplier> lead) {
        this.news = news;
        this.lead = lead;
        // A restarted container has the same name, and must not take its forerunner's Lease for its own.
        String identity = System.getenv().getOrDefault("HOSTNAME", "ingot") + "_" + UUID.randomUUID();
        election = new Election(access, lease.name(), identity, lease.duration(), this);
        standbyRoutes = List.of(
                router.get("/healthz").handler(request -> Api.text(request, 200, "ok")),
                router.routeWithRegex("/(readyz|webhook|api/.*)")
                        .handler(request -> Api.text(request, 503, Text.plain(election.standing()))));
    }

    /** Touches no network. It fails with a {@link StartException}. */
    static LeaseAccess access(DaemonSettings.Lease lease) {
        try {
            return LeaseAccess.of(lease.kubeconfig(), lease.namespace(), System.getenv(), LeaseAccess.POD_ACCOUNT);
        } catch (ClusterException e) {
            throw new StartException(e);
        }
    }

    void start() {
        election.start();
    }

    @Override
    public void won() {
        try {
            lead.accept(election::held);
            standbyRoutes.forEach(Route::remove);
        } catch (RuntimeException | Error e) {
            // It would otherwise keep the Lease, and do nothing with it.
            news.error("the start", e);
            Quarkus.asyncExit(1);
        }
    }

    /** An orderly stop would still talk to BMCs and to Git, while a crash is safe at any moment. */
    @Override
    public void lost(String why) {
        news.fatal(Text.plain(why) + " Stopping at once.");
        Runtime.getRuntime().halt(1);
    }

    @Override
    public void notice(String message) {
        news.notice(message);
    }

    @Override
    public void close() {
        election.close();
    }
}
