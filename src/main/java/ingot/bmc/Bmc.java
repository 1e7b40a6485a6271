package ingot.bmc;

import ingot.fleet.BmcSpec;
import ingot.fleet.BootMode;
import ingot.secrets.Credentials;
import ingot.status.Power;
import ingot.status.report.BiosReading;
import ingot.status.report.Inventory;
import ingot.status.report.PowerAndHealth;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/**
 * One machine's BMC. Every stage completes, within a bounded time; a failure is a {@link BmcException}.
 *
 * <p>Any thread may call. A driver logs in when it must, keeps that login, and sends one request at a time. One call
 * offers a password that is refused at most once.
 */
public interface Bmc {
    /** After this many inventories in a row have failed on a part, it is left out: power control waits for one. */
    int INSISTENT_INVENTORIES = 3;

    /** Costs one request, once the driver has logged in and found its system. */
    CompletionStage<PowerAndHealth> vitals();

    default CompletionStage<Power> power() {
        // Not thenApply, which would wrap the BmcException.
        var power = new CompletableFuture<Power>();
        var unused = vitals().whenComplete((vitals, error) -> {
            if (error == null) power.complete(vitals.power());
            else power.completeExceptionally(error);
        });
        return power;
    }

    /** Fails only if the machine itself can't be read; lesser holes are left empty. */
    CompletionStage<Inventory> inventory();

    /** Succeeds when the BMC has accepted the command, or the machine is already in that state. */
    CompletionStage<Void> setPower(PowerCommand command);

    CompletionStage<Void> bootOnce(BootDevice device, BootMode mode);

    /** Boots once by UEFI HTTP from this URL, which {@link BootDevice#HTTP} leaves to DHCP. */
    CompletionStage<Void> bootOnceFrom(URI url);

    /**
     * Empties the virtual CD drives, puts this image into one, and sees it there. Switch the machine off first, and give
     * each attempt a URL of its own.
     */
    CompletionStage<Void> insertMedia(URI url);

    /** Empties each virtual CD drive that may hold a file of this name. Succeeds if there is none. */
    CompletionStage<Void> ejectMedia(String fileName);

    /** Compares these attributes with the BIOS's. */
    CompletionStage<BiosReading> bios(Map<String, String> declared);

    /** Stages those that differ for the next boot, and restarts nothing. A refusal is part of the reading. */
    CompletionStage<BiosReading> stageBios(Map<String, String> declared);

    CompletionStage<Diagnosis> diagnose();

    /** Opens the serial console. Its output goes to the consumer, on any thread. */
    CompletionStage<SerialConsole> console(Consumer<byte[]> output);

    /** Logs out. Never fails. */
    CompletionStage<Void> close();

    enum PowerCommand {
        ON,
        OFF,
        /** Asks the operating system to shut down. */
        SHUTDOWN
    }

    enum BootDevice {
        NETWORK,
        DISK,
        /** The virtual one, where there is a choice. */
        CD,
        /** UEFI HTTP boot. */
        HTTP
    }

    /** Makes a driver, without any I/O. */
    interface Connector {
        Bmc open(BmcSpec spec, Credentials credentials);
    }
}
