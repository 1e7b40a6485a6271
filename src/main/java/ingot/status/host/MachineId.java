package ingot.status.host;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** The machine that a record is about, whatever the host is called. */
public record MachineId(
        String bmc,
        @Nullable String bootMac,
        @Nullable String serial,
        @Nullable String uuid) {
    public MachineId {
        requireNonNull(bmc);
    }
}
