package ingot.simulation.world;

import ingot.bmc.Bmc;
import ingot.bmc.BmcException;
import ingot.bmc.Diagnosis;
import ingot.bmc.FirmwareFile;
import ingot.bmc.SerialConsole;
import ingot.fleet.BmcSpec;
import ingot.fleet.BootMode;
import ingot.fleet.FirmwareSpec;
import ingot.secrets.Credentials;
import ingot.simulation.oracle.Breach;
import ingot.status.Power;
import ingot.status.report.BiosReading;
import ingot.status.report.BmcFault;
import ingot.status.report.Greeting;
import ingot.status.report.Inventory;
import ingot.status.report.PowerAndHealth;
import ingot.status.report.UpdateStatus;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A daemon's simulated connection to one BMC. */
final class BmcLink implements Bmc {
    /** The user name in discovery's Secret, by which its logins are told from those for a host. */
    static final String FINDER = "finder";

    private static final String RESTART = "restart";

    private final World world;
    private final DaemonProcess daemon;
    private final Server server;
    private final Credentials credentials;
    private final Duration timeout;
    private boolean busy;

    BmcLink(World world, DaemonProcess daemon, BmcSpec spec, Credentials credentials, Duration timeout) {
        this.world = world;
        this.daemon = daemon;
        int number = Integer.parseInt(spec.address().host().replaceAll("^198.51.100.|\\D", ""));
        this.server = number < world.servers.size() ? world.servers.get(number) : new Server(world, number);
        server.deadBmc |= number >= world.servers.size();
        this.credentials = credentials;
        this.timeout = timeout;
        server.openLinks++;
    }

    @Override
    public CompletionStage<Greeting> greet() {
        return exchange(Needs.NO_LOGIN, () -> new Greeting(server.certificate(), !server.untrustedBmc));
    }

    @Override
    public CompletionStage<Void> changePassword(String password) {
        if (daemon.alive()) world.passwordOracle.changing(server, password, daemon.fetches());
        return exchange(Needs.LOGIN, () -> {
                    if (server.refusesNewPasswords || server.busyAtPasswordChange) return false;
                    obey("password", () -> {
                        server.password = password;
                        server.demandsNewPassword = false;
                        server.onPasswordChange.run();
                    });
                    return true;
                })
                .thenAccept(taken -> {
                    if (!taken && !server.refusesNewPasswords)
                        throw new BmcException(BmcFault.Kind.BUSY, "It is busy.");
                    if (!taken) throw new BmcException(BmcFault.Kind.PASSWORD_REFUSED, "A password needs 30 digits.");
                });
    }

    @Override
    public CompletionStage<PowerAndHealth> vitals() {
        return exchange(() -> new PowerAndHealth(
                        server.vagueBmc ? Power.UNKNOWN : server.on ? Power.ON : Power.OFF, server.health))
                .thenApply(vitals -> {
                    if (daemon.alive() && vitals.power() != Power.UNKNOWN)
                        world.oracle.read(server, vitals.power() == Power.ON, daemon);
                    return vitals;
                });
    }

    @Override
    public CompletionStage<BiosReading> bios(Map<String, String> declared) {
        return exchange(() -> server.bios.read(declared, false)).thenCompose(reading -> reading);
    }

    @Override
    public CompletionStage<BiosReading> stageBios(Map<String, String> declared) {
        return exchange(() -> server.bios.read(declared, true)).thenCompose(reading -> reading);
    }

    @Override
    public CompletionStage<Inventory> inventory() {
        return exchange(server::inventory);
    }

    @Override
    public CompletionStage<Void> setPower(PowerCommand command) {
        if (daemon.alive()) world.oracle.commanding(server, command, daemon);
        return change(
                command,
                switch (command) {
                    case ON -> server::powerOn;
                    case OFF -> () -> stop(server::powerOff);
                    case SHUTDOWN -> () -> stop(server::shutDown);
                });
    }

    private void stop(Runnable how) {
        world.rollOracle.stopping(server);
        world.clusterOracle.keepsQuorum(server, "stopping");
        how.run();
    }

    @Override
    public CompletionStage<ReadBack> bootOnce(BootDevice device, BootMode mode) {
        if (daemon.alive() && device != BootDevice.DISK) world.oracle.sendingToInstaller(server);
        return change(device, () -> server.bootOnce(device))
                .thenApply(
                        done -> server.keepsOverride && !server.hidesKeptOverride ? ReadBack.ODD : ReadBack.AS_WRITTEN);
    }

    @Override
    public CompletionStage<Void> endOverride() {
        // The real driver only reads, unless an override leads away from the disk.
        return server.leadsAwayFromDisk() ? change("end override", () -> server.bootOnce(null)) : exchange(() -> null);
    }

    @Override
    public CompletionStage<ReadBack> bootOnceFrom(URI url) {
        return CompletableFuture.failedFuture(new BmcException(BmcFault.Kind.REJECTED, "It has no HTTP boot."));
    }

