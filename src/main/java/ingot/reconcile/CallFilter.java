package ingot.reconcile;

import static java.util.Objects.requireNonNull;

import ingot.boot.Order;
import ingot.decide.HostSituation;
import ingot.decide.identity.CallerIdentity;
import ingot.decide.identity.CallerIdentity.Refusal;
import ingot.decide.identity.CallerIdentity.Verdict;
import ingot.fleet.DesiredState;
import ingot.status.host.Attempt;
import ingot.status.host.HostRecord;
import ingot.status.report.Call;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Checks each call for one host with {@link CallerIdentity}, and keeps a refusal until the host's next decision. */
final class CallFilter {
    private final Engine engine;
    private final String name;
    private Instant heardAt;
    /**
     * A refused report from another boot of the installer. It counts as a second claimant if the boot that has the
     * permit calls again afterwards.
     */
    private @Nullable Refusal rival;

    private @Nullable Refusal news;

    CallFilter(Engine engine, String name) {
        this.engine = engine;
        this.name = name;
        this.heardAt = engine.ports.loop().now();
    }

    /** Returns the answer to a call that is turned away, or null if the call is the host's. */
    @Nullable
    Order refusal(HostSituation.Incoming incoming) {
        DesiredState desired = requireNonNull(engine.hosts.revision()).desired();
        HostRecord record = engine.store.record(name);
        Instant now = engine.ports.loop().now();
        String boot = incoming.call().boot();
        Verdict verdict = CallerIdentity.judge(
                incoming,
                desired.hosts().get(name),
                record,
                desired.policy(),
                engine.options.dhcpService(),
                engine.bootSetup(),
                Duration.between(heardAt, now));
        if (verdict == Verdict.ACCEPTED) {
            if (boot == null) return null;
            Attempt attempt = record.attempt();
            if (rival != null
                    && attempt != null
                    && attempt.permit() != null
                    && attempt.permit().boot().equals(boot)) news = rival;
            rival = null;
            heardAt = now;
            return null;
        }
        var refusal = new Refusal(incoming.source(), verdict);
        if (verdict == Verdict.OTHER_BOOT) {
            if (!(incoming.call() instanceof Call.Report)) return new Order.Unknown();
            rival = refusal;
        } else {
            news = refusal;
        }
        // A caller that is told to wait carries on by itself once its proxy is declared. Waiting does not disturb an
        // installer that is writing.
        return verdict == Verdict.SECOND_CLAIMANT ? new Order.Unknown() : new Order.Wait();
    }

    @Nullable
    Refusal takeNews() {
        Refusal taken = news;
        news = null;
        return taken;
    }
}
