package ingot.bmc.ipmi;

import ingot.bmc.Bmc;
import ingot.bmc.BmcException;
import ingot.bmc.Diagnosis;
import ingot.bmc.SerialConsole;
import ingot.bmc.ipmi.wire.Code;
import ingot.bmc.ipmi.wire.Command;
import ingot.bmc.ipmi.wire.Guid;
import ingot.fleet.BootMode;
import ingot.status.Power;
import ingot.status.host.FirmwareVersions;
import ingot.status.host.Hardware;
import ingot.status.report.BiosReading;
import ingot.status.report.BmcFault.Kind;
import ingot.status.report.Greeting;
import ingot.status.report.Inventory;
import ingot.status.report.PowerAndHealth;
import io.vertx.core.Future;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Carries out the {@link Bmc} operations as IPMI commands. */
final class IpmiDriver implements Bmc {
    private static final Set<Integer> SUPERMICRO = Set.of(10876, 47488);

    private final IpmiConnection connection;
    private final boolean stopBootTimer;
    private int busyInventories;
    private boolean seenOn;

    IpmiDriver(IpmiConnection connection, boolean stopBootTimer) {
        this.connection = connection;
        this.stopBootTimer = stopBootTimer;
    }

    @Override
    public CompletionStage<Greeting> greet() {
        return connection.enqueue(() -> connection.greet().map(new Greeting(null, true)));
    }

    @Override
    public CompletionStage<Void> changePassword(String password) {
        return connection.enqueue(() -> new UserPassword(connection).changeTo(password));
    }

    @Override
    public CompletionStage<PowerAndHealth> vitals() {
        return connection.enqueue(() -> status().map(ChassisStatus::vitals));
    }

    @Override
    public CompletionStage<BiosReading> bios(Map<String, String> declared) {
        return CompletableFuture.completedStage(BiosReading.lacking(BiosReading.NOT_OVER_IPMI));
    }

    @Override
    public CompletionStage<BiosReading> stageBios(Map<String, String> declared) {
        return bios(declared);
    }

    @Override
    public CompletionStage<Inventory> inventory() {
        // IPMI does not report processors, memory, disks or Secure Boot.
        return connection.enqueue(() -> uuid().compose(uuid -> fru().map(fru -> new Hardware(
                        fru.manufacturer(),
                        fru.model(),
                        fru.serial(),
                        uuid.orElse(null),
                        null,
                        null,
                        List.of(),
                        List.of()))
                .compose(hardware -> firmware()
                        .compose(firmware -> hazard().map(hazard ->
                                new Inventory(hardware, false, firmware, hazard.orElse(null), null))))));
    }

    /**
     * Returns the reason, if any, to leave the machine off. A machine that was last seen running needs no such reason,
     * so its status is not read again.
     */
    private Future<Optional<Inventory.Hazard>> hazard() {
        if (seenOn) return Future.succeededFuture(Optional.empty());
        return status().map(status -> Optional.ofNullable(status.hazard()));
    }

    /** Reads the BMC's firmware version. The major revision is the low seven bits of a byte, and the minor is BCD. */
    private Future<FirmwareVersions> firmware() {
        return connection
                .ask(Command.GET_DEVICE_ID)
                .map(reply -> reply.has(4)
                        ? new FirmwareVersions(
                                null,
                                "%d.%02x"
                                        .formatted(
                                                reply.data().getByte(2) & 0x7f,
                                                reply.data().getUnsignedByte(3)))
                        : FirmwareVersions.UNKNOWN)
                .recover(error -> Set.of(Kind.BUSY, Kind.SILENT)
                                .contains(BmcException.faultOf(error).kind())
                        ? Future.succeededFuture(FirmwareVersions.UNKNOWN)
                        : Future.failedFuture(error));
    }

    private Future<Fru> fru() {
        return new FruReader(connection).read().transform(read -> {
            boolean busy = read.failed() && BmcException.faultOf(read.cause()).kind() == Kind.BUSY;
            busyInventories = busy ? busyInventories + 1 : 0;
            if (busyInventories > INSISTENT_INVENTORIES) return Future.succeededFuture(Fru.NONE);
            return read.succeeded() ? Future.succeededFuture(read.result()) : Future.failedFuture(read.cause());
        });
    }

    private Future<Optional<String>> uuid() {
        return connection
                .ask(Command.GET_SYSTEM_GUID)
                .map(reply -> Optional.ofNullable(reply.has(16) ? Guid.read(reply.data()) : null));
    }

