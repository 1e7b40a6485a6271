package ingot.bmc;

import ingot.fleet.BmcSpec;
import ingot.fleet.BootMode;
import ingot.secrets.Credentials;
import ingot.status.Inventory;
import ingot.status.Power;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/**
 * One machine's BMC. Every stage completes, within a bounded time; a failure is a {@link BmcException}.
 *
 * <p>Any thread may call. A driver logs in when it must, keeps that login, and sends one request at a time. One call
 * offers a password that is refused at most once.
 */
public interface Bmc {
    CompletionStage<Power> power();

    /** Fails only if the machine itself can't be read; lesser holes are left empty. */
    CompletionStage<Inventory> inventory();

    /** Succeeds when the BMC has accepted the command, or the machine is already in that state. */
    CompletionStage<Void> setPower(PowerCommand command);

    CompletionStage<Void> bootOnce(BootDevice device, BootMode mode);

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
        DISK
    }

    /** Makes a driver, without any I/O. */
    interface Connector {
        Bmc open(BmcSpec spec, Credentials credentials);
    }
}
