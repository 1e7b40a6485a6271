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
 * What this process has seen of a machine's health and BIOS.
 *
 * @param healths each health that it has shown, and when it last did
 * @param healthSince when it first showed one
 * @param power the last reading that was on or off, and when that began
 * @param toldToStop when its BMC was last sent a command to stop it, unless it has been seen off since
 */
public record BmcReadings(
        Map<Health, Instant> healths,
        @Nullable Instant healthSince,
        @Nullable Seen<Power> power,
        @Nullable Instant toldToStop,
        @Nullable Look bios) {
    static final BmcReadings NONE = new BmcReadings(Map.of(), null, null, null, null);

    /**
     * The last request about the BIOS.
     *
     * @param asked what the documents said then
     * @param reading the last that succeeded
     * @param faults how many have failed since
     */
    public record Look(
            List<Object> asked,
            Request request,
            Instant at,
            @Nullable BiosReading reading,
            @Nullable BmcFault fault,
            int faults) {}

    BmcReadings read(PowerAndHealth vitals, Instant now) {
        Health health = vitals.health();
        Map<Health, Instant> shown = new HashMap<>(healths);
        if (health != null) shown.put(health, now);
        boolean switched = vitals.power() != Power.UNKNOWN && (power == null || power.value() != vitals.power());
        return new BmcReadings(
                Map.copyOf(shown),
                healthSince == null && health != null ? now : healthSince,
                switched ? new Seen<>(vitals.power(), now) : power,
                vitals.power() == Power.OFF ? null : toldToStop,
                bios);
    }

    /** The machine may come on and go off again before the next reading, so that one counts as a change whatever it shows. */
    BmcReadings starting() {
        return new BmcReadings(healths, healthSince, null, null, bios);
    }

    BmcReadings stopping(Instant now) {
        return new BmcReadings(healths, healthSince, power, now, bios);
    }

    BmcReadings read(Host host, Request request, BiosReading reading, Instant now) {
        return new BmcReadings(
                healths, healthSince, power, toldToStop, new Look(asked(host), request, now, reading, null, 0));
    }

    BmcReadings failed(Host host, Request request, BmcFault why, Instant now) {
        Look last = lookFor(host);
        return new BmcReadings(
                healths,
                healthSince,
                power,
                toldToStop,
                new Look(
                        asked(host),
                        request,
                        now,
                        last == null ? null : last.reading(),
                        why,
                        last == null ? 1 : last.faults() + 1));
    }

    /** Absent if the documents have changed since. */
    @Nullable
    Look lookFor(Host host) {
        return bios != null && bios.asked().equals(asked(host)) ? bios : null;
    }

    private static List<Object> asked(Host host) {
        return List.of(host.needs().bios(), host.reinstall());
    }
}
