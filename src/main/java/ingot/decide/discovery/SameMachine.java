package ingot.decide.discovery;

import static java.util.Objects.requireNonNull;

import ingot.decide.identity.MachineIdentity;
import ingot.status.Text;
import ingot.status.host.Hardware;
import java.util.Collections;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether two descriptions are of one machine, and joins them. */
final class SameMachine {
    private static final int LONGEST_TEXT = 128;
    private static final int MOST_PARTS = 64;

    private SameMachine() {}

    /**
     * Compares what two BMCs show. Neither a serial nor a MAC is enough by itself: nodes of a chassis may share the
     * one, and some BMCs all list the same MAC for their link to the host.
     */
    static boolean byBmcs(Hardware one, Hardware other) {
        if (otherSerial(one, other) || MachineIdentity.otherUuid(one.uuid(), other.uuid())) return false;
        return MachineIdentity.sameUuid(one.uuid(), other.uuid())
                || (MachineIdentity.serial(one.serial()) != null
                        && MachineIdentity.serial(other.serial()) != null
                        && shareAPort(one, other));
    }

    /** Compares what an installer saw with any other description. */
    static boolean byInspection(Hardware inspected, Hardware other) {
        return MachineIdentity.sameUuid(inspected.uuid(), other.uuid()) || shareAPort(inspected, other);
    }

    /**
     * Whether an inspection that names a BMC's address fits what that BMC shows. Any machine can name any address, so
     * the two must agree in something, unless the BMC shows no identity.
     */
    static boolean fitsItsBmc(Hardware inspected, Hardware shown) {
        String serial = MachineIdentity.serial(shown.serial());
        return byInspection(inspected, shown)
                || (serial == null
                        ? !MachineIdentity.isUuid(shown.uuid())
                        : serial.equals(MachineIdentity.serial(inspected.serial())));
    }

    static boolean otherSerial(Hardware one, Hardware other) {
        return MachineIdentity.differ(MachineIdentity.serial(one.serial()), MachineIdentity.serial(other.serial()));
    }

    private static boolean shareAPort(Hardware one, Hardware other) {
        return !Collections.disjoint(one.macs(), other.macs());
    }

    /** Returns the first description, with its gaps filled from the second. Its size is limited, and its texts plain. */
    static Hardware joined(Hardware first, Hardware second) {
        return new Hardware(
                plain(first.manufacturer(), second.manufacturer()),
                plain(first.model(), second.model()),
                plain(realSerial(first), realSerial(second)),
                plain(realUuid(first), realUuid(second)),
                first.cpus() != null ? first.cpus() : second.cpus(),
                first.memoryGiB() != null ? first.memoryGiB() : second.memoryGiB(),
                Stream.concat(first.macs().stream(), second.macs().stream())
                        .distinct()
                        .limit(MOST_PARTS)
                        .sorted()
                        .toList(),
                (first.disks().isEmpty() ? second : first)
                        .disks().stream()
                                .limit(MOST_PARTS)
                                .map(disk -> new Hardware.Drive(
                                        requireNonNull(plain(disk.name(), "")),
                                        plain(disk.model(), null),
                                        plain(disk.serial(), null),
                                        disk.sizeBytes()))
                                .toList());
    }

    private static @Nullable String realSerial(Hardware hardware) {
        return MachineIdentity.serial(hardware.serial()) == null ? null : hardware.serial();
    }

    private static @Nullable String realUuid(Hardware hardware) {
        return MachineIdentity.isUuid(hardware.uuid()) ? hardware.uuid() : null;
    }

    private static @Nullable String plain(@Nullable String first, @Nullable String second) {
        String text = first != null ? first : second;
        return text == null ? null : Text.plain(text.substring(0, Math.min(text.length(), LONGEST_TEXT)));
    }
}
