package ingot.decide.identity;

import static java.util.Objects.requireNonNull;

import ingot.fleet.BmcAddress;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.host.Hardware;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.MachineId;
import ingot.status.report.Call;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells machines apart, by what the document, the record, the BMC and the installer say about them. */
public final class MachineIdentity {
    /** Matches the placeholders that firmware reports when nobody filled in a serial. */
    private static final Pattern NO_SERIAL = Pattern.compile(
            "|(.)\\1*|0?123456789.*|n/?a|none|unknown|empty|default string|not (specified|available|applicable|present)"
                    + "|to be filled.*|.*serial ?(number|#)");

    private static final String SHARED_UUID = "03000200040005000006000700080009";

    private MachineIdentity() {}

    /** Returns the serial in a normal form, or null if it is missing or a placeholder. */
    public static @Nullable String serial(@Nullable String text) {
        String serial = text == null ? "" : text.strip().toLowerCase(Locale.ROOT);
        return NO_SERIAL.matcher(serial).matches() ? null : serial;
    }

    /**
     * Returns why the machine that sent the report is not the BMC's machine, or null if it shows the expected identity.
     */
    public static @Nullable Finding mismatch(Host host, Hardware bmc, Call.Report report) {
        String declared = host.systemSerial();
        boolean agrees = declared != null
                ? report.serials().stream().anyMatch(seen -> seen.strip().equalsIgnoreCase(declared.strip()))
                : agrees(bmc, report) && (isSentToOneMachine(host) || isUnique(bmc, report));
        if (agrees) return null;
        String expected = declared != null
                ? "systemSerial is " + declared
                : "the BMC's machine has serial " + shown(bmc.serial()) + " and UUID " + shown(bmc.uuid());
        return new Finding(
                Reason.IDENTITY_MISMATCH,
                "The machine that booted%s has serial %s and UUID %s, but %s. Nothing was written."
                        .formatted(
                                asPort(host),
                                shown(String.join(" / ", report.serials())),
                                shown(report.uuid()),
                                expected));
    }

    static String asPort(Host host) {
        return host.bootMac() == null ? "" : " as " + host.bootMac();
    }

    /** Whether the installer is offered only to a declared port, or only through the machine's own BMC. */
    private static boolean isSentToOneMachine(Host host) {
        return host.bootMac() != null || host.bmc().address().bootMethod() == BmcAddress.BootMethod.VIRTUAL_MEDIA;
    }

    /**
     * Whether the report shows something that only the BMC's machine has. The nodes of a chassis may share a serial,
     * and the boards of one model a UUID.
     */
    private static boolean isUnique(Hardware bmc, Call.Report report) {
        if (sharesAPort(bmc, report)) return true;
        String serial = serial(bmc.serial());
        List<String> seen = report.serials().stream()
                .map(MachineIdentity::serial)
                .filter(Objects::nonNull)
                .toList();
        return sameUuid(bmc.uuid(), report.uuid()) && (serial == null || seen.isEmpty() || seen.contains(serial));
    }

    private static boolean agrees(Hardware bmc, Call.Report report) {
        String serial = serial(bmc.serial());
        if (serial == null && !isUuid(bmc.uuid())) return true;
        if (sameUuid(bmc.uuid(), report.uuid())) return true;
        return serial != null
                && !looksLikeASibling(bmc, report)
                && report.serials().stream().map(MachineIdentity::serial).anyMatch(serial::equals);
    }

    /**
     * Whether the report seems to come from another node of the BMC's chassis. Such nodes may share a serial, but never
     * a UUID or a port.
     */
    private static boolean looksLikeASibling(Hardware bmc, Call.Report report) {
        return onlySerialAgrees(bmc, report) && !bmc.macs().isEmpty();
    }

    /**
     * Whether the report's UUID differs from the BMC's, so that only a serial links them. Another node of the chassis
     * may have that serial too.
     */
    public static boolean restsOnSerial(Host host, Hardware bmc, Call.Report report) {
        return host.systemSerial() == null && onlySerialAgrees(bmc, report);
    }

    static boolean onlySerialAgrees(Hardware bmc, Call.Report report) {
        return otherUuid(bmc.uuid(), report.uuid()) && !sharesAPort(bmc, report);
    }

    private static boolean sharesAPort(Hardware bmc, Call.Report report) {
        return !Collections.disjoint(bmc.macs(), report.machine().macs());
    }

