package ingot.simulator;

import ingot.bmc.Bmc;
import ingot.fleet.BootMode;
import ingot.status.host.Hardware;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A simulated machine, as its BMC sees it. Any thread may call. */
public interface Chassis {
    Hardware hardware();

    BiosChip bios();

    boolean has(Fault fault);

    /** Whether to lose this request, reply or packet. Asked once for each. */
    boolean loses();

    /** How long its Redfish BMC takes over each answer. */
    default Duration bmcDelay() {
        return Duration.ZERO;
    }

    boolean isOn();

    void setPower(boolean on);

    /** The override for the next boot, which that boot uses up. */
    @Nullable
    BootOverride bootOverride();

    void setBootOverride(@Nullable BootOverride override);

    /** The URL in the BMC's virtual CD drive. A chassis that boots nothing has no use for it. */
    default void setMedia(@Nullable String url) {}

    /** Sends what the machine prints to the consumer, until the result is run. */
    Runnable attachConsole(Consumer<byte[]> output);

    void type(byte[] input);

    /** {@code url} is for HTTP boot, which without one takes it from DHCP. */
    record BootOverride(
            Bmc.BootDevice device, BootMode mode, @Nullable String url) {
        public BootOverride(Bmc.BootDevice device, BootMode mode) {
            this(device, mode, null);
        }
    }
}