    @Override
    public CompletionStage<Void> setPower(PowerCommand command) {
        Power wanted = command == PowerCommand.ON ? Power.ON : Power.OFF;
        int control = switch (command) {
            case OFF -> 0;
            case ON -> 1;
            case SHUTDOWN -> 5;
        };
        // Read the power first. Some BMCs treat a shutdown as a press of the power button, which would start a machine
        // that is off.
        return connection.enqueue(() -> unlessPowerIs(
                wanted,
                () -> control(control, wanted)
                        .recover(error -> BmcException.faultOf(error).kind() == Kind.SILENT
                                ? unlessPowerIs(wanted, () -> control(control, wanted))
                                : Future.failedFuture(error))));
    }

    private Future<Void> unlessPowerIs(Power power, Supplier<Future<Void>> action) {
        return status().compose(status -> status.power() == power ? Future.succeededFuture() : action.get());
    }

    private Future<Void> control(int control, Power wanted) {
        seenOn = false;
        return connection.ask(Command.CHASSIS_CONTROL, control).compose(reply -> {
            if (reply.code() != Code.NOT_IN_THIS_STATE) return done(reply);
            // A BMC also gives this code for a repeated command whose first copy worked.
            return unlessPowerIs(wanted, () -> done(reply));
        });
    }

    @Override
    public CompletionStage<ReadBack> bootOnce(BootDevice device, BootMode mode) {
        return connection.enqueue(() -> selector(device, mode)
                .compose(selector -> stopTimer()
                        .compose(any -> connection.ask(Command.SET_SYSTEM_BOOT_OPTIONS, BootFlags.once(selector, mode)))
                        .compose(IpmiDriver::done))
                .map(ReadBack.AS_WRITTEN));
    }

    /** Does nothing, because the boot flags that ingot sets say that they are for one boot. */
    @Override
    public CompletionStage<Void> endOverride() {
        return CompletableFuture.completedStage(null);
    }

    /**
     * Stops the timer that clears the boot flags after 60 s. A refusal is ignored, since the machine can still boot.
     */
    private Future<Void> stopTimer() {
        if (!stopBootTimer) return Future.succeededFuture();
        return connection
                .ask(Command.SET_SYSTEM_BOOT_OPTIONS, BootFlags.withoutTimer())
                .mapEmpty();
    }

    @Override
    public CompletionStage<ReadBack> bootOnceFrom(URI url) {
        return bootOnce(BootDevice.HTTP, BootMode.UEFI);
    }

    @Override
    public CompletionStage<Void> insertMedia(URI url) {
        return CompletableFuture.failedStage(lacks("virtual media"));
    }

    @Override
    public CompletionStage<Void> ejectMedia(String fileName) {
        return CompletableFuture.completedStage(null);
    }

    private static BmcException lacks(String capability) {
        return new BmcException(
                Kind.REJECTED, "IPMI has no " + capability + "; use a Redfish address, or network boot.");
    }

    private Future<Integer> selector(BootDevice device, BootMode mode) {
        return switch (device) {
            case NETWORK -> Future.succeededFuture(BootFlags.NETWORK);
            case CD -> Future.succeededFuture(BootFlags.CD);
            case HTTP -> Future.failedFuture(lacks("UEFI HTTP boot"));
            case DISK -> diskSelector(mode);
        };
    }

    private Future<Integer> diskSelector(BootMode mode) {
        if (mode == BootMode.BIOS) return Future.succeededFuture(BootFlags.DISK);
        return connection.ask(Command.GET_DEVICE_ID).map(reply -> {
            boolean supermicro =
                    reply.has(9) && SUPERMICRO.contains(reply.data().getUnsignedMediumLE(6));
            return supermicro ? BootFlags.SUPERMICRO_UEFI_DISK : BootFlags.DISK;
        });
    }

    @Override
    public CompletionStage<Diagnosis> diagnose() {
        return connection.enqueue(() -> status().compose(status -> connection
                .ask(Command.GET_SYSTEM_BOOT_OPTIONS, BootFlags.PARAMETER, 0, 0)
                .compose(flags -> new SelReader(connection)
                        .latest()
                        .map(events ->
                                new Diagnosis(status.power(), BootFlags.describe(flags), status.health(), events)))));
    }

    @Override
    public CompletionStage<SerialConsole> console(Consumer<byte[]> output) {
        return connection.enqueue(() -> SolConsole.open(connection, output));
    }

    @Override
    public CompletionStage<Void> close() {
        return connection.enqueue(connection::close).exceptionally(alreadyClosed -> null);
    }

    private Future<ChassisStatus> status() {
        return connection
                .ask(Command.GET_CHASSIS_STATUS)
                .map(ChassisStatus::of)
                .andThen(read -> seenOn = read.succeeded() && read.result().power() == Power.ON);
    }

    private static Future<Void> done(IpmiReply reply) {
        return reply.has(0) ? Future.succeededFuture() : Future.failedFuture(reply.refusal());
    }
}
