package ingot.daemon;

import ingot.cluster.ClusterException;
import ingot.cluster.kube.LeaseAccess;
import ingot.cluster.kube.LeaseElection;
import ingot.status.Text;
import io.quarkus.runtime.Quarkus;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import java.util.List;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * The part of a daemon with {@code --lease} that competes for the Lease. Until it wins, the daemon is a standby and has
 * no engine at all.
 */
final class Replica implements LeaseElection.Candidate, AutoCloseable {
    private final LeaseElection election;
    private final DaemonEvents events;
    private final Consumer<BooleanSupplier> lead;
    private final List<Route> standbyRoutes;

    /**
     * Creates a standby. When it wins, it calls {@code lead} with a check that stays true for as long as it has the
     * Lease.
     */
    Replica(
            DaemonSettings.Lease lease,
            LeaseAccess access,
            Router router,
            DaemonEvents events,
            Consumer<BooleanSupplier> lead) {
        this.events = events;
        this.lead = lead;
        // A restarted container has the same name as before, and must not take the earlier process's Lease for its own.
        String identity = System.getenv().getOrDefault("HOSTNAME", "ingot") + "_" + UUID.randomUUID();
        election = new LeaseElection(access, lease.name(), identity, lease.duration(), this);
        standbyRoutes = List.of(
                router.get("/healthz").handler(request -> Api.text(request, 200, "ok")),
                router.routeWithRegex("/(readyz|webhook|api/.*)")
                        .handler(request -> Api.text(request, 503, Text.plain(election.standing()))));
    }

    /**
     * Reads the credentials for the Lease, without using the network.
     *
     * @throws StartException if they can't be used
     */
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
            // Exit, or this replica would keep the Lease and do nothing with it.
            events.error("the start", e);
            Quarkus.asyncExit(1);
        }
    }

    /**
     * Ends the process at once. An orderly stop would still talk to BMCs and to Git, whereas a crash is safe at any
     * moment.
     */
    @Override
    public void lost(String why) {
        events.fatal(Text.plain(why) + " Stopping at once.");
        Runtime.getRuntime().halt(1);
    }

    @Override
    public void notice(String message) {
        events.notice(message);
    }

    @Override
    public void close() {
        election.close();
    }
}
