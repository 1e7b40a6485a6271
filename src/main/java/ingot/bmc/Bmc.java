package ingot.bmc;

import ingot.fleet.BmcSpec;
import ingot.fleet.BootMode;
import ingot.fleet.FirmwareSpec;
import ingot.secrets.Credentials;
import ingot.status.Power;
import ingot.status.report.BiosReading;
import ingot.status.report.BmcFault;
import ingot.status.report.Greeting;
import ingot.status.report.Inventory;
import ingot.status.report.PowerAndHealth;
import ingot.status.report.UpdateStatus;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Controls one machine through its BMC. Every returned stage completes within a bounded time, and fails only with a
 * {@link BmcException}.
 *
 * <p>Any thread may call these methods. A driver logs in when it must, keeps that login, and sends one request at a
 * time. If the BMC refuses the password, the driver does not try it again within the same call.
 */
public interface Bmc {
    /**
     * How many inventories in a row may fail on an unreadable part before the driver leaves that part out. The limit is
     * needed because ingot does not control a machine's power until it has an inventory.
     */
    int INSISTENT_INVENTORIES = 3;

    String NO_UPDATES = "Only a BMC with a Redfish address can be given firmware.";

    /**
     * Finds out whether the address is a BMC's, without logging in or sending anything of the credentials. The call
     * fails if whatever answers does not show itself to be a BMC. It takes one request timeout at most.
     */
    CompletionStage<Greeting> greet();

    /**
     * Gives the account of this driver's login another password. This also works on a BMC that demands the change
     * before it allows anything else. The driver must be closed afterwards, however the call ends.
     *
     * <p>Some BMCs shorten a password without saying so, which would lock everyone out. So the driver logs in once with
     * the new password, and puts the old one back if that login is refused. After any fault but {@code
     * PASSWORD_REFUSED}, the BMC may have either password.
     */
    CompletionStage<Void> changePassword(String password);

    /**
     * Reads the power state and the health. This takes one request, once the driver has logged in and found the system.
     */
    CompletionStage<PowerAndHealth> vitals();

    default CompletionStage<Power> power() {
        // thenApply would wrap the BmcException in a CompletionException.
        var power = new CompletableFuture<Power>();
        var unused = vitals().whenComplete((vitals, error) -> {
            if (error == null) power.complete(vitals.power());
            else power.completeExceptionally(error);
        });
        return power;
    }

    /**
     * Reads the machine's hardware and firmware versions. Details that the BMC does not give are left empty. A lost
     * reply or a busy BMC may fail the call, within the limit of {@link #INSISTENT_INVENTORIES}.
     */
    CompletionStage<Inventory> inventory();

    /**
     * Reads the inventory with a password that may well be wrong, at the cost of one refused login at most. Other calls
     * may offer a refused password once more, to find out whether a Redfish BMC has merely switched its sessions off.
     */
    default CompletionStage<Inventory> inventoryWithOneLogin() {
        return inventory();
    }

    /**
     * Switches the machine. The call succeeds once the BMC has accepted the command, or if the machine is already in
     * the wanted state.
     */
    CompletionStage<Void> setPower(PowerCommand command);

    /** Sets the device of the next boot. The call succeeds once the BMC has accepted that, whatever it shows then. */
    CompletionStage<ReadBack> bootOnce(BootDevice device, BootMode mode);

    /** Sets the next boot to UEFI HTTP boot from this URL. With {@link BootDevice#HTTP}, DHCP gives the URL instead. */
    CompletionStage<ReadBack> bootOnceFrom(URI url);

    /**
     * Ends a boot override that is still in force, so that the machine boots from its disk. The call also succeeds if
     * the BMC rejects every way to end it.
     */
    CompletionStage<Void> endOverride();

    /**
     * Empties the virtual CD drives, inserts this image into one of them, and checks that the drive shows it. The
     * caller must switch the machine off first, and give each attempt a URL of its own.
     */
    CompletionStage<Void> insertMedia(URI url);

    /** Empties each virtual CD drive that may contain a file of this name. The call also succeeds if no drive does. */
    CompletionStage<Void> ejectMedia(String fileName);

    /** Compares the declared attributes with those of the BIOS. */
    CompletionStage<BiosReading> bios(Map<String, String> declared);

    /**
     * Stages the declared attributes that differ, so that the next boot applies them. The machine is not restarted. If
     * the BMC refuses the values, the returned reading says so and the call succeeds.
     */
    CompletionStage<BiosReading> stageBios(Map<String, String> declared);

    /**
     * Asks whether a firmware update may begin, and changes nothing. The state is {@code NONE} if it may, {@code RUNNING}
     * if another update is under way, and {@code FAILED} if this BMC can't update that part from that file.
     */
    default CompletionStage<UpdateStatus> updateReadiness(FirmwareSpec.Part part, FirmwareFile file) {
        return CompletableFuture.completedFuture(UpdateStatus.failed(NO_UPDATES));
    }

    /**
     * Gives the BMC the file, at most once within the call. The state is {@code FAILED} only if the BMC has clearly
     * refused it. If the call fails, the BMC may have the file all the same. For the BIOS, the machine is off.
     */
    default CompletionStage<UpdateStatus> flash(FirmwareSpec.Part part, FirmwareFile file) {
        return CompletableFuture.completedFuture(UpdateStatus.failed(NO_UPDATES));
    }

    /**
     * Reads how an update is going. Without a {@code task}, the driver looks for one that has appeared since {@link
     * #updateReadiness} gave the baseline. Both may come from an earlier process.
     */
    default CompletionStage<UpdateStatus> updateStatus(@Nullable String task, String baseline) {
        return CompletableFuture.completedFuture(UpdateStatus.failed(NO_UPDATES));
    }

    /** Restarts the BMC, and leaves the machine as it is. Some BMCs run new firmware only after that. */
    default CompletionStage<Void> restartBmc() {
        return CompletableFuture.failedFuture(new BmcException(BmcFault.Kind.REJECTED, NO_UPDATES));
    }

    CompletionStage<Diagnosis> diagnose();

    /** Opens the serial console, and passes its output to the consumer on any thread. */
    CompletionStage<SerialConsole> console(Consumer<byte[]> output);

    /** Logs out of the BMC. The returned stage never fails. */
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
        /** A CD drive. The driver picks the virtual drive where the BMC offers a choice. */
        CD,
        /** UEFI HTTP boot. */
        HTTP
    }

    /** What a BMC shows of a boot override that it has accepted. */
    enum ReadBack {
        AS_WRITTEN,
        /** The BMC shows something else, so the override may have no effect, or may outlast one boot. */
        ODD
    }

    /** Creates drivers. Creating one does no I/O. */
    interface Connector {
        Bmc open(BmcSpec spec, Credentials credentials);
    }
}
