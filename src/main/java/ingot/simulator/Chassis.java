package ingot.simulator;

import ingot.bmc.Bmc;
import ingot.fleet.BootMode;
import ingot.simulator.flash.FlashChips;
import ingot.status.host.Hardware;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A simulated machine, as its BMC sees it. Implementations must be thread-safe. */
public interface Chassis {
    Hardware hardware();

    BiosChip bios();

    FlashChips firmware();

    boolean has(Fault fault);

    /** Returns whether to lose a request, reply or packet. The BMC asks once for each of them. */
    boolean loses();

    /** Returns how long the machine's Redfish BMC delays each answer. */
    default Duration bmcDelay() {
        return Duration.ZERO;
    }

    boolean isOn();

    void setPower(boolean on);

    /** Returns the override for the next boot, or null if there is none. A boot uses the override up. */
    @Nullable
    BootOverride bootOverride();

    void setBootOverride(@Nullable BootOverride override);

    /**
     * Sets the URL in the BMC's virtual CD drive, or null for an empty drive. A chassis that boots nothing ignores it.
     */
    default void setMedia(@Nullable String url) {}

    /** Sends the machine's console output to the consumer. Returns a task that detaches the consumer. */
    Runnable attachConsole(Consumer<byte[]> output);

    void type(byte[] input);

    /**
     * The device and mode of the next boot.
     *
     * @param url the URL for HTTP boot, or null to take it from DHCP
     */
    record BootOverride(
            Bmc.BootDevice device, BootMode mode, @Nullable String url) {
        public BootOverride(Bmc.BootDevice device, BootMode mode) {
            this(device, mode, null);
        }
    }
}
