package ingot.decide.plan;

import ingot.decide.disruption.DrainAndStop;
import ingot.decide.firmware.FirmwareSync;
import ingot.decide.plan.Plan.Certainty;
import ingot.decide.plan.Plan.Step;
import ingot.decide.plan.Plan.Verb;
import ingot.fleet.Host;
import ingot.status.host.Disruption.Purpose;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says in a plan which hosts are rebooted, rescued or flashed. */
final class PlannedRestarts {
    private PlannedRestarts() {}

    /**
     * Returns the host's step, or null if it has none of these. {@code waiting} is the record once it has seen the
     * revision, and {@code after} the record once the host has had its clearance and its turn.
     */
    static @Nullable Step of(Host host, HostRecord waiting, HostRecord after, Certainty certainty, boolean held) {
        if (host.state() == Host.State.PAUSED || waiting.excluded() != null || waiting.has(Mark.IN_CONFLICT))
            return null;
        Purpose wanted = DrainAndStop.wantedApartFromFirmware(host, waiting);
        if (wanted == Purpose.REBOOT) {
            String why = host.reboot() > waiting.reboot()
                    ? "reboot is raised from %d to %d.".formatted(waiting.reboot(), host.reboot())
                    : "The rescue ends, and the host boots from its disk.";
            return new Step(host.name(), Verb.REBOOT, certainty, held, null, why);
        }
        // The installer's report must fit the document, which is sure only on a machine where it has done so before.
        boolean accepted = after.install() != null
                && !after.has(Mark.UNTIED)
                && (host.systemSerial() == null
                        || host.systemSerial().equalsIgnoreCase(after.hardware().serial()));
        if (wanted == Purpose.RESCUE && (after.activeAttempt() != null || held))
            return new Step(
                    host.name(),
                    Verb.RESCUE,
                    after.activeAttempt() == null || !accepted ? Certainty.MAY : certainty,
                    held,
                    null,
                    "The host boots the rescue system, which writes nothing by itself.");
        return FirmwareSync.plan(host, waiting, held);
    }

    /** Returns the record as it will be after the host's reboot or flash, or null unless another step waits for that. */
    static @Nullable HostRecord afterwards(Host host, HostRecord waiting) {
        Purpose first = DrainAndStop.wanted(host, waiting);
        if (first == null || !first.restarts()) return null;
        HostDraft later = waiting.edit();
        later.spendReboot(host.reboot());
        later.marks.removeAll(List.of(Mark.IN_MEMORY, Mark.REBOOT_IN_DOUBT, Mark.SWITCHING));
        later.flashes = List.of();
        later.departure = null;
        return DrainAndStop.wanted(host, later.build()) == null ? null : later.build();
    }
}