    @Override
    public CompletionStage<Void> insertMedia(URI url) {
        if (daemon.alive()) world.oracle.sendingToInstaller(server);
        return change("insert", () -> server.setMedia(url));
    }

    @Override
    public CompletionStage<Void> ejectMedia(String fileName) {
        return change("eject", () -> server.setMedia(null));
    }

    @Override
    public CompletionStage<UpdateStatus> updateReadiness(FirmwareSpec.Part part, FirmwareFile file) {
        return exchange(server.chips::readiness);
    }

    @Override
    public CompletionStage<UpdateStatus> flash(FirmwareSpec.Part part, FirmwareFile file) {
        Release release = Release.named(file.name());
        if (daemon.alive()) world.flashOracle.sending(server, release, daemon.fetches());
        return exchange(() -> {
            String baseline = server.chips.readiness().baseline();
            obey(release, () -> server.chips.take(release));
            return server.chips.status(baseline);
        });
    }

    @Override
    public CompletionStage<UpdateStatus> updateStatus(String task, String baseline) {
        return exchange(() -> server.chips.status(baseline));
    }

    @Override
    public CompletionStage<Void> restartBmc() {
        return change(RESTART, server.chips::restartBmc);
    }

    private CompletionStage<Void> change(Object what, Runnable effect) {
        return exchange(() -> {
            obey(what, effect);
            return null;
        });
    }

    private void obey(Object what, Runnable effect) {
        world.clock.check(Breach.DISCOVERY_CHANGED, !ofDiscovery(), () -> "discovery tells " + server + ": " + what);
        world.bmcChanges++;
        server.commands.add(what);
        if (what instanceof PowerCommand || what.equals(RESTART)) world.flashOracle.disturbing(server, what);
        if (what == PowerCommand.SHUTDOWN) world.oracle.stops.askedToShutDown(server, daemon);
        world.stirred(daemon.name + " tells BMC " + server.number + ": " + what);
        if (!world.faults.chance(world.faults.ignored)) effect.run();
    }

    private boolean ofDiscovery() {
        return credentials.username().equals(FINDER);
    }

    private enum Needs {
        NO_LOGIN,
        LOGIN,
        UNEXPIRED_LOGIN
    }

    private <T> CompletionStage<T> exchange(Supplier<T> request) {
        return exchange(Needs.UNEXPIRED_LOGIN, request);
    }

    private <T> CompletionStage<T> exchange(Needs needs, Supplier<T> request) {
        boolean login = needs != Needs.NO_LOGIN;
        if (login && ofDiscovery() && daemon.alive())
            world.discoveryOracle.loggingIn(server, credentials.password(), daemon.hostsPassword, daemon.fetches());
        world.clock.check(!busy, () -> "two requests at once to the BMC of " + server);
        busy = true;
        server.requests++;
        CompletableFuture<T> result = new CompletableFuture<>();
        Faults faults = world.faults;
        Runnable silence = () -> world.clock.after(
                timeout.toMillis(),
                () -> result.completeExceptionally(new BmcException(BmcFault.Kind.SILENT, "No answer.")));
        daemon.sideEffect(() -> world.clock.after(faults.latency(), () -> {
            if (server.deadBmc || server.chips.restarting() || faults.chance(faults.loss / 2)) {
                silence.run();
            } else if (login && server.untrustedBmc) {
                result.completeExceptionally(new BmcException(BmcFault.Kind.TLS_UNTRUSTED, "Its certificate is new."));
            } else if (login && !credentials.password().equals(server.password)) {
                server.refusedLogins++;
                if (ofDiscovery()) world.discoveryOracle.refused(server, credentials.password());
                result.completeExceptionally(new BmcException(BmcFault.Kind.LOGIN_REFUSED, "Refused."));
            } else if (needs == Needs.UNEXPIRED_LOGIN && server.demandsNewPassword) {
                result.completeExceptionally(new BmcException(BmcFault.Kind.PASSWORD_EXPIRED, "Change the password."));
            } else {
                T answer = request.get();
                boolean mute = server.silentAfterShutdown && server.commands.contains(PowerCommand.SHUTDOWN);
                if (mute || faults.chance(faults.loss / 2)) silence.run();
                else world.clock.after(faults.latency(), () -> result.complete(answer));
            }
        }));
        return result.whenComplete((answer, error) -> busy = false);
    }

    @Override
    public CompletionStage<Diagnosis> diagnose() {
        return exchange(() -> new Diagnosis(server.on ? Power.ON : Power.OFF, null, null, List.of()));
    }

    @Override
    public CompletionStage<SerialConsole> console(Consumer<byte[]> output) {
        return CompletableFuture.failedFuture(new BmcException(BmcFault.Kind.REJECTED, "It has no console."));
    }

    @Override
    public CompletionStage<Void> close() {
        server.openLinks--;
        return CompletableFuture.completedFuture(null);
    }
}
