package ingot.decide.bmc;

import static java.util.Objects.requireNonNull;

import ingot.decide.confirm.ClearanceCheck;
import ingot.decide.plan.Plan;
import ingot.fleet.BmcAddress;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.host.BiosRecord;
import ingot.status.host.HostRecord;
import ingot.status.report.BiosReading;
import ingot.status.report.BiosReading.Attribute;
import ingot.status.report.BiosReading.State;
import ingot.status.report.BmcFault;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts a comparison of BIOS attributes into words, for the status and for a plan. */
final class BiosFindings {
    private BiosFindings() {}

    /**
     * Returns one finding for all attributes, under the reason that most needs a person, or null if all are as
     * declared. {@code bios} is null if the BIOS was never read.
     */
    static @Nullable Finding of(@Nullable BiosRecord bios, @Nullable BmcFault fault, boolean inUse) {
        if (bios == null)
            return new Finding(
                    Reason.BIOS_UNSUPPORTED,
                    "The BIOS attributes could not be read. "
                            + requireNonNull(fault).detail());
        if (bios.attributes().isEmpty())
            return bios.lack() == null ? null : new Finding(Reason.BIOS_UNSUPPORTED, bios.lack());
        List<Finding> all = new ArrayList<>();
        add(all, bios, State.UNKNOWN, Reason.BIOS_ATTRIBUTE_UNUSABLE, "Unknown to the BIOS", "");
        add(all, bios, State.HIDDEN, Reason.BIOS_ATTRIBUTE_UNUSABLE, "Not shown by the BMC, and so left alone", "");
        add(all, bios, State.NEEDS_NUMBER, Reason.BIOS_ATTRIBUTE_UNUSABLE, "Must be a number", "");
        add(all, bios, State.NEEDS_BOOLEAN, Reason.BIOS_ATTRIBUTE_UNUSABLE, "Must be true or false", "");
        add(
                all,
                bios,
                State.DIFFERS,
                bios.lack() == null ? Reason.BIOS_DRIFT : Reason.BIOS_UNSUPPORTED,
                "The BIOS differs",
                whyNotStaged(bios, fault, inUse));
        add(all, bios, State.STAGED, Reason.BIOS_STAGED, "Staged for the next boot", "");
        return all.isEmpty()
                ? null
                : new Finding(
                        all.get(0).reason(), all.stream().map(Finding::message).collect(Collectors.joining(" ")));
    }

    private static String whyNotStaged(BiosRecord bios, @Nullable BmcFault fault, boolean inUse) {
        if (bios.lack() != null) return bios.lack();
        if (bios.refusal() != null) return bios.refusal();
        if (bios.offered() != null) return "The BMC took the change, but shows it neither as pending nor as applied.";
        if (inUse) return "Nothing is staged on a machine that is in use.";
        return fault == null ? "" : "The change could not be staged yet. " + fault.detail();
    }

    private static void add(List<Finding> all, BiosRecord bios, State state, Reason reason, String lead, String more) {
        List<String> named = bios.attributes().stream()
                .filter(each -> each.state() == state)
                .map(BiosFindings::describe)
                .toList();
        if (!named.isEmpty()) all.add(new Finding(reason, (lead + ": " + Text.names(named) + ". " + more).strip()));
    }

    private static String describe(Attribute attribute) {
        if (attribute.declared() == null) return attribute.name();
        return "%s (is '%s', %sdeclared '%s')"
                .formatted(
                        attribute.name(),
                        attribute.current(),
                        attribute.pending() == null ? "" : "pending '" + attribute.pending() + "', ",
                        attribute.declared());
    }

    /**
     * Returns what a push would stage, going by the last comparison, or null if it would stage nothing. {@code after}
     * is the record once the host has seen the revision.
     */
    static Plan.@Nullable Step step(Host host, HostRecord before, HostRecord after) {
        boolean leftAlone = after.paused()
                || after.phase() == Phase.EXCLUDED
                || after.reason() == Reason.HARDWARE_CHANGED
                || after.has(HostRecord.Mark.IN_CONFLICT)
                || ClearanceCheck.inUse(host, after);
        if (leftAlone) return null;
        BiosRecord bios = before.bios();
        Map<String, Attribute> known = bios == null
                ? Map.of()
                : bios.attributes().stream()
                        .collect(Collectors.toMap(Attribute::name, each -> each, (one, other) -> one));
        // A value is shown only if it is known not to be a password.
        List<String> changes = host.needs().bios().entrySet().stream()
                .<String>mapMulti((setting, out) -> {
                    Attribute was = known.get(setting.getKey());
                    if (was == null) out.accept(setting.getKey());
                    else if (was.declared() != null && !was.declared().equals(setting.getValue()))
                        out.accept(setting.getKey() + " to '" + setting.getValue() + "'");
                })
                .toList();
        if (changes.isEmpty()) return null;
        String lack = host.bmc().address().protocol() == BmcAddress.Protocol.IPMI
                ? BiosReading.NOT_OVER_IPMI
                : bios == null ? null : bios.lack();
        return lack != null
                ? Plan.Step.hold(
                        host.name(),
                        Plan.Certainty.MAY,
                        Reason.BIOS_UNSUPPORTED,
                        lack + " Only the BIOS settings are left unapplied.")
                : new Plan.Step(
                        host.name(),
                        Plan.Verb.STAGE_BIOS,
                        Plan.Certainty.MAY,
                        false,
                        null,
                        "Staged for the next boot, if they differ: " + Text.names(changes) + ". This reboots nothing.");
    }
}
