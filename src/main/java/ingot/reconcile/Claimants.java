package ingot.reconcile;

import static java.util.Objects.requireNonNull;

import ingot.boot.Order;
import ingot.decide.Callers;
import ingot.decide.Callers.Refusal;
import ingot.decide.Callers.Verdict;
import ingot.decide.Situation;
import ingot.fleet.DesiredState;
import ingot.status.Attempt;
import ingot.status.Call;
import ingot.status.HostRecord;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Puts each call for one host before {@link Callers}, and keeps the refusals until the host's next decision. */
final class Claimants {
    private final Engine engine;
    private final String name;
    private Instant heardAt;
    /** A report from another boot. It is a second claimant if the boot with the permit is heard after it. */
    private @Nullable Refusal rival;

    private @Nullable Refusal news;

    Claimants(Engine engine, String name) {
        this.engine = engine;
        this.name = name;
        this.heardAt = engine.ports.loop().now();
    }

    /** Returns the answer to a call that is turned away, or null if the call is the host's. */
    @Nullable
    Order refusal(Situation.Incoming incoming) {
        DesiredState desired = requireNonNull(engine.roster.revision()).desired();
        HostRecord record = engine.ledger.record(name);
        Instant now = engine.ports.loop().now();
        String boot = incoming.call().boot();
        Verdict verdict = Callers.judge(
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
        // A caller that waits gets on by itself once its proxy is declared. An installer at work is not disturbed by
        // waiting.
        return verdict == Verdict.SECOND_CLAIMANT ? new Order.Unknown() : new Order.Wait();
    }

    @Nullable
    Refusal takeNews() {
        Refusal taken = news;
        news = null;
        return taken;
    }
}
