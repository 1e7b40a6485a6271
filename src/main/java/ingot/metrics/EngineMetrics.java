package ingot.metrics;

import static java.util.Objects.requireNonNull;

import ingot.boot.Traffic;
import ingot.fleet.BmcAddress.Protocol;
import ingot.reconcile.Meter;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.report.BmcFault;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The metrics of the daemon's own work: BMC calls, Git, the queue and the boot service. */
public final class EngineMetrics implements Meter {
    private static final double[] SECONDS = {0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60};

    private final Instruments instruments;
    private final Map<Protocol, Timer> bmcCalls = new EnumMap<>(Protocol.class);
    private final Map<Cycle, Timer> cycles = new EnumMap<>(Cycle.class);
    private final Map<Traffic, Counter> traffic = new EnumMap<>(Traffic.class);
    private volatile @Nullable Instant pushedAt;
    private volatile @Nullable Instant syncedAt;
    private volatile int forDecision;
    private volatile int forJournal;
    private volatile int forGit;
    private volatile Duration lag = Duration.ZERO;

    public EngineMetrics(MeterRegistry registry) {
        instruments = new Instruments(registry);
        for (Protocol protocol : Protocol.values()) {
            bmcCalls.put(
                    protocol,
                    instruments.histogram(
                            "ingot.bmc.call.duration",
                            "How long calls to BMCs took, failed ones included.",
                            SECONDS,
                            "protocol",
                            word(protocol)));
            // Start each series at 0, or rate() would miss its first event.
            for (BmcFault.Kind kind : BmcFault.Kind.values()) bmcErrors(protocol, kind);
        }
        for (Cycle result : Cycle.values()) {
            cycles.put(
                    result,
                    instruments.histogram(
                            "ingot.git.cycle.duration",
                            "How long it took to fetch, decide and push.",
                            SECONDS,
                            "result",
                            Text.camel(result.name(), false)));
        }
        for (Traffic what : Traffic.values()) traffic.put(what, counter(what));
        instruments.gauge(
                "ingot.git.last.push.timestamp.seconds",
                "When this process last pushed; 0 before the first time.",
                () -> Gauges.timestamp(pushedAt));
        instruments.gauge(
                "ingot.git.last.sync.timestamp.seconds",
                "When a cycle last ended with the status in the repository; 0 before the first.",
                () -> Gauges.timestamp(syncedAt));
        String waiting = "Hosts that wait for a decision, the journal or a push.";
        instruments.gauge("ingot.queue.depth", waiting, () -> forDecision, "queue", "decision");
        instruments.gauge("ingot.queue.depth", waiting, () -> forJournal, "queue", "journal");
        instruments.gauge("ingot.queue.depth", waiting, () -> forGit, "queue", "git");
        instruments.gauge("ingot.loop.lag.seconds", "How late the last poll began.", () -> lag.toMillis() / 1000.0);
    }

    private static String word(Protocol protocol) {
        return protocol == Protocol.IPMI ? "ipmi" : "redfish";
    }

    private Counter bmcErrors(Protocol protocol, BmcFault.Kind kind) {
        return instruments.counter(
                "ingot.bmc.errors",
                "Calls to BMCs that failed.",
                "protocol",
                word(protocol),
                "reason",
                Reason.of(kind).toString());
    }

    private Counter counter(Traffic what) {
        return switch (what) {
            case DHCP_ANSWERED -> dhcp("answered");
            case DHCP_IGNORED -> dhcp("ignored");
            case TFTP_SENT -> tftp("sent");
            case TFTP_ABANDONED -> tftp("abandoned");
            case TFTP_REFUSED -> tftp("refused");
            case TFTP_BYTES -> instruments.counter("ingot.tftp.sent.bytes", "Bytes of loaders sent by TFTP.");
            case BOOT_FILE_SENT -> downloads("boot");
            case BOOT_FILE_BYTES -> bytes("boot");
            case IMAGE_SENT -> downloads("image");
            case IMAGE_BYTES -> bytes("image");
            case ISO_SENT -> downloads("iso");
            case ISO_BYTES -> bytes("iso");
        };
    }

    private Counter dhcp(String result) {
        return instruments.counter("ingot.dhcp.requests", "DHCP packets heard.", "result", result);
    }

    private Counter tftp(String result) {
        return instruments.counter("ingot.tftp.requests", "TFTP requests that have ended.", "result", result);
    }

    private Counter downloads(String file) {
        return instruments.counter(
                "ingot.http.downloads", "Files, or ranges of them, sent whole by HTTP.", "file", file);
    }

    private Counter bytes(String file) {
        return instruments.counter(
                "ingot.http.sent.bytes", "Bytes of the files, or ranges of them, sent whole by HTTP.", "file", file);
    }

    @Override
    public void bmcCall(Protocol protocol, Duration took, @Nullable BmcFault fault) {
        requireNonNull(bmcCalls.get(protocol)).record(took);
        if (fault != null) bmcErrors(protocol, fault.kind()).increment();
    }

    @Override
    public void gitCycle(Cycle result, Duration took) {
        requireNonNull(cycles.get(result)).record(took);
    }

    @Override
    public void pushed(Instant at) {
        pushedAt = at;
    }

    @Override
    public void synced(Instant at) {
        syncedAt = at;
    }

    @Override
    public void queues(int decision, int journal, int git) {
        forDecision = decision;
        forJournal = journal;
        forGit = git;
    }

    @Override
    public void lag(Duration late) {
        lag = late;
    }

    @Override
    public void traffic(Traffic what, long amount) {
        requireNonNull(traffic.get(what)).increment((double) amount);
    }
}
