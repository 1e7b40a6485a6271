package ingot.status.discovered;

import static java.util.Objects.requireNonNullElse;

import ingot.fleet.BmcAddress;
import ingot.fleet.syntax.UrlFormats;
import ingot.status.host.Hardware;
import org.jspecify.annotations.Nullable;

/**
 * A machine that was found through its BMC, by its network boot, or both.
 *
 * @param hardware what the BMC shows, with the gaps filled from the inspection
 */
public record DiscoveredMachine(
        Hardware hardware, @Nullable FoundBmc bmc, @Nullable Inspection networkBoot) {

    public DiscoveredMachine with(@Nullable FoundBmc other) {
        return new DiscoveredMachine(hardware, other, networkBoot);
    }

    /** Returns the address of the machine's BMC, or null if that is not known. */
    public @Nullable BmcAddress bmcAddress() {
        if (bmc != null) return UrlFormats.bmc(bmc.address());
        // Any machine can name any address. IPMI never sends the password itself, so nothing is given away by trying.
        return networkBoot == null || networkBoot.bmcAddress() == null
                ? null
                : UrlFormats.bmc(networkBoot.bmcAddress());
    }

    /** Whether {@code ingot accept --all} takes this machine. Any other must be named. */
    public boolean complete() {
        return bmc == null ? bmcAddress() != null : bmc.login().worked();
    }

    public String message() {
        if (bmc == null)
            return "The machine was inspected when it booted from the network."
                    + (complete() ? "" : " It did not show the address of a BMC.");
        return (bmc.login().message + " " + requireNonNullElse(bmc.detail(), "")).strip();
    }

    public String remedy(String id) {
        String remedy = bmc != null
                ? bmc.login().remedy
                : complete()
                        ? FoundBmc.Login.ACCEPTED.remedy
                        : "To make it a Host, run: ingot accept {id} --bmc ADDRESS";
        return remedy.replace("{id}", id);
    }
}