    /** Whether a BMC, which may have a new address, shows evidence that it controls the machine on record. */
    public static boolean showsKnownMachine(MachineId known, Hardware found) {
        if (lists(found, known.bootMac()) || sameUuid(known.uuid(), found.uuid())) return true;
        String serial = serial(known.serial());
        boolean sibling = otherUuid(known.uuid(), found.uuid()) || omits(found, known.bootMac());
        return serial != null && serial.equals(serial(found.serial())) && !sibling;
    }

    /** Whether the BMC shows another serial than the known one, or another UUID without the known boot port. */
    public static boolean contradicts(MachineId known, Hardware found) {
        return (differ(known.serial(), found.serial()) && differ(serial(known.serial()), serial(found.serial())))
                || (otherUuid(known.uuid(), found.uuid()) && !lists(found, known.bootMac()));
    }

    /** Whether the text is a UUID, and not a placeholder. */
    public static boolean isUuid(@Nullable String text) {
        return !spellings(text).isEmpty();
    }

    public static boolean sameUuid(@Nullable String one, @Nullable String other) {
        return !Collections.disjoint(spellings(one), spellings(other));
    }

    public static boolean otherUuid(@Nullable String one, @Nullable String other) {
        if (!differ(one, other)) return false;
        Set<String> ones = spellings(one);
        Set<String> others = spellings(other);
        return !ones.isEmpty() && !others.isEmpty() && Collections.disjoint(ones, others);
    }

    static boolean lists(Hardware hardware, @Nullable String mac) {
        return mac != null && hardware.macs().contains(mac);
    }

    static boolean omits(Hardware hardware, @Nullable String mac) {
        return mac != null && !hardware.macs().isEmpty() && !hardware.macs().contains(mac);
    }

    public static MachineId idOf(Host host, Hardware hardware) {
        return new MachineId(
                host.bmc().address().toString(),
                host.bootMac() == null ? null : host.bootMac().text(),
                serial(hardware.serial()) == null ? null : hardware.serial(),
                hardware.uuid());
    }

    public static boolean hardwareChanged(Host host, HostRecord record) {
        MachineId was = record.machine();
        if (was == null || record.install() == null || host.state() == Host.State.ADOPTED) return false;
        return record.has(Mark.OTHER_MACHINE)
                || differ(
                        was.bootMac(),
                        host.bootMac() == null ? null : host.bootMac().text())
                || contradicts(was, record.hardware());
    }

    /**
     * Whether the host still names the machine on record. A new network card does not make it another machine, provided
     * that the serial and the BMC are the same.
     */
    public static boolean sameMachine(Host host, HostRecord record) {
        if (!hardwareChanged(host, record)) return true;
        MachineId was = requireNonNull(record.machine());
        String serial = serial(was.serial());
        return serial != null
                && serial.equals(serial(record.hardware().serial()))
                && !contradicts(was, record.hardware())
                && was.bmc().equals(host.bmc().address().toString());
    }

    public static boolean differ(@Nullable String one, @Nullable String other) {
        return one != null && other != null && !one.equals(other);
    }

    private static String shown(@Nullable String text) {
        return text == null || text.isBlank() ? "(none)" : text;
    }

    /**
     * Returns the forms in which this UUID may be reported, or none for a placeholder. Firmware gives the first three
     * fields in either byte order, and some BMCs reverse all sixteen bytes.
     */
    public static Set<String> spellings(@Nullable String uuid) {
        String hex = uuid == null ? "" : uuid.replace("-", "").toLowerCase(Locale.ROOT);
        if (!hex.matches("[0-9a-f]{32}") || hex.matches("0+|f+")) return Set.of();
        Set<String> all = new HashSet<>(List.of(hex, swapped(hex), reversed(hex), reversed(swapped(hex))));
        return all.contains(SHARED_UUID) ? Set.of() : all;
    }

    private static String swapped(String hex) {
        return reversed(hex.substring(0, 8))
                + reversed(hex.substring(8, 12))
                + reversed(hex.substring(12, 16))
                + hex.substring(16);
    }

    private static String reversed(String hex) {
        StringBuilder out = new StringBuilder();
        for (int i = hex.length(); i > 0; i -= 2) out.append(hex, i - 2, i);
        return out.toString();
    }
}
