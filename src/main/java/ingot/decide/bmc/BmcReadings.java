package ingot.decide.bmc;

import ingot.decide.Action.Request;
import ingot.decide.bmc.BmcView.Seen;
import ingot.fleet.Host;
import ingot.status.Power;
import ingot.status.host.Health;
import ingot.status.report.BiosReading;
import ingot.status.report.BmcFault;
import ingot.status.report.PowerAndHealth;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What this process has seen of a machine's health, power, BIOS, event log and firmware update.
 *
 * @param healths each health that the machine has shown, and when it last did
 * @param healthSince when the machine first showed any health
 * @param power the last reading that was on or off, and when that state was first seen
 * @param unknownSince since when the BMC has said neither on nor off; null if its last reading said either
 * @param toldToStop when the BMC was last told to stop the machine; null if the machine has been seen off since
 */
public record BmcReadings(
        Map<Health, Instant> healths,
        @Nullable Instant healthSince,
        @Nullable Seen<Power> power,
        @Nullable Instant unknownSince,
        @Nullable Instant toldToStop,
        @Nullable BiosCheck bios,
        @Nullable EventCheck events,
        @Nullable UpdateCheck update) {
    static final BmcReadings NONE = new BmcReadings(Map.of(), null, null, null, null, null, null, null);

    /**
     * The last request about the BIOS, and its result.
     *
     * @param asked what the documents said at that time
     * @param reading the last reading that succeeded
     * @param faults how many requests have failed since that reading
     */
    public record BiosCheck(
            List<Object> asked,
            Request request,
            Instant at,
            @Nullable BiosReading reading,
            @Nullable BmcFault fault,
            int faults) {}

    /** The last reading of the event log. {@code critical} has its critical entries, and is null if it failed. */
    public record EventCheck(Instant at, @Nullable List<String> critical) {}

    public BmcReadings with(EventCheck next) {
        return new BmcReadings(healths, healthSince, power, unknownSince, toldToStop, bios, next, update);
    }

    public BmcReadings with(UpdateCheck next) {
        return new BmcReadings(healths, healthSince, power, unknownSince, toldToStop, bios, events, next.after(update));
    }

    BmcReadings read(PowerAndHealth vitals, Instant now) {
        Health health = vitals.health();
        Map<Health, Instant> shown = new HashMap<>(healths);
        if (health != null) shown.put(health, now);
        boolean switched = vitals.power() != Power.UNKNOWN && (power == null || power.value() != vitals.power());
        return new BmcReadings(
                Map.copyOf(shown),
                healthSince == null && health != null ? now : healthSince,
                switched ? new Seen<>(vitals.power(), now) : power,
                vitals.power() != Power.UNKNOWN ? null : unknownSince == null ? now : unknownSince,
                vitals.power() == Power.OFF ? null : toldToStop,
                bios,
                events,
                update);
    }

    /**
     * Forgets the power when a power-on is sent. The machine may come on and go off again before the next reading, so
     * that reading counts as a change whatever it shows.
     */
    BmcReadings starting() {
        return new BmcReadings(healths, healthSince, null, null, null, bios, events, update);
    }

    BmcReadings stopping(Instant now) {
        return new BmcReadings(healths, healthSince, power, unknownSince, now, bios, events, update);
    }

    BmcReadings read(Host host, Request request, BiosReading reading, Instant now) {
        return new BmcReadings(
                healths,
                healthSince,
                power,
                unknownSince,
                toldToStop,
                new BiosCheck(asked(host), request, now, reading, null, 0),
                events,
                update);
    }

    BmcReadings failed(Host host, Request request, BmcFault why, Instant now) {
        BiosCheck last = biosCheckFor(host);
        return new BmcReadings(
                healths,
                healthSince,
                power,
                unknownSince,
                toldToStop,
                new BiosCheck(
                        asked(host),
                        request,
                        now,
                        last == null ? null : last.reading(),
                        why,
                        last == null ? 1 : last.faults() + 1),
                events,
                update);
    }

    /** Returns the last BIOS check, or null if there was none or the documents have changed since. */
    @Nullable
    BiosCheck biosCheckFor(Host host) {
        return bios != null && bios.asked().equals(asked(host)) ? bios : null;
    }

    private static List<Object> asked(Host host) {
        return List.of(host.needs().bios(), host.reinstall());
    }
}
