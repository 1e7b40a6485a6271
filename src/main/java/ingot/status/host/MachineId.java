package ingot.status.host;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** Identifies the machine that a record is about, whatever the host is called. {@code bmc} is the BMC's address. */
public record MachineId(
        String bmc,
        @Nullable String bootMac,
        @Nullable String serial,
        @Nullable String uuid) {
    public MachineId {
        requireNonNull(bmc);
    }

    /** Returns what the fleet's record keeps of this machine once its host's record is dropped. */
    public String trace() {
        return bootMac != null ? bootMac : traceOfBmc();
    }

    /** Returns the trace by which a Host without a {@code bootMac} is recognised. */
    public String traceOfBmc() {
        return "the machine at " + bmc;
    }
}
